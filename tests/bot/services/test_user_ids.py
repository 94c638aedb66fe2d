import pytest

from bot.models.user import UNKNOWN_USER_ID
from tests.support.service_harness import open_service_harness


@pytest.fixture
async def harness(tmp_path):
    async with open_service_harness(tmp_path / "bot.db") as harness:
        yield harness


async def test_unknown_user_is_a_spectator_and_is_not_stored(harness):
    services, match_id = harness.services, await harness.start_match()
    user_id = await services.users.get_user_id(99)
    assert user_id == UNKNOWN_USER_ID
    assert (await services.gameplay.get_user_view(match_id, user_id)).seat is None
    assert await services.users.find_user(99) is None


async def test_user_id_resolved_before_an_erasure_has_no_seat(harness):
    services, match_id = harness.services, await harness.start_match()
    user_id = await services.users.get_user_id(1)
    assert (await services.gameplay.get_user_view(match_id, user_id)).seat is not None
    await services.users.erase_user(1)
    assert (await services.gameplay.get_user_view(match_id, user_id)).seat is None
