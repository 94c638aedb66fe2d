"""The buttons of Play on from here."""

from collections.abc import Mapping

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands.invitations import open_new_match, resolve_playable_channel
from bot.discord_app.interactions.match_resolver import get_selected_match
from bot.discord_app.interactions.responses import Handler, Reply, ResponseTarget, get_identity
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.models.match_config import MatchChannel
from bot.presentation.messages.fork_panel import build_fork_panel
from bot.presentation.messages.replay_panel import build_replay_panel
from bot.services.matches.forks import ForkRequest


async def _show_fork_panel(
    interaction: Interaction,
    match_id: str,
    frame_index: str,
    replay_side: str,
    side: str,
    level: str = "",
    _tag: str = "",
) -> Reply:
    frame = await interaction.client.services.replays.get_frame(
        int(match_id), await get_caller_id(interaction), int(frame_index), side
    )
    if side not in frame.fork_seats:
        return Reply(build_replay_panel(frame))
    return Reply(build_fork_panel(frame, replay_side, side, level))


async def _resolve_fork_channel(interaction: Interaction, source: MatchChannel) -> MatchChannel:
    if source.is_dm or interaction.guild_id is None:
        return await resolve_playable_channel(interaction, allows_dm=True)
    # A fork shows its source's history, so it must not move from a hidden channel to another.
    return await permissions.resolve_rematch_channel(interaction, source, keeps_hidden=True)


async def _start_fork(
    interaction: Interaction, match_id: str, frame_index: str, side: str, level: str
) -> Reply:
    source_view = await get_selected_match(interaction, int(match_id), public=True)
    fork_id = await interaction.client.services.forks.start_fork(
        get_identity(interaction.user),
        ForkRequest(source_view.match_id, int(frame_index), side, level),
        await _resolve_fork_channel(interaction, source_view.match_channel),
    )
    return (await open_new_match(interaction, fork_id))._replace(target=ResponseTarget.PANEL)


COMPONENT_HANDLERS: Mapping[str, Handler] = {"fork": _show_fork_panel, "start-fork": _start_fork}
