import subprocess
import sys
from datetime import datetime

import pytest

from bot.presentation.time_parsing.dates import parse_future_time
from bot.presentation.time_parsing.zones import parse_zone
from engine.core.errors import UserError


def to_timestamp(utc_time):
    return int(datetime.fromisoformat(f"{utc_time}Z").timestamp())


NOW = to_timestamp("2027-02-05 12:00")
"""A Friday."""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in 3 days", "2027-02-08 12:00"),
        ("A week", "2027-02-12 12:00"),
        ("<t:1803000000:f>", "2027-02-19 01:20"),
        ("today at 7.30 PM", "2027-02-05 18:30"),
        (" Tomorrow,  19:00 ", "2027-02-06 18:00"),
        ("tomorrow 00:00 utc", "2027-02-06 00:00"),
        ("2027-3-1T19:00 UTC", "2027-03-01 19:00"),
        ("2027-03-01", "2027-03-01 22:59"),
        ("2027-03-01 GMT", "2027-03-01 23:59"),
        ("Friday 19:00", "2027-02-05 18:00"),
        ("Friday 19.30", "2027-02-05 18:30"),
        ("tomorrow 19.10", "2027-02-06 18:10"),
        ("friday 9am", "2027-02-12 08:00"),
        ("7pm on Tues", "2027-02-09 18:00"),
        ("1 March", "2027-03-01 22:59"),
        ("the 1st of March at 7pm", "2027-03-01 18:00"),
        ("March 1 7pm", "2027-03-01 18:00"),
        ("Apr 2nd, 2027 19:00", "2027-04-02 17:00"),
        ("3 January", "2028-01-03 22:59"),
    ],
)
def test_common_date_formats_are_parsed(text, expected):
    assert parse_future_time(text, NOW, "Europe/Berlin", "23:59") == to_timestamp(expected)


@pytest.mark.parametrize(
    ("raw_text", "reason"),
    [
        ("01/03/2027 19:00", "1 March or 3 January"),
        ("1.03.2027 19:00", "1 March or 3 January"),
        ("3/4 7pm", "3 April or 4 March"),
        ("Friday 7:30", "morning or evening"),
        ("1 March 10:00", "morning or evening"),
        ("tomorrow at 8", "morning or evening"),
        ("Friday midnight", "start or the end"),
        ("tomorrow 12am", "start or the end"),
        ("20h", "a delay or a time"),
        ("Friday morning 7pm", "Which time"),
        ("Friday night 1am", "Which time"),
        ("2027-03-01 09:00-11:00", "no such date"),
        ("1/2/3/4 <@1>", r"^I know no such date\. Give"),
        ("tonight 1am", "today or tomorrow"),
        ("Friday 7pm IST", "Asia/Kolkata"),
        ("Friday 7pm CST", "Asia/Shanghai"),
        ("1 July 7pm BST", "Asia/Dhaka"),
        ("1 July 20:00 EST", "uses EDT"),
        ("1 July 20:00 CET", "uses CEST"),
        ("Friday 20:00 EDT", "uses EST"),
        ("28 March 02:30", "does not exist"),
        ("31 October 02:30", "occurs twice"),
        ("mar 19:00", "different languages"),
        ("Friday 15 March 7pm", "is a Monday"),
        *(
            (text, "Give the time as")
            for text in (
                *("March", "15", "next week", "tomorrow morning", "15-16 March 7pm", " "),
                *("Friday 09:00-11:00", "Friday or Saturday 7pm", "Friday 7pm foo", "in -2 days"),
                *("in 1 day 2 days", "7pm Christmas", "last Friday 7pm", "15/03/27 19:00"),
                *("9" * 60, "1." * 30, "1d" * 30, "(" * 60, "9" * 5000),
            )
        ),
        ("30 February 19:00", "no such date"),
        ("Friday 7pm 8pm", "Give the time as"),
        ("Friday", "Add a time of day"),
        ("Friday 25:00", "no such time"),
        ("Fri 15.01", "a date or a time"),
        ("Fri 1.15", "a date or a time"),
        ("5 Feb 9am", "in the future"),
        ("28 January 7pm", "in the future"),
        ("today 9am", "in the future"),
        ("0001-01-01 00:00", "in the future"),
        ("9999-12-31 23:00", "within a year"),
    ],
)
def test_ambiguous_or_invalid_time_is_rejected(raw_text, reason):
    with pytest.raises(UserError, match=reason):
        parse_future_time(raw_text, NOW, "Europe/Berlin")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Friday 19:00 CET", "2027-02-05 18:00"),
        ("8pm", "2027-02-05 19:00"),
        ("07:30", "2027-02-06 06:30"),
        ("midnight", "2027-02-05 23:00"),
        ("tomorrow noon", "2027-02-06 11:00"),
        ("tonight 8 p.m.", "2027-02-05 19:00"),
        ("next Friday", "2027-02-12 22:59"),
        ("thurs - 7pm", "2027-02-11 18:00"),
        ("in two days", "2027-02-07 12:00"),
        ("in 1 day 12 hours", "2027-02-07 00:00"),
        ("2 days from now", "2027-02-07 12:00"),
        ("in 2 days at 7pm", "2027-02-07 18:00"),
        ("90m", "2027-02-05 13:30"),
        ("in 20h", "2027-02-06 08:00"),
        ("48h", "2027-02-07 12:00"),
        ("19h30", "2027-02-05 18:30"),
        ("12am", "2027-02-05 23:00"),
        ("8pm CET tomorrow", "2027-02-06 19:00"),
        ("8pm UTC+2 on Friday", "2027-02-05 18:00"),
        ("Friday evening 7pm", "2027-02-05 18:00"),
        ("tomorrow 7:30 in the morning", "2027-02-06 06:30"),
        ("2027-03-01 19:00-05:00", "2027-03-02 00:00"),
        ("1 July 20:00 GMT", "2027-07-01 20:00"),
        ("in 8w", "2027-04-02 12:00"),
        ("2027-03-01T19:00:00Z", "2027-03-01 19:00"),
        ("2027-03-01T10:00:00.000-05:00", "2027-03-01 15:00"),
        ("2027-03-01 10:00", "2027-03-01 09:00"),
        ("15.03.2027 19:00", "2027-03-15 18:00"),
        ("3/15 7pm", "2027-03-15 18:00"),
        ("15-Mar-2027 19:00", "2027-03-15 18:00"),
        ("1 mar 19.45", "2027-03-01 18:45"),
        ("Mon, 15 Mar 2027 19:00 +0100", "2027-03-15 18:00"),
        ("morgen 20:00", "2027-02-06 19:00"),
        ("am 15. März um 19 Uhr", "2027-03-15 18:00"),
        ("demain à 20h30", "2027-02-06 19:30"),
        ("el viernes a las 20:00", "2027-02-05 19:00"),
        ("Friday 19:00 UTC+5:30", "2027-02-05 13:30"),
        ("1 July 20:00 America/New York", "2027-07-02 00:00"),
        ("1 July 8pm ET", "2027-07-02 00:00"),
        ("31 October 02:30 CET", "2027-10-31 01:30"),
        ("31 October 02:30 UTC+02:00", "2027-10-31 00:30"),
    ],
)
def test_input_is_parsed_regardless_of_case_and_spacing(text, expected):
    for spelling in (text, text.upper(), f" {text.replace(' ', ' \N{NO-BREAK SPACE}')} "):
        assert parse_future_time(spelling, NOW, "Europe/Berlin", "23:59") == to_timestamp(expected)


@pytest.mark.parametrize(
    ("text", "key", "expected"),
    [
        ("1 July 20:00", "EST", "2027-07-02 00:00"),
        ("1 July 20:00", "CET", "2027-07-01 18:00"),
        ("1 July 20:00", "Etc/GMT+5", "2027-07-02 01:00"),
        ("1 July 20:00", "UTC+05:45", "2027-07-01 14:15"),
        ("1 July 20:00 IST", "Asia/Kolkata", "2027-07-01 14:30"),
        ("1 July 20:00 BST", "Europe/London", "2027-07-01 19:00"),
        ("1 July 20:00 MST", "America/Phoenix", "2027-07-02 03:00"),
        ("tomorrow 20:00", "Pacific/Auckland", "2027-02-07 07:00"),
        ("in 3 days", None, "2027-02-08 12:00"),
    ],
)
def test_stored_zone_determines_the_result(text, key, expected):
    assert parse_future_time(text, NOW, key) == to_timestamp(expected)


@pytest.mark.parametrize(("key", "reason"), [(None, "which time zone"), ("MST", "uses MDT")])
def test_missing_or_ambiguous_stored_zone_raises_a_question(key, reason):
    with pytest.raises(UserError, match=reason):
        parse_future_time("1 July 20:00", NOW, key)


def test_importing_the_parser_does_not_import_dateparser():
    code = "import sys, bot.presentation.time_parsing.dates; print('dateparser' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_gmt_is_ambiguous_for_a_uk_user_only_in_summer():
    assert parse_future_time("1 March 20:00 GMT", NOW, "Europe/London") == to_timestamp(
        "2027-03-01 20:00"
    )
    with pytest.raises(UserError, match="uses BST, not GMT"):
        parse_future_time("1 July 20:00 GMT", NOW, "Europe/London")


@pytest.mark.parametrize("city", ["Washington", "Delhi"])
def test_unknown_zone_hint_does_not_suggest_a_capital(city):
    with pytest.raises(UserError, match="Give a country, a zone or an offset"):
        parse_zone(city)
