"""The panels that list, show and reject packs. All text from a pack is escaped here."""

import hashlib
import re
from collections.abc import Sequence

from bot.models.server_pack import PackOwner, ServerPack
from bot.presentation.components import Button, ButtonStyle, Modal, Row, SelectMenu, SelectOption
from bot.presentation.games.registry import DUEL_GAMES, PRESENTERS
from bot.presentation.messages import text
from bot.presentation.messages.escaping import escape_text, strip_control_characters
from bot.presentation.messages.message import Document, Message, build_custom_id
from bot.presentation.messages.server_setup import build_setup_button
from bot.presentation.packs.buttons import build_packs_button
from bot.presentation.packs.differences import list_differences
from bot.presentation.packs.trial import render_opening_board
from bot.presentation.rendering.render_executor import CustomPackRender
from bot.services.catalogue import PackFile
from bot.services.packs import limits
from bot.services.packs.service import PendingPack
from engine.core.text import format_count, to_slug

MAX_PAGE_LENGTH = 1400
MAX_ERROR_LENGTH = 200
MAX_LISTED_ERRORS = 8
TEMPLATE_NAME = "Printed edition"
RATING_NOTE = "-# A rated match on this pack counts for this server's ratings like any other."
PINNING_NOTE = "Matches, invitations and tournaments keep the pack that they began with."
CHECKING_MESSAGE = Message("⏳ Checking the pack and playing a trial game. It takes a few seconds.")
_BACK_BUTTON = build_packs_button("All packs")


def build_list_panel(packs: Sequence[ServerPack], note: str = "") -> Message:
    lines = [
        *filter(None, [note]),
        "Own the printed game? Give this server its board, forces and decks:",
        "1. Download a template.",
        "2. Change its values in any text editor.",
        "3. Upload it. You see its board and differences before anyone can play it.",
        "\n**Added here**" if packs else "",
        *(f"- **{escape_text(pack.name)}**: {_describe_pack(pack)}" for pack in packs),
        f"-# {len(packs)} of {limits.MAX_SERVER_PACKS} packs, each up to "
        f"{limits.MAX_UPLOAD_BYTES // 1024} kB. {limits.MAX_UPLOADS_PER_HOUR} uploads an hour. "
        "No other server sees them.",
    ]
    games = [SelectOption(presenter.game.title, key) for key, presenter in PRESENTERS.items()]
    rows: list[Row] = [SelectMenu("Download a template…", "pack-template", games)]
    if packs:
        options = [SelectOption(pack.name, str(pack.id), _describe_pack(pack)) for pack in packs]
        rows.append(SelectMenu("Open a pack…", "pack-select", options))
    rows.append([_build_upload_button("Upload a pack"), build_setup_button()])
    return Message(text.join_lines(lines), rows, heading="### This server's packs")


def _describe_pack(pack: ServerPack) -> str:
    return PRESENTERS[pack.game].game.title + ", the default" * pack.is_default


def _build_upload_button(label: str, replaced_id: int | None = None) -> Button:
    return Button(label, build_custom_id("pack-upload", replaced_id or ""), ButtonStyle.PRIMARY)


def build_upload_modal(replaced_id: int | None) -> Modal:
    return Modal(
        "Replace the pack" if replaced_id else "Upload a pack",
        build_custom_id("pack-submit", replaced_id or ""),
        [],
        file_label=f"The pack's file, up to {limits.MAX_UPLOAD_BYTES // 1024} kB",
    )


def build_template_panel(standard: PackFile) -> Message:
    source = re.sub(r"(?m)^name = .*$", f'name = "{TEMPLATE_NAME}"', standard.source, count=1)
    return Message(
        "This is the standard pack under a new name. Save it, change its values in a text editor, "
        "and upload it. A line that starts with # is a comment.",
        [[_build_upload_button("Upload a pack"), _BACK_BUTTON]],
        heading=f"### Template for {standard.game.title}",
        document=Document(f"{standard.game.key}.toml", source.encode()),
    )


def build_file_panel(file: PackFile) -> Message:
    filename = f"{to_slug(file.name)}.toml" if file.name.isascii() else f"{file.game.key}.toml"
    return Message(
        "", heading=_format_heading(file), document=Document(filename, file.source.encode())
    )


def build_error_panel(errors: Sequence[str], replaced_id: int | None) -> Message:
    lines = [
        f"- {escape_text(text.shorten_text(strip_control_characters(error), MAX_ERROR_LENGTH))}"
        for error in errors[:MAX_LISTED_ERRORS]
    ]
    is_complete = len(errors) <= MAX_LISTED_ERRORS and max(map(len, errors)) <= MAX_ERROR_LENGTH
    footer = "Nothing was changed. List items are counted from 1."
    return Message(
        text.join_lines(
            [*lines, footer + " The file has every error in full." * (not is_complete)]
        ),
        [[_build_upload_button("Upload again", replaced_id), _BACK_BUTTON]],
        heading=f"### That pack has {format_count(len(errors), 'error')}",
        document=None if is_complete else Document("errors.txt", "\n".join(errors).encode()),
    )


def build_pack_panel(
    file: PackFile,
    standard: PackFile,
    owner: PackOwner,
    owner_id: int,
    page_index: int = 0,
    replaced_id: int | None = None,
) -> Message:
    """Return the board of `file`, and a page of its differences from `standard`."""
    differences = [f"- {escape_text(line)}" for line in list_differences(file, standard)]
    pages = text.paginate_sections([differences], MAX_PAGE_LENGTH)
    page_index %= len(pages)
    summary = f"**{format_count(len(differences), 'difference')} from the standard pack**"
    buttons = [Button("Download", build_custom_id("pack-file", owner, owner_id))]
    if len(pages) > 1:
        summary += f", page {page_index + 1} of {len(pages)}"
        next_page = build_custom_id("pack-view", owner, owner_id, page_index + 1, replaced_id or "")
        buttons.insert(0, Button("More differences", next_page))
    body = f"{summary}\n{pages[page_index]}" if differences else "It equals the standard pack."
    is_rateable = file.game.key in DUEL_GAMES
    return Message(
        body + f"\n\n{RATING_NOTE}" * is_rateable,
        [buttons],
        CustomPackRender(render_opening_board, file),
        _format_heading(file),
        picture_key=hashlib.sha256(file.source.encode()).hexdigest()[:16],
    )


def add_confirmation(panel: Message, pending: PendingPack) -> Message:
    pack, replaced = pending
    note = (
        f"Not added yet. It will replace **{escape_text(replaced.name)}**. {PINNING_NOTE}"
        if replaced
        else "Not added yet. It passed every check."
    )
    buttons = [
        Button(
            "Replace it" if replaced else "Add to this server",
            build_custom_id("pack-confirm", pack.id, replaced.id if replaced else ""),
            ButtonStyle.SUCCESS,
        ),
        Button("Discard", build_custom_id("pack-discard", pack.id)),
    ]
    return panel._replace(heading=f"{panel.heading}\n{note}", rows=[buttons, *panel.rows])


def add_management(panel: Message, pack: ServerPack) -> Message:
    note = (
        "**The default here:** new matches use it unless their `pack` option names another."
        if pack.is_default
        else "Members can play it, with the `pack` option of a new match."
    )
    buttons = [
        Button(
            "Stop being the default" if pack.is_default else "Make it the default",
            build_custom_id("pack-default", pack.id, int(not pack.is_default)),
            ButtonStyle.SECONDARY if pack.is_default else ButtonStyle.PRIMARY,
        ),
        Button("Replace…", build_custom_id("pack-upload", pack.id)),
        Button("Remove…", build_custom_id("pack-remove", pack.id), ButtonStyle.DANGER),
    ]
    [view_buttons] = panel.rows
    assert not isinstance(view_buttons, SelectMenu)
    rows = [buttons, [*view_buttons, _BACK_BUTTON]]
    return panel._replace(heading=f"{panel.heading}\n{note}", rows=rows)


def build_removal_question(pack: ServerPack, file: PackFile) -> Message:
    default_note = " The standard pack becomes the default." * pack.is_default
    buttons = [
        Button("Remove it", build_custom_id("confirm-pack-removal", pack.id), ButtonStyle.DANGER),
        Button("Go back", build_custom_id("pack-view", PackOwner.SERVER, pack.id)),
    ]
    return build_file_panel(file)._replace(
        text=f"Remove this pack? {PINNING_NOTE}{default_note} Save this copy if you have none.",
        rows=[buttons],
    )


def _format_heading(file: PackFile) -> str:
    return f"### {escape_text(file.name)}\n-# A pack for {file.game.title}"
