"""The Gazala campaign's implementation of the `Presenter` protocol."""

from collections.abc import Mapping

from bot.presentation.games import shared_commands
from bot.presentation.games.features import (
    HasAutocomplete,
    HasBriefing,
    HasIntelligence,
    HasPackChecks,
    HasTypedCommands,
    TypedCommand,
)
from bot.presentation.games.gazala import (
    briefing,
    event_formatting,
    pack_checks,
    summary,
    typed_commands,
)
from bot.presentation.games.gazala.panels import router
from bot.presentation.games.gazala.rendering.board import render_board, render_board_image
from bot.presentation.games.gazala.rendering.highlights import NO_HIGHLIGHTS
from bot.presentation.games.gazala.replay_markers import find_replay_markers
from bot.presentation.games.gazala.rules_topics import TOPICS
from bot.presentation.games.pack_profile import HasPackProfile
from bot.presentation.games.presenter import Topic
from bot.presentation.games.replay_markers import HasReplayMarkers
from bot.presentation.rendering.picture import Picture
from engine.core.game import AnyGame, Seat
from engine.games.gazala.forces import Side
from engine.games.gazala.game import GAZALA
from engine.games.gazala.views import View

COMMANDS: Mapping[str, TypedCommand] = {
    "move": TypedCommand(
        "Order a march", {name: shared_commands.MOVE.options[name] for name in ("from", "to")}
    ),
    "end-turn": shared_commands.END_TURN,
}


class GazalaPresenter(
    HasPackProfile,
    HasAutocomplete,
    HasBriefing,
    HasIntelligence,
    HasPackChecks,
    HasReplayMarkers,
    HasTypedCommands,
):
    game: AnyGame = GAZALA
    pack_profile = pack_checks.PACK_PROFILE
    credit = (
        "The Gazala campaign follows the Battle Barn's campaign rules, on a reconstructed map. It "
        "is unofficial, and reproduces nothing from Flames of War, which its battles need."
    )
    side_names: Mapping[str, str] = {side.value: side.label for side in Side}
    topics: Mapping[str, Topic] = TOPICS
    commands = COMMANDS

    render_frame = staticmethod(render_board_image)
    format_events = staticmethod(event_formatting.format_events)
    find_pack_errors = staticmethod(pack_checks.find_pack_errors)
    format_summary = staticmethod(summary.format_summary)
    find_replay_markers = staticmethod(find_replay_markers)
    format_stage = staticmethod(briefing.format_stage)
    format_task = staticmethod(briefing.format_task)
    format_result = staticmethod(briefing.format_result)
    format_hand = staticmethod(briefing.format_hand)
    format_intelligence = staticmethod(briefing.format_intelligence)
    format_briefing = staticmethod(briefing.format_briefing)
    handle_action = staticmethod(router.route_action)
    build_panel = staticmethod(router.route_step)
    suggest_values = staticmethod(typed_commands.suggest_values)
    parse_command = staticmethod(typed_commands.parse_command)

    def get_side_name(self, view: View, seat: Seat) -> str | None:
        side = view.public_state.get_participant(seat).side
        return side.label if side else None

    def render_board(self, view: View) -> Picture:
        return render_board(view, NO_HIGHLIGHTS)
