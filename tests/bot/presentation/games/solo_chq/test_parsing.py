"""Parsing of the forces that users type."""

import pytest

from bot.presentation.games.solo_chq import formatting, parsing
from engine.core.errors import UserError

EXPECTED_UNITS = ("Panzer III", "Panzer III", "PaK 38")


@pytest.mark.parametrize(
    "text",
    [
        "Tanks: Panzer III, Panzer III, PaK 38",
        " Tanks :Panzer III ,Panzer  III;PaK 38, ",
        "Tanks - 2 Panzer III and PaK 38.",
        "Tanks: 2xPanzer III + 1 X PaK 38",
        "Tanks: Panzer III x2, and PaK 38",
        "Tanks\n- Panzer III (x2)\n• PaK 38",
        "Tanks: Panzer III (2) / PaK 38",
        "Tanks: Panzer III 2x, x1 PaK 38",
        "Tanks\n-2 Panzer III\n-PaK 38",
        "Tanks:\n1. Panzer III\n2. Panzer III\n3) PaK 38",
        "Tanks: Two Panzer III & PaK 38",
        "Tanks:\r\n- 2 \N{MULTIPLICATION SIGN} Panzer III\r\n\r\n- PaK 38\r\n",
    ],
)
def test_group_is_parsed_from_each_supported_syntax(text):
    group = parsing.parse_group(1, text)
    assert (group.name, group.units) == ("Tanks", EXPECTED_UNITS)


def test_unnamed_group_keeps_numbers_in_unit_names():
    units = ("5 cm PaK 38", "7,5 cm leIG", "88 Flak", "4x4 truck", "SdKfz 231 8x8")
    units += ("SdKfz 7 tractor", "No 1 Platoon", "8 wheeler")
    group = parsing.parse_group(2, ", ".join(units))
    assert (group.name, group.units) == ("Group B", units)


def test_overlong_name_is_quoted_in_the_error():
    with pytest.raises(UserError, match=r"In group 3, “Panzer III Panzer IV .*commas between"):
        parsing.parse_group(3, "Panzer III Panzer IV Panzer II Flak 88")


@pytest.mark.parametrize("text", ["4", " 4 dice ", "Four", "4D6"])
def test_parse_integer_accepts_digits_and_words(text):
    assert parsing.parse_integer(text, "command dice") == 4


@pytest.mark.parametrize("text", ["", "many", "-4", "4.5", "4 or 5", "twenty four", "2 dozen"])
def test_parse_integer_rejects_other_text(text):
    with pytest.raises(UserError, match="command dice as a whole number"):
        parsing.parse_integer(text, "command dice")


@pytest.mark.parametrize(
    ("text", "message_pattern"),
    [
        ("1st Company\nPanzer III\nPanzer IV", "its name or a unit"),
        ("2 Pz III 1 Pz IV", "put a comma between"),
        ("Tanks: 2x Pz III 1x Pz IV", "cannot count the units in “2x Pz III 1x Pz IV”"),
        ("Tanks: Pz III x2 Pz IV x1", "cannot count"),
        ("Tanks: two Pz III one Pz IV", "cannot count"),
        ("Tanks (2 Pz III, Pz IV)", "cannot count"),
        ("Group 1: Tanks: Pz III", "cannot count"),
        ("Tanks: Pz III - 2", "cannot count"),
        ("Pz III: 2", "cannot count"),
        ("Tanks: 3Pz III, 2Pz IV", "cannot count"),
    ],
)
def test_ambiguous_unit_list_is_rejected(text, message_pattern):
    with pytest.raises(UserError, match=message_pattern):
        parsing.parse_group(1, text)


def test_count_of_ten_or_more_is_parsed():
    assert len(parsing.parse_group(1, "Tanks: 10 Panzer III").units) == 10
    assert parsing.parse_integer("Fourteen", "units") == 14


def test_count_may_precede_a_name_that_contains_a_number():
    units = parsing.parse_group(1, "Mixed: 2x88mm, 2 Panzer 3 tanks").units
    assert units == ("88mm", "88mm", "Panzer 3 tanks", "Panzer 3 tanks")


def test_unit_names_in_a_group_are_unique():
    group = parsing.parse_group(1, "Tanks: Panzer III A, 2 x Panzer III")
    assert formatting.format_roster(group) == "Panzer III A, Panzer III B, Panzer III C"


@pytest.mark.parametrize(
    ("text", "name", "units"),
    [
        ("2. Kompanie\n- Pz III\n- Pz IV", "2. Kompanie", ("Pz III", "Pz IV")),
        ("1. Kompanie\n1. Pz III\n2. Pz IV", "1. Kompanie", ("Pz III", "Pz IV")),
        ("1. Kompanie: 2 x Pz III", "1. Kompanie", ("Pz III", "Pz III")),
        ("1. Pz III\r\n2. Pz IV", "Group A", ("Pz III", "Pz IV")),
        ("Guns: 4x2 pdr, 1st Platoon", "Guns", (*["2 pdr"] * 4, "1st Platoon")),
    ],
)
def test_an_ordinal_or_a_calibre_is_part_of_a_name(text, name, units):
    group = parsing.parse_group(1, text)
    assert (group.name, group.units) == (name, units)


@pytest.mark.parametrize(
    ("entry", "unit", "count"),
    [
        ("Pz IIIx3", "Pz III", 3),
        ("PzIIIX3", "PzIII", 3),
        ("Pz IIIx 3", "Pz III", 3),
        ("PaK 38x2", "PaK 38", 2),
        ("Pz III - x3", "Pz III", 3),
        ("Pz 3x2", "Pz 3", 2),
        ("Truck 4x4 x2", "Truck 4x4", 2),
        ("Truck 4x4", "Truck 4x4", 1),
        ("a pair of Pz III", "Pz III", 2),
        ("Pair of Pz IIIs", "Pz III", 2),
        ("a trio of 88's", "88", 3),
        ("a single Pz III", "Pz III", 1),
        ("Pz III (pair)", "Pz III", 2),
        ("Pz III (three)", "Pz III", 3),
        ("Pz III [3x]", "Pz III", 3),
        ("Pz III x three", "Pz III", 3),
        ("three x Pz III", "Pz III", 3),
        ("3 of Pz III", "Pz III", 3),
        ("sieben Pz III", "Pz III", 7),
        ("Pz III (Ausf. H)", "Pz III (Ausf. H)", 1),
        ("2 x Pz VI Tiger I", "Pz VI Tiger I", 2),
        ("drei Pz III", "Pz III", 3),
        ("1 x Infantry with MG", "Infantry with MG", 1),
        ("SdKfz 251/1", "SdKfz 251/1", 1),
    ],
)
def test_count_is_parsed(entry, unit, count):
    assert parsing.parse_group(1, f"Tanks: {entry}").units == (unit,) * count


@pytest.mark.parametrize(
    "entry",
    [
        *("a couple of Pz III", "a few Pz III", "two pairs of Pz III", "half a dozen Pz III"),
        *("a troop of Pz III", "Pz IIIs", "Pz III 3", "Pz III/Pz IV", "Pz III with a Pz IV"),
        *("Pz IIIx2 Pz IV", "Pz III (2) Pz IV", "Panzer 4x2", "Lynx2", "2 Platoon", "two"),
        *("3 x", "Pz III 10", "2 each of Pz III and Pz IV", "Pz III (Ausf. H, J)", "MG MG"),
        *("Pz III Pz III Pz IV", "Pz III PaK 38", "Pz III times 3", "trois Pz III"),
    ],
)
def test_ambiguous_count_is_rejected(entry):
    with pytest.raises(UserError, match="cannot count the units"):
        parsing.parse_group(1, f"Tanks: {entry}")


@pytest.mark.parametrize(
    ("text", "name", "unit_count"),
    [
        ("1st Company, 3 x Pz III", "1st Company", 3),
        ("2. Panzer Kompanie, Pz III, Pz IV", "2. Panzer Kompanie", 2),
        ("Pz III, Pz IV", "Group A", 2),
        ("Pz IIIx2, Mortars", "Group A", 3),
        ("1 x Infantry, Mortars", "Group A", 2),
        ("1 x Rifle Platoon, Mortars", "Group A", 2),
        ("Infantry and Mortars", "Group A", 2),
        ("1st Company / 3 x Pz III", "1st Company", 3),
        ("1st Company + 3 x Pz III", "1st Company", 3),
        ("Infantry, Infantry, MG", "Group A", 3),
        ("Infantry + MG", "Group A", 2),
        ("Infantry,", "Group A", 1),
    ],
)
def test_first_entry_is_parsed_as_name_or_unit(text, name, unit_count):
    group = parsing.parse_group(1, text)
    assert (group.name, len(group.units)) == (name, unit_count)


@pytest.mark.parametrize(
    "text",
    [
        *("Tanks, Pz III", "Tanks; 3 x Pz III", "Infantry, Mortars", "Company HQ, 2 x Pz III"),
        *("1st Company, 2nd Company", "1st Platoon, Pz III", "2 Company, Pz III", "3 - Pz III"),
        *("Panzer Regiment 5, Pz III", "2 x Pz III - Pz IV", "Tanks, Pz III\nPz IV"),
        *("Tanks / 3 x Pz III", "1st Company and 3 x Pz III"),
    ],
)
def test_ambiguous_first_entry_is_rejected(text):
    with pytest.raises(UserError, match="its name or a"):
        parsing.parse_group(1, text)
