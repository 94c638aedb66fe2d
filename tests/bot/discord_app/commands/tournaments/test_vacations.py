"""A vacation stops a tournament game's clock within the allowance, and so does an extension."""

import pytest

from bot.models.match_metadata import Vacation
from bot.models.user import DiscordIdentity
from bot.services.tournaments.officials import TournamentOfficial
from bot.services.tournaments.vacations import resolve_vacation_days, sum_vacation_seconds
from engine.competition.time_controls import DAY, HOUR, TIME_CONTROLS
from engine.core.errors import AuthorizationError, InvalidInputError
from tests.bot.discord_app.commands.tournaments.test_deadlines import place_blocks, start_game
from tests.bot.discord_app.commands.tournaments.test_tournaments import TournamentDriver


async def get_hours_left(harness, match_id=1):
    match_view = await harness.services.gameplay.get_public_view(match_id)
    deadline = match_view.clocks[match_view.awaited_seats[0]].deadline
    return round((deadline - harness.clock.get_time()) / HOUR)


def test_concurrent_vacations_count_once():
    assert sum_vacation_seconds([Vacation(5, 9), Vacation(0, 7), Vacation(20, 21)]) == 10


def test_default_allowance_is_zero_for_a_fixed_schedule():
    daily, live = TIME_CONTROLS["daily"], TIME_CONTROLS["live"]
    assert resolve_vacation_days(None, daily, fixed_rounds=False) == 7
    assert resolve_vacation_days(None, daily, fixed_rounds=True) == 0
    assert resolve_vacation_days(None, live, fixed_rounds=False) == 0
    with pytest.raises(InvalidInputError):
        resolve_vacation_days(1, live, fixed_rounds=False)


async def test_vacation_is_capped_refunded_and_spends_no_yearly_days(harness):
    tournament, _, allies = await start_game(harness)
    reply = await allies.run_command("away", days=10)
    assert "Stopped until" in reply.text
    assert "restarts before you are back" in reply.text
    assert "21 days left of 21" in reply.text
    assert await get_hours_left(harness) == (7 + 4) * 24
    await tournament.advance_time(2 * DAY)
    await allies.run_command("away", days=0)
    assert await get_hours_left(harness) == 4 * 24
    await allies.run_command("away", days=10)
    assert await get_hours_left(harness) == (5 + 4) * 24
    await tournament.advance_time(5 * DAY + HOUR)
    assert "used up" in (await allies.run_command("away")).text


async def test_only_a_casual_match_spends_yearly_days(harness):
    _, _, allies = await start_game(harness)
    await harness.start_match(allies=allies, pace="daily")
    reply = await allies.run_command("away", days=10)
    assert "11 days left of 21" in reply.text
    assert [await get_hours_left(harness, id) for id in (1, 2)] == [(7 + 4) * 24, (10 + 4) * 24]


async def test_absence_without_an_allowance_spends_nothing(harness):
    _, _, allies = await start_game(harness, vacation_days=0)
    reply = await allies.run_command("away", days=3)
    assert "no days were spent" in reply.text
    assert "has no vacations" in reply.text
    assert await get_hours_left(harness) == 4 * 24


async def test_game_that_opens_during_an_absence_is_stopped(harness):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(2, vacation_days=3)
    for player in tournament.players.values():
        await player.run_command("away", at="dm", days=5)
    await tournament.advance_time(DAY)
    await tournament.run_subcommand("start")
    assert await get_hours_left(harness) == (3 + 4) * 24


async def test_vacation_postpones_a_fixed_round_once_and_is_not_time_used(harness):
    tournament, _, allies = await start_game(harness, round_days=2.0, vacation_days=3)
    for days in (3, 0, 3):
        await allies.run_command("away", days=days)
    assert await get_hours_left(harness) == (2 + 3) * 24
    await tournament.advance_time(3 * DAY - HOUR)
    await place_blocks(allies)
    await tournament.advance_time(2 * DAY + 2 * HOUR)
    assert (await harness.services.gameplay.get_public_view(1)).outcome[:2] == (1, "time used")


async def test_extension_changes_only_its_table(harness):
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(4, sides="both-sides")
    await tournament.run_subcommand("start")
    service = harness.services.tournaments
    player = (await tournament.get_running_matches())[1][0]
    with pytest.raises(AuthorizationError):
        await service.extend_table(
            1, TournamentOfficial(DiscordIdentity(player.id, "Player"), True), 1, DAY
        )
    official = TournamentOfficial(DiscordIdentity(tournament.organiser.id, "Boss"), False)
    await service.extend_table(1, official, 1, DAY)
    await tournament.advance_time()
    assert [await get_hours_left(harness, id) for id in (1, 2, 3, 4)] == [120, 120, 96, 96]
    assert "has added 24 hours to the clocks of" in tournament.notification_posts[-1].text
    assert "added time" in player.dms[-1].text
