"""The parameters that tune the computer's play."""

from typing import NamedTuple

from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.hexgrid.coordinates import Hex


class StrategyParameters(NamedTuple):
    risk_weight: float = 1.5
    """The weight given to the loss that the enemy could inflict on a stack."""
    progress_weight: float = 0.04
    """The fraction of a stack's value that it risks to move one hex nearer its goal."""
    strength_multiplier: float = 1.0
    """The army advances when its strength, multiplied by this, reaches the enemy's."""
    min_attack_gain: float = 0.5
    """The minimum expected gain of an attack, in factors."""
    max_attackers: int = 12
    max_stack_size: int = STACKING_LIMIT
    endgame_turns: int = 10
    """With this many turns left, a side that is not winning advances whatever its strength."""
    bypasses_fortresses: bool = True
    """Whether the army moves past a fortress that is too strong to attack."""
    goal: Hex | None = None
    """The army's destination. With None, it depends on the armies' strengths."""
    supplies_rear: bool = False
    """Whether a dump is detached for the formations that are far behind the army."""
    seals_lines: bool = False
    """Whether, in the last turns, it occupies the hexes from which a line could be attacked."""
    garrison_distance: int = 36
    """A fortress is garrisoned against enemies within this many hexes, or within one move."""


GENERAL_STRATEGY = StrategyParameters(supplies_rear=True, seals_lines=True, garrison_distance=0)
