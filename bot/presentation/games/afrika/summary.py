"""Formats the game's status for a DM, `/hand`, `/intel` and the final post."""

from bot.presentation.games.afrika.panels.position_warnings import format_stacking_warnings
from bot.presentation.games.afrika.panels.supply_forecast import format_unfed_warnings
from bot.presentation.games.afrika.phrases import format_condition, format_group, format_location
from bot.presentation.games.afrika.rendering import captions
from bot.presentation.games.afrika.rendering.captions import SIDE_NAMES
from engine.core.game import Seat
from engine.core.sides import Side
from engine.core.text import format_count, join_words
from engine.games.afrika.order_dispatch import TASK_DESCRIPTIONS
from engine.games.afrika.rules import supply, victory
from engine.games.afrika.scenario import Scenario, format_turn_date
from engine.games.afrika.state import PublicState
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex

MAX_LISTED_ARRIVAL_TURNS = 3


def format_last_turn(scenario: Scenario) -> str:
    """Return the last turn, or the range in which it falls, such as "6–8"."""
    earliest, latest = scenario.min_last_turn, scenario.max_last_turn
    return str(latest) if earliest == latest else f"{earliest}–{latest}"


def format_stage(view: View) -> str:
    return f"turn {view.public_state.turn} of {format_last_turn(view.public_state.scenario)}"


def format_task(view: View, seat: Seat) -> str:
    assert view.public_state.pending_decision is not None
    return TASK_DESCRIPTIONS[view.public_state.pending_decision.question]


def format_result(view: View) -> str:
    state, ending = view.public_state, view.public_state.ending
    assert ending is not None
    holders = dict(ending.holders)
    if ending.outcome.winner is None or ending.title is None:
        return f"with no victory condition met ({captions.format_holders(state, holders)})"
    names = [
        state.scenario.board.get_name(place)
        for place, side in holders.items()
        if side and side.seat == ending.outcome.winner
    ]
    return f"{_add_article(ending.title)}, holding {join_words(names)}"


def _add_article(title: str) -> str:
    return f"{'an' if title[0].upper() in 'AEIOU' else 'a'} {title}"


def format_projected_outcome(state: PublicState) -> str:
    result = victory.compute_result(state)
    holders = captions.format_holders(state, dict(result.holders))
    return f"If it ended now: {_add_article(result.title or 'draw')} ({holders})."


def format_objectives(view: View) -> list[str]:
    """Return the least that each side needs to win."""
    assert view.side is not None
    state = view.public_state
    # The conditions run from the highest level down, so each side's last is its lowest.
    lowest = {condition.side: condition for condition in state.scenario.victory_conditions}
    clauses = [
        f"{opening} {format_condition(state, lowest[side])}"
        for side, opening in (
            (view.side, "**you win** by holding"),
            (view.side.enemy, "**you lose** if the enemy holds"),
        )
        if side in lowest
    ]
    return [
        f"🎯 After turn {format_last_turn(state.scenario)}, {', and '.join(clauses)}.",
        "A unit that is not fed loses a step at the end of each of your turns.",
    ]


def format_supply_forecast(state: PublicState, side: Side) -> list[str]:
    """Return what feeding `side` would cost as its units stand, and who would go unfed."""
    plan = supply.compute_supply_plan(state, side)
    stock = sum(state.get_dumps(side).values())
    return [
        f"🍞 As the army stands, its supply phase spends {plan.cost} of {stock} SP.",
        *format_unfed_warnings(state, plan.unfed_ids),
    ]


def format_briefing(view: View) -> list[str]:
    assert view.side is not None
    return [
        *format_supply_forecast(view.public_state, view.side),
        *format_stacking_warnings(view.public_state, view.side),
        f"-# {format_projected_outcome(view.public_state)}",
    ]


def format_hand(view: View) -> list[str]:
    assert view.side is not None
    return _format_army(view.public_state, view.side, "Your army")


def format_intelligence(view: View) -> list[str]:
    assert view.side is not None
    state, enemy = view.public_state, view.side.enemy
    return [
        *_format_army(state, enemy, f"The {SIDE_NAMES[enemy]} army"),
        format_projected_outcome(state),
    ]


def _format_army(state: PublicState, side: Side, title: str) -> list[str]:
    locations = sorted({*state.get_stacks(side), *state.get_dumps(side)})
    lines = [
        f"**{title}** (attack-defence-move now; ● a step, ○ a lost one)",
        *(f"- **{format_location(state, at)}:** {_format_contents(state, at)}" for at in locations),
        f"**Points:** {captions.format_resources(state, side)}.",
        *format_supply_forecast(state, side),
        *_format_reinforcements(state, side),
    ]
    if eliminated_ids := _list_eliminated(state, side):
        lines.append(f"**Lost:** {format_group(state, eliminated_ids)}.")
    return lines


def _format_contents(state: PublicState, location: Hex) -> str:
    stack = state.get_stack(location)
    parts = [_format_unit(state, unit) for unit in stack]
    parts += (state.scenario.leaders[leader].name for leader in state.list_leaders(stack))
    if location in state.boxes:
        parts.append("box")
    if dump := state.dumps.get(location):
        parts.append(f"{dump.points} SP")
    return ", ".join(parts)


def _format_unit(state: PublicState, unit_id: str) -> str:
    unit, steps = state.scenario.units[unit_id], state.steps[unit_id]
    is_unfed = unit_id in state.unsupplied_ids
    movement = captions.format_strength(unit.movement / 2 if is_unfed else unit.movement)
    return (
        f"{unit.label} {captions.format_stack_factors(state, (unit_id,))}-{movement} "
        f"{'●' * steps}{'○' * (unit.max_steps - steps)}{' unfed' * is_unfed}"
    )


def _format_reinforcements(state: PublicState, side: Side) -> list[str]:
    scenario = state.scenario
    ids_by_turn: dict[int, list[str]] = {}
    for unit in scenario.units.values():
        turn = scenario.deployments[unit.id].turn
        if unit.side is side and unit.id not in state.steps and turn <= scenario.max_last_turn:
            ids_by_turn.setdefault(turn, []).append(unit.id)
    return [
        f"**Due on turn {turn}:** {format_group(state, ids_by_turn[turn])}."
        for turn in sorted(ids_by_turn)[:MAX_LISTED_ARRIVAL_TURNS]
    ]


def _list_eliminated(state: PublicState, side: Side) -> list[str]:
    units = state.scenario.units
    return [unit for unit, steps in state.steps.items() if not steps and units[unit].side is side]


def format_summary(view: View) -> list[str]:
    state = view.public_state
    lines = [
        f"{state.scenario.title} ended in {format_turn_date(state.turn)}.",
        f"**Victory places:** {captions.format_holders(state, victory.get_holders(state))}.",
    ]
    for side in Side:
        lines.append(
            f"**{SIDE_NAMES[side]}:** {format_count(len(state.list_units(side)), 'unit')} left and "
            f"{len(_list_eliminated(state, side))} lost, with "
            f"{sum(state.get_dumps(side).values())} SP unspent."
        )
    return lines
