"""The victory conditions."""

from collections.abc import Mapping

from engine.core.game import DRAW, Outcome
from engine.core.sides import Side
from engine.games.afrika.events import Ended
from engine.games.afrika.rules.zones import get_zones
from engine.games.afrika.scenario import Scenario, VictoryCondition
from engine.games.afrika.state import PublicState
from engine.hexgrid.coordinates import Hex


def get_holders(state: PublicState) -> dict[Hex, Side | None]:
    """Return for whom each victory place counts, from west to east.

    A place in an enemy zone counts for nobody, unless a supplied unit occupies it.
    """
    zones = {side: get_zones(state, side) for side in Side}
    places = {place for it in state.scenario.victory_conditions for place in it.places}
    holders: dict[Hex, Side | None] = {}
    for place in sorted(places):
        owner = state.control[place]
        is_occupied = any(unit not in state.unsupplied_ids for unit in state.get_stack(place))
        holders[place] = owner if is_occupied or place not in zones[owner.enemy] else None
    return holders


def compute_result(state: PublicState) -> Ended:
    """Return the result if the game ended now. It has no margin, so equal levels tie."""
    holders = get_holders(state)
    if condition := find_condition(state.scenario, holders):
        outcome = Outcome(condition.side.seat, condition.level.value)
        return Ended(outcome, condition.title, tuple(holders.items()))
    return Ended(Outcome(None, DRAW), None, tuple(holders.items()))


def find_condition(
    scenario: Scenario, holders: Mapping[Hex, Side | None]
) -> VictoryCondition | None:
    """Return the highest victory condition that `holders` meet, or None for a draw."""
    for condition in scenario.victory_conditions:
        held_count = sum(holders[place] is condition.side for place in condition.places)
        if held_count >= condition.required_count:
            return condition
    return None
