"""Released exports still verify, and released matches are shown and exported as before."""

import json

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.discord_app.commands import order_panel
from bot.presentation.messages import status
from tests.bot.store.releases.fixtures import FIXTURE_DIRECTORY, fetch_rows, open_services
from tests.released.compatibility import is_preserved

# As computed by the release, which posts one at the end of each match.
FINGERPRINTS = {
    "1": "e307bd3889f89ce67ae8166eb3cdd4025471c43a9cc28de9ab247e3804421db7",
    "rommels-war": "b03a42e589b8d8b0549e668d0977129ae269969ce0a63e695ec8b4e8c0c0838d",
    "desert-war": "a1cdee327e6ff9a2fc25e0157f633cb948ac595ab79f430202eb2f719e730f63",
    "gazala": "fd07949af82e218eaa7d20395509d0338885ad5c8f8fb08d8fea3eb78af4b09f",
    "solo-chq": "10ffff568b63a1ea78dae051bc010c78056e485e2a2065ba16fbd6974b577aae",
}


@pytest.mark.parametrize(("name", "fingerprint"), FINGERPRINTS.items(), ids=FINGERPRINTS)
def test_export_verifies_against_its_posted_fingerprint(name, fingerprint):
    path = FIXTURE_DIRECTORY / f"export-{name}.json"
    result = CliRunner().invoke(app, ["verify", str(path), "--fingerprint", fingerprint])
    assert result.exit_code == 0, result.output


async def test_finished_matches_render_and_export_as_released():
    exports = {}
    async with open_services("events.sqlite") as services:
        for [match_id] in await fetch_rows(services, "SELECT id FROM matches ORDER BY id"):
            view = await services.gameplay.get_user_view(
                match_id, await services.users.get_user_id(1), include_all_events=True
            )
            assert status.format_event_lines(view)
            assert order_panel.build_order_panel(view).message.text
            if view.config.game not in exports:
                exports[view.config.game] = await services.replays.export_match(match_id)
    assert len(exports) == 4
    for game_key, export in exports.items():
        released = json.loads((FIXTURE_DIRECTORY / f"export-{game_key}.json").read_bytes())
        assert is_preserved(released, json.loads(export.model_dump_json())), game_key
