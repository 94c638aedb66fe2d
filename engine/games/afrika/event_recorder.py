"""The game's extensions to `EventRecorder`: dice, and events that have consequences."""

from engine.core.event_recorder import EventRecorder
from engine.core.random_source import RandomSource
from engine.games.afrika import events as e
from engine.games.afrika.reducer import apply_event
from engine.games.afrika.rules.leaders import list_relocations
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds

MIN_CAPTURE_ROLL = 4


class AfrikaRecorder(EventRecorder[PublicState, e.Event]):
    __slots__ = ()

    def __init__(self, state: PublicState, random_source: RandomSource) -> None:
        super().__init__(state, random_source, apply_event)

    def roll_die(self, stream: str, counter: int) -> int:
        return 1 + self.random_source.draw_index(stream, counter, 6)

    def roll_two_dice(self, stream: str, counter: int) -> tuple[int, int]:
        return self.roll_die(stream, 2 * counter), self.roll_die(stream, 2 * counter + 1)

    def move_units(self, move: e.Moved) -> None:
        """Record `move`, and capture each place and enemy dump on its path."""
        self.record_event(move)
        for location in move.path[1:]:
            if self.state.control.get(location) is move.side.enemy:
                self.record_event(e.Took(move.side, location))
            dump = self.state.dumps.get(location)
            if dump and dump.side is not move.side:
                die = self.roll_die("dump", self.state.roll_count)
                captured = (dump.points + 1) // 2 if die >= MIN_CAPTURE_ROLL else 0
                self.record_event(e.DumpEntered(move.side, location, die, dump.points, captured))

    def remove_steps(self, unit_ids: UnitIds, cause: e.LossCause) -> None:
        """Remove a step for each entry of `unit_ids`, which belong to one side."""
        if not unit_ids:
            return
        side, steps = self.state.scenario.units[unit_ids[0]].side, self.state.steps
        eliminated_ids = tuple(
            unit for unit in dict.fromkeys(unit_ids) if unit_ids.count(unit) == steps[unit]
        )
        previous_positions = self.state.positions
        self.record_event(e.StepsLost(side, unit_ids, eliminated_ids, cause))
        for relocation in list_relocations(self.state, previous_positions):
            self.record_event(relocation)

    def eliminate_units(self, unit_ids: UnitIds, cause: e.LossCause) -> None:
        steps = self.state.steps
        self.remove_steps(tuple(unit for unit in unit_ids for _ in range(steps[unit])), cause)
