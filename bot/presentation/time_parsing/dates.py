"""Parsing a future time from user input. Ambiguous input raises a question and is never guessed."""

import re
import unicodedata
from datetime import UTC, datetime, time, timezone, tzinfo

from bot.presentation.time_parsing import date_phrases, zones
from bot.services.time_zones import load_zone
from engine.competition.time_controls import DAY
from engine.core.errors import InvalidInputError

MAX_FUTURE_SECONDS = 365 * DAY
MAX_INPUT_LENGTH = 100

_FORMAT_HINT = (
    "Give the time as `in 3 days`, `Friday 19:00`, `1 March 7pm` or `2027-03-01 19:00 UTC`."
)
_MIDNIGHT_QUESTION = "Is midnight the start or the end of that day? Write `00:00` or `23:59`."
_TIMESTAMP_PATTERN = re.compile(r"<t:(\d{1,11})(?::\w)?>")
_ZONE_SUFFIX_PATTERNS = (
    re.compile(r"(.*?)(?<![a-z/])((?:utc|gmt)(?: ?[+-] ?[\d:.]+)?)"),
    re.compile(r"(.*(?::\d\d|[ap]m)[.\d]*) ?(z|\+ ?[\d:]+)"),
    # Without ISO 8601's "T" or seconds, "09:00-11:00" is a range and not an offset.
    re.compile(r"(.*(?:\dt\d\d:\d\d|:\d\d:\d\d)[.\d]*) ?(-[\d:]+)"),
)
_ISO_OFFSET_PATTERN = re.compile(r"(\d{4}-\d\d-\d\d (\d\d:\d\d)) ?(-(\d\d:\d\d))")
_PERIOD_PATTERN = re.compile(r"\b(?:in the |at |(this) )?(morning|afternoon|evening|night)\b")
_PERIOD_HOURS = {
    "morning": range(12),
    "afternoon": range(12, 19),
    "evening": range(16, 24),
    "night": range(18, 24),
}
_HOUR = r"(?<![\d.:/])(?<!\d-)(?P<hour>\d\d?)"
_SUFFIX = r"(?P<suffix>[ap]m|uhr|uur|h)\b"
# In order of precedence: in "15.03 19:00" the dotted number is a date.
_CLOCK_PATTERNS = (
    re.compile(
        rf"{_HOUR}:(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?(?![\d:]|\.\d)(?: ?{_SUFFIX})?"
    ),
    re.compile(rf"{_HOUR}(?:\.(?P<minute>\d\d))? ?{_SUFFIX}"),
    re.compile(rf"{_HOUR}(?P<suffix>h)(?P<minute>\d\d)\b"),
    re.compile(rf"{_HOUR}(?P<dot>\.)(?P<minute>\d\d)(?![\d./-])"),
    re.compile(rf"\bat {_HOUR}$"),
)
_24_HOUR_DATE_PATTERN = re.compile(r"\d{4}-\d|\d\.\d\d?\.")
# These are also the names of islands' zones.
_HOLIDAYS = ("christmas", "easter")


def parse_future_time(raw_text: str, now: int, zone: str | None, default_time: str = "") -> int:
    """Return the Unix time that `raw_text` names, which must be within a year after `now`.

    `zone` is the user's stored zone key, and `default_time` the "HH:MM" for a day with no time.
    Raise `UserError` for invalid or ambiguous input. The first call imports `dateparser`, so call
    this in a worker thread.
    """
    text = _normalize_text(raw_text)
    if not text or len(text) > MAX_INPUT_LENGTH:
        raise _build_format_error()
    if match := _TIMESTAMP_PATTERN.fullmatch(text):
        timestamp = int(match[1])
    elif (delay := _parse_delay(text, now)) is not None:
        timestamp = now + delay
    else:
        timestamp = _parse_local_time(text, now, zone, default_time)
    if not now < timestamp <= now + MAX_FUTURE_SECONDS:
        raise InvalidInputError("The time must be in the future, and within a year.")
    return timestamp


def _normalize_text(raw_text: str) -> str:
    text = unicodedata.normalize("NFKC", raw_text).casefold()
    text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    text = " ".join(text.split()).strip(' `"“”').rstrip("!")
    text = re.sub(r"[\N{MINUS SIGN}\N{EN DASH}]", "-", text)
    text = re.sub(r"(?<=\d) ?: ?(?=\d)", ":", text)
    text = re.sub(r"(?<![a-z])([ap])\. ?m\b\.?", r"\1m", text)
    text = re.sub(r"([a-z]|:\d\d)\.$", r"\1", text)
    return re.sub(r"\b(?:12 ?)?(?:noon|midday|(?<!-)midi|mittags?)\b", "12:00pm", text)


def _build_format_error() -> InvalidInputError:
    return InvalidInputError(f"I know no such date. {_FORMAT_HINT}")


def _parse_delay(text: str, now: int) -> int | None:
    if (match := re.fullmatch(r"([01]?\d|2[0-3]) ?h", text)) and (hour := int(match[1])):
        raise InvalidInputError(
            f"Is that a delay or a time of day? Write `in {hour}h` or `{hour:02}:00`."
        )
    # "In 2 days at 20h" has a time of day, where "in 2 days 20h" has none.
    if re.search(r":|\d ?[ap]m\b|\b(?:at|um|om|[aà]s?|las|alle) \d", text):
        return None
    delay = date_phrases.parse_delay(text, datetime.fromtimestamp(now, UTC).date())
    return None if delay is None else round(delay.total_seconds())


def _parse_local_time(text: str, now: int, user_zone: str | None, default_time: str) -> int:
    text, zone_text = _split_zone(text)
    # A stored MST may mean Denver or Phoenix, so it gets the same check as a typed one.
    if user_zone == "MST":
        zone_text, user_zone = zone_text or "mst", None
    zone = _resolve_zone(zone_text, user_zone)
    phrase, clock = _split_clock(text)
    period = ""
    if clock and (match := _PERIOD_PATTERN.search(phrase)):
        period = match[2]
        phrase = phrase.replace(match[0], "today" if match[1] else "", 1).strip()
    days = date_phrases.parse_days(phrase, datetime.fromtimestamp(now, zone or UTC).date())
    if not days or not text:
        raise _build_format_error()
    if clock:
        time_of_day = _parse_clock(clock, phrase, period)
    elif default_time and re.search(r"\w", phrase):
        time_of_day = time.fromisoformat(default_time)
    else:
        raise InvalidInputError("Add a time of day, such as `19:00` or `7pm`.")
    if zone is None:
        raise InvalidInputError("In which time zone? Add `UTC`, or set yours with `/settings`.")
    candidates = [datetime.combine(day, time_of_day, zone) for day in days]
    local_time = next(
        (candidate for candidate in candidates if max(_get_timestamps(candidate)) > now),
        candidates[0],
    )
    timestamp = int(local_time.timestamp())
    # The caller rejects a time that is out of range, for which conversions could overflow.
    if abs(timestamp - now) <= MAX_FUTURE_SECONDS:
        _check_transition(local_time)
        _check_abbreviation(zone_text, local_time, user_zone)
    return timestamp


def _split_zone(text: str) -> tuple[str, str]:
    """Return `text` without its zone, and that zone or ""."""
    text = re.sub(r"\(([^()]*)\)$", r" \1", text)
    for pattern in _ZONE_SUFFIX_PATTERNS:
        if match := pattern.fullmatch(text):
            return match[1].strip(), "utc" if match[2] == "z" else match[2]
    # An offset that is later than the time, as in "09:00-11:00", could end a range.
    if (match := _ISO_OFFSET_PATTERN.fullmatch(text)) and match[4] < match[2]:
        return match[1], match[3]
    words = text.split()
    for index in range(1, len(words)):
        suffix = " ".join(words[index:])
        is_name = suffix[0].isalpha() and suffix not in _HOLIDAYS
        if is_name and zones.find_exact_zones(suffix):
            return " ".join(words[:index]).removesuffix(" in"), suffix
    return _split_inner_zone(text)


def _split_inner_zone(text: str) -> tuple[str, str]:
    """Split off a zone between the time and the day, as in "8pm CET tomorrow"."""
    clock = next(filter(None, (pattern.search(text) for pattern in _CLOCK_PATTERNS)), None)
    if clock is None:
        return text, ""
    words = text[clock.end() :].split()
    for word_count in range(len(words) - 1, 0, -1):
        name = " ".join(words[:word_count]).strip("(), -")
        if re.match(r"[a-z+]", name) and name not in _HOLIDAYS and zones.find_exact_zones(name):
            return " ".join([text[: clock.end()], *words[word_count:]]), name
    return text, ""


def _find_abbreviation_keys(zone_text: str, user_zone: str | None) -> list[str]:
    """Return the zones that use `zone_text` as an abbreviation, or only the user's if it does."""
    # In the UK and Ireland, "GMT" often means local time even in summer.
    if zone_text == "gmt" and user_zone and zones.find_offsets(user_zone, zone_text):
        return [user_zone]
    if zone_text in ("", "utc", "gmt"):
        return []
    keys = zones.find_abbreviation_zones(zone_text)
    if keys and user_zone and zones.find_offsets(user_zone, zone_text):
        return [user_zone]
    return list(keys)


def _resolve_zone(zone_text: str, user_zone: str | None) -> tzinfo | None:
    if not zone_text:
        return load_zone(user_zone) if user_zone else None
    if keys := _find_abbreviation_keys(zone_text, user_zone):
        offsets = {offset for key in keys for offset in zones.find_offsets(key, zone_text)}
        if len(offsets) > 1 or (keys != [user_zone] and zones.has_other_meaning(zone_text)):
            raise zones.build_ambiguity_error(zone_text, zones.find_exact_zones(zone_text))
        return timezone(offsets.pop())
    return load_zone(zones.parse_zone(zone_text))


def _check_abbreviation(zone_text: str, local_time: datetime, user_zone: str | None) -> None:
    """Reject an abbreviation outside its season, such as EST in July."""
    for key in _find_abbreviation_keys(zone_text, user_zone):
        actual_time = local_time.astimezone(load_zone(key))
        if actual_time.utcoffset() != local_time.utcoffset():
            name = zones.format_zone(key)
            raise InvalidInputError(
                f"On that date {name} uses {actual_time.tzname()}, not {zone_text.upper()}. "
                f"Do you mean `{local_time:%H:%M} {name}` or `{local_time:%H:%M UTC%:z}`?"
            )


def _get_timestamps(local_time: datetime) -> tuple[float, float]:
    """Return `local_time` under the offsets before and after a daylight saving transition."""
    return local_time.timestamp(), local_time.replace(fold=1).timestamp()


def _check_transition(local_time: datetime) -> None:
    before, after = _get_timestamps(local_time)
    if before != after:
        problem = "occurs twice" if before < after else "does not exist"
        raise InvalidInputError(
            f"{local_time:%H:%M} {problem} on {local_time:%Y-%m-%d} because of daylight saving "
            f"time. Do you mean `{local_time:%H:%M UTC%:z}` or "
            f"`{local_time.replace(fold=1):%H:%M UTC%:z}`?"
        )


def _split_clock(text: str) -> tuple[str, re.Match[str] | None]:
    """Return `text` without its time of day, and the match for that time."""
    text = re.sub(r"(?<=\d)t(?=\d)", " ", text)
    if re.fullmatch(r"(?:at )?midnight", text):
        text = "00:00"
    elif "midnight" in text:
        raise InvalidInputError(_MIDNIGHT_QUESTION)
    for pattern in _CLOCK_PATTERNS:
        if match := pattern.search(text):
            return f"{text[: match.start()]} {text[match.end() :]}".strip(" -"), match
    return text, None


def _parse_clock(clock: re.Match[str], phrase: str, period: str) -> time:
    fields = clock.groupdict()
    hour, minute, second = (int(fields.get(name) or 0) for name in ("hour", "minute", "second"))
    suffix = fields.get("suffix")
    month, day = sorted((hour, minute))
    is_date_like = fields.get("dot") and 1 <= month <= 12 and day <= 31
    if is_date_like and (not phrase or date_phrases.is_weekday(phrase)):
        raise InvalidInputError(f"Is {clock[0]} a date or a time? Write `15 January` or `19:10`.")
    if hour > (12 if suffix == "am" else 23) or minute > 59 or second > 59:
        raise InvalidInputError("There is no such time of day. Write it as `19:00` or `7pm`.")
    if (hour, minute, suffix) == (12, 0, "am") and re.search(r"\w", phrase.removeprefix("at")):
        raise InvalidInputError(_MIDNIGHT_QUESTION)
    if suffix in ("am", "pm"):
        hour = hour % 12 + 12 * (suffix == "pm")
    elif period and 1 <= hour <= 11 and not clock["hour"].startswith("0"):
        hour += 12 * (period != "morning")
    elif 1 <= hour <= 11 and not _is_24_hour_format(clock, phrase):
        raise InvalidInputError(
            f"Is {hour}:{minute:02} morning or evening? Write `{hour}:{minute:02}am` or "
            f"`{hour + 12}:{minute:02}`."
        )
    if period and hour not in _PERIOD_HOURS[period]:
        raise InvalidInputError(f"Which time do you mean? Omit “{period}”, as in `Friday 7pm`.")
    if "tonight" in phrase and hour <= 12:
        raise InvalidInputError("Is that today or tomorrow? Write `today 11pm` or `tomorrow 1am`.")
    return time(hour, minute, second)


def _is_24_hour_format(clock: re.Match[str], phrase: str) -> bool:
    """Return whether a leading zero, a suffix or the date's format rules out a 12-hour clock."""
    if clock["hour"].startswith("0") or (phrase and clock.groupdict().get("suffix")):
        return True
    return len(clock["hour"]) == 2 and bool(_24_HOUR_DATE_PATTERN.search(phrase))
