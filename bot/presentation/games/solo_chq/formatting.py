"""Formats names, dice and statuses. Results are unescaped unless a docstring says otherwise."""

from string import ascii_uppercase

from bot.presentation.messages.escaping import escape_text
from engine.core.text import format_count
from engine.games.solo_chq.state import Blind, PublicState
from engine.games.solo_chq.value_types import (
    LOST_POINTS,
    CommandGroup,
    CommandRoll,
    DieRoll,
    RangeBand,
    Side,
)

SIDE_NAMES = {Side.AXIS: "Germans", Side.ALLIED: "Commonwealth"}
RANGE_TEXT = {
    RangeBand.SHORT: "at short range",
    RangeBand.MEDIUM: "at medium range",
    RangeBand.LONG: "at long range",
    RangeBand.OUT: "out of range",
}


def format_blind_name(blind: Blind, *, hidden: bool = False) -> str:
    """Return the escaped name of `blind`. If `hidden`, return its name before any reveal."""
    if hidden or blind.hidden or blind.group is None:
        return f"**Blind {blind.number}**"
    return f"**{escape_text(blind.group.name)} ({blind.number})**"


def format_group_name(group: CommandGroup) -> str:
    """Return the escaped name of `group`, in bold."""
    return f"**{escape_text(group.name)}**"


def get_unit_name(group: CommandGroup, unit_index: int) -> str:
    """Return the name at `unit_index`, with a letter suffix if `group` has duplicates of it."""
    name = group.units[unit_index]
    if group.units.count(name) == 1:
        return name
    lettered = (f"{name} {letter}" for letter in ascii_uppercase)
    return [candidate for candidate in lettered if candidate not in group.units][
        group.units[:unit_index].count(name)
    ]


def list_unit_names(group: CommandGroup) -> list[str]:
    return [get_unit_name(group, unit) for unit in range(len(group.units))]


def format_roster(group: CommandGroup) -> str:
    """Return the escaped names of the units of `group`, separated by commas."""
    return ", ".join(map(escape_text, list_unit_names(group)))


def format_german_force(public_state: PublicState) -> list[str]:
    return [f"• {format_group_name(group)}: {format_roster(group)}" for group in public_state.force]


def format_disruption(points: int) -> str:
    if points == LOST_POINTS:
        return "lost"
    return format_count(points, "disruption point") if points else "no disruption"


def format_unit_lines(blind: Blind) -> list[str]:
    """Return an escaped line for each unit of the revealed `blind`, with its disruption."""
    group = blind.group
    assert group is not None
    return [
        f"• {escape_text(get_unit_name(group, unit))}: {format_disruption(points)}"
        for unit, points in enumerate(blind.points)
    ]


def format_location(blind: Blind) -> str:
    return f"in the {blind.sector} sector, {RANGE_TEXT[blind.band]}"


def format_die_roll(roll: DieRoll) -> str:
    return f"rolled {roll.die} on a D{roll.sides}"


def format_dice_count(count: int, kind: str = "") -> str:
    return " ".join(filter(None, [str(count), kind, "die" if count == 1 else "dice"]))


def format_face_count(count: int, face: int) -> str:
    """Return `count` and `face` as in "two 4s"."""
    number_words = (
        "no",
        "one",
        "two",
        "three",
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
        "ten",
    )
    return (
        f"{number_words[count] if count < len(number_words) else count} "
        f"{face}{'' if count == 1 else 's'}"
    )


def format_command_roll(command_roll: CommandRoll) -> str:
    faces = " ".join(map(str, command_roll.dice))
    return faces or (
        f"{format_face_count(command_roll.ones, 1)} and {format_face_count(command_roll.sixes, 6)}"
    )


def format_morale(public_state: PublicState) -> str:
    return "Morale: " + ", ".join(
        f"{name} {public_state.get_army(side).morale} of "
        f"{public_state.get_army(side).initial_morale}"
        for side, name in SIDE_NAMES.items()
    )
