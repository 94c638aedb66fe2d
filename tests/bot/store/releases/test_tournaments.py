"""Released tournaments keep their results, render, and can be finished."""

import json
from random import Random

import pytest

from bot.models.entity_ref import EntityRef
from bot.models.result import Ladder
from bot.presentation.tournaments import (
    announcements,
    official_panel,
    round_messages,
    tournament_messages,
)
from tests.bot.store.releases import scenarios
from tests.bot.store.releases.fixtures import FIXTURE_DIRECTORY, open_services
from tests.released.snapshot_files import load_snapshot

SUMMARIES = json.loads((FIXTURE_DIRECTORY / "tournaments.json").read_text())
TOURNAMENT_IDS = {name: tournament_id for tournament_id, name in enumerate(SUMMARIES, 1)}
# Unfinished tournaments follow the current rules: a bye or a forfeit counts as a game against a
# dummy, a round robin ignores Buchholz, and equal ratings share a rank before the start.
CURRENT_STANDINGS = {
    "Running swiss": [
        "1. Player 3: 2 points, 1-0-0, 1 byes, tie-breaks 2 and 2",
        "2. Player 2: 1 points, 0-1-0, 1 byes, tie-breaks 2 and 1",
        "3. Player 4: 1 points, 1-0-0, 0 byes, tie-breaks 1 and 1",
        "4. Player 1: 0 points, 0-1-0, 0 byes, tie-breaks 1 and 0",
        "5. Player 5: 1 points, 1-1-0, 0 byes, tie-breaks 1 and 0, dropped",
    ],
    "Running round-robin": [
        "1. Player 2: 1 points, 1-0-0, 1 byes, tie-breaks 0 and 0",
        "2. Player 5: 1 points, 1-0-0, 0 byes, tie-breaks 0 and 0",
        "3. Player 1: 0 points, 0-0-0, 1 byes, tie-breaks 0 and 0",
        "4. Player 3: 0 points, 0-1-0, 0 byes, tie-breaks 1 and 0",
        "5. Player 4: 0 points, 0-1-0, 0 byes, tie-breaks 1 and 0",
    ],
    "Checking in": [
        "1. Player 1: 0 points, 0-0-0, 0 byes, tie-breaks 0 and 0",
        "1. Player 2: 0 points, 0-0-0, 0 byes, tie-breaks 0 and 0",
    ],
}


@pytest.fixture
async def services():
    async with open_services("tournaments.sqlite") as services:
        yield services


async def test_champions_and_standings_are_as_recorded(services):
    for name, tournament_id in TOURNAMENT_IDS.items():
        recorded = SUMMARIES[name]
        expected = recorded | {"standings": CURRENT_STANDINGS.get(name, recorded["standings"])}
        assert await scenarios.summarize_tournament(services, tournament_id) == expected


async def test_announcements_and_standings_render(services):
    for name, tournament_id in TOURNAMENT_IDS.items():
        view = await services.tournaments.get_view(tournament_id)
        assert name in tournament_messages.build_entry_post(view).text
        assert (
            "Player 1"
            in tournament_messages.build_table_message(
                view, tournament_messages.get_default_table_kind(view), 1
            ).text
        )


async def test_round_view_and_official_panel_render(services):
    user_id = await services.users.get_user_id(1)
    for name, tournament_id in TOURNAMENT_IDS.items():
        view = await services.tournaments.get_view(tournament_id)
        page = await services.rounds.get_page(view, user_id)
        standing = await services.standings.find_standing(tournament_id, user_id)
        panel = round_messages.build_round_panel(view, page, standing)
        assert ("to move" in panel.text) == name.startswith("Running")
        assert name in official_panel.build_home_panel(view).heading


async def test_pending_notifications_of_every_type_render(services):
    notification_types = set()
    for name, tournament_id in TOURNAMENT_IDS.items():
        for delivery in await services.outbox.list_pending(EntityRef.for_tournament(tournament_id)):
            notification = delivery.message.notification.tournament_notification
            view = await services.tournaments.get_view(tournament_id, delivery.message.until)
            message = announcements.build_notification_post(
                view, notification, await services.outbox.get_referenced_users(notification)
            )
            assert name in message.text
            notification_types.add(notification.notification_type)
    schema = load_snapshot("columns")["outbox.notice"]["bulletin=None"]["<null or value>"]
    assert notification_types == set(schema["headline*"])


async def test_results_and_ratings_are_as_recorded(services):
    leaderboard = Ladder(scenarios.GUILD_ID, "rommels-war")
    rows = await services.ratings.list_top_entries(leaderboard, 0, 10)
    assert [(row.user.name, row.displayed_rating) for row in rows] == [
        ("Player 1", 1138),
        ("Player 2", 1138),
        ("Player 3", 927),
        ("Player 4", 927),
    ]
    profile = await services.ratings.find_profile(leaderboard, await services.users.get_user_id(1))
    assert len(profile.results) == 8


async def test_tied_ratings_have_one_rank_on_every_page_and_profile(services):
    leaderboard = Ladder(scenarios.GUILD_ID, "rommels-war")
    rows = [
        row
        for offset in range(4)
        for row in await services.ratings.list_top_entries(leaderboard, offset, 1)
    ]
    profiles = [await services.ratings.find_profile(leaderboard, row.user.id) for row in rows]
    assert [row.rank for row in rows] == [profile.rank for profile in profiles] == [1, 1, 3, 3]


@pytest.mark.parametrize("name", ["Running swiss", "Running round-robin", "Running knockout"])
async def test_running_tournament_finishes(services, name):
    await scenarios.finish_tournament(services, TOURNAMENT_IDS[name], Random(0))
    summary = await scenarios.summarize_tournament(services, TOURNAMENT_IDS[name])
    assert summary["phase"] == "finished"
    assert summary["standings"][0].startswith(f"1. {summary['champion']}:")


async def test_open_check_in_accepts_an_entrant(services):
    view = await services.tournaments.check_in(
        TOURNAMENT_IDS["Checking in"], scenarios.get_identity(1)
    )
    assert [entrant.checked_in for entrant in view.state.entrants.values()] == [True, False]
