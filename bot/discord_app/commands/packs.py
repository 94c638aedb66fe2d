"""A manager's panel for the server's packs, and the view of a pack that anyone can open."""

from collections.abc import Mapping
from functools import partial

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.error_codes import REQUEST_ERRORS
from bot.discord_app.interactions.modals import get_submitted_file
from bot.discord_app.interactions.responses import (
    Handler,
    Reply,
    ResponseTarget,
    get_selected_values,
)
from bot.models.server_pack import PackOwner
from bot.presentation.messages.message import Message
from bot.presentation.packs import panels
from bot.presentation.packs.upload_check import check_upload
from bot.presentation.rendering.picture import Picture
from bot.services.catalogue import PackError, PackFile
from engine.core.errors import InvalidInputError


def _require_manager(interaction: Interaction) -> int:
    """Return the server's id, or raise a `UserError` if the user may not manage its packs."""
    return permissions.require_manager(
        interaction, "Managing packs needs the Manage Server permission."
    )


def _parse_optional_id(argument: str) -> int | None:
    return int(argument) if argument else None


async def show_packs(interaction: Interaction, note: str = "") -> Reply:
    packs = await interaction.client.services.server_packs.list_packs(_require_manager(interaction))
    return Reply(panels.build_list_panel(packs, note))


async def _send_template(interaction: Interaction) -> Reply:
    _require_manager(interaction)
    game = get_selected_values(interaction)[0]
    standard = interaction.client.services.catalogue.get_standard_pack(game)
    return Reply(panels.build_template_panel(standard))


async def _open_upload_modal(interaction: Interaction, replaced: str) -> Reply:
    guild_id, replaced_id = _require_manager(interaction), _parse_optional_id(replaced)
    await _require_upload_allowed(interaction, guild_id, replaced_id)
    fallback = Message("That took too long. Press the button again.")
    return Reply(fallback, ResponseTarget.NEW_EPHEMERAL, panels.build_upload_modal(replaced_id))


async def _require_upload_allowed(
    interaction: Interaction, guild_id: int, replaced_id: int | None, byte_count: int = 0
) -> None:
    services = interaction.client.services
    permissions.require_allowed_server(interaction)
    services.pack_uploads.require_admission(guild_id, byte_count)
    await services.server_packs.require_capacity(guild_id, replaced_id)


async def _accept_upload(interaction: Interaction, replaced: str) -> Reply:
    guild_id, replaced_id = _require_manager(interaction), _parse_optional_id(replaced)
    url, byte_count = get_submitted_file(interaction)
    await _require_upload_allowed(interaction, guild_id, replaced_id, byte_count)
    check = partial(_check_upload, interaction, guild_id, url, replaced_id)
    return Reply(panels.CHECKING_MESSAGE, continuation=check)


async def _check_upload(
    interaction: Interaction, guild_id: int, url: str, replaced_id: int | None
) -> Reply:
    services = interaction.client.services
    try:
        content = await interaction.client.http.get_from_cdn(url)
    except REQUEST_ERRORS:
        raise InvalidInputError("Discord did not give me that file. Upload it again.") from None
    try:
        upload = await services.pack_uploads.run_check(guild_id, check_upload, content)
        file = PackFile(services.catalogue.games[upload.game], upload.name, upload.source)
        pack_id = await services.server_packs.stage_pack(guild_id, file, replaced_id)
    except PackError as error:
        return Reply(panels.build_error_panel(str(error).split("\n"), replaced_id))

    async def get_board() -> Picture:
        return upload.board

    reply = await _show_server_pack(interaction, pack_id, replaced_id=replaced_id)
    return Reply(reply.message._replace(render_async=get_board))


async def _show_server_pack(
    interaction: Interaction, pack_id: int, page_index: int = 0, replaced_id: int | None = None
) -> Reply:
    services, guild_id = interaction.client.services, _require_manager(interaction)
    pack, file = await services.server_packs.get_pack(guild_id, pack_id)
    standard = services.catalogue.get_standard_pack(pack.game)
    panel = panels.build_pack_panel(
        file, standard, PackOwner.SERVER, pack_id, page_index, replaced_id
    )
    if pack.is_pending:
        pending = await services.server_packs.get_pending_pack(guild_id, pack_id, replaced_id)
        return Reply(panels.add_confirmation(panel, pending))
    return Reply(panels.add_management(panel, pack))


async def _show_selected_pack(interaction: Interaction) -> Reply:
    return await _show_server_pack(interaction, int(get_selected_values(interaction)[0]))


async def _confirm_pack(interaction: Interaction, pack_id: str, replaced: str) -> Reply:
    await interaction.client.services.server_packs.confirm_pack(
        _require_manager(interaction), int(pack_id), _parse_optional_id(replaced)
    )
    return await _show_server_pack(interaction, int(pack_id))


async def _discard_pack(interaction: Interaction, pack_id: str) -> Reply:
    await interaction.client.services.server_packs.remove_pack(
        _require_manager(interaction), int(pack_id), is_pending=True
    )
    return await show_packs(interaction)


async def _set_default(interaction: Interaction, pack_id: str, is_default: str) -> Reply:
    await interaction.client.services.server_packs.set_default(
        _require_manager(interaction), int(pack_id), is_default=is_default == "1"
    )
    return await _show_server_pack(interaction, int(pack_id))


async def _ask_removal(interaction: Interaction, pack_id: str) -> Reply:
    server_packs = interaction.client.services.server_packs
    pack, file = await server_packs.get_pack(_require_manager(interaction), int(pack_id))
    return Reply(panels.build_removal_question(pack, file))


async def _remove_pack(interaction: Interaction, pack_id: str) -> Reply:
    server_packs = interaction.client.services.server_packs
    await server_packs.remove_pack(_require_manager(interaction), int(pack_id))
    return await show_packs(interaction, "**The pack is removed.**")


async def _get_file(interaction: Interaction, owner: PackOwner, owner_id: int) -> PackFile:
    server_packs = interaction.client.services.server_packs
    if owner is PackOwner.SERVER:
        return (await server_packs.get_pack(_require_manager(interaction), owner_id))[1]
    return await server_packs.get_pinned_pack(interaction.guild_id, owner, owner_id)


async def _inspect_pack(
    interaction: Interaction, owner_type: str, owner_id: str, page: str = "0", replaced: str = ""
) -> Reply:
    if (owner := PackOwner(owner_type)) is PackOwner.SERVER:
        return await _show_server_pack(
            interaction, int(owner_id), int(page), _parse_optional_id(replaced)
        )
    file = await _get_file(interaction, owner, int(owner_id))
    standard = interaction.client.services.catalogue.get_standard_pack(file.game.key)
    panel = panels.build_pack_panel(file, standard, owner, int(owner_id), int(page))
    # The first page leaves the invitation that was clicked in place, even a private one.
    return Reply(panel, ResponseTarget.PANEL if int(page) else ResponseTarget.NEW_EPHEMERAL)


async def _send_file(interaction: Interaction, owner_type: str, owner_id: str) -> Reply:
    file = await _get_file(interaction, PackOwner(owner_type), int(owner_id))
    return Reply(panels.build_file_panel(file), ResponseTarget.NEW_EPHEMERAL)


async def _handle_packs_button(interaction: Interaction) -> Reply:
    return await show_packs(interaction)


COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "packs": _handle_packs_button,
    "pack-template": _send_template,
    "pack-upload": _open_upload_modal,
    "pack-submit": _accept_upload,
    "pack-select": _show_selected_pack,
    "pack-confirm": _confirm_pack,
    "pack-discard": _discard_pack,
    "pack-default": _set_default,
    "pack-remove": _ask_removal,
    "confirm-pack-removal": _remove_pack,
    "pack-view": _inspect_pack,
    "pack-file": _send_file,
}
