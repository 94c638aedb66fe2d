import pytest

from bot.presentation.time_parsing.quiet_hours import parse_quiet_hours
from engine.core.errors import UserError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("22-7", (1320, 420)),
        (" 22:30 – 06:00 ", (1350, 360)),
        ("10PM to 7 am", (1320, 420)),
        ("12am-12pm", (0, 720)),
        ("2300-0630", (1380, 390)),
        ("23h-24h", (1380, 0)),
        ("1-7", (60, 420)),
        ("9-17", (540, 1020)),
        ("09:00-11:00", (540, 660)),
        ("11am-7am", (660, 420)),
        ("Off", None),
    ],
)
def test_common_range_formats_are_parsed(text, expected):
    assert parse_quiet_hours(text) == expected


@pytest.mark.parametrize(
    "text", ["22", "25-7", "7-7", "13pm-2", "22:61-7", "night", "10-7", "9-11pm"]
)
def test_invalid_range_is_rejected_with_an_example(text):
    with pytest.raises(UserError, match="22:00-07:00"):
        parse_quiet_hours(text)


@pytest.mark.parametrize("text", ["11:00-7:00", "11:00-07:00", "1130-0700", "12:30-8", "9-11"])
def test_hours_that_could_be_am_or_pm_raise_a_question(text):
    with pytest.raises(UserError, match="morning or evening"):
        parse_quiet_hours(text)
