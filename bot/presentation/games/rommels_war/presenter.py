"""The `Presenter` implementation for Rommel's War."""

from collections.abc import Mapping, Sequence

from bot.presentation.action_codec import decode_action
from bot.presentation.components import ActionResult, Panel
from bot.presentation.games import shared_commands
from bot.presentation.games.features import (
    HasAutocomplete,
    HasBriefing,
    HasHintPanel,
    HasIntelligence,
    HasPackChecks,
    HasSolitaire,
    HasStandingOrders,
    HasTutorial,
    HasTypedCommands,
    StandingOrdersEditor,
    TypedCommand,
    TypedOption,
)
from bot.presentation.games.pack_profile import HasPackProfile
from bot.presentation.games.presenter import Topic
from bot.presentation.games.replay_markers import HasReplayMarkers
from bot.presentation.games.rommels_war import (
    briefing,
    event_formatting,
    order_display,
    pack_checks,
    parsing,
)
from bot.presentation.games.rommels_war.intelligence import format_intelligence
from bot.presentation.games.rommels_war.lessons import LESSONS
from bot.presentation.games.rommels_war.panels import (
    battle_panel,
    hint_step,
    setup_panel,
    standing_orders_panel,
    turn_panel,
)
from bot.presentation.games.rommels_war.rendering.board import render_board, render_board_image
from bot.presentation.games.rommels_war.replay_markers import find_replay_markers
from bot.presentation.games.rommels_war.rules_topics import TOPICS
from bot.presentation.games.rommels_war.summary import format_summary
from engine.core.game import AnyGame, Seat
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.orders import Order
from engine.games.rommels_war.views import View

COMMANDS: Mapping[str, TypedCommand] = {
    "move": shared_commands.MOVE.with_options(
        {
            "via": TypedOption("the way into an enemy location, if there are several"),
            "by_sea": TypedOption("ship one block between the ports", is_flag=True),
        },
    ),
    "attack": shared_commands.ATTACK.with_options(
        {
            "reveal": TypedOption("the blocks to reveal. Leave it out for all that can be"),
            "card": TypedOption("add your initiative card", is_flag=True),
        },
    ),
    "end-turn": shared_commands.END_TURN,
}


class RommelsWarPresenter(
    HasPackProfile,
    HasAutocomplete,
    HasBriefing,
    HasHintPanel,
    HasIntelligence,
    HasPackChecks,
    HasSolitaire,
    HasStandingOrders,
    HasTutorial,
    HasReplayMarkers,
    HasTypedCommands,
):
    game: AnyGame = ROMMELS_WAR
    pack_profile = pack_checks.PACK_PROFILE
    credit = (
        "Rommel's War was designed by Derek Croxton and published by Worthington. This is an "
        "unofficial implementation, with its own art and a reconstructed board, forces and decks."
    )
    side_names: Mapping[str, str] = {side: side.noun for side in Side}
    topics: Mapping[str, Topic] = TOPICS
    solitaire = "both sides face up, and a die in each attack"
    commands = COMMANDS

    lessons = LESSONS
    adjutant = StandingOrdersEditor(
        standing_orders_panel.HELP_TEXT,
        standing_orders_panel.build_editor,
        standing_orders_panel.update_orders,
    )

    render_frame = staticmethod(render_board_image)
    format_stage = staticmethod(briefing.format_stage)
    format_task = staticmethod(briefing.format_task)
    format_result = staticmethod(briefing.format_result)
    format_hand = staticmethod(briefing.format_hand)
    format_briefing = staticmethod(briefing.format_briefing)
    format_events = staticmethod(event_formatting.format_events)
    find_pack_errors = staticmethod(pack_checks.find_pack_errors)
    format_intelligence = staticmethod(format_intelligence)
    format_summary = staticmethod(format_summary)
    find_replay_markers = staticmethod(find_replay_markers)
    format_orders = staticmethod(order_display.format_orders)
    summarise_orders = staticmethod(order_display.summarise_orders)
    render_orders = staticmethod(order_display.render_orders)
    suggest_values = staticmethod(parsing.suggest_values)
    parse_command = staticmethod(parsing.parse_command)

    def get_side_name(self, view: View, seat: Seat) -> str | None:
        return view.public_state.sides[seat].noun if view.public_state.sides else None

    render_board = staticmethod(render_board)

    def build_panel(self, view: View, step: str, *, can_undo: bool) -> Panel:
        if view.public_state.turn == 0:
            return setup_panel.build_step(view, decode_action(step))
        if view.public_state.battle:
            return battle_panel.build_step(view, decode_action(step))
        return turn_panel.build_step(view, decode_action(step), can_undo=can_undo)

    def build_hint_step(self, view: View, order: Order, *, can_undo: bool) -> Panel:
        panel = self.build_panel(view, hint_step.find_order_step(view, order), can_undo=can_undo)
        return hint_step.add_hint(panel, view, order, can_undo=can_undo)

    def handle_action(self, view: View, action: str, values: Sequence[str]) -> ActionResult:
        if view.public_state.turn == 0:
            return setup_panel.handle_action(view, decode_action(action), values)
        if view.public_state.battle:
            return battle_panel.handle_action(view, decode_action(action), values)
        return turn_panel.handle_action(view, decode_action(action), values)
