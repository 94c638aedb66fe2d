"""Matches that the release began under rules version 1 play on and verify under version 2."""

import json

import pytest

from bot.presentation.games.registry import GAMES
from bot.presentation.messages import status
from bot.services.matches import exports
from engine.games.gazala import orders as gazala_orders
from tests.bot.store.releases import record_rules_1 as recorder
from tests.bot.store.releases.fixtures import FIXTURE_DIRECTORY, open_services
from tests.bot.store.releases.scenarios import submit_order

GAMES_BY_KEY = {game.key: game for game in GAMES}
# As computed by the release.
FINGERPRINTS = {
    "desert-war": "3c0ffcdd1507c9814441cbbd7c141150915ddb17808153e2fe21a27a86275bc2",
    "gazala": "31a1ad042316105414f622a266de65eef29c67fee775ba309e71daa4fb6e88fb",
}


def read_export(game_key):
    return (FIXTURE_DIRECTORY / f"export-rules-1-{game_key}.json").read_bytes()


@pytest.mark.parametrize("game_key", FINGERPRINTS)
def test_released_export_verifies_with_its_fingerprint(game_key):
    assert (
        exports.verify_export(read_export(game_key), GAMES_BY_KEY).fingerprint
        == FINGERPRINTS[game_key]
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rules_version": 2}, "other events"),
        ({"rules_version": 3}, "rules version 3"),
        ({"rules_version": 2, "options": ["short", "rules/1"]}, "no such option"),
    ],
)
def test_desert_war_export_fails_under_another_rules_version(changes, message):
    document = json.loads(read_export("desert-war")) | changes
    with pytest.raises(exports.VerificationError, match=message):
        exports.verify_export(json.dumps(document).encode(), GAMES_BY_KEY)


async def test_running_matches_finish_as_they_did_in_the_release():
    async with open_services(recorder.FIXTURE_NAME) as services:
        finished = [
            await recorder.finish_desert_war(services),
            await recorder.finish_gazala(services),
        ]
        result = status.format_match_result(
            await services.gameplay.get_public_view(recorder.DESERT_WAR_ID)
        )
    assert {export.game: export.fingerprint for export in finished} == FINGERPRINTS
    assert "holding Bengasi" in result


async def test_cut_off_force_in_running_campaign_regroups_and_the_export_verifies():
    async with open_services(recorder.FIXTURE_NAME) as services:
        for order in (gazala_orders.March(2, "Segnali Rotunda"), gazala_orders.Send(2)):
            await submit_order(services, recorder.GAZALA_ID, recorder.CUT_OFF_USER_ID, order)
        table = (await services.gameplay.get_public_view(recorder.GAZALA_ID)).view.public_state
        export = await recorder.finish_gazala(services)
    assert [table.get_force(seat).at for seat in (1, 2)] == ["segnali-rotunda", "bir-hacheim"]
    assert exports.verify_export(export.model_dump_json().encode(), GAMES_BY_KEY).rules_version == 1
