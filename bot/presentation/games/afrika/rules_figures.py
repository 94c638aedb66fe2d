"""The parts of `/rules` pages that are read from the match's pack and options."""

from collections.abc import Callable
from itertools import batched, groupby

from bot.presentation.games.afrika.phrases import format_condition
from bot.presentation.games.afrika.rendering.captions import SIDE_NAMES
from bot.presentation.games.afrika.summary import format_last_turn
from engine.core.sides import Side
from engine.core.text import join_words
from engine.games.afrika.combat_table import COLUMN_NAMES, ROLLS
from engine.games.afrika.options import INTERACTIVE_OPTION, MALTA_OPTION, OPTIONS
from engine.games.afrika.scenario import Allowances, format_turn_date
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import format_hex

COLUMNS_PER_BLOCK = 4
"""More would wrap on a phone."""


def format_combat_table(view: View) -> str:
    table, blocks = view.public_state.scenario.combat_table, []
    for columns in batched(range(len(COLUMN_NAMES)), COLUMNS_PER_BLOCK, strict=False):
        rows = [
            ["", *(COLUMN_NAMES[column] for column in columns)],
            *(
                [str(roll), *(str(row[column]) for column in columns)]
                for roll, row in zip(ROLLS, table, strict=True)
            ),
        ]
        lines = (f"{roll:>2} {' '.join(f'{it:<6}' for it in cells)}" for roll, *cells in rows)
        blocks.append("\n".join(map(str.rstrip, lines)))
    return "```\n{}\n```".format("\n\n".join(blocks))


def _format_allowance(view: View, title: str, get_value: Callable[[Allowances], int | None]) -> str:
    """Return each side's values, such as "Axis 1, then 4 from turn 6"."""
    scenario, clauses = view.public_state.scenario, []
    for side in Side:
        turns = range(scenario.first_turn, scenario.max_last_turn + 1)
        values = [(turn, get_value(scenario.allowances[side][turn])) for turn in turns]
        (_, first), *changes = (next(run) for _, run in groupby(values, key=lambda it: it[1]))
        later = "".join(f", then {value} from turn {turn}" for turn, value in changes)
        clauses.append(f"{SIDE_NAMES[side]} {'unlimited' if first is None else first}{later}")
    return f"**{title}:** {'; '.join(clauses)}."


def format_supply_figures(view: View) -> str:
    return "\n".join(
        [
            _format_allowance(view, "Range in MP", lambda it: it.supply_range),
            _format_allowance(view, "SP a turn", lambda it: it.supply),
        ]
    )


def format_transport_figures(view: View) -> str:
    scenario = view.public_state.scenario
    capacities = ", ".join(
        f"{scenario.board.get_name(port)} {'unlimited' if capacity is None else capacity}"
        for port, capacity in scenario.ports.items()
    )
    return "\n".join(
        [
            _format_allowance(view, "Truck points", lambda it: it.trucks),
            _format_allowance(view, "Shipping", lambda it: it.shipping),
            f"**Ports:** {capacities}.",
        ]
    )


def format_air_figures(view: View) -> str:
    return _format_allowance(view, "Air points", lambda it: it.air)


def format_replacement_figures(view: View) -> str:
    return _format_allowance(view, "Steps a turn", lambda it: it.replacements)


def format_leaders(view: View) -> str:
    return "\n".join(
        f"- **{leader.name}** joins "
        f"{f'{leader.escort_nation.title()} units' if leader.escort_nation else 'any unit'}. "
        f"On {leader.max_absence_roll} or less he "
        f"{'leaves for good' if leader.is_absence_permanent else 'misses the turn'}."
        for leader in view.public_state.scenario.leaders.values()
    )


def format_victory_conditions(view: View) -> str:
    state, scenario = view.public_state, view.public_state.scenario
    return "\n".join(
        [
            f"**{scenario.title},** after turn {format_last_turn(scenario)}:",
            *(f"- {it.title}: {format_condition(state, it)}" for it in scenario.victory_conditions),
            "- Otherwise a draw",
        ]
    )


def format_scenario(view: View) -> str:
    scenario = view.public_state.scenario
    return (
        f"These pages show **{scenario.title}**, from turn {scenario.first_turn} "
        f"({format_turn_date(scenario.first_turn)}) to turn {format_last_turn(scenario)}."
    )


def format_active_options(view: View) -> str:
    scenario = view.public_state.scenario
    keys = [
        scenario.counterattack_rule,
        *[INTERACTIVE_OPTION] * scenario.is_interactive,
        *[MALTA_OPTION] * scenario.has_malta,
        scenario.length_rule,
    ]
    return f"**In force here:** {'; '.join(OPTIONS[key][0].partition(':')[0] for key in keys)}."


def format_terrain_figures(view: View) -> str:
    scenario = view.public_state.scenario
    get_name = scenario.board.get_name
    cities = (f"{get_name(at)} ×{factor}" for at, factor in scenario.city_multipliers.items())
    return (
        f"**Forts:** {join_words(map(get_name, sorted(scenario.terrain.fortresses)))}.\n"
        f"**Cities:** {join_words(cities)}.\n"
        f"**Passes:** {join_words(scenario.terrain.config.passes)}."
    )


def format_map(view: View) -> str:
    """Return the places along each road and track, and those that are on none."""
    board = view.public_state.scenario.board
    places, config = board.terrain.places, board.terrain.config
    lines = [f"The Approach joins the map at {board.get_name(board.entry_hex)}."]
    for name, path in (*config.roads.items(), *config.tracks.items()):
        stops = [at for at in path if at in places or at in (path[0], path[-1])]
        names = (
            f"{places[at].name} {format_hex(at)}" if at in places else format_hex(at)
            for at in stops
        )
        lines.append(f"- **{name}**{' (road)' * (name in config.roads)}: {', '.join(names)}")
    if others := sorted(places.keys() - board.terrain.roads):
        lines.append(
            f"- **Elsewhere:** {', '.join(f'{places[at].name} {format_hex(at)}' for at in others)}"
        )
    return "\n".join(lines)


def format_forces(view: View) -> str:
    scenario, lines = view.public_state.scenario, []
    for side in Side:
        units = [unit for unit in scenario.units.values() if unit.side is side]
        units.sort(key=lambda unit: scenario.deployments[unit.id].turn)
        lines.append(f"**{SIDE_NAMES[side]}**")
        for turn, group in groupby(units, key=lambda unit: scenario.deployments[unit.id].turn):
            entries = (
                f"{it.name} ({it.label}) {it.attack}-{it.defence}-{it.movement}" for it in group
            )
            lines.append(f"- {f'Turn {turn}' if turn else 'At the start'}: {', '.join(entries)}")
    return "\n".join(lines)
