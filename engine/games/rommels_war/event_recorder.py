"""Records the events that one order causes."""

from collections.abc import Iterable, Sequence

from engine.core.game import Decision
from engine.core.random_source import RandomSource
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import Block, Side, get_block_ids, get_faces
from engine.games.rommels_war.reducer import REDUCERS, StateBuilder
from engine.games.rommels_war.state import Battle, Question, State
from engine.games.rommels_war.views import View, get_view

_ASKED_EVENTS = {
    question: [e.Asked((Decision(seat, question.value),)) for seat in (0, 1)]
    for question in Question
}


class RommelsWarRecorder(StateBuilder):
    """Collects events and applies each immediately, so that the next rule sees its effect.

    Unlike the other games' `EventRecorder`, it creates no intermediate `State`.
    """

    __slots__ = ("events", "random_source")

    def __init__(self, state: State, random_source: RandomSource) -> None:
        StateBuilder.__init__(self, state)
        self.random_source = random_source
        self.events: list[e.Event] = []

    def record_event(self, event: e.Event) -> None:
        self.events.append(event)
        REDUCERS[type(event)](self, event)

    @property
    def battle(self) -> Battle:
        assert self.public_state.battle is not None
        return self.public_state.battle

    def get_side_view(self, side: Side) -> View:
        return get_view(self.state, self.public_state.get_seat(side))

    def ask_question(self, question: Question, side: Side) -> None:
        self.record_event(_ASKED_EVENTS[question][self.public_state.sides.index(side)])

    def ask_sides(self, question: Question, sides: Iterable[Side]) -> None:
        seats = sorted(map(self.public_state.get_seat, sides))
        self.record_event(e.Asked(tuple([Decision(seat, question.value) for seat in seats])))

    def draw_blocks(self, side: Side, purpose: str, count: int) -> list[Block]:
        """Return up to `count` random blocks from the pool of `side`."""
        pool, stream = [*self.reserves[side].pool], f"{side}/{purpose}"
        drawn: list[Block] = []
        while pool and len(drawn) < count:
            drawn.append(pool.pop(self.random_source.draw_index(stream, len(pool), len(pool))))
        return drawn

    def deploy_blocks(
        self, side: Side, blocks: Sequence[Block], locations: Sequence[str] = ()
    ) -> None:
        """Place `blocks` in `locations`, and the rest in the base with any that are due
        this turn.
        """
        public_state, arriving = self.public_state, [*blocks]
        for block, turn in self.reserves[side].due:
            if turn == public_state.turn:
                arriving.append(block)
        if arriving:
            at_base = (public_state.scenario.board.bases[side],) * (len(arriving) - len(locations))
            ids, faces = get_block_ids(arriving), tuple([block.face for block in arriving])
            self.record_event(e.Arrived(side, (*locations, *at_base), ids, faces))

    def eliminate_blocks(
        self, side: Side, blocks: Sequence[Block], cause: e.EliminationCause
    ) -> None:
        """Eliminate `blocks`, which share a location. A panzer loses both steps."""
        self.record_event(
            e.Eliminated(side, blocks[0].at, cause, get_faces(blocks), get_block_ids(blocks))
        )
