import pytest

from bot.presentation.number_parsing import parse_integer, parse_number
from engine.core.errors import InvalidInputError


@pytest.mark.parametrize(
    ("raw_text", "expected"),
    [
        (" 12 ", 12),
        ("\uff11\uff12", 12),
        ("1,024", 1024),
        ("1 024", 1024),
        ("0,5", 0.5),
        (".5", 0.5),
    ],
)
def test_typed_number_is_parsed(raw_text, expected):
    assert parse_number(raw_text, "The cap", 0, 2000) == expected


@pytest.mark.parametrize(
    "raw_text", ["", "nan", "1e3", "-1", "2001", "2.5", "1.024", "1.000", "3 or 4"]
)
def test_invalid_integer_is_refused_by_name(raw_text):
    with pytest.raises(InvalidInputError, match="The cap must be"):
        parse_integer(raw_text, "The cap", 0, 2000)
