from types import SimpleNamespace

import pytest

from bot.services.errors import CooldownError
from bot.services.rate_limiter import RateLimiter


@pytest.fixture
def clock():
    clock = SimpleNamespace(now=0.5, get_time=lambda: clock.now)
    return clock


@pytest.fixture
def limiter(clock):
    """Allows 3 uses in 100 s. Key 1 has used it at 0.5 s and at 10.5 s."""
    limiter = RateLimiter(clock, 3, 100, "{used_count} of {max_count}")
    limiter.consume_capacity(1)
    clock.now += 10
    limiter.consume_capacity(1)
    return limiter


@pytest.mark.parametrize(("count", "expected_retry_time"), [(2, 101), (3, 111)])
def test_rejected_request_succeeds_at_its_retry_time(limiter, clock, count, expected_retry_time):
    with pytest.raises(CooldownError, match="2 of 3") as error:
        limiter.consume_capacity(1, count)
    assert error.value.retry_time == expected_retry_time
    clock.now = expected_retry_time - 1
    with pytest.raises(CooldownError):
        limiter.consume_capacity(1, count)
    clock.now = expected_retry_time
    limiter.consume_capacity(1, count)


def test_each_key_has_its_own_limit(limiter):
    limiter.consume_capacity(2, 3)
    with pytest.raises(CooldownError):
        limiter.require_capacity(2)
    limiter.consume_capacity(1)


def test_count_above_the_limit_is_rejected(limiter):
    with pytest.raises(CooldownError, match="0 of 3"):
        limiter.require_capacity(2, 4)
