"""A league's limits on open games, and who has a seat in its next season."""

import pytest

from bot.discord_app.commands.tournaments.edit_forms import edit_rules
from bot.presentation.tournaments import league_text
from bot.services.tournaments import league_games
from bot.services.tournaments.officials import TournamentOfficial
from bot.services.tournaments.seasons import SEASON_BREAK_SECONDS
from engine.competition.time_controls import DAY, HOUR, MINUTE
from engine.competition.tournament import TournamentFormat, TournamentPhase, TournamentRules
from engine.core.errors import AuthorizationError, InvalidInputError, InvalidStateError
from tests.bot.store.releases import scenarios
from tests.bot.store.releases.record_tournaments import ORGANISER, start_tournament
from tests.bot.store.releases.scenarios import get_identity
from tests.support.service_harness import VirtualClock, open_service_harness

PLAYING_OFFICIAL = TournamentOfficial(get_identity(1), manages_server=True)


class LeagueDriver:
    def __init__(self, harness, clock):
        self.harness, self.services, self._clock = harness, harness.services, clock

    async def start_league(self, entrant_count):
        rules = TournamentRules(TournamentFormat.LEAGUE, cap=entrant_count, recurring=True)
        await start_tournament(self.services, "League", rules, entrant_count)

    async def list_running_ids(self):
        return await scenarios.fetch_tournament_match_ids(self.services, 1, finished=False)

    async def resign_match(self, match_id):
        view = await self.services.gameplay.get_public_view(match_id)
        await self.services.gameplay.resign_match(match_id, view.players[0].id)

    async def resign_games(self):
        for match_id in await self.list_running_ids():
            await self.resign_match(match_id)
        await self.advance_time(MINUTE)

    async def advance_time(self, seconds):
        await self._clock.sleep_for(seconds)
        await self.services.match_repository.uptime.record_heartbeat()
        await self.services.tournament_scheduler.advance_due_tournaments()


@pytest.fixture
async def league(tmp_path):
    clock = VirtualClock()
    async with open_service_harness(
        tmp_path / "league.db", clock=clock, heartbeat_interval=30 * DAY
    ) as harness:
        yield LeagueDriver(harness, clock)


async def test_games_wait_for_a_player_at_the_match_limit(league, monkeypatch):
    monkeypatch.setattr(league_games, "MAX_RUNNING_MATCHES", 1)
    await league.start_league(4)
    for _ in range(3):
        assert len(await league.list_running_ids()) == 2
        await league.resign_games()
    assert (await league.services.tournaments.get_view(1)).state.phase is TournamentPhase.FINISHED


async def test_games_wait_for_the_server_thread_limit(league, monkeypatch):
    monkeypatch.setattr(league_games, "MAX_SERVER_MATCHES", 1)
    await start_tournament(league.services, "Cup", TournamentRules(), 2)
    await league.start_league(2)
    assert not await scenarios.fetch_tournament_match_ids(league.services, 2, finished=False)
    await league.resign_match(1)
    await league.advance_time(HOUR)
    assert await scenarios.fetch_tournament_match_ids(league.services, 2, finished=False) == [2]


async def test_player_at_the_limit_cannot_delay_the_league_past_its_end(league, monkeypatch):
    monkeypatch.setattr(league_games, "MAX_RUNNING_MATCHES", 0)
    await league.start_league(3)
    await league.advance_time(13 * DAY)
    assert not await league.list_running_ids()
    await league.advance_time(DAY + HOUR)
    assert len(await league.list_running_ids()) == 1


async def test_withdrawn_game_finishes_its_season_but_opens_no_other(league):
    await league.start_league(2)
    await league.services.server_settings.update_settings(
        scenarios.GUILD_ID, disabled_games=frozenset({"rommels-war"})
    )
    await league.resign_games()
    [line] = league_text.list_outcome_lines(await league.services.tournaments.get_view(1))
    assert "no longer offers the game" in line
    assert len(await league.services.tournaments.list_tournaments(scenarios.GUILD_ID, 5)) == 1


async def test_unclaimed_seat_goes_to_the_waiting_list_at_the_start(league):
    await league.start_league(3)
    await league.resign_games()
    for discord_id in (8, 9, 1, 2):
        view = await league.services.tournaments.join_tournament(2, get_identity(discord_id))
    assert (len(view.state.entrants), len(view.state.waiting)) == (2, 2)
    await league.advance_time(SEASON_BREAK_SECONDS)
    view = await league.services.tournaments.get_view(2)
    assert [
        {view.users_by_id[it].discord_id for it in group} for group in view.state.divisions
    ] == [{1, 2, 8}]


async def test_official_who_plays_cannot_exclude_a_returning_rival(league):
    await league.start_league(3)
    await league.resign_games()
    tournaments, organising = league.services.tournaments, league.services.organising
    rival_id = await league.services.users.get_user_id(3)

    def move_start_earlier(config):
        return config.with_changes(starts=config.starts - DAY)

    with pytest.raises(AuthorizationError):
        await organising.revoke_invitation(2, PLAYING_OFFICIAL, rival_id)
    for discord_id in (1, 2):
        await tournaments.join_tournament(2, get_identity(discord_id))
    with pytest.raises(AuthorizationError):
        await organising.edit_config(2, PLAYING_OFFICIAL, move_start_earlier)
    with pytest.raises(InvalidStateError, match="1 player from last season"):
        await tournaments.start_tournament(2, PLAYING_OFFICIAL)
    with pytest.raises(InvalidInputError, match="3 have joined or can still stay"):
        await organising.edit_config(2, PLAYING_OFFICIAL, lambda it: edit_rules(it, cap=2))
    await organising.edit_config(2, ORGANISER, move_start_earlier)
    await tournaments.leave_tournament(2, get_identity(3))
    assert (await tournaments.start_tournament(2, PLAYING_OFFICIAL)).state.divisions
