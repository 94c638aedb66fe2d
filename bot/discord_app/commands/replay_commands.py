"""`/replay` and `/export`."""

from collections.abc import Mapping

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import forks
from bot.discord_app.interactions.match_resolver import MatchCommand
from bot.discord_app.interactions.responses import (
    Handler,
    Reply,
    ResponseTarget,
    get_selected_values,
)
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.presentation.messages import status
from bot.presentation.messages.message import Document, Message
from bot.presentation.messages.replay_menus import parse_frame_index
from bot.presentation.messages.replay_panel import build_replay_panel
from bot.services.matches.match_view import MatchView


async def _start_replay(interaction: Interaction, match_view: MatchView) -> Reply:
    return await _show_step(interaction, str(match_view.match_id))


async def _show_step(
    interaction: Interaction, match_id: str, index: str = "0", _tag: str = "", side: str = ""
) -> Reply:
    frame = await interaction.client.services.replays.get_frame(
        int(match_id), await get_caller_id(interaction), int(index), side
    )
    return Reply(build_replay_panel(frame))


async def _jump_to_step(
    interaction: Interaction, match_id: str, side: str, _menu_index: str
) -> Reply:
    frame_index = parse_frame_index(get_selected_values(interaction)[0])
    return await _show_step(interaction, match_id, str(frame_index), side=side)


async def _show_step_before(
    interaction: Interaction, match_id: str, log_index: str, side: str
) -> Reply:
    frame = await interaction.client.services.replays.get_frame_before(
        int(match_id), await get_caller_id(interaction), int(log_index), side
    )
    return Reply(build_replay_panel(frame, precedes_decision=True))


async def _export_match(interaction: Interaction, match_view: MatchView) -> Reply:
    export = await interaction.client.services.replays.export_match(match_view.match_id)
    hash_location = (
        "the first panel's hash"
        if match_view.match_channel.is_dm
        else "the match's first and last posts"
    )
    filename = f"match-{match_view.match_id}.json"
    content = (
        f"Anyone can check this file against {hash_location}:\n"
        f"`sandtable verify {filename} --hash {match_view.seed_hash} "
        f"--fingerprint {export.fingerprint}`"
    )
    if match_view.metadata.correction:
        content += (
            f"\nThe file has the game as it was played. {status.format_match_result(match_view)}"
        )
    message = Message(
        content,
        heading=status.format_heading(match_view),
        document=Document(filename, export.model_dump_json().encode()),
    )
    return Reply(message, ResponseTarget.NEW_EPHEMERAL)


MATCH_COMMANDS: Mapping[str, MatchCommand] = {
    "replay": MatchCommand(
        "Step through a match. A finished one shows both sides", _start_replay, public=True
    ),
    "export": MatchCommand(
        "Get a finished match as a file that can be verified", _export_match, public=True
    ),
}
COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "replay": _show_step,
    "replay-jump": _jump_to_step,
    "replay-at": _show_step_before,
    **forks.COMPONENT_HANDLERS,
}
