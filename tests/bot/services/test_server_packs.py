"""A server's packs: confirmation, limits, the worker and the partitioned caches."""

import os
import time

import pytest

from bot.models.match_config import STANDARD_PACK_NAME, MatchConfig
from bot.presentation.games.catalogue_factory import create_catalogue
from bot.presentation.games.rommels_war.rendering.map_geometry import get_map_geometry
from bot.services.ai_workers import WorkerPools
from bot.services.catalogue import PackError, get_initial_state, parse_pack
from bot.services.packs import limits
from bot.services.packs.cache import is_standard
from bot.services.packs.service import ServerPackService
from bot.services.packs.upload_queue import run_in_worker
from bot.store.database import open_database
from engine.core.errors import InvalidInputError, InvalidStateError, RateLimitError
from tests.support.pack_sources import edit_pack

CATALOGUE = create_catalogue()
GUILD_ID = 7


@pytest.fixture
async def service(tmp_path):
    async with open_database(tmp_path / "test.db") as database:
        yield ServerPackService(database, CATALOGUE)


async def stage_pack(service, name, replaced_id=None, game="solo-chq"):
    file = CATALOGUE.read_pack(edit_pack(game, name=name).encode())
    return await service.stage_pack(GUILD_ID, file, replaced_id)


async def add_pack(service, name, replaced_id=None):
    pack_id = await stage_pack(service, name, replaced_id)
    await service.confirm_pack(GUILD_ID, pack_id, replaced_id)
    return pack_id


async def list_names(service):
    return [pack.name for pack in await service.list_packs(GUILD_ID)]


async def test_same_name_replaces_a_pack_and_keeps_it_the_default(service):
    first_id = await add_pack(service, "Box")
    await service.set_default(GUILD_ID, first_id, is_default=True)
    await add_pack(service, "BOX")
    assert (await service.resolve_pack(GUILD_ID, "solo-chq", None)).name == "BOX"
    assert await list_names(service) == ["BOX"]


async def test_stale_controls_change_nothing(service):
    superseded_id = await stage_pack(service, "Draft")
    pack_id = await add_pack(service, "Box")
    with pytest.raises(InvalidStateError):
        await service.confirm_pack(GUILD_ID, superseded_id, None)
    await service.confirm_pack(GUILD_ID, pack_id, None)
    await service.remove_pack(GUILD_ID, pack_id, is_pending=True)
    assert await list_names(service) == ["Box"]


async def test_full_server_can_replace_but_not_add(service):
    pack_ids = [await add_pack(service, f"Box {n}") for n in range(limits.MAX_SERVER_PACKS)]
    with pytest.raises(RateLimitError):
        await stage_pack(service, "Another")
    await add_pack(service, "Another", pack_ids[0])
    assert await list_names(service) == [*(f"Box {n}" for n in range(1, 8)), "Another"]


async def test_conflicting_name_or_game_is_rejected(service):
    first_id, _ = await add_pack(service, "Box"), await add_pack(service, "Tin")
    with pytest.raises(PackError, match="built-in"):
        await stage_pack(service, "standard reconstructed")
    with pytest.raises(InvalidInputError, match="Another pack"):
        await stage_pack(service, "Tin", first_id)
    with pytest.raises(InvalidInputError, match="another game"):
        await stage_pack(service, "Box", first_id, "gazala")


@pytest.mark.parametrize(("check", "seconds"), [(time.sleep, 0.01), (os._exit, 60)])
async def test_worker_that_hangs_or_dies_is_reported(monkeypatch, check, seconds):
    monkeypatch.setattr(limits, "CHECK_TIMEOUT_SECONDS", seconds)
    with pytest.raises(PackError, match="timeout"):
        await run_in_worker(check, 100)


def test_custom_packs_do_not_evict_the_standard_pack():
    game, _, source = CATALOGUE.get_standard_pack("rommels-war")
    state = get_initial_state(game, source)
    geometry = get_map_geometry(parse_pack(game, source).map)
    for number in range(65):
        get_initial_state(game, edit_pack(name=f"Box {number}"))
    assert get_initial_state(game, source) is state
    assert is_standard(geometry)
    assert not is_standard(parse_pack(game, edit_pack(name="Box 64")).map)


@pytest.mark.parametrize(("game", "field"), [("desert-war", "terrain"), ("gazala", "map")])
def test_standard_map_is_in_the_standard_partition(game, field):
    rules, _, source = CATALOGUE.get_standard_pack(game)
    get_initial_state(rules, source)
    assert is_standard(getattr(parse_pack(rules, source), field))


def test_only_custom_packs_use_the_second_search_queue():
    pools = WorkerPools("standard", "custom")
    for game in CATALOGUE.games:
        assert CATALOGUE.get_standard_pack(game).name == STANDARD_PACK_NAME
    configs = (MatchConfig(game="", pack_name=name) for name in (STANDARD_PACK_NAME, "Box"))
    assert list(map(pools.select_pool, configs)) == ["standard", "custom"]
