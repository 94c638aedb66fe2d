"""The parameters that tune the computer's play. Every value is measured in steps."""

from typing import NamedTuple

from engine.games.afrika.scenario import STACKING_LIMIT


class StrategyParameters(NamedTuple):
    place_value: float = 4.0
    """The value of a place for each point of its weight."""
    risk_weight: float = 0.5
    """The weight given to the loss that the enemy could inflict on a stack."""
    progress_weight: float = 0.04
    """What a unit risks to come one movement point nearer its objective."""
    garrison_cost: float = 0.3
    """What each point of a unit's attack strength is worth outside a garrison."""
    min_attack_gain: float = 0.3
    max_attackers: int = 12
    max_stack_size: int = STACKING_LIMIT
    uses_mobility: bool = True
    """Whether it overruns, exploits and reacts."""
    holds_lead: bool = False
    """Whether a side that is winning defends its places, instead of marching on the others."""
    ignores_supply: bool = False
    """Whether units may go where they cannot be fed."""
    minor_place_weight: float = 1.0
    """The factor on the value of a place that cannot change the winner."""


GENERAL_STRATEGY = StrategyParameters(
    place_value=2.5,
    progress_weight=0.12,
    garrison_cost=0.15,
    min_attack_gain=0.1,
    minor_place_weight=0.5,
)
