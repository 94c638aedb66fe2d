"""What places, battles and exposed stacks are worth, in steps."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from engine.core.sides import Side
from engine.games.afrika.ai.strategy_parameters import StrategyParameters
from engine.games.afrika.combat_table import CombatResult, compute_chances
from engine.games.afrika.rules import odds, victory
from engine.games.afrika.scenario import VictoryLevel
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex

_ROLL_COUNT = 36
_PROGRESS_SHARE = 0.4
"""The share of a hex's value that is earned by weakening its defenders without clearing it."""
_LAST_TURN_STEP_VALUE = 0.2


def compute_score(state: PublicState, side: Side, holders: Mapping[Hex, Side | None]) -> int:
    """Return 2, 3 or 4 for the level at which `side` would win, its negative, or 0 for a draw."""
    condition = victory.find_condition(state.scenario, holders)
    if condition is None:
        return 0
    score = 2 + list(VictoryLevel).index(condition.level)
    return score if condition.side is side else -score


def list_deciding_places(state: PublicState) -> Sequence[Hex]:
    """Return the places of the lowest victory level, which decide the winner."""
    return state.scenario.victory_conditions[-1].places


def compute_place_weights(state: PublicState, side: Side) -> dict[Hex, float]:
    """Return how much each victory place, and the base of `side`, matters to it."""
    holders, weights = victory.get_holders(state), {state.scenario.bases[side]: 1.0}
    deciding_places = list_deciding_places(state)
    for place in holders:
        held, lost = (
            compute_score(state, side, {**holders, place: it}) for it in (side, side.enemy)
        )
        weights[place] = (2 if place in deciding_places else 0.5) + (held - lost) / 2
    return weights


def estimate_battle_gain(
    state: PublicState, column: int, at: Hex, defenders: UnitIds, hex_value: float
) -> float:
    """Return the attacker's expected gain at `column`, if clearing `at` is worth `hex_value`."""
    step_count = sum(state.steps[unit] for unit in defenders)
    attacker_loss, defender_loss, clear_chance = _compute_expectation(
        tuple(compute_chances(state.scenario.combat_table, column).items()),
        step_count,
        bool(odds.list_multipliers(state, at)),
    )
    step_value = _LAST_TURN_STEP_VALUE if state.turn == state.scenario.max_last_turn else 1
    progress = max(clear_chance, _PROGRESS_SHARE * defender_loss / step_count)
    return step_value * (defender_loss - attacker_loss) + hex_value * progress


@lru_cache(maxsize=1024)
def _compute_expectation(
    chances: tuple[tuple[CombatResult, int], ...], step_count: int, is_fortified: bool
) -> tuple[float, float, float]:
    """Return the attacker's and the defender's expected losses, and the chance of clearing."""
    attacker_loss = defender_loss = clear_count = 0
    for result, count in chances:
        is_standing = is_fortified and result.defender_steps + result.defender_retreat < step_count
        loss = min(step_count, result.defender_steps + is_standing * result.defender_retreat)
        attacker_loss += count * result.attacker_steps
        defender_loss += count * loss
        is_cleared = loss == step_count or (result.defender_retreat > 0 and not is_standing)
        clear_count += count * is_cleared
    return attacker_loss / _ROLL_COUNT, defender_loss / _ROLL_COUNT, clear_count / _ROLL_COUNT


def estimate_attack_gain(
    state: PublicState, at: Hex, attackers: UnitIds, hex_value: float, via: Hex | None = None
) -> float:
    """Return the expected gain of an attack, if each side that has air points commits some."""
    side = state.scenario.units[attackers[0]].side
    attacker_air, defender_air = min(2, state.air[side]), min(1, state.air[side.enemy])
    column = odds.compute_odds(state, at, attackers, attacker_air, defender_air, via).column
    return estimate_battle_gain(state, column, at, state.get_stack(at), hex_value)


def compute_hex_values(
    state: PublicState, side: Side, strategy: StrategyParameters
) -> dict[Hex, float]:
    """Return what holding each place, and entering each enemy dump, is worth to `side`."""
    deciding_places = list_deciding_places(state)
    values = {
        at: strategy.place_value
        * weight
        * (1 if at in deciding_places else strategy.minor_place_weight)
        for at, weight in compute_place_weights(state, side).items()
    }
    if state.turn < state.scenario.max_last_turn:
        for at, points in state.get_dumps(side.enemy).items():
            values[at] = values.get(at, 0) + min(points, 4)
    return values
