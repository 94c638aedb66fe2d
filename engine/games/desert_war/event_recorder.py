"""The game's extensions to `EventRecorder`."""

from engine.core.event_recorder import EventRecorder
from engine.core.random_source import RandomSource
from engine.games.desert_war import events as e
from engine.games.desert_war.reducer import apply_event
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, UnitIds
from engine.hexgrid.coordinates import Hex


class DesertWarRecorder(EventRecorder[PublicState, e.Event]):
    """Adds die rolls, movement and elimination. The whole state is public."""

    __slots__ = ()

    def __init__(self, state: PublicState, random_source: RandomSource) -> None:
        super().__init__(state, random_source, apply_event)

    @property
    def public_state(self) -> PublicState:
        return self.state

    def roll_die(self, side: Side, purpose: str, counter: int) -> int:
        return 1 + self.random_source.draw_index(f"{side}/{purpose}", counter, 6)

    def eliminate_units(self, side: Side, unit_ids: UnitIds, cause: e.EliminationCause) -> None:
        if unit_ids:
            self.record_event(e.Eliminated(side, unit_ids, cause))

    def move_units(
        self, side: Side, unit_ids: UnitIds, destination: Hex, move_type: e.MoveType
    ) -> None:
        """Move `unit_ids`, which share a hex, then overrun and capture `destination` if
        applicable.
        """
        self.record_event(
            e.Moved(
                side, unit_ids, self.public_state.positions[unit_ids[0]], destination, move_type
            )
        )
        self.overrun_hex(side, destination)
        has_formation = any(
            self.public_state.scenario.units[unit_id].is_formation for unit_id in unit_ids
        )
        if has_formation and self.public_state.control.get(destination) is side.enemy:
            self.record_event(e.Took(side, destination))

    def overrun_hex(self, side: Side, hex_id: Hex) -> None:
        """Eliminate the enemy headquarters and dumps in `hex_id`, which `side` has entered."""
        enemy_ids = tuple(
            unit.id for unit in self.public_state.get_stack(hex_id) if unit.side is not side
        )
        self.eliminate_units(side.enemy, enemy_ids, "overrun")
