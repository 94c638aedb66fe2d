"""The Desert War's implementation of the `Game` protocol."""

from collections.abc import Mapping, Sequence

from engine.core.features import (
    HasAdjutant,
    HasComputerOpponent,
    HasDrafts,
    HasExchanges,
    HasForcedOrders,
    HasOptions,
    HasStaffPlan,
    HasTurnLimit,
    MatchOption,
)
from engine.core.game import Decision, Game, Outcome, Seat, Transition
from engine.core.random_source import RandomSource
from engine.games.desert_war import order_dispatch, views
from engine.games.desert_war.ai import adjutant
from engine.games.desert_war.ai.levels import LEVELS, choose_orders
from engine.games.desert_war.ai.random_orders import choose_random_order
from engine.games.desert_war.event_recorder import DesertWarRecorder
from engine.games.desert_war.events import EVENTS, Advised, DecisionType, Ended, Event
from engine.games.desert_war.orders import ORDERS, Order
from engine.games.desert_war.pack import Pack
from engine.games.desert_war.reducer import apply_event
from engine.games.desert_war.rules import movement, turn_sequence, victory
from engine.games.desert_war.scenario import SHORT_OPTION, VictoryLevel
from engine.games.desert_war.standing_orders import STANDING_ORDERS
from engine.games.desert_war.state import PublicState, create_initial_state
from engine.games.desert_war.units import SIDES
from engine.games.desert_war.views import View


class DesertWar(
    HasAdjutant[View, Order, Event],
    HasComputerOpponent[View, Order],
    HasDrafts[Order],
    HasExchanges[PublicState],
    HasForcedOrders[View, Order],
    HasOptions,
    HasStaffPlan[View],
    HasTurnLimit[Pack],
):
    key = "desert-war"
    title = "The Desert War"
    rules_version = 2
    sides: tuple[str, ...] = SIDES
    victory_levels: tuple[str, ...] = tuple(VictoryLevel)
    options: Mapping[str, MatchOption] = {
        SHORT_OPTION: MatchOption(
            "Short scenario: 1941 only, with its own victory lines",
            "play 1941 only",
            allows_solitaire=True,
        )
    }
    orders = ORDERS
    events = EVENTS
    standing_orders = STANDING_ORDERS
    levels = LEVELS
    staff_level = "colonel"

    apply_event = staticmethod(apply_event)
    execute_order = staticmethod(order_dispatch.execute_order)
    commits_draft = staticmethod(order_dispatch.commits_draft)
    get_view = staticmethod(views.get_view)
    redact_event = staticmethod(views.redact_event)
    get_forced_order = staticmethod(adjutant.get_forced_order)
    get_adjutant_advice = staticmethod(adjutant.get_adjutant_advice)
    choose_random_order = staticmethod(choose_random_order)
    choose_orders = staticmethod(choose_orders)

    def parse_pack(self, data: Mapping[str, object]) -> Pack:
        return Pack.model_validate(data)

    def count_turns(self, pack: Pack, options: frozenset[str]) -> int:
        return pack.build_scenario(options).turn_count

    def create_initial_state(self, pack: Pack, options: frozenset[str]) -> PublicState:
        return create_initial_state(pack.build_scenario(options))

    def start_game(
        self, state: PublicState, random_source: RandomSource
    ) -> Transition[PublicState, Event]:
        recorder = DesertWarRecorder(state, random_source)
        turn_sequence.set_up_game(recorder)
        return Transition(recorder.events, recorder.public_state)

    def get_pending_decisions(self, state: PublicState) -> Sequence[Decision]:
        pending = state.pending_decision
        return (Decision(pending.side.seat, pending.question.value),) if pending else ()

    def can_plan_moves(self, view: View) -> bool:
        return view.decision_type is DecisionType.TURN and bool(
            movement.list_movable_units(view.public_state)
        )

    def is_adjutant_note(self, event: Event) -> bool:
        return isinstance(event, Advised)

    def is_in_exchange(self, state: PublicState) -> bool:
        return state.battle is not None

    def terminate_game(
        self, state: PublicState, winner: Seat | None, reason: str
    ) -> Transition[PublicState, Event]:
        event = Ended(victory.build_outcome(state, winner, reason), "halted")
        return Transition([event], apply_event(state, event))

    def get_side(self, state: PublicState, seat: Seat) -> str | None:
        return SIDES[seat]

    def get_outcome(self, state: PublicState) -> Outcome | None:
        return state.outcome


DESERT_WAR: Game[Pack, PublicState, View, Order, Event] = DesertWar()
