"""Leagues through Discord: opening their games, seasons, and the champion's role."""

import csv
import re
from io import StringIO

import discord
import pytest

from bot.discord_app.permissions import REQUIRED_BOT_PERMISSIONS
from bot.presentation.tournaments import ReportType
from bot.presentation.tournaments.tournament_messages import _TABLE_FORMATTERS
from bot.services.tournaments.rounds import GAMES_PER_PAGE
from bot.services.tournaments.seasons import SEASON_BREAK_SECONDS
from bot.store import tournaments
from engine.competition import tournament as rules
from engine.competition.time_controls import DAY, MINUTE
from tests.bot.discord_app.commands.tournaments.test_tournaments import TournamentDriver
from tests.support.bot_harness import SimulatedUser
from tests.support.harness_patches import PLACEHOLDER_PICTURE
from tests.support.tournament_invariants import find_broken_invariants


class LeagueDriver(TournamentDriver):
    tournament_id = 1

    async def start_league(self, entrant_count, **options):
        await self.create_tournament(entrant_count, format="league", **options)
        await self.run_subcommand("start")
        await self.advance_time(8 * MINUTE)

    async def get_view(self):
        return await self.harness.services.tournaments.get_view(self.tournament_id)

    async def list_games(self):
        return await self.harness.database.run_read(
            lambda tx: tournaments.list_games(tx, self.tournament_id)
        )

    async def resign_games(self, *, skipped_match_ids=(), choose_loser=max):
        """End the running games in reverse order. By default the later user id resigns."""
        state = (await self.get_view()).state
        for game in reversed(await self.list_games()):
            players = rules.get_fixture(state, game.fixture).players
            if not game.finished and game.match_id not in skipped_match_ids:
                await self.harness.services.gameplay.resign_match(
                    game.match_id, choose_loser(players)
                )
        await self.advance_time()

    async def get_members(self):
        """Return the simulated user for each entrant's id."""
        view = await self.get_view()
        return {
            user_id: self.players[view.users_by_id[user_id].discord_id]
            for user_id in view.state.entrants
        }

    def find_posts(self, phrase):
        return [post for post in self.notification_posts if phrase in post.text]

    async def start_next_season(self, members):
        request = self.find_posts("Stay in")[-1]
        for member in members:
            assert "You are in" in (await member.click_button("Stay in", message=request)).text
        assert self.find_posts("Stay in")[-1].text == request.text
        self.tournament_id += 1
        await self.advance_time(SEASON_BREAK_SECONDS + 8 * MINUTE)


@pytest.fixture
def league(harness, monkeypatch):
    """Return a driver whose standings have no picture. `test_reports.py` renders a league's."""
    label, _, format_lines = _TABLE_FORMATTERS[ReportType.STANDINGS]
    formatters = label, lambda *_: PLACEHOLDER_PICTURE, format_lines
    monkeypatch.setitem(_TABLE_FORMATTERS, ReportType.STANDINGS, formatters)
    return LeagueDriver(harness)


async def test_three_divisions_run_two_seasons_with_a_vacation_a_dropout_and_a_restart(
    harness, league
):
    await league.start_league(20, seasons=True)
    first, members = (await league.get_view()).state, await league.get_members()
    assert list(map(len, first.divisions)) == [7, 7, 6]
    assert len(harness.channel.threads) == 57
    assert [len(member.dms) for member in members.values()] == [1] * 20
    top, middle, bottom = map(sorted, first.divisions)
    assert "division 1**: you have 6 new games" in members[top[0]].dms[0].text

    away_id, dropout_id = bottom[0], middle[0]
    await members[away_id].run_command("away", at="dm", days=7)
    await members[dropout_id].click_button("Leave", message=league.entry_post)
    await members[dropout_id].click_button("Drop out")
    await members[away_id].run_command("games", at=harness.channel)
    own_page = (await members[away_id].click_button("🏆 Spring Open")).text
    assert "Open games of division 3" in own_page
    assert "on vacation" in own_page
    page = await members[away_id].select_labels("Go to a division", "Division 2")
    assert "Open games of division 2" in page.text
    assert page.text.count("to move") == GAMES_PER_PAGE
    assert not re.search(rf"{(await league.get_view()).users_by_id[dropout_id].name}\b", page.text)
    awaiting_ids = [
        view.match_id
        for view in await harness.services.gameplay.list_matches(away_id)
        if list(view.awaited_seats) == [view.seat]
    ]
    await league.resign_games(skipped_match_ids=awaiting_ids)
    await harness.restart_bot()
    await league.advance_time(6 * DAY)
    assert len(rules.list_open_fixtures((await league.get_view()).state)) == len(awaiting_ids) > 0
    await league.resign_games()
    await harness.restart_bot()
    finished = (await league.get_view()).state
    assert find_broken_invariants(finished) == []
    assert finished.champion == top[0]
    assert "Promoted" in league.find_posts("is the champion")[0].text
    [request] = league.find_posts("Stay in")
    assert len(request.pings) == 19

    newcomer = harness.add_member("Newcomer")
    [league.entry_post] = league.find_posts("a tournament of")
    await league.add_entrant(newcomer)
    await league.start_next_season(members[it] for it in members if it != dropout_id)
    second = await league.get_view()
    assert second.config.name == "Spring Open, season 2"
    newcomer_id = await harness.services.users.get_user_id(newcomer.id)
    assert list(map(set, second.state.divisions)) == [
        {*top[:5], *middle[1:3]},
        {*top[5:], *middle[3:6], *bottom[:2]},
        {middle[6], *bottom[2:], newcomer_id},
    ]
    await league.resign_games(choose_loser=min)
    assert find_broken_invariants((await league.get_view()).state) == []
    await harness.cat.run_command("tournament standings", at=harness.channel, tournament="#2")
    lines = (await harness.cat.click_button("Champions")).text.splitlines()[1:]
    names = [second.users_by_id[it].name for it in (max(second.state.divisions[0]), top[0])]
    assert [name in line for name, line in zip(names, lines, strict=True)] == [True, True]

    await league.start_next_season([newcomer])
    assert league.find_posts("the league has ended")
    assert len(await harness.services.tournaments.list_tournaments(harness.guild.id, 9)) == 3


async def test_player_with_closed_dms_is_pinged_in_each_thread(harness, league):
    await league.create_tournament(3, format="league")
    league.first_entrant.close_dms()
    await league.run_subcommand("start")
    await league.advance_time()
    pings = [
        post
        for thread in harness.channel.threads
        for post in harness.list_posts(thread)
        if post.pings and not post.is_silent
    ]
    assert [post.pings for post in pings] == [[league.first_entrant.id]] * 2


async def test_attending_one_game_does_not_confirm_another_pairing(harness, league):
    await league.start_league(3)
    [(user_id, member), *_] = (await league.get_members()).items()
    await member.select_values(member.dms[0].menus[0], ["2"], message=member.dms[0])
    views = await harness.services.gameplay.list_matches(user_id)
    attended = [
        await harness.database.run_read(
            lambda tx, view=view: tournaments.has_attended_pairing(tx, view.match_id, user_id)
        )
        for view in views
    ]
    assert "Match 2" in member.last_response.text
    assert attended == [False, False]


async def test_league_of_no_shows_ends_without_another_season(league):
    await league.start_league(2, seasons=True)
    await league.advance_time(5 * DAY)
    state = (await league.get_view()).state
    assert (state.phase, rules.list_active_players(state)) == (rules.TournamentPhase.FINISHED, [])
    assert league.find_posts("There is no next season")


async def test_export_names_each_division(harness, league):
    await league.start_league(5, division_size=4)
    [(_, _, data)] = (await league.run_subcommand("export")).attachments
    stages = [row["Stage"] for row in csv.DictReader(StringIO(data.decode("utf-8-sig")))]
    assert stages == ["division 1"] * 3 + ["division 2"]


async def test_live_league_is_refused(league):
    reply = await league.run_subcommand("create", name="Blitz", format="league", pace="live")
    assert "cannot be live" in reply.text


def create_champion_role(harness, league):
    """Return a new role that the league's organiser may assign."""
    granted = discord.Permissions(manage_events=True, manage_roles=True)
    staff_role = harness.guild.create_role("Staff", permissions=granted)
    member = harness.guild.add_member(harness.env.create_user("Dan"), roles=[staff_role])
    league.organiser = SimulatedUser(harness, member)
    return harness.guild.create_role("Champion")


def list_role_holders(harness, role):
    members = harness.env.backend.get_guild(harness.guild.id).members
    return [user_id for user_id, member in members.items() if role.id in member.role_ids]


def set_role_permissions(harness, role_id, permissions):
    harness.env.backend.edit_role(harness.guild.id, role_id, {"permissions": permissions.value})


async def test_role_follows_the_latest_champion_through_corrections(harness, league):
    role = create_champion_role(harness, league)
    await league.start_league(2, seasons=True, champion_role=role)
    await league.resign_games()
    first, second = (member for _, member in sorted((await league.get_members()).items()))
    assert list_role_holders(harness, role) == [first.id]
    await league.run_subcommand("correct", match="1", winner=second.member, reason="Misclick")
    await league.start_next_season([first, second])
    assert list_role_holders(harness, role) == [second.id]
    state = (await league.get_view()).state
    assert (await league.get_members())[state.divisions[0][0]] is second
    await league.resign_games()
    assert list_role_holders(harness, role) == [first.id]
    await league.run_subcommand("correct", match="1", reason="Void")
    await league.advance_time()
    assert list_role_holders(harness, role) == [first.id]
    assert len(league.find_posts("Stay in")) == 2


@pytest.mark.parametrize("expected", ["Manage Roles", "Ban Members"])
async def test_role_that_cannot_be_given_is_explained(harness, league, expected):
    role = create_champion_role(harness, league)
    await league.start_league(2, champion_role=role)
    if expected == "Ban Members":
        set_role_permissions(harness, role.id, discord.Permissions(ban_members=True))
    else:
        set_role_permissions(harness, harness.guild.me.top_role.id, REQUIRED_BOT_PERMISSIONS)
    await league.resign_games()
    assert expected in league.find_posts("could not move the champion's role")[0].text
    assert list_role_holders(harness, role) == []
    assert expected in (await league.run_subcommand("create", name="B", champion_role=role)).text


async def test_creator_must_be_able_to_assign_the_role(harness, league):
    role = harness.guild.create_role("Champion")
    reply = await league.run_subcommand("create", name="Cup", champion_role=role)
    assert "needs **Manage Roles**" in reply.text
