"""Solo CHQ's implementation of the `Presenter` protocol."""

from collections.abc import Mapping, Sequence

from bot.presentation.action_codec import decode_action, encode_action
from bot.presentation.components import ActionResult, Navigate, Panel, SubmitOrder
from bot.presentation.games import shared_commands
from bot.presentation.games.features import (
    HasHelpLine,
    HasIntelligence,
    HasTypedCommands,
    TypedCommand,
)
from bot.presentation.games.presenter import Fields, Topic
from bot.presentation.games.replay_markers import HasReplayMarkers
from bot.presentation.games.solo_chq import briefing, event_formatting, formatting
from bot.presentation.games.solo_chq.panels import blind_panel, setup_panel, turn_panel
from bot.presentation.games.solo_chq.rendering.board import render_board, render_frame
from bot.presentation.games.solo_chq.replay_markers import find_replay_markers
from bot.presentation.games.solo_chq.rules_topics import TOPICS
from bot.presentation.rendering.picture import Picture
from engine.core.game import AnyGame, Seat
from engine.games.solo_chq.game import SOLO_CHQ
from engine.games.solo_chq.orders import EndTurn
from engine.games.solo_chq.state import BattlePhase
from engine.games.solo_chq.value_types import Side
from engine.games.solo_chq.views import View

COMMANDS: Mapping[str, TypedCommand] = {
    "end-turn": shared_commands.END_TURN,
}


class SoloChqPresenter(HasHelpLine, HasIntelligence, HasReplayMarkers, HasTypedCommands):
    game: AnyGame = SOLO_CHQ
    credit = (
        "Solo CHQ follows the solo rules for Combat HQ, with a reconstructed force and odds. It is "
        "unofficial, and you need Combat HQ itself to resolve movement and fire on your table."
    )
    side_names: Mapping[str, str] = {
        side.value: name for side, name in formatting.SIDE_NAMES.items()
    }
    topics: Mapping[str, Topic] = TOPICS
    commands = COMMANDS
    help_line = (
        "**On your own table:** `/solo-chq` has me command the Germans against your miniatures."
    )

    format_stage = staticmethod(briefing.format_stage)
    format_task = staticmethod(briefing.format_task)
    format_result = staticmethod(briefing.format_result)
    render_frame = staticmethod(render_frame)
    format_events = staticmethod(event_formatting.format_events)
    format_hand = staticmethod(briefing.format_hand)
    format_intelligence = staticmethod(briefing.format_intelligence)
    format_summary = staticmethod(briefing.format_summary)
    find_replay_markers = staticmethod(find_replay_markers)

    def get_side_name(self, view: View, seat: Seat) -> str:
        return formatting.SIDE_NAMES[list(Side)[seat]]

    def render_board(self, view: View) -> Picture:
        return render_board(view)

    def build_panel(self, view: View, step: str, *, can_undo: bool) -> Panel:
        if view.public_state.phase is BattlePhase.SET_UP:
            return setup_panel.build_panel(view)
        match decode_action(step):
            case ["blind", number, *_]:
                return blind_panel.build_panel(view, view.public_state.get_blind(int(number)))
            case [verb, number, *arguments, blind_panel.CONFIRM_ARGUMENT]:
                blind = view.public_state.get_blind(int(number))
                return blind_panel.build_reveal_panel(view, blind, [verb, number, *arguments])
            case [turn_panel.CORRECTIONS_STEP]:
                return turn_panel.build_corrections_panel(view)
        return turn_panel.build_panel(view)

    def handle_action(self, view: View, action: str, values: Sequence[str]) -> ActionResult:
        parts = decode_action(encode_action(action, *values))
        return (
            setup_panel.handle_action(view.public_state, action, values)
            or turn_panel.handle_action(parts)
            or blind_panel.handle_action(parts)
            or Navigate(action)
        )

    def parse_command(self, view: View, command: str, fields: Fields) -> ActionResult:
        return SubmitOrder(EndTurn())
