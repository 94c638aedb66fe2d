"""Formats the game's status for a DM, `/hand`, `/intel` and the final post."""

from bot.presentation.games.desert_war.formatting import (
    SIDE_ADJECTIVES,
    SIDE_NAMES,
    format_group,
    format_labels,
    format_location,
    format_outcome,
    format_unit_factors,
)
from engine.core.game import Seat
from engine.core.text import format_count, join_words
from engine.games.desert_war.order_dispatch import TASK_DESCRIPTIONS
from engine.games.desert_war.rules import supply, victory
from engine.games.desert_war.scenario import format_turn_date
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import SIDES, Side, UnitKind
from engine.games.desert_war.views import View

MAX_LISTED_ARRIVALS = 4


def format_stage(view: View) -> str:
    return f"turn {view.public_state.turn} of {view.public_state.scenario.turn_count}"


def format_task(view: View, seat: Seat) -> str:
    assert view.public_state.pending_decision is not None
    return TASK_DESCRIPTIONS[view.public_state.pending_decision.question]


def format_result(view: View) -> str:
    public_state, outcome = view.public_state, view.public_state.outcome
    assert outcome is not None
    get_name = public_state.scenario.terrain.get_hex_name
    if public_state.end_reason == "front":
        line = victory.find_front_line(public_state)
        front = (
            get_name(line.hex_id)
            if line
            else get_name(public_state.scenario.victory_lines[-1].hex_id)
        )
        front_text = f"with the Axis {'holding' if line else 'short of'} {front} at the close"
        if unsupported := _format_unsupported_places(public_state):
            front_text += f" (no supplied Axis formation stood in or east of {unsupported})"
        return front_text if outcome.winner is None else f"a {outcome.level} victory, {front_text}"
    if outcome.winner is None:
        return (
            "with both armies destroyed"
            if public_state.end_reason == "army"
            else "with both bases taken"
        )
    loser = SIDES[outcome.winner].enemy
    if public_state.end_reason == "base":
        return (
            f"a {outcome.level} victory, by taking {get_name(public_state.scenario.bases[loser])}"
        )
    return f"a {outcome.level} victory, by destroying the {SIDE_ADJECTIVES[loser]} army"


def format_supply_warnings(public_state: PublicState, side: Side) -> list[str]:
    critical_ids = supply.list_supply_eliminations(public_state, side)
    halved_ids = [
        unit for unit in supply.list_unsupplied(public_state, side) if unit not in critical_ids
    ]
    lines = []
    if critical_ids:
        lines.append(
            "☠️ **Struck off if the turn ends out of supply:** "
            f"{format_group(public_state, critical_ids)}."
        )
    if halved_ids:
        lines.append(
            f"⚠️ **Out of supply,** at half strength: {format_group(public_state, halved_ids)}."
        )
    return lines


def format_objectives(view: View) -> list[str]:
    """Return how the side of `view` wins and loses."""
    assert view.side is not None
    scenario, side = view.public_state.scenario, view.side
    get_name = scenario.terrain.get_hex_name
    lines = [
        f"🎯 **You win** at once by taking {get_name(scenario.bases[side.enemy])}. **You lose** at "
        f"once if the enemy takes {get_name(scenario.bases[side])}, or destroys your whole army."
    ]
    winning_hexes = [
        line.hex_id for line in scenario.victory_lines if line.outcome.winner == Side.AXIS.seat
    ]
    if winning_hexes:
        condition = (
            ", with a supplied formation there or further east"
            if victory.requires_support(view.public_state)
            else ""
        )
        lines.append(
            f"Otherwise, after turn {scenario.turn_count}, "
            f"{'you win if you hold' if side is Side.AXIS else 'you lose if the Axis holds'} "
            f"{join_words(map(get_name, reversed(winning_hexes)), 'or')}{condition}."
        )
    return lines


def format_briefing(view: View) -> list[str]:
    assert view.side is not None
    return [
        *format_supply_warnings(view.public_state, view.side),
        f"-# {format_projected_outcome(view.public_state)}",
    ]


def format_hand(view: View) -> list[str]:
    assert view.side is not None
    return ["**Your army** (attack-defence-move)", *_format_army(view.public_state, view.side)]


def format_intelligence(view: View) -> list[str]:
    assert view.side is not None
    public_state, enemy = view.public_state, view.side.enemy
    heading = f"**The {SIDE_ADJECTIVES[enemy]} army** (attack-defence-move)"
    return [heading, *_format_army(public_state, enemy), format_projected_outcome(public_state)]


def _format_army(public_state: PublicState, side: Side) -> list[str]:
    terrain = public_state.scenario.terrain
    lines = [
        f"- **{format_location(terrain, hex_id)}:** {', '.join(map(format_unit_factors, stack))}"
        for hex_id, stack in sorted(public_state.get_stacks(side).items())
    ]
    lines += format_supply_warnings(public_state, side)
    dumps = [unit for unit in public_state.scenario.forces[side] if unit.kind is UnitKind.DUMP]
    lines.append(
        f"**Supply:** {sum(dump.id in public_state.positions for dump in dumps)} of "
        f"{format_count(len(dumps), 'dump')}"
        f" on the map, with a range of {public_state.scenario.supply_range[side]}."
    )
    if next_turn := public_state.get_next_turn(side):
        if side is Side.AXIS:
            lines[-1] += (
                " The next convoy's risk is "
                f"{public_state.scenario.get_max_sinking_roll(next_turn)} in 6."
            )
        lines += _format_reinforcements(public_state, side, next_turn)
    if eliminated_ids := _list_eliminated(public_state, side):
        lines.append(f"**Lost:** {format_labels(public_state, eliminated_ids)}.")
    return lines


def _format_reinforcements(public_state: PublicState, side: Side, next_turn: int) -> list[str]:
    pending_units = (public_state.scenario.units[unit] for unit in public_state.pending_arrivals)
    due = [
        unit
        for unit in pending_units
        if unit.side is side and unit.arrival_turn <= public_state.scenario.turn_count
    ]
    lines = ["**Coming:**"] if due else []
    for unit in due[:MAX_LISTED_ARRIVALS]:
        arrival_text = (
            f"turn {unit.arrival_turn}" if unit.arrival_turn >= next_turn else "waiting for room"
        )
        lines.append(
            f"- {unit.name}{f' {unit.factors}' if unit.is_formation else ''}, {arrival_text}"
        )
    return lines


def format_projected_outcome(public_state: PublicState) -> str:
    outlook = (
        "As the front stands, the game would end in "
        f"{format_outcome(victory.project_outcome(public_state))}."
    )
    return " ".join(filter(None, [outlook, format_support_warning(public_state)]))


def format_support_warning(public_state: PublicState) -> str | None:
    """Return a sentence that names the Axis-held places that would not count, if there are any."""
    if places := _format_unsupported_places(public_state):
        return (
            f"The Axis gets nothing for {places} unless a supplied formation stands there or "
            "further east."
        )
    return None


def _format_unsupported_places(public_state: PublicState) -> str:
    names = [
        public_state.scenario.terrain.get_hex_name(hex_id)
        for hex_id in victory.find_unsupported_places(public_state)
    ]
    return join_words(names, "or") if names else ""


def _list_eliminated(public_state: PublicState, side: Side) -> list[str]:
    return [
        unit for unit in public_state.eliminated if public_state.scenario.units[unit].side is side
    ]


def format_summary(view: View) -> list[str]:
    public_state, get_name = view.public_state, view.public_state.scenario.terrain.get_hex_name
    lines = [f"The fighting ended in {format_turn_date(public_state.turn)}."]
    for side in Side:
        controlled_names = [
            get_name(hex_id)
            for hex_id, controller in public_state.control.items()
            if controller is side
        ]
        eliminated_count = sum(
            public_state.scenario.units[unit].is_formation
            for unit in _list_eliminated(public_state, side)
        )
        lines.append(
            f"**{SIDE_NAMES[side]}:** "
            f"{format_count(len(public_state.list_formations(side)), 'formation')} left and "
            f"{eliminated_count} lost, holding {join_words(controlled_names)}."
        )
    return lines
