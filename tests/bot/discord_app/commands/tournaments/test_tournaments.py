import csv
import re
from io import StringIO
from random import Random

import pytest

from bot.services.tournaments.game_opening import BATCH_INTERVAL_SECONDS
from bot.services.uptime import HEARTBEAT_SECONDS
from bot.store import tournaments
from engine.competition import tournament as rules
from engine.competition.time_controls import DAY, HOUR


class TournamentDriver:
    """Runs a tournament with simulated entrants."""

    def __init__(self, harness):
        self.harness, self.players = harness, {}
        self.organiser = harness.add_member("Boss", can_manage_events=True)

    async def create_tournament(self, entrant_count, **options):
        self.entry_post = await self.run_subcommand(
            "create", name="Spring Open", pack="frozen", **options
        )
        for index in range(entrant_count):
            await self.add_entrant(self.harness.add_member(f"Player {index}"))

    async def add_entrant(self, player):
        self.players[player.id] = player
        return await player.click_button("Join", message=self.entry_post)

    async def run_subcommand(self, command, actor=None, **options):
        return await (actor or self.organiser).run_command(
            f"tournament {command}", at=self.harness.channel, **options
        )

    async def get_state(self):
        return (await self.harness.services.tournaments.get_view(1)).state

    async def get_running_matches(self):
        """Return the two players, in seat order, for the id of each unfinished match."""
        games = await self.harness.database.run_read(lambda tx: tournaments.list_games(tx, 1))
        match_views = [
            await self.harness.services.gameplay.get_public_view(game.match_id)
            for game in games
            if not game.finished
        ]
        return {
            match_view.match_id: [self.players[user.discord_id] for user in match_view.players]
            for match_view in match_views
        }

    async def resign_match(self, match_id, loser, *, after_playing=False):
        for _ in range(5 * after_playing):
            await self.harness.submit_random_order(match_id, Random(match_id))
        await self.confirm_attendance(match_id)
        await loser.run_command("resign", at="dm", match=str(match_id))
        await loser.click_button("Resign")

    async def confirm_attendance(self, match_id):
        for player in (await self.get_running_matches())[match_id]:
            await self.harness.services.gameplay.confirm_attendance(
                match_id, await self.harness.services.users.get_user_id(player.id)
            )

    async def play_round(self, *, skipped_match_ids=(), **resign_options):
        """Finish each running match with a win for the player who joined earlier."""
        for match_id, players in (await self.get_running_matches()).items():
            if match_id not in skipped_match_ids:
                await self.resign_match(
                    match_id, max(players, key=lambda player: player.id), **resign_options
                )
        await self.advance_time()

    async def play_until_finished(self, **resign_options):
        while (await self.get_state()).phase is rules.TournamentPhase.RUNNING:
            await self.play_round(**resign_options)

    async def advance_time(self, seconds=2 * BATCH_INTERVAL_SECONDS):
        await self.harness.env.advance_time(seconds)

    @property
    def notification_posts(self):
        return [
            post for post in self.harness.list_posts(self.harness.channel)[1:] if "🏆" in post.text
        ]

    @property
    def first_entrant(self):
        return self.players[min(self.players)]


@pytest.fixture
def tournament(harness):
    return TournamentDriver(harness)


def assert_champion(tournament, player):
    assert f"<@{player.id}> is the champion" in tournament.notification_posts[-1].text
    assert tournament.notification_posts[-1].pings == [player.id]
    assert tournament.notification_posts[-1].attachments[0][1]


async def test_nine_player_swiss_completes_with_a_drop_a_timeout_and_a_restart(harness, tournament):
    await tournament.create_tournament(9, starts="in 2 days", reserve_hours=0)
    assert re.search(
        r"If 9 play it has 4 rounds.* around <t:\d+:D>",
        tournament.first_entrant.harness.list_posts(harness.channel)[0].text,
    )
    await tournament.advance_time(2 * DAY + HEARTBEAT_SECONDS)
    games = await tournament.get_running_matches()
    assert len(games) == len(harness.channel.threads) == 4
    assert all(len(player.dms) == 1 for players in games.values() for player in players)
    assert harness.channel.threads[0].name.startswith("Spring Open, round 1, match 1: ")

    timed_out_match_id = next(
        match_id for match_id, players in games.items() if tournament.first_entrant not in players
    )
    await games[timed_out_match_id][0].run_command("orders", at="dm")
    await tournament.play_round(skipped_match_ids=[timed_out_match_id])
    await harness.simulate_downtime(3 * DAY)
    assert list(await tournament.get_running_matches()) == [timed_out_match_id]
    await tournament.advance_time(DAY)
    assert (
        "wins on time"
        in harness.list_posts(harness.channel.threads[timed_out_match_id - 1])[-1].text
    )

    match_id, (_, dropped_player) = next(
        game
        for game in (await tournament.get_running_matches()).items()
        if tournament.first_entrant not in game[1]
    )
    await dropped_player.click_button("Leave", message=tournament.entry_post)
    await dropped_player.click_button("Drop out")
    assert "by forfeit" in harness.list_posts(harness.channel.threads[match_id - 1])[-1].text
    await tournament.play_until_finished()
    assert_champion(tournament, tournament.first_entrant)
    assert re.findall(
        r"round (\d) of 4 is paired", "".join(post.text for post in tournament.notification_posts)
    ) == list("1234")


async def test_a_round_robin_with_a_check_in_is_rated_and_exported(harness, tournament):
    await tournament.create_tournament(4, format="round-robin", check_in=True)
    await tournament.add_entrant(harness.add_member("=1+1"))
    await tournament.add_entrant(absent_player := harness.add_member("Sleeper"))
    assert (
        "not open yet"
        in (
            await tournament.first_entrant.click_button("Check in", message=tournament.entry_post)
        ).text
    )
    await tournament.run_subcommand("start")
    check_in_post = tournament.notification_posts[-1]
    assert sorted(check_in_post.pings) == sorted(tournament.players)
    for player in tournament.players.values():
        if player is not absent_player:
            await player.click_button("Check in", message=check_in_post)
    await tournament.run_subcommand("start")
    await tournament.play_until_finished(after_playing=True)
    assert_champion(tournament, tournament.first_entrant)

    [(_, _, content)] = (await tournament.run_subcommand("export", actor=harness.cat)).attachments
    rows = list(csv.reader(StringIO(content.decode("utf-8-sig"))))
    assert not any(cell.startswith("=") or "Sleeper" in cell for row in rows for cell in row)
    assert len(harness.channel.threads) == 10
    assert (await harness.cat.run_command("leaderboard", at=harness.channel)).text.count(" · ") == 5
    profile = await harness.cat.run_command(
        "profile", at=harness.channel, player=tournament.first_entrant.member
    )
    assert "rank 1.\nWon 4, lost 0.\n- As the Axis: won 2, lost 0" in profile.text
    await tournament.run_subcommand("standings", actor=harness.cat)
    assert "Cross-table" in (await harness.cat.click_button("Cross-table")).text


async def test_both_sides_knockout_swaps_seats_and_produces_a_champion(harness, tournament):
    await tournament.create_tournament(5, format="knockout", sides="both-sides")
    await tournament.run_subcommand("start")
    [first_seats, second_seats] = (await tournament.get_running_matches()).values()
    assert first_seats == second_seats[::-1]
    assert (
        len(
            {
                (await harness.services.gameplay.get_public_view(match_id)).seed_hash
                for match_id in (1, 2)
            }
        )
        == 2
    )
    assert "Join" not in harness.list_posts(harness.channel)[0].buttons
    await tournament.play_until_finished()
    assert_champion(tournament, tournament.first_entrant)
    assert "Bracket" in (await tournament.run_subcommand("standings", actor=harness.cat)).text


@pytest.mark.parametrize(
    ("options", "expected_sides"),
    [
        ({"game": "afrika"}, "both-sides"),
        ({"game": "afrika", "sides": "one-game"}, "one-game"),
        ({"game": "desert-war"}, "one-game"),
    ],
)
async def test_the_default_sides_depend_on_the_game(tournament, options, expected_sides):
    await tournament.run_subcommand("create", name="Spring Open", **options)
    assert (await tournament.get_state()).rules.sides == expected_sides


async def test_a_swiss_takes_a_late_entry_and_ends_with_a_cut(harness, tournament):
    await tournament.create_tournament(3, rounds=2, cut=2, sides="bidding")
    await tournament.run_subcommand("start")
    await tournament.add_entrant(harness.cat)
    await tournament.play_round()
    assert any(
        harness.cat in players for players in (await tournament.get_running_matches()).values()
    )
    await tournament.play_until_finished()
    assert (await tournament.get_state()).rounds[-1].is_knockout


async def test_games_open_in_batches(harness, tournament):
    await tournament.create_tournament(24)
    await tournament.run_subcommand("start")
    assert len(harness.channel.threads) == 10
    await tournament.advance_time()
    assert len(harness.channel.threads) == 12


@pytest.mark.parametrize(("sides", "games"), [("bidding", 2), ("both-sides", 4)])
async def test_two_no_shows_both_lose_and_are_then_dropped(harness, tournament, sides, games):
    await tournament.create_tournament(4, sides=sides, reserve_hours=0)
    await tournament.run_subcommand("start")
    await tournament.advance_time(2 * DAY + 4 * HEARTBEAT_SECONDS)
    state = await tournament.get_state()
    assert [result.winner for result in state.results.values()] == [None] * games
    assert sorted(tournament.notification_posts[-2].pings) == sorted(tournament.players)
    assert "no champion" in tournament.notification_posts[-1].text


async def test_slower_player_loses_at_round_end_despite_an_absence(harness, tournament):
    await tournament.create_tournament(2, round_days=2.0, rounds=1)
    await tournament.run_subcommand("start")
    [(axis, allies)], [harness.thread] = (
        (await tournament.get_running_matches()).values(),
        harness.channel.threads,
    )
    await axis.run_command("orders")
    await allies.run_command("away", days=5)
    assert "Ask its organiser" in (await allies.run_command("pause")).text
    await tournament.advance_time(30 * HOUR)
    await allies.run_command("orders")
    await allies.click_button("Place them")
    await tournament.advance_time(18 * HOUR + HEARTBEAT_SECONDS)
    assert "by the time used" in harness.list_posts()[-1].text
    assert_champion(tournament, axis)
    await axis.click_button("Rematch", message=harness.list_posts()[-1])
    await allies.click_button("Accept", message=axis.last_response)
    assert (await harness.services.gameplay.get_public_view(2)).config.tournament is None


async def test_an_organiser_who_plays_needs_the_deputy_for_their_own_game(harness, tournament):
    await tournament.create_tournament(1, deputy=harness.cat.member, reserve_hours=0)
    await tournament.add_entrant(tournament.organiser)
    await tournament.run_subcommand("start")
    opponent = next(
        player for player in tournament.players.values() if player is not tournament.organiser
    )
    for command, options in [
        ("extend", {"hours": 48.0}),
        ("cancel", {"reason": "x"}),
        ("remove", {"player": opponent.member, "reason": "x"}),
        ("correct", {"match": "1", "winner": tournament.organiser.member, "reason": "x"}),
    ]:
        assert "a game of your own" in (await tournament.run_subcommand(command, **options)).text
        assert (
            "Only its organiser"
            in (await tournament.run_subcommand(command, actor=harness.ann, **options)).text
        )
    await tournament.organiser.run_command("orders", at="dm")
    await tournament.run_subcommand("extend", actor=harness.cat, hours=48.0)
    assert "has added 48 hours" in tournament.notification_posts[-1].text
    await tournament.advance_time(2 * DAY)
    assert list(await tournament.get_running_matches()) == [1]
    await harness.services.gameplay.confirm_attendance(
        1, await harness.services.users.get_user_id(tournament.organiser.id)
    )
    await tournament.run_subcommand(
        "remove", actor=harness.cat, player=opponent.member, reason="No *reply*"
    )
    assert "has removed **Player 0**: “No \\*reply\\*”" in tournament.notification_posts[-2].text
    assert_champion(tournament, tournament.organiser)


async def test_correction_updates_the_champion_and_the_ratings(harness, tournament):
    await tournament.create_tournament(2, rounds=1)
    await tournament.run_subcommand("start")
    await tournament.play_until_finished(after_playing=True)
    runner_up = tournament.players[max(tournament.players)]
    before = (await harness.cat.run_command("leaderboard", at=harness.channel)).text
    await tournament.run_subcommand(
        "correct", match="1", winner=runner_up.member, reason="Misclick"
    )
    assert_champion(tournament, runner_up)
    after = (await harness.cat.run_command("leaderboard", at=harness.channel)).text
    assert after == before.replace("Player 0", "@").replace("Player 1", "Player 0").replace(
        "@", "Player 1"
    )
    await tournament.run_subcommand("correct", match="1", reason="Both cheated")
    assert (
        "Nobody is rated" in (await harness.cat.run_command("leaderboard", at=harness.channel)).text
    )


async def test_cancelling_ends_the_games_and_too_few_players_cancel_a_start(harness, tournament):
    await tournament.create_tournament(2)
    await tournament.run_subcommand("start")
    await tournament.run_subcommand("cancel", reason="Rain")
    assert "tournament was cancelled" in harness.list_posts(harness.channel.threads[0])[-1].text
    await tournament.create_tournament(1, starts="in 1 hour")
    await tournament.advance_time(HOUR + HEARTBEAT_SECONDS)
    assert "fewer than two" in tournament.notification_posts[-1].text


async def test_erased_user_is_removed_from_the_tournament(harness, tournament):
    await tournament.create_tournament(3, rounds=2)
    await tournament.first_entrant.run_command("forget-me", at="dm")
    await tournament.first_entrant.click_button("Forget me")
    await tournament.advance_time()
    assert "**2 of 64**" in (await tournament.run_subcommand("info")).text


async def test_create_requires_organiser_permission_and_valid_options(harness, tournament):
    assert (
        "needs Manage Events"
        in (await tournament.run_subcommand("create", actor=harness.cat, name="Mine")).text
    )
    role = harness.guild.create_role("Stewards")
    await harness.add_member("Mod", can_manage_guild=True).run_command(
        "admin organisers", at=harness.channel, role=role
    )
    role_member = type(harness.cat)(
        harness, harness.guild.add_member(harness.env.create_user("S"), roles=[role])
    )
    assert (
        "Join"
        in (await tournament.run_subcommand("create", actor=role_member, name="Mine")).buttons
    )
    for expected_text, options in [
        ("10 players at most", {"format": "round-robin", "cap": 12}),
        ("at least 48 hours", {"round_days": 1.0}),
        ("fill a bracket", {"cut": 6}),
        ("In which time zone", {"starts": "tomorrow 19:00"}),
        ("no such date", {"starts": "2026-02-30 19:00 UTC"}),
        ("in the future", {"starts": "2020-01-01 19:00 utc"}),
        ("1 February or 2 January", {"starts": "01/02/2026"}),
    ]:
        assert (
            expected_text
            in (await tournament.run_subcommand("create", name="Other", **options)).text
        )
    starts = int(harness.clock.get_time()) // DAY * DAY + DAY + 19 * HOUR
    assert (
        f"<t:{starts}:f>"
        in (await tournament.run_subcommand("create", name="B", starts="Tomorrow 7pm UTC")).text
    )
    assert "Fill in `tournament`" in (await tournament.run_subcommand("info")).text
    assert "**Mine**" in (await tournament.run_subcommand("info", tournament="mi")).text


async def test_a_casual_match_is_rated_only_if_the_invitation_says_so(harness):
    for rated, expected_text in [(False, "Not rated yet"), (True, "rank 1")]:
        await harness.start_turn_one(rated=rated)
        assert ("Rated" in harness.list_posts()[0].text) == rated
        await harness.ann.end_turn()
        await harness.bob.run_command("resign")
        await harness.bob.click_button("Resign")
        assert expected_text in (await harness.ann.run_command("profile")).text


async def test_playing_organiser_cannot_improve_own_standing_by_correction(harness, tournament):
    await tournament.create_tournament(2, format="round-robin")
    await tournament.add_entrant(tournament.organiser)
    await tournament.run_subcommand("start")
    while running := await tournament.get_running_matches():
        [(match_id, players)] = running.items()
        others_game = match_id if tournament.organiser not in players else None
        loser = tournament.organiser if tournament.organiser in players else players[0]
        await tournament.resign_match(match_id, loser)
        await tournament.advance_time()
        if others_game:
            ruling = {"match": str(others_game), "winner": loser.member, "reason": "x"}
    assert "Done" in (await tournament.run_subcommand("correct", **ruling)).text
    own = next(str(n) for n in (1, 2, 3) if str(n) != ruling["match"])
    assert (
        "Another official"
        in (await tournament.run_subcommand("correct", match=own, reason="x")).text
    )


async def test_tournament_moves_to_the_channel_of_its_rebuilt_thread(harness, tournament):
    await tournament.create_tournament(2, rounds=1)
    await tournament.run_subcommand("start")
    await harness.env.bot.get_channel(harness.channel.id).delete()
    harness.channel = harness.guild.create_text_channel("new-home")
    await harness.add_member("Mod", can_manage_guild=True).run_command(
        "admin rebuild-thread", at=harness.channel, match="1"
    )
    await tournament.play_until_finished()
    assert "is the champion" in harness.list_posts(harness.channel)[-1].text
