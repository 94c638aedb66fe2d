"""Solo CHQ's implementation of the `Game` protocol."""

from collections.abc import Mapping, Sequence

from engine.core.features import (
    HasExchanges,
    HasHiddenState,
    HasSoloPlayer,
)
from engine.core.game import Decision, Game, Outcome, Seat, Transition
from engine.core.random_source import RandomSource
from engine.games.solo_chq import order_dispatch, views
from engine.games.solo_chq.ai.random_orders import choose_random_order
from engine.games.solo_chq.events import EVENTS, Ended, Event, Opened
from engine.games.solo_chq.orders import ORDERS, Order
from engine.games.solo_chq.pack import Pack
from engine.games.solo_chq.reducer import apply_event
from engine.games.solo_chq.rules.morale import MORALE_VICTORY
from engine.games.solo_chq.state import BattlePhase, State, create_initial_state
from engine.games.solo_chq.value_types import PLAYER_SEAT, Side
from engine.games.solo_chq.views import View


class SoloChq(HasSoloPlayer, HasExchanges[State], HasHiddenState[State, View]):
    key = "solo-chq"
    title = "Solo CHQ"
    rules_version = 1
    sides: tuple[str, ...] = tuple(side.value for side in Side)
    victory_levels: tuple[str, ...] = (MORALE_VICTORY,)
    orders = ORDERS
    events = EVENTS
    player_seat = PLAYER_SEAT

    apply_event = staticmethod(apply_event)
    execute_order = staticmethod(order_dispatch.execute_order)
    get_view = staticmethod(views.get_view)
    get_full_view = staticmethod(views.get_full_view)
    redact_event = staticmethod(views.redact_event)
    choose_random_order = staticmethod(choose_random_order)

    def parse_pack(self, data: Mapping[str, object]) -> Pack:
        return Pack.model_validate(data)

    def create_initial_state(self, pack: Pack, options: frozenset[str]) -> State:
        return create_initial_state(pack)

    def start_game(self, state: State, random_source: RandomSource) -> Transition[State, Event]:
        return Transition([Opened()], apply_event(state, Opened()))

    def get_pending_decisions(self, state: State) -> Sequence[Decision]:
        phase = state.public_state.phase
        return () if phase is BattlePhase.OVER else (Decision(PLAYER_SEAT, phase.value),)

    def is_in_exchange(self, state: State) -> bool:
        return state.public_state.phase is BattlePhase.TURN

    def terminate_game(
        self, state: State, winner: Seat | None, reason: str
    ) -> Transition[State, Event]:
        event = Ended(Outcome(winner, reason), ())
        return Transition([event], apply_event(state, event))

    def get_side(self, state: State, seat: Seat) -> str | None:
        return self.sides[seat]

    def get_outcome(self, state: State) -> Outcome | None:
        return state.public_state.outcome


SOLO_CHQ: Game[Pack, State, View, Order, Event] = SoloChq()
