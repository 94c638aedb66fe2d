"""Time zones: parsing their names, and loading and formatting their stored keys.

A stored key is an IANA name, or "UTC+05:30" for an offset that has no `Etc/GMT` zone.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import available_timezones

from bot.services.time_zones import REPLACED_KEYS, load_zone
from engine.core.errors import InvalidInputError
from engine.core.text import find_candidates, join_words, quote_input, to_slug

MAX_LISTED_ZONE_COUNT = 8
MIN_PREFIX_LENGTH = 4
"""A shorter input may be an abbreviation: PET is Peru's, not the start of Petersburg."""

_OFFSET_PATTERN = re.compile(
    r"(?:utc|gmt)?([+\-\N{MINUS SIGN}\N{EN DASH}])(\d{1,2}?)(?:[:.]?(00|15|30|45)|(\.5|\.75))?"
)
# Common names and meanings that tzdata's tables lack.
_COUNTRY_ALIASES = {
    "GB": ("UK", "United Kingdom", "Great Britain", "England", "Scotland", "Wales"),
    "US": ("US", "USA"),
    "AE": ("UAE",),
    "CZ": ("Czechia",),
}
_ZONE_ALIASES = {
    "America/New_York": ("et", "est", "edt"),
    "America/Chicago": ("ct",),
    "America/Denver": ("mt",),
    "America/Los_Angeles": ("pt",),
    "America/Sao_Paulo": ("brt",),
    "Asia/Bangkok": ("ict",),
    "Asia/Kathmandu": ("npt",),
    "Asia/Manila": ("pht",),
    "Asia/Singapore": ("sgt",),
}
_OTHER_MEANINGS = {"bst": "Asia/Dhaka", "ast": "Asia/Riyadh", "georgia": "America/New_York"}


def format_zone(key: str) -> str:
    """Return a display name for `key` that `parse_zone` accepts."""
    name = REPLACED_KEYS.get(key, key)
    return name.replace("Etc/GMT-", "UTC+").replace("Etc/GMT+", "UTC-").replace("_", " ")


def parse_zone(text: str) -> str:
    """Return the key of the zone that `text` names. Raise `UserError` if unknown or ambiguous."""
    if keys := find_exact_zones(text):
        if len(keys) > 1:
            raise build_ambiguity_error(text, keys)
        return keys[0]
    name = _normalize_name(text)
    if not name or not (keys := suggest_zones(text)):
        raise InvalidInputError(
            "I know no time zone by that name, and I know only some cities. Give a country, a zone "
            "or an offset, such as `India`, `America/New_York` or `UTC+5:30`."
        )
    keys = _deduplicate_zones(keys)
    is_prefix = any(
        _normalize_name(spelling).startswith(name) for spelling in _load_spellings()[keys[0]]
    )
    if len(keys) > 1 or len(name) < MIN_PREFIX_LENGTH or not is_prefix:
        raise build_ambiguity_error(text, keys)
    return keys[0]


def suggest_zones(text: str) -> list[str]:
    """Return the keys that `text` names, then those that it could be completed to."""
    exact_keys = find_exact_zones(text)
    if re.search(r"\d", text):
        return exact_keys
    return list(dict.fromkeys([*exact_keys, *find_candidates(text, _load_spellings())]))


def find_exact_zones(text: str) -> list[str]:
    """Return one key for each meaning of `text` as a whole name, abbreviation or offset."""
    compact_text = "".join(text.casefold().split())
    if match := re.fullmatch(r"etc/gmt([+-]?\d{1,2})?", compact_text):
        key = f"Etc/GMT{match[1] or ''}"
        return [key] if key in _load_keys() else []
    if match := _OFFSET_PATTERN.fullmatch(compact_text):
        return _find_offset_zones(match)
    name = _normalize_name(text)
    if "+" in text or not name:
        return []
    keys = list(_load_name_index().get(name) or find_abbreviation_zones(name))
    if name in _OTHER_MEANINGS:
        keys.append(_OTHER_MEANINGS[name])
    return _deduplicate_zones(keys)


def find_abbreviation_zones(abbreviation: str) -> Sequence[str]:
    """Return one key for each set of rules under which tzdata uses `abbreviation`."""
    return _load_abbreviation_index().get(abbreviation.casefold(), ())


def find_offsets(key: str, abbreviation: str) -> set[timedelta]:
    """Return the UTC offsets that the zone `key` calls `abbreviation` this year."""
    return {
        sample.utcoffset() or timedelta()
        for sample in _sample_seasons(key)
        if (sample.tzname() or "").casefold() == abbreviation.casefold()
    }


def has_other_meaning(abbreviation: str) -> bool:
    """Return whether `abbreviation` also has a common meaning that tzdata does not record."""
    return abbreviation.casefold() in _OTHER_MEANINGS


def build_ambiguity_error(text: str, keys: Sequence[str]) -> InvalidInputError:
    names = [f"`{format_zone(key)}`" for key in keys[:MAX_LISTED_ZONE_COUNT]]
    if len(keys) > MAX_LISTED_ZONE_COUNT or len(keys) == 1:
        names.append("another zone")
    return InvalidInputError(
        f"Which time zone? {quote_input(text)} could be {join_words(names, 'or')}. Give its full "
        "name."
    )


def _find_offset_zones(match: re.Match[str]) -> list[str]:
    is_east, hours = match[1] == "+", int(match[2])
    minutes = int(match[3] or float(match[4] or 0) * 60)
    if (hours, minutes) > (14 if is_east else 12, 0):
        return []
    if minutes:
        return [f"UTC{'+' if is_east else '-'}{hours:02}:{minutes:02}"]
    # The sign of an Etc/GMT zone is inverted.
    return [f"Etc/GMT{'-' if is_east else '+'}{hours}"]


def _normalize_name(text: str) -> str:
    words = to_slug(text.replace("&", " and ")).removesuffix("-time").removeprefix("the-")
    return words.replace("-", "")


def _sample_seasons(key: str) -> list[datetime]:
    year = datetime.now(UTC).year
    return [datetime(year, month, 15, tzinfo=load_zone(key)) for month in (1, 4, 7, 10)]


def _deduplicate_zones(keys: Sequence[str]) -> list[str]:
    """Keep the first of `keys` for each set of UTC offsets in a year."""
    by_offsets: dict[tuple[timedelta | None, ...], str] = {}
    for key in keys:
        by_offsets.setdefault(tuple(sample.utcoffset() for sample in _sample_seasons(key)), key)
    return list(by_offsets.values())


def _read_table(filename: str) -> Iterable[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(filename).read_text("utf-8").splitlines()
    return (line.split("\t") for line in lines if not line.startswith("#"))


@cache
def _load_keys() -> frozenset[str]:
    return frozenset(available_timezones())


@cache
def _load_spellings() -> Mapping[str, Sequence[str]]:
    # EST and MST are fixed offsets in tzdata, so they are resolved as abbreviations instead.
    keys = (key for key in _load_keys() if not re.search(r"^Etc/|\d|^[a-z]|^[EM]ST$|^Factory", key))
    return {key: (key, key.rpartition("/")[2]) for key in sorted(keys)}


@cache
def _load_name_index() -> Mapping[str, Sequence[str]]:
    """Map each name to its keys. A later source overrides an earlier one."""
    cities = defaultdict(list)
    for key, (_, city) in _load_spellings().items():
        cities[_normalize_name(city)].append(key)
    full_names = {_normalize_name(key): [key] for key in _load_spellings()}
    aliases = {name: [key] for key, names in _ZONE_ALIASES.items() for name in names}
    return cities | _build_country_index() | full_names | aliases


def _build_country_index() -> dict[str, list[str]]:
    all_keys, mainland_keys = defaultdict(list), {}
    populous_keys = {row[2] for row in _read_table("zonenow.tab")}
    rows = sorted(_read_table("zone.tab"), key=lambda row: row[2] not in populous_keys)
    for code, _, key, *comments in rows:
        all_keys[code].append(key)
        if re.search(r"\(mainland\)|^most of|^New Zealand time", "".join(comments)):
            mainland_keys[code] = [key]
    index: dict[str, list[str]] = defaultdict(list)
    for code, country in _read_table("iso3166.tab"):
        # "Korea (South)" is also "Korea" and "South Korea".
        base, _, qualifier = country.partition(" (")
        spellings = (country, base, f"{qualifier} {base}", *_COUNTRY_ALIASES.get(code, ()))
        for name in set(map(_normalize_name, spellings)):
            index[name] += mainland_keys.get(code, all_keys[code])
    return {name: keys for name, keys in index.items() if keys}


@cache
def _load_abbreviation_index() -> Mapping[str, Sequence[str]]:
    # zonenow.tab has the most populous zone for each set of rules, so its zones come first.
    keys = [row[2] for table in ("zonenow.tab", "zone.tab") for row in _read_table(table)]
    index: dict[str, list[str]] = defaultdict(list)
    for key in filter(_load_keys().__contains__, dict.fromkeys(keys)):
        for abbreviation in {sample.tzname() or "" for sample in _sample_seasons(key)}:
            if abbreviation.isalpha():
                index[abbreviation.casefold()].append(key)
    return {abbreviation: _deduplicate_zones(keys) for abbreviation, keys in index.items()}
