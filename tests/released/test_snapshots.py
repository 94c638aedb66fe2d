"""Stored and public names stay compatible with the release.

If a rename fails here, keep the old stored name with an alias. Do not edit the snapshot.
"""

import pytest

from bot.presentation.games.registry import PRESENTERS
from bot.services.matches import match_view
from tests.bot.store.releases.fixtures import open_services
from tests.released.compatibility import find_breaking_changes, is_preserved
from tests.released.panel_actions import press_control
from tests.released.snapshot_files import COLLECTORS, collect_snapshot, load_snapshot
from tests.released.stored_names import collect_sql_schema


@pytest.mark.parametrize("name", COLLECTORS)
async def test_current_names_are_compatible_with_snapshot(name):
    assert find_breaking_changes(load_snapshot(name), await collect_snapshot(name), name) == []


def test_first_migration_is_unchanged():
    assert collect_sql_schema(migration_count=1) == load_snapshot("sql")


async def test_released_panel_actions_have_the_same_effect():
    probes = load_snapshot("panel-actions")
    async with open_services("events.sqlite") as services:
        for (match_id, length, seat), panel_name, action, values, expected in probes:
            match = await services.match_repository.load_match(match_id)
            view = match_view.build_past_view(match, seat, length, length).view
            result, _ = press_control(PRESENTERS[match.game.key], view, panel_name, action, values)
            message = f"{match.game.key}: {action!r} gave {result}, expected {expected}"
            if "offers" in expected:
                assert not find_breaking_changes(expected, result), message
            else:
                assert is_preserved(expected, result), message
