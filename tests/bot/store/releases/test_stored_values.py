"""Every value in the released databases decodes, and encodes again without loss."""

import json
from enum import Enum

import pytest

from engine.competition import tournament
from engine.core import features
from tests.bot.store.releases import fixtures
from tests.released.compatibility import is_preserved
from tests.released.snapshot_files import load_snapshot
from tests.released.stored_names import COLUMN_TYPES

FIXTURE_NAMES = sorted(path.name for path in fixtures.FIXTURE_DIRECTORY.glob("*.sqlite"))


def get_codec(services, owner, codec_name):
    if owner == "tournament":
        return tournament.EVENTS
    game = services.match_repository.catalogue.games[owner]
    codecs = {
        "orders": game.orders,
        "events": game.events,
        "standing orders": features.get_standing_order_codec(game),
    }
    return codecs[codec_name]


async def test_fixtures_hold_every_released_codec_tag():
    expected = {
        (owner, codec_name, tag)
        for owner, codecs in load_snapshot("codecs").items()
        for codec_name, schemas in codecs.items()
        for tag in schemas
    }
    recorded = set()
    for name in ("events.sqlite", "tournaments.sqlite"):
        async with fixtures.open_services(name) as services:
            recorded |= await fixtures.fetch_codec_tags(services)
    assert recorded == expected


@pytest.mark.parametrize("name", FIXTURE_NAMES)
async def test_stored_json_round_trips(name):
    pairs = []
    async with fixtures.open_services(name) as services:
        for owner, codec_name, text in set(await fixtures.fetch_encoded_lists(services)):
            codec = get_codec(services, owner, codec_name)
            pairs.append((text, codec.encode_items(codec.decode_items(text))))
        for location, cls in COLUMN_TYPES.items():
            if not issubclass(cls, Enum):
                table, column = location.split(".")
                query = f"SELECT DISTINCT {column} FROM {table} WHERE {column} IS NOT NULL"
                rows = await fixtures.fetch_rows(services, query)
                pairs += [(text, cls.from_json(text).to_json()) for [text] in rows]
    assert pairs
    assert [pair for pair in pairs if not is_preserved(*map(json.loads, pair))] == []
