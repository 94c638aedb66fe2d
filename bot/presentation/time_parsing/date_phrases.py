"""Days and delays in natural language, parsed by `dateparser`.

`dateparser` fills in missing parts and ignores surplus ones. A phrase is therefore translated
first, and parsed only if the whole translation has a known form. The library is imported on first
use, to keep it out of start-up.
"""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from engine.core.errors import InvalidInputError
from engine.core.text import quote_input, to_slug

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

OTHER_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
MAX_DAYS_AHEAD_WITHOUT_YEAR = 335
"""A date that passed within the last month is a mistake, and does not mean next year's."""

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_WEEKDAY = "|".join(_WEEKDAYS)
_MONTH = "|".join(_MONTHS)
_QUANTITY = r"\d{1,5}(?:[.,]\d\d?)? (second|minute|hour|day|week|fortnight|month|year)"
_DELAY_PATTERN = re.compile(rf"(?:in )?{_QUANTITY}(?: {_QUANTITY})*(?: in| ago)?")
_RELATIVE_DAY_PATTERN = re.compile(r"in (?:\d{1,3} (?:day|week) ?){1,2}|\d{1,3} day ago")
_WEEKDAY_PATTERN = re.compile(rf"(next )?({_WEEKDAY})")
_DATE_PATTERN = re.compile(
    rf"(?:(?P<weekday>{_WEEKDAY}) )?(?:(?P<day>\d\d?) (?P<month>{_MONTH})"
    rf"|(?P<first_month>{_MONTH}) (?P<last_day>\d\d?))(?: (?P<year>\d{{4}}))?"
)
_ISO_DATE_PATTERN = re.compile(r"\b(\d{4})[-/.](\d\d?)[-/.](\d\d?)\b")
_NUMERIC_DATE_PATTERN = re.compile(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)(?:\2(\d{4})|\.)?(?!\S)")
_REWRITES = (
    (r"(?<=\d)(?:st|nd|rd|th|t)\b|\b(?:at|on|of|the)\b|^(?:am|el|il)\b|,(?!\d)", " "),
    (r"\bthis\b(?! (?:week|month|year|hour|minute))", " "),
    (r"(?<=[a-z]),|,(?=\d{4})", " "),
    (r"(?<=\d)(?=[a-z])(?!er\b)|(?<=[a-z])(?=\d)", " "),
    (r"\bhalf an hour\b", "30 minutes"),
    (r"(\d|\ban?) +m\b", r"\1 minutes"),
    (r"(\d|\ban?) +w\b", r"\1 weeks"),
    (r"\btonight\b", "today"),
    (r"^(?:in )?(.+) from now\b", r"in \1"),
    (r"(?<=\d)[-/](?=[a-z])|(?<=[a-z]{3})[-/](?=\d)", " "),
)


class Translation(NamedTuple):
    text: str
    """The phrase in `dateparser`'s canonical English, such as "in 1 day" for "morgen"."""
    is_named: bool
    """Whether it has a name such as "tomorrow", which is a day and not a 24-hour delay."""


def parse_delay(phrase: str, today: date) -> timedelta | None:
    """Return the delay in `phrase`, such as "in 1 day 12 hours", or None if it is not one."""
    translations = _translate_phrase(phrase)
    if len(translations) != 1:
        return None
    [translation] = translations
    if translation.is_named or not _DELAY_PATTERN.fullmatch(translation.text):
        return None
    units = re.findall(_QUANTITY, translation.text)
    # Of two quantities with the same unit, dateparser would drop the first.
    if len(units) != len(set(units)):
        return None
    result = _parse_english(translation.text, today)
    return result - datetime.combine(today, time()) if result else None


def parse_days(phrase: str, today: date) -> list[date]:
    """Return the days that `phrase` can mean, earliest first, or [] if it is not understood.

    An empty `phrase`, a weekday and a date with no year recur, so they give more than one day.
    """
    if not _rewrite_phrase(phrase).strip(" @-"):
        return [today, today + timedelta(1)]
    translations = _translate_phrase(_expand_numeric_date(phrase))
    if not translations:
        return []
    if len(translations) > 1:
        raise InvalidInputError(
            f"Which date? {quote_input(phrase)} has different meanings in different languages. "
            "Write it in full, as in `Tuesday 19:00` or `1 March 7pm`."
        )
    [translation] = translations
    text = translation.text
    if match := _WEEKDAY_PATTERN.fullmatch(text):
        day = today + timedelta((_WEEKDAYS.index(match[2]) - today.weekday()) % 7)
        days = [day, day + timedelta(7)]
        return [day for day in days if day > today] if match[1] else days
    if _RELATIVE_DAY_PATTERN.fullmatch(text):
        # "next week" names no day, and "tomorrow 2 days" is two phrases.
        is_vague = (translation.is_named and "week" in text) or len(re.findall("day", text)) > 1
        result = None if is_vague else _parse_english(text, today)
        return [result.date()] if result else []
    match = _DATE_PATTERN.fullmatch(" ".join(re.findall(r"\w+", text)))
    return _parse_calendar_date(match, today) if match else []


def is_weekday(phrase: str) -> bool:
    return any(
        _WEEKDAY_PATTERN.fullmatch(translation.text) for translation in _translate_phrase(phrase)
    )


def _parse_calendar_date(match: re.Match[str], today: date) -> list[date]:
    day_number = int(match["day"] or match["last_day"])
    month = match["month"] or match["first_month"]
    days = []
    for year in [int(match["year"])] if match["year"] else [today.year, today.year + 1]:
        result = _parse_english(f"{day_number} {month} {year:04}", today)
        if not result or result.day != day_number:
            continue
        is_near = (result.date() - today).days <= MAX_DAYS_AHEAD_WITHOUT_YEAR
        if match["year"] or year == today.year or is_near:
            days.append(result.date())
    if not match["weekday"] or not days:
        return days
    day = next((day for day in days if day >= today), days[0])
    if _WEEKDAYS[day.weekday()] != match["weekday"]:
        raise InvalidInputError(
            f"Which day? {day.day} {day:%B %Y} is a {day:%A}, not a {match['weekday'].title()}. "
            "Give only the date or only the weekday."
        )
    return [day]


def _expand_numeric_date(phrase: str) -> str:
    """Replace a numeric month by its name, so that no locale's date order is assumed."""
    if match := _ISO_DATE_PATTERN.search(phrase):
        year, month, day = match[1], int(match[2]), int(match[3])
    elif match := _NUMERIC_DATE_PATTERN.search(phrase):
        year = match[4] or ""
        month, day = sorted((int(match[1]), int(match[3])))
        if 1 <= month < day <= 12:
            raise InvalidInputError(
                f"Is `{match[0]}` {month} {_MONTHS[day - 1].title()} or {day} "
                f"{_MONTHS[month - 1].title()}? Give the month's name, as in `1 March 19:00`."
            )
    else:
        return phrase
    if not 1 <= month <= 12:
        return phrase
    return f"{phrase[: match.start()]} {day} {_MONTHS[month - 1]} {year} {phrase[match.end() :]}"


def _rewrite_phrase(phrase: str) -> str:
    """Rewrite the abbreviations and filler words that `dateparser` misreads or rejects."""
    for pattern, replacement in _REWRITES:
        phrase = re.sub(pattern, replacement, phrase)
    return " ".join(
        next((name for name in _WEEKDAYS if len(word) >= 3 and name.startswith(word)), word)
        for word in phrase.split()
    )


def _translate_phrase(phrase: str) -> list[Translation]:
    """Return one translation for each meaning that `phrase` has in a supported language."""
    phrase = _rewrite_phrase(phrase)
    english = _translate_from("en", phrase)
    patterns = (_DELAY_PATTERN, _RELATIVE_DAY_PATTERN, _WEEKDAY_PATTERN, _DATE_PATTERN)
    # Complete English wins: "1 mar" is March, although "mar" is also Tuesday in French.
    if english and any(pattern.fullmatch(english.text) for pattern in patterns):
        return [english]
    others = (_translate_from(language, phrase) for language in OTHER_LANGUAGES)
    by_meaning: dict[tuple[str, ...], Translation] = {}
    for translation in filter(None, (english, *others)):
        words = re.findall(r"\w+", translation.text.removeprefix("in "))
        by_meaning.setdefault(tuple(words), translation)
    return list(by_meaning.values())


def _translate_from(language: str, phrase: str) -> Translation | None:
    from dateparser.conf import settings
    from dateparser.languages.loader import default_loader

    locale = default_loader.get_locale(language)
    if not locale.is_applicable(phrase, settings=settings):
        return None
    names = (name for group in locale.info["relative-type"].values() for name in group)
    is_named = any(f"-{to_slug(name)}-" in f"-{to_slug(phrase)}-" for name in names)
    return Translation(" ".join(locale.translate(phrase, settings=settings).split()), is_named)


def _parse_english(text: str, today: date) -> datetime | None:
    with suppress(ValueError, OverflowError):
        result: datetime | None = _build_parser(today).get_date_data(text).date_obj
        return result
    return None


@lru_cache(maxsize=4)
def _build_parser(today: date) -> DateDataParser:
    from dateparser.date import DateDataParser

    # dateparser caches compiled patterns for each distinct settings, so the base changes daily.
    settings = {
        "RELATIVE_BASE": datetime.combine(today, time()),
        "TIMEZONE": "UTC",
        "RETURN_AS_TIMEZONE_AWARE": False,
        "PREFER_DATES_FROM": "future",
        "PARSERS": ["relative-time", "absolute-time"],
    }
    return DateDataParser(languages=["en"], settings=settings)
