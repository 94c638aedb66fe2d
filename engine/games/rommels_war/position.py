"""Builds a game that starts from a given position, with empty force pools."""

from collections.abc import Mapping, Sequence

from engine.core.game import Transition
from engine.games.rommels_war.blocks import Block, Side
from engine.games.rommels_war.event_recorder import RommelsWarRecorder
from engine.games.rommels_war.events import Event
from engine.games.rommels_war.rules.turn import begin_turn
from engine.games.rommels_war.state import Army, Reserve, State, create_initial_state, with_stacks
lazy from engine.games.rommels_war.pack import Pack


class FirstOptionRandomSource:
    """Always draws index 0, so that cards are drawn in the order given."""

    def draw_index(self, stream: str, counter: int, option_count: int) -> int:
        return 0


def create_position(
    pack: Pack,
    turn: int,
    mover: Side,
    blocks: Mapping[Side, Sequence[Block]],
    cards: Mapping[Side, Sequence[int]],
    options: frozenset[str] = frozenset(),
) -> Transition[State, Event]:
    """Return the start of the turn of `mover`, with the Axis in seat 0."""
    public_state = create_initial_state(pack, options).public_state._replace(sides=tuple(Side))
    for side in Side:
        public_state = with_stacks(public_state, side, blocks[side])
    armies = {side: Army({block.id: block for block in sorted(blocks[side])}) for side in Side}
    reserves = {side: Reserve((), (), tuple(cards.get(side, ()))) for side in Side}
    recorder = RommelsWarRecorder(
        State(public_state, armies, reserves, {}), FirstOptionRandomSource()
    )
    begin_turn(recorder, turn, mover)
    return Transition(recorder.events, recorder.state)
