"""The Gazala campaign's implementation of the `Game` and `Teams` protocols."""

from collections.abc import Iterable, Mapping, Sequence

from engine.core.features import (
    HasDrafts,
    HasHiddenState,
    HasTeams,
)
from engine.core.game import INACTIVITY, Decision, Game, Outcome, Seat, Transition
from engine.core.random_source import RandomSource
from engine.core.teams import Teams
from engine.games.gazala import events as e
from engine.games.gazala import order_dispatch, pending_tasks, views
from engine.games.gazala import orders as o
from engine.games.gazala.ai.random_orders import choose_random_order
from engine.games.gazala.attribution import build_credits
from engine.games.gazala.forces import Side
from engine.games.gazala.pack import Pack
from engine.games.gazala.reducer import apply_event
from engine.games.gazala.rules import roster, victory
from engine.games.gazala.state import (
    CampaignState,
    EndReason,
    Phase,
    Verdict,
    VictoryLevel,
    create_empty_state,
)
from engine.games.gazala.views import View


class GazalaTeams:
    def create_join_order(self, side: str) -> o.Order:
        return o.Enlist(side)

    def create_appoint_order(self, deputy: Seat) -> o.Order:
        return o.Appoint(deputy)

    def create_hand_over_order(self, successor: Seat) -> o.Order:
        return o.HandOver(successor)

    def create_leave_order(self) -> o.Order:
        return o.Retire()

    def create_deadline_order(self) -> o.Order:
        return o.TimeUp()

    def has_started(self, state: CampaignState) -> bool:
        return state.public_state.turn > 0

    def get_open_turn(self, state: CampaignState) -> int | None:
        return state.public_state.turn if state.public_state.phase is Phase.ORDERS else None

    def get_officials(self, state: CampaignState) -> Sequence[Seat]:
        return state.public_state.officials

    def get_players(self, state: CampaignState, side: str) -> Sequence[Seat]:
        return state.public_state.list_players(Side(side))

    def is_indispensable(self, state: CampaignState, seat: Seat) -> bool:
        return roster.is_indispensable(state.public_state, seat)

    def is_announced(self, event: e.Event) -> bool:
        unannounced_types = (e.Drafted, e.Ordered, e.Readied, e.Registered, e.Withdrew, e.Deployed)
        return not isinstance(event, unannounced_types)

    def attach_names(self, view: View, names: Sequence[str]) -> View:
        return view._replace(names=tuple(names))

    def attach_credits(
        self, view: View, periods: Iterable[tuple[Sequence[str], Iterable[e.Event]]]
    ) -> View:
        return view._replace(credits=build_credits(periods))


class Gazala(HasTeams, HasDrafts[o.Order], HasHiddenState[CampaignState, View]):
    key = "gazala"
    title = "The Gazala campaign"
    rules_version = 2
    sides: tuple[str, ...] = tuple(side.value for side in Side)
    victory_levels: tuple[str, ...] = tuple(level.value for level in VictoryLevel)
    orders = o.ORDERS
    events = e.EVENTS
    teams: Teams = GazalaTeams()

    apply_event = staticmethod(apply_event)
    execute_order = staticmethod(order_dispatch.execute_order)
    commits_draft = staticmethod(order_dispatch.commits_draft)
    get_view = staticmethod(views.get_view)
    get_full_view = staticmethod(views.get_full_view)
    redact_event = staticmethod(views.redact_event)
    choose_random_order = staticmethod(choose_random_order)

    def parse_pack(self, data: Mapping[str, object]) -> Pack:
        return Pack.model_validate(data)

    def create_initial_state(self, pack: Pack, options: frozenset[str]) -> CampaignState:
        return create_empty_state(pack)

    def start_game(
        self, state: CampaignState, random_source: RandomSource
    ) -> Transition[CampaignState, e.Event]:
        event = e.Opened(state.public_state.points_limit)
        return Transition([event], apply_event(state, event))

    def get_pending_decisions(self, state: CampaignState) -> Sequence[Decision]:
        return pending_tasks.get_pending_decisions(state.public_state)

    def terminate_game(
        self, state: CampaignState, winner: Seat | None, reason: str
    ) -> Transition[CampaignState, e.Event]:
        public_state = state.public_state
        if public_state.verdict and reason == INACTIVITY:
            event = victory.create_ended_event(public_state, public_state.verdict)
        else:
            verdict = Verdict(public_state.get_participant(winner).side, reason, EndReason.HALTED)
            event = e.Ended(verdict, Outcome(winner, reason))
        return Transition([event], apply_event(state, event))

    def get_side(self, state: CampaignState, seat: Seat) -> str | None:
        side = state.public_state.get_participant(seat).side
        return side.value if side else None

    def get_outcome(self, state: CampaignState) -> Outcome | None:
        return state.public_state.outcome


GAZALA: Game[Pack, CampaignState, View, o.Order, e.Event] = Gazala()
