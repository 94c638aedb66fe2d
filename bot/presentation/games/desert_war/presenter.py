"""The Desert War's implementation of the `Presenter` protocol."""

from collections.abc import Mapping, Sequence

from bot.presentation.action_codec import decode_action
from bot.presentation.components import ActionResult, DraftStatus, Panel
from bot.presentation.games import shared_commands
from bot.presentation.games.desert_war import (
    briefing,
    event_formatting,
    pack_checks,
    typed_commands,
)
from bot.presentation.games.desert_war.formatting import SIDE_ADJECTIVES, SIDE_NAMES
from bot.presentation.games.desert_war.panels import battle_panel, standing_orders_panel, turn_panel
from bot.presentation.games.desert_war.rendering.board import render_board, render_board_image
from bot.presentation.games.desert_war.replay_markers import find_replay_markers
from bot.presentation.games.desert_war.rules_topics import TOPICS
from bot.presentation.games.features import (
    HasAutocomplete,
    HasBriefing,
    HasDraftPanel,
    HasIntelligence,
    HasLayers,
    HasSolitaire,
    HasStandingOrders,
    HasTypedCommands,
    StandingOrdersEditor,
    TypedCommand,
    TypedOption,
)
from bot.presentation.games.pack_profile import HasPackProfile
from bot.presentation.games.presenter import Topic
from bot.presentation.games.replay_markers import HasReplayMarkers
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.rendering.picture import Picture
from engine.core.game import AnyGame, Seat
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.units import SIDES
from engine.games.desert_war.views import View

COMMANDS: Mapping[str, TypedCommand] = {
    "move": shared_commands.MOVE,
    "attack": shared_commands.ATTACK.with_options(
        {
            "with": TypedOption("who attacks. Leave it out for all that can"),
        },
    ),
    "end-turn": shared_commands.END_TURN,
}


class DesertWarPresenter(
    HasPackProfile,
    HasAutocomplete,
    HasBriefing,
    HasDraftPanel,
    HasIntelligence,
    HasLayers,
    HasSolitaire,
    HasStandingOrders,
    HasReplayMarkers,
    HasTypedCommands,
):
    game: AnyGame = DESERT_WAR
    pack_profile = pack_checks.PACK_PROFILE
    credit = (
        "The Desert War follows the rules of Tronsoft Games' game. This is an unofficial "
        "implementation, with its own art and a reconstructed map, forces and combat table."
    )
    side_names: Mapping[str, str] = {side: SIDE_NAMES[side] for side in SIDES}
    topics: Mapping[str, Topic] = TOPICS
    solitaire = "you command both armies in turn"
    commands = COMMANDS
    layers: Mapping[str, str] = {side: f"{SIDE_ADJECTIVES[side]} supply" for side in SIDES}

    adjutant = StandingOrdersEditor(
        standing_orders_panel.HELP_TEXT,
        standing_orders_panel.build_panel,
        standing_orders_panel.update_standing_orders,
    )

    render_frame = staticmethod(render_board_image)
    format_stage = staticmethod(briefing.format_stage)
    format_task = staticmethod(briefing.format_task)
    format_result = staticmethod(briefing.format_result)
    format_hand = staticmethod(briefing.format_hand)
    format_intelligence = staticmethod(briefing.format_intelligence)
    format_summary = staticmethod(briefing.format_summary)
    find_replay_markers = staticmethod(find_replay_markers)
    format_briefing = staticmethod(briefing.format_briefing)
    format_events = staticmethod(event_formatting.format_events)
    suggest_values = staticmethod(typed_commands.suggest_values)
    parse_command = staticmethod(typed_commands.parse_command)

    def get_side_name(self, view: View, seat: Seat) -> str | None:
        return SIDE_NAMES[SIDES[seat]]

    def render_board(self, view: View) -> Picture:
        return render_board(view, Highlights())

    def render_layer(self, view: View, layer: str) -> Picture:
        return render_board(view, Highlights(supply_side=layer))

    def build_panel(self, view: View, step: str, *, can_undo: bool) -> Panel:
        # An attack commits the draft, so the moves before it and its retreats are not drafted.
        turn_log = view.public_state.turn_log
        events = turn_log.moves if can_undo and not turn_log.battles else ()
        return self.build_draft_panel(view, step, DraftStatus(events))

    def build_draft_panel(self, view: View, step: str, draft: DraftStatus) -> Panel:
        if view.public_state.battle:
            return battle_panel.build_panel(view)
        return turn_panel.build_panel(view, decode_action(step), draft)

    def handle_action(self, view: View, action: str, values: Sequence[str]) -> ActionResult:
        # Dispatch on `action` and not on the state, which may change before a modal is submitted.
        parts = decode_action(action)
        return battle_panel.handle_action(view, parts, values) or turn_panel.handle_action(
            view, parts, values
        )
