import pytest

from bot.presentation.messages.error_messages import format_error
from bot.services.errors import CheckInOpenError, CooldownError, MatchFinishedError
from engine.core.errors import InvalidInputError


@pytest.mark.parametrize(
    ("error", "expected_prefix"),
    [
        (InvalidInputError("No {such} hex."), "No {such} hex."),
        (MatchFinishedError("It is over."), "It is over. Start another with `/play`."),
        (CooldownError("Too soon.", 60), "Too soon. You can make another <t:60:R>."),
        (CheckInOpenError(2, 60), "2 entrants can still check in until <t:60:f>."),
    ],
)
def test_error_text_gains_its_command_hint_or_timestamp(error, expected_prefix):
    assert format_error(error).startswith(expected_prefix)
