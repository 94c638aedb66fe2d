"""Afrika's implementation of the `Game` protocol."""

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
    HasUnequalSides,
)
from engine.core.game import Decision, Game, Outcome, Seat, Transition
from engine.core.random_source import RandomSource
from engine.core.sides import SIDES
from engine.games.afrika import order_dispatch, views
from engine.games.afrika.ai import adjutant
from engine.games.afrika.ai.levels import LEVELS, choose_orders
from engine.games.afrika.ai.random_orders import choose_random_order
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.events import EVENTS, Advised, DecisionType, Ended, Event
from engine.games.afrika.options import OPTIONS
from engine.games.afrika.orders import ORDERS, Order
from engine.games.afrika.pack import Pack
from engine.games.afrika.reducer import apply_event
from engine.games.afrika.rules import movement, turn_sequence
from engine.games.afrika.scenario import VictoryLevel
from engine.games.afrika.standing_orders import STANDING_ORDERS
from engine.games.afrika.state import PublicState, create_initial_state
from engine.games.afrika.views import View


class Afrika(
    HasAdjutant[View, Order, Event],
    HasComputerOpponent[View, Order],
    HasDrafts[Order],
    HasExchanges[PublicState],
    HasForcedOrders[View, Order],
    HasOptions,
    HasStaffPlan[View],
    HasTurnLimit[Pack],
    HasUnequalSides,
):
    key = "afrika"
    title = "Afrika"
    rules_version = 1
    sides: tuple[str, ...] = SIDES
    victory_levels: tuple[str, ...] = tuple(VictoryLevel)
    options = OPTIONS
    orders = ORDERS
    events = EVENTS
    standing_orders = STANDING_ORDERS
    levels = LEVELS
    staff_level = "colonel"
    prefers_both_sides = True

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
        scenario = pack.build_scenario(options)
        return scenario.max_last_turn - scenario.first_turn + 1

    def create_initial_state(self, pack: Pack, options: frozenset[str]) -> PublicState:
        return create_initial_state(pack.build_scenario(options))

    def start_game(
        self, state: PublicState, random_source: RandomSource
    ) -> Transition[PublicState, Event]:
        recorder = AfrikaRecorder(state, random_source)
        turn_sequence.start_game(recorder)
        return Transition(recorder.events, recorder.state)

    def get_pending_decisions(self, state: PublicState) -> Sequence[Decision]:
        pending = state.pending_decision
        return (Decision(pending.side.seat, pending.question.value),) if pending else ()

    def can_plan_moves(self, view: View) -> bool:
        """Only the movement phase is planned: the others begin with overruns, which commit."""
        state = view.public_state
        return (
            view.decision_type is DecisionType.MOVE
            and not state.phase_log.battles
            and bool(movement.list_movable_stacks(state))
        )

    def is_adjutant_note(self, event: Event) -> bool:
        return isinstance(event, Advised)

    def is_in_exchange(self, state: PublicState) -> bool:
        pending = state.pending_decision
        return bool(state.battle or (pending and pending.question in adjutant.INTERRUPTIONS))

    def terminate_game(
        self, state: PublicState, winner: Seat | None, reason: str
    ) -> Transition[PublicState, Event]:
        event = Ended(Outcome(winner, reason))
        return Transition([event], apply_event(state, event))

    def get_side(self, state: PublicState, seat: Seat) -> str | None:
        return SIDES[seat]

    def get_outcome(self, state: PublicState) -> Outcome | None:
        return state.outcome


AFRIKA: Game[Pack, PublicState, View, Order, Event] = Afrika()
