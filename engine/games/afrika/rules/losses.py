"""Which units may lose the steps that a battle demands."""

from itertools import combinations

from engine.core.errors import IllegalOrderError
from engine.core.text import format_count
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.orders import Lose
from engine.games.afrika.reducer import get_battle
from engine.games.afrika.rules.odds import get_attack, get_defence
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds


def list_loss_options(state: PublicState) -> list[UnitIds]:
    """Return each legal answer to the first owed loss, sorted, with a unit for each step."""
    battle = get_battle(state)
    owed = battle.owed_losses[0]
    steps_left = {unit: state.steps[unit] for unit in state.list_survivors(owed.units)}
    loss_counts = {unit: battle.lost_steps.count(unit) for unit in steps_left}
    forced: list[str] = []
    while steps_left and len(forced) < owed.steps:
        # No unit loses another step while one has lost fewer.
        fewest = min(loss_counts[unit] for unit in steps_left)
        candidates = [unit for unit in steps_left if loss_counts[unit] == fewest]
        if len(candidates) > owed.steps - len(forced):
            strongest = _list_strongest(state) if owed.cause == "combat" and not forced else None
            return [
                tuple(sorted((*forced, *chosen)))
                for chosen in combinations(candidates, owed.steps - len(forced))
                if strongest is None or strongest.intersection(chosen)
            ]
        forced += candidates
        for unit in candidates:
            loss_counts[unit] += 1
            steps_left[unit] -= 1
        steps_left = {unit: steps for unit, steps in steps_left.items() if steps}
    return [tuple(sorted(forced))]


def _list_strongest(state: PublicState) -> set[str]:
    battle = get_battle(state)
    owed = battle.owed_losses[0]
    get_strength = get_attack if owed.side is battle.declaration.side else get_defence
    highest = max(get_strength(state, unit) for unit in owed.units)
    return {unit for unit in owed.units if get_strength(state, unit) == highest}


def execute_losses(recorder: AfrikaRecorder, order: Lose) -> None:
    options, unit_ids = list_loss_options(recorder.state), tuple(sorted(order.units))
    if unit_ids not in options:
        raise IllegalOrderError(
            f"Lose {format_count(len(options[0]), 'step')}. Start with your strongest unit in the "
            "battle, and spread the steps evenly."
        )
    recorder.remove_steps(unit_ids, get_battle(recorder.state).owed_losses[0].cause)
