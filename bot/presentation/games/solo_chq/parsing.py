"""Parses the forces that users type."""

import re
from string import ascii_uppercase

from bot.presentation.messages.escaping import strip_control_characters
from engine.core.errors import InvalidInputError
from engine.core.text import quote_input
from engine.games.solo_chq.value_types import MAX_NAME_LENGTH, CommandGroup

_NUMBER_WORDS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
    "twenty",
)
_COUNT_BY_WORD = {word: value for value, word in enumerate(_NUMBER_WORDS, 1)}
_COUNT_BY_WORD |= {"zwei": 2, "drei": 3, "vier": 4, "fünf": 5, "sechs": 6, "sieben": 7}
_COUNT_BY_WORD |= {"acht": 8, "neun": 9, "zehn": 10, "elf": 11, "zwölf": 12}
_NUMBER_WORD_PATTERN = "|".join(_COUNT_BY_WORD)
_COUNT_BY_COLLECTIVE = {"single": 1, "pair": 2, "brace": 2, "duo": 2, "trio": 3, "quartet": 4}
_COLLECTIVE_PATTERN = "|".join(_COUNT_BY_COLLECTIVE)
_MEASURE = r"\s*(?:cm|mm|pdr|pounder|ton|rad|wheelers?)\b"
"""A unit of measure. A number before it is part of a name, as in "5 cm PaK 38" or "7,5 cm"."""
_NAME_SEPARATOR = re.compile(r"[:=]|\s[-\u2013\u2014]\s")
_UNIT_SEPARATOR = re.compile(
    rf"[;\n+]|(?<!\d),|,(?!\d+{_MEASURE})|\s(?:and|plus|und|&|/)\s", re.IGNORECASE
)
_BULLET = re.compile(r"\n\s*(?:[-*•]|\d[.)]\s)")
_ORDINAL = re.compile(r"(?!1[.)].*\n\s*2[.)])\d[.)]")
"""Matches the ordinal of "2. Kompanie", but not the start of a numbered list."""
_WHEEL_DRIVE = rf"[468]x[2468]\b(?!{_MEASURE})"
"""Matches a drive configuration, as in "4x4 truck"."""
_NUMBERED_NAME = re.compile(r"\b(?:panzer|pz|pzkpfw|(?:sd)?kfz|mark|mk|no)\.? \d\b", re.IGNORECASE)
"""Matches a name that contains a number, such as "Panzer 3" or "No 1 Platoon"."""
_UNPARSED_COUNT = re.compile(
    rf"""
    [:=]                                                        # Tanks: Pz III
    | (?:^|\s-\s)\d$                                            # Pz III - 2
    | ^\d(?!{_MEASURE}|(?:st|nd|rd|th)\b)[a-z]{{2}}             # 3Pz III
    | (?:^|[\s(-])(?:\d|{_NUMBER_WORD_PATTERN})(?!{_MEASURE})\s+[a-z]{{2}}   # Pz III 1 Pz IV
    | \b(?!{_WHEEL_DRIVE})(?:\d\s?[x\u00d7]|x\s?\d\b)                 # Pz III 1x Pz IV
    | (?<=[a-z\d])(?<!\b[468])x\s?\d+\b                         # Pz IIIx2 Pz IV
    | [\u00d7*]\s?\d | [(\[](?:\d|{_NUMBER_WORD_PATTERN})[)\]]               # Pz III (2) Pz IV
    | (?:^|\s)(?:{_NUMBER_WORD_PATTERN})$                                    # Pz III: two
    | ^[x\u00d7]?$                                              # 3 x
    | \b(?:ii|iii|iv)\s\d+$                                     # Pz III 2
    | \b(?:{_COLLECTIVE_PATTERN})s?\s+of\b | \b(?:pairs?|dozen)\b       # two pairs of Pz III
    | \b(?:couple|few|several|some|many|both)\b                 # a few Pz III
    | \b(?:each|apiece|times|twice|thrice|mal|je)\b             # 2 each of Pz III and Pz IV
    | ^(?:deux|trois|quatre|cinq|dos|tres|cuatro|cinco)\s       # trois Pz III
    | ^(?:due|tre|quattro|cinque|twee|drie|vijf|\w+zehn)\s      # dreizehn Pz III
    | \([^)]*$ | ^[^(]*\) | \[[^\]]*$ | ^[^\[]*\]               # Pz III (Ausf. H, J)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SUBUNIT = r"platoon|troop|section|squad|zug|battery"
_COMPANY = r"company|coy|kompanie|kp|squadron|battalion|abteilung|regiment|group|(?:kampf)?gruppe"
_PLURAL_MODEL = r"(?:(?<=\d)|(?<=\bii)|(?<=\biii)|(?<=\biv))['\u2019]?s$"
_UNKNOWN_COUNT = re.compile(
    rf"""
    {_PLURAL_MODEL}                                 # Pz IIIs
    | \b(?:{_SUBUNIT}|{_COMPANY})s?\ of\b           # a troop of Pz III
    | \s(?:with|or)\s | [a-z]/[a-z]{{2}}            # Pz III/Pz IV
    """,
    re.IGNORECASE | re.VERBOSE,
)
"""Matches an entry that may be several units, unless it has a count."""
_AMBIGUOUS_NUMBER = re.compile(
    rf"""
    (?!1\ )(?:\d+|{_NUMBER_WORD_PATTERN})\ (?:{_SUBUNIT}|{_COMPANY})  # 2 Platoon: count or name
    | (?:panzer|pz|pzkpfw|mark|mk)\.?\ ?{_WHEEL_DRIVE}  # Panzer 4x2: a count or a drive
    | (?:.*\ )?(?:lynx|fox|max)\ ?\d+                           # Lynx2: the x ends the name
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NUMBERED_COMPANY = re.compile(
    rf"(?:\d+(?:st|nd|rd|th|\.)|first|second|third|fourth|fifth)(?: \w+)? (?:{_COMPANY})",
    re.IGNORECASE,
)
"""Matches a name such as "1st Company" or "2. Panzer Kompanie"."""
_FORMATION = re.compile(rf"\b(?:{_SUBUNIT}|{_COMPANY})\b", re.IGNORECASE)
_EQUIPMENT_MODEL = re.compile(
    rf"""
    \b(?:panzer(?:jäger)?|pz|pzkpfw|(?:sd\.?\ ?)?kfz|pak|flak|stug|marder|tiger|mark|mk|mg)
    \.?\ ?(?:\d|[iv]+\b)
    | \d{_MEASURE}
    """,
    re.IGNORECASE | re.VERBOSE,
)
"""Matches equipment such as "Pz III" or "5 cm PaK", which cannot be a group's name."""
_MULTIPLIER = re.compile(r"\b\d+ ?[x\u00d7](?: |$)|[x\u00d7] ?\d+$", re.IGNORECASE)
_COUNT_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?!{_WHEEL_DRIVE})(?P<count>\d{{1,2}}) ?[x\u00d7*] ?(?P<name>.+)",
        rf"(?P<count>{_NUMBER_WORD_PATTERN}) [x\u00d7] (?P<name>.+)",
        rf"(?:(?:a|one|1) )?(?P<count>{_COLLECTIVE_PATTERN}) (?:of )?(?P<name>.+)",
        r"[x\u00d7](?P<count>\d) (?P<name>.+)",
        rf"(?P<count>1?\d|{_NUMBER_WORD_PATTERN})(?!{_MEASURE}) (?:- |of )?(?P<name>.+)",
        r"(?P<name>.+?)(?:(?<!\b[468])x| ?[\u00d7*]) ?(?P<count>\d{1,2})",
        rf"(?P<name>.+?) [x\u00d7] (?P<count>{_NUMBER_WORD_PATTERN})",
        r"(?P<name>.+?) (?P<count>\d)[x\u00d7]",
        rf"(?P<name>.+?) ?[(\[][x\u00d7]? "
        rf"?(?P<count>\d|{_NUMBER_WORD_PATTERN}|{_COLLECTIVE_PATTERN}) ?[x\u00d7]?[)\]]",
    )
]


def format_group_input(group: CommandGroup) -> str:
    return f"{group.name}: {', '.join(group.units)}"


def parse_group(group_number: int, text: str) -> CommandGroup:
    """Parse `text` such as "Panzers: 2 x Panzer III, Panzer IV". The name is optional."""
    text = text.strip()
    heading, *bulleted = _BULLET.split(text if _ORDINAL.match(text) else "\n" + text)
    full_text = "\n".join([heading, *bulleted]).strip()
    *name_parts, unit_list = _NAME_SEPARATOR.split(full_text, maxsplit=1)
    first_line, _, rest = full_text.partition("\n")
    if not name_parts and bulleted and heading.strip():
        name_parts, unit_list = [first_line], rest
    if not name_parts and rest and not bulleted and not _UNIT_SEPARATOR.search(first_line):
        raise InvalidInputError(
            f"In group {group_number}, is {quote_input(first_line)} its name or a unit? Put a "
            "colon after a name, or commas between units."
        )
    if not name_parts and not bulleted:
        name_parts, unit_list = _split_name_at_comma(group_number, unit_list)
    name = _normalise_text("".join(name_parts)) or f"Group {ascii_uppercase[group_number - 1]}"
    if _MULTIPLIER.search(name) or (name.isdecimal() and name != str(group_number)):
        raise InvalidInputError(
            f"In group {group_number}, is {quote_input(name)} its name or a count of units? Give "
            "the name first, as in “Tanks: 2 x Panzer III, Panzer IV”."
        )
    units = tuple(
        unit for entry in _split_entries(unit_list) for unit in _parse_units(group_number, entry)
    )
    for checked_name in (name, *units):
        if len(checked_name) > MAX_NAME_LENGTH:
            raise InvalidInputError(
                f"In group {group_number}, {quote_input(checked_name)} is over {MAX_NAME_LENGTH} "
                "characters. Shorten it, or put a colon after the group's name and commas "
                "between its units."
            )
    return CommandGroup(name, units)


def parse_integer(text: str, field_label: str) -> int:
    """Parse `text` such as "12", "12 units" or "four". An error names `field_label`."""
    noun = rf"(?:\s+(?!(?:{_NUMBER_WORD_PATTERN}|dozen)\b)[a-z]+)*"
    count_match = re.fullmatch(
        rf"(\d{{1,4}}|{_NUMBER_WORD_PATTERN})(?:\s*d6)?{noun}\.?", text.strip().lower()
    )
    if not count_match:
        raise InvalidInputError(f"Give your {field_label} as a whole number, such as 4.")
    return _parse_count(count_match[1])


def _normalise_text(text: str) -> str:
    return strip_control_characters(" ".join(text.split())).strip("•. ")


def _split_entries(unit_list: str) -> list[str]:
    return list(filter(None, map(_normalise_text, _UNIT_SEPARATOR.split(unit_list))))


def _split_name_at_comma(group_number: int, unit_list: str) -> tuple[list[str], str]:
    """Return the name, if any, and the units of a `unit_list` that has no colon.

    Raises `InvalidInputError` if the first entry could be either the group's name or a unit.
    """
    separator = _UNIT_SEPARATOR.search(unit_list)
    if not separator or separator[0] == "\n":
        return [], unit_list
    first_entry, rest = (
        _normalise_text(unit_list[: separator.start()]),
        unit_list[separator.end() :],
    )
    entries = _split_entries(rest)
    if not first_entry or not entries or first_entry.casefold() in map(str.casefold, entries):
        return [], unit_list
    is_conjunction = separator[0].strip() not in ",;/+"
    if separator[0] not in ",;" and not _FORMATION.search(first_entry):
        has_count_or_model = any(map(_match_count, entries)) or _EQUIPMENT_MODEL.search(rest)
        if is_conjunction or not has_count_or_model:
            return [], unit_list
    has_other_company = re.search(rf"\b(?:{_COMPANY})\b", rest, re.IGNORECASE)
    if _NUMBERED_COMPANY.fullmatch(first_entry) and not (is_conjunction or has_other_company):
        return [first_entry], rest
    is_unit = (
        _match_count(first_entry) or _EQUIPMENT_MODEL.search(first_entry)
    ) and not _FORMATION.search(first_entry)
    if is_unit or _MULTIPLIER.search(first_entry):
        return [], unit_list
    raise InvalidInputError(
        f"In group {group_number}, is {quote_input(first_entry)} its name or a unit? Put a colon "
        "after a name, or “1 x” before a unit."
    )


def _match_count(entry: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(entry) for pattern in _COUNT_PATTERNS)), None)


def _has_several_names(name: str, *, has_count: bool) -> bool:
    """Return whether `name` lists units with no separator, as in "Pz III Pz IV" or "MG MG"."""
    if len(name) > MAX_NAME_LENGTH:
        return False  # `group` reports the length instead.
    if re.search(r"\b([a-z]{2,})\b.*\s\1\b", name, re.IGNORECASE):
        return True
    # With a count, two models are one unit's name, as in "2 x Pz VI Tiger I".
    return not has_count and sum(model[0].isalpha() for model in _EQUIPMENT_MODEL.findall(name)) > 1


def _parse_units(group_number: int, entry: str) -> list[str]:
    count_match = _match_count(entry)
    name, count = (
        (count_match["name"].strip(" -"), _parse_count(count_match["count"]))
        if count_match
        else (entry, 1)
    )
    is_ambiguous = _AMBIGUOUS_NUMBER.fullmatch(entry) or (
        not count_match and _UNKNOWN_COUNT.search(name)
    )
    has_several_names = _has_several_names(name, has_count=bool(count_match))
    # An unparsed count in the name would silently make the German morale wrong.
    if (
        is_ambiguous
        or has_several_names
        or _UNPARSED_COUNT.search(_NUMBERED_NAME.sub("panzer", name))
    ):
        raise InvalidInputError(
            f"In group {group_number}, I cannot count the units in {quote_input(entry)}. Give one "
            "name, put a comma between units and each count first, as in "
            "“Tanks: 2 x Panzer III, Panzer IV”."
        )
    return [re.sub(_PLURAL_MODEL, "", name, flags=re.IGNORECASE)] * count


def _parse_count(text: str) -> int:
    # Case-insensitive matching accepts letters such as a dotless i, so this lookup uses it too.
    word_values = (_COUNT_BY_WORD | _COUNT_BY_COLLECTIVE).items()
    matches = (value for word, value in word_values if re.fullmatch(word, text, re.IGNORECASE))
    return next(matches, None) or int(text)
