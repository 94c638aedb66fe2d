"""What the coming supply phase would do, in words, and where a unit would be in range."""

from bot.presentation.games.afrika.panels.common import format_labels
from engine.core.sides import Side
from engine.core.text import format_count
from engine.games.afrika.board import MP, TRIPOLI
from engine.games.afrika.rules import supply
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex


def format_supply_forecast(state: PublicState, side: Side) -> list[str]:
    """Return who would be fed and at what cost, and what the others would suffer."""
    plan, stock = supply.compute_supply_plan(state, side), sum(state.get_dumps(side).values())
    fed_count = len(state.list_units(side)) - len(plan.unfed_ids)
    fed_text = format_count(fed_count, "unit") if plan.unfed_ids else "Everyone"
    boxes_text = f", with {len(plan.boxes)} for boxes" if plan.boxes else ""
    return [
        f"⛽ **{fed_text} will be fed,** for {plan.cost} of your {stock} supply points (SP)"
        f"{boxes_text}.",
        *format_unfed_warnings(state, plan.unfed_ids),
    ]


def format_unfed_warnings(state: PublicState, unfed_ids: UnitIds) -> list[str]:
    lines = []
    doomed_ids = tuple(unit for unit in unfed_ids if state.steps[unit] == 1)
    if weakened_ids := tuple(unit for unit in unfed_ids if unit not in doomed_ids):
        lines.append(f"⚠️ **Unfed, so losing a step:** {format_labels(state, weakened_ids)}.")
    if doomed_ids:
        lines.append(f"☠️ **Unfed, so eliminated:** {format_labels(state, doomed_ids)}.")
    return lines


def format_supply_rule(state: PublicState, side: Side) -> str:
    return (
        f"-# As your turn ends, 1 SP feeds {supply.UNITS_PER_SUPPLY_POINT} units within "
        f"{state.get_allowances(side).supply_range} movement points (MP) of its dump"
        f"{'. An Italian division counts as two' if side is Side.AXIS else ''}. "
        "An unfed unit loses a step and most of its strength."
    )


def compute_covered_locations(state: PublicState, side: Side) -> set[Hex]:
    """Return where a unit of `side` would be in range of a dump, even in an enemy zone."""
    budget, covered = state.get_allowances(side).supply_range * MP, {TRIPOLI}
    for dump in state.get_dumps(side):
        covered.add(dump)
        for location, cost in supply.compute_supply_area(state, side, dump).items():
            step_costs = state.scenario.board.step_costs[location]
            covered.update(at for at, step_cost in step_costs.items() if cost + step_cost <= budget)
    return covered


def list_unfed(state: PublicState, side: Side) -> UnitIds:
    return supply.compute_supply_plan(state, side).unfed_ids
