"""The implementation of the `Game` protocol for Rommel's War."""

from collections.abc import Mapping, Sequence

from engine.core.features import (
    HasAdjutant,
    HasComputerOpponent,
    HasDrafts,
    HasExchanges,
    HasForcedOrders,
    HasHiddenState,
    HasHints,
    HasOptions,
    HasTurnLimit,
    HasViewHistory,
    MatchOption,
)
from engine.core.game import Decision, Game, Outcome, Seat, Transition
from engine.core.random_source import RandomSource
from engine.core.review import HasCoach
from engine.games.rommels_war import orders as o
from engine.games.rommels_war import views
from engine.games.rommels_war.ai.adjutant import get_adjutant_advice
from engine.games.rommels_war.ai.levels import LEVELS, choose_orders
from engine.games.rommels_war.ai.random_orders import choose_random_order
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.coach.review import review_match
from engine.games.rommels_war.event_recorder import RommelsWarRecorder
from engine.games.rommels_war.events import EVENT_CODEC, Advised, Ended, Event
from engine.games.rommels_war.order_dispatch import execute_order
from engine.games.rommels_war.reducer import apply_event
from engine.games.rommels_war.rules import setup, victory
from engine.games.rommels_war.rules.forced_orders import get_forced_order
from engine.games.rommels_war.standing_orders import STANDING_ORDER_CODEC
from engine.games.rommels_war.state import GameOption, State, create_initial_state
from engine.games.rommels_war.views import View
lazy from engine.games.rommels_war.pack import Pack


class RommelsWar(
    HasAdjutant[View, o.Order, Event],
    HasCoach[State],
    HasComputerOpponent[View, o.Order],
    HasDrafts[o.Order],
    HasExchanges[State],
    HasForcedOrders[View, o.Order],
    HasHiddenState[State, View],
    HasHints,
    HasOptions,
    HasTurnLimit["Pack"],  # Quoted, so that a worker process does not import pydantic.
    HasViewHistory[View, Event],
):
    key = "rommels-war"
    title = "Rommel's War"
    rules_version = 1
    sides: tuple[str, ...] = tuple(Side)
    victory_levels: tuple[str, ...] = tuple(reversed(victory.VictoryLevel))
    options: Mapping[str, MatchOption] = {
        GameOption.MULLIGAN: MatchOption(
            "Mulligan: each player may redraw the opening blocks once",
            "each player may redraw the opening blocks once",
        ),
        GameOption.BIDDING: MatchOption(
            "Bidding: the players bid for sides", "bid for sides", is_bidding=True
        ),
        GameOption.FACE_UP_CARDS: MatchOption(
            "Face-up cards: both players see each initiative card",
            "both players see each initiative card",
        ),
    }
    orders = o.ORDER_CODEC
    events = EVENT_CODEC
    standing_orders = STANDING_ORDER_CODEC
    levels = LEVELS
    hint_level = "marshal"

    create_initial_state = staticmethod(create_initial_state)
    apply_event = staticmethod(apply_event)
    execute_order = staticmethod(execute_order)
    get_view = staticmethod(views.get_view)
    attach_history = staticmethod(views.attach_history)
    get_full_view = staticmethod(views.get_full_view)
    redact_event = staticmethod(views.redact_event)
    get_forced_order = staticmethod(get_forced_order)
    get_adjutant_advice = staticmethod(get_adjutant_advice)
    choose_random_order = staticmethod(choose_random_order)
    choose_orders = staticmethod(choose_orders)
    review_match = staticmethod(review_match)

    def parse_pack(self, data: Mapping[str, object]) -> Pack:
        return Pack.model_validate(data)

    def count_turns(self, pack: Pack, options: frozenset[str]) -> int:
        return len(pack.turns)

    def start_game(self, state: State, random_source: RandomSource) -> Transition[State, Event]:
        recorder = RommelsWarRecorder(state, random_source)
        setup.start_setup(recorder)
        return Transition(recorder.events, recorder.state)

    def get_pending_decisions(self, state: State) -> Sequence[Decision]:
        return state.public_state.pending_decisions

    def commits_draft(self, order: o.Order) -> bool:
        return not isinstance(order, o.Move | o.Ship)

    def is_adjutant_note(self, event: Event) -> bool:
        return isinstance(event, Advised)

    def is_in_exchange(self, state: State) -> bool:
        return state.public_state.battle is not None and state.public_state.outcome is None

    def terminate_game(
        self, state: State, winner: Seat | None, reason: str
    ) -> Transition[State, Event]:
        event = Ended(Outcome(winner, reason))
        if winner is not None and state.public_state.sides:
            event = Ended(
                victory.build_outcome(state.public_state, state.public_state.sides[winner], reason)
            )
        return Transition([event], apply_event(state, event))

    def get_side(self, state: State, seat: Seat) -> str | None:
        return state.public_state.sides[seat] if state.public_state.sides else None

    def get_outcome(self, state: State) -> Outcome | None:
        return state.public_state.outcome


ROMMELS_WAR: Game[Pack, State, View, o.Order, Event] = RommelsWar()
