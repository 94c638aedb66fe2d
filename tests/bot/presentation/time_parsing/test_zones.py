import pytest

from bot.presentation.time_parsing.zones import format_zone, parse_zone, suggest_zones
from engine.core.errors import UserError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("europe/berlin", "Europe/Berlin"),
        ("berl", "Europe/Berlin"),
        ("new york", "America/New York"),
        ("São Paulo", "America/Sao Paulo"),
        ("utc", "UTC"),
        ("cet", "CET"),
        ("EST", "America/New York"),
        ("JST", "Asia/Tokyo"),
        ("Spain", "Europe/Madrid"),
        ("India", "Asia/Kolkata"),
        ("South Korea", "Asia/Seoul"),
        ("UK time", "Europe/London"),
        ("UTC+13", "UTC+13"),
        ("GMT +2", "UTC+2"),
        ("Etc/GMT+5", "UTC-5"),
        ("UTC+5:30", "UTC+05:30"),
        ("UTC + 5.5", "UTC+05:30"),
        ("+05:45", "UTC+05:45"),
        ("-0330", "UTC-03:30"),
    ],
)
def test_zone_is_parsed_regardless_of_case_and_spacing(text, expected):
    for spelling in (text, text.lower(), f" {text.upper().replace(' ', '  ')} "):
        assert format_zone(parse_zone(spelling)) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("IST", "Asia/Kolkata"),
        ("CST", "America/Chicago"),
        ("BST", "Europe/London"),
        ("MST", "America/Denver"),
        ("USA", "America/Los Angeles"),
        ("Brazil", "America/Sao Paulo"),
        *((text, "could be") for text in ("san", "PET", "York", "Georgia")),
        *((text, "no time zone") for text in ("../../etc/passwd", "UTC+15", "+5:99", "?")),
    ],
)
def test_ambiguous_or_unknown_zone_is_rejected(text, reason):
    with pytest.raises(UserError, match=reason):
        parse_zone(text)


@pytest.mark.parametrize("prefix", ["", "ist", "spain", "+5:30", "gmt-11"])
def test_every_suggestion_parses_to_its_key(prefix):
    keys = suggest_zones(prefix)
    assert keys
    assert [parse_zone(format_zone(key)) for key in keys] == keys
