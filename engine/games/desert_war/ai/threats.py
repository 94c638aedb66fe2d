"""Estimates the enemy's possible moves and attacks on their next turn."""

from functools import lru_cache

from engine.games.desert_war.ai.evaluation import estimate_attack_gain
from engine.games.desert_war.grid import get_movement_grid
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, Unit
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.regions import Region
from engine.hexgrid.terrain import GRID, Terrain

_ENCIRCLEMENT_PROBABILITY = 0.85
"""How often a stack that is attacked in the open is also surrounded."""
_VALUE_PER_ATTACK_FACTOR = 0.8


class ThreatMap:
    """The enemy's reach, assuming that only formations in `blockers` obstruct it."""

    def __init__(self, public_state: PublicState, side: Side, blockers: Region = 0) -> None:
        self._public_state = public_state
        self._attack_zones: list[tuple[float, Region]] = []
        self._attack_by_hex: dict[Hex, float] = {}
        self.reach: Region = 0
        for unit, start in _list_available_formations(public_state, side.enemy):
            reach = _compute_reach(public_state.scenario.terrain, start, unit.move_factor, blockers)
            strength = (
                unit.attack / 2 if unit.id in public_state.unsupplied_last_turn else unit.attack
            )
            self._attack_zones.append((strength, GRID.compute_zone(reach)))
            self.reach |= reach

    def get_max_attack(self, hex_id: Hex) -> float:
        """Return the total attack factors that could attack `hex_id`."""
        if hex_id not in self._attack_by_hex:
            mask = GRID.to_mask(hex_id)
            self._attack_by_hex[hex_id] = sum(
                [strength for strength, hexes in self._attack_zones if hexes & mask]
            )
        return self._attack_by_hex[hex_id]

    def estimate_loss(
        self,
        hex_id: Hex,
        defence: float,
        value: float,
        hex_value: float = 0,
        excluded_attack: float = 0,
    ) -> float:
        """Return a stack's expected loss in `hex_id`, ignoring `excluded_attack` enemy factors."""
        attack = self.get_max_attack(hex_id) - excluded_attack
        if attack <= 0:
            return 0
        if hex_id in self._public_state.scenario.terrain.fortresses:
            defence *= 2
        values = attack * _VALUE_PER_ATTACK_FACTOR, value, hex_value
        gain = estimate_attack_gain(
            self._public_state, attack, defence, values, _ENCIRCLEMENT_PROBABILITY
        )
        # Among odds too low for a profitable attack, lower ones still score better.
        return max(gain, 0) + value * min(attack / defence, 4) / 30


def _list_available_formations(public_state: PublicState, side: Side) -> list[tuple[Unit, Hex]]:
    """Return the formations of `side` and their hexes, including those that arrive next turn."""
    scenario, turn = public_state.scenario, public_state.turn + (side is Side.AXIS)
    arriving = [unit for unit in scenario.formations[side] if unit.arrival_turn == turn]
    return [
        *((unit, public_state.positions[unit.id]) for unit in public_state.list_formations(side)),
        *(
            (unit, scenario.bases[side])
            for unit in arriving
            if unit.id in public_state.pending_arrivals
        ),
    ]


@lru_cache(maxsize=4096)
def _compute_reach(terrain: Terrain, start: Hex, move_factor: int, blockers: Region) -> Region:
    return get_movement_grid(terrain).compute_reach(
        start, move_factor, blockers, GRID.compute_zone(blockers)
    ) | GRID.to_mask(start)
