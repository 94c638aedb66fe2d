"""Afrika's implementation of the `Presenter` protocol."""

from collections.abc import Mapping

from bot.presentation.components import DraftStatus, Panel
from bot.presentation.games.afrika import event_formatting, pack_checks, summary, typed_commands
from bot.presentation.games.afrika.panels import router, standing_orders_panel
from bot.presentation.games.afrika.rendering.board import render_board, render_board_image
from bot.presentation.games.afrika.rendering.captions import SIDE_NAMES
from bot.presentation.games.afrika.replay_markers import find_replay_markers
from bot.presentation.games.afrika.rules_topics import TOPICS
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
)
from bot.presentation.games.pack_profile import HasPackProfile
from bot.presentation.games.presenter import Topic
from bot.presentation.games.replay_markers import HasReplayMarkers
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.rendering.picture import Picture
from engine.core.game import AnyGame, Seat
from engine.core.sides import SIDES
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.views import View


class AfrikaPresenter(
    HasAutocomplete,
    HasBriefing,
    HasDraftPanel,
    HasIntelligence,
    HasLayers,
    HasPackProfile,
    HasSolitaire,
    HasStandingOrders,
    HasReplayMarkers,
    HasTypedCommands,
):
    game: AnyGame = AFRIKA
    pack_profile = pack_checks.PACK_PROFILE
    commands = typed_commands.COMMANDS
    credit = (
        "Afrika is Dean Essig's game, published by The Gamers, with Hank Meyer's scenarios. This "
        "is an unofficial implementation, with its own art and a reconstructed map and forces."
    )
    side_names: Mapping[str, str] = {side: SIDE_NAMES[side] for side in SIDES}
    topics: Mapping[str, Topic] = TOPICS
    solitaire = "you command both armies in turn"
    layers: Mapping[str, str] = {side: f"{SIDE_NAMES[side]} supply" for side in SIDES}

    adjutant = StandingOrdersEditor(
        standing_orders_panel.HELP_TEXT,
        standing_orders_panel.build_panel,
        standing_orders_panel.update_standing_orders,
    )

    render_board = staticmethod(render_board)
    render_frame = staticmethod(render_board_image)
    format_stage = staticmethod(summary.format_stage)
    format_task = staticmethod(summary.format_task)
    format_result = staticmethod(summary.format_result)
    format_hand = staticmethod(summary.format_hand)
    format_intelligence = staticmethod(summary.format_intelligence)
    format_summary = staticmethod(summary.format_summary)
    find_replay_markers = staticmethod(find_replay_markers)
    format_briefing = staticmethod(summary.format_briefing)
    format_events = staticmethod(event_formatting.format_events)
    parse_command = staticmethod(typed_commands.parse_command)
    suggest_values = staticmethod(typed_commands.suggest_values)
    build_draft_panel = staticmethod(router.build_panel)
    handle_action = staticmethod(router.handle_action)

    def get_side_name(self, view: View, seat: Seat) -> str | None:
        return SIDE_NAMES[SIDES[seat]]

    def render_layer(self, view: View, layer: str) -> Picture:
        return render_board(view, Highlights(supply_side=layer))

    def build_panel(self, view: View, step: str, *, can_undo: bool) -> Panel:
        # Only the draft says which moves are unsent. If any is, the last one is.
        events = view.public_state.turn_log.moves[-1:] if can_undo else ()
        return router.build_panel(view, step, DraftStatus(events))
