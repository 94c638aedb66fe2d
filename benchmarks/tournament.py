"""Invariant violations in a 256-player Swiss through the services, and in many small
tournaments.
"""

import asyncio
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks import league_audit, pairing, small_tournaments
from benchmarks.deadline_audit import DeadlineAudit
from benchmarks.small_tournaments import (
    EARLY_FORFEIT,
    OTHER,
    UNEARNED_WIN,
    WRONG_BYE,
    ErrorsByCategory,
)
from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.tournament import TournamentConfig
from bot.models.user import DiscordIdentity
from bot.services import scheduler
from bot.services.tournaments.officials import TournamentOfficial
from bot.store import tournaments
from engine.competition import tournament as rules
from engine.competition.time_controls import DAY, HOUR
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.support.service_harness import ServiceHarness, VirtualClock, open_service_harness
from tests.support.tournament_invariants import find_broken_invariants, find_wrong_byes

PLAYER_COUNT = 256
STEP_SECONDS = 2 * HOUR
MAX_PRINTED_ERROR_COUNT = 5
DROP_PROBABILITY, TIMEOUT_PROBABILITY = 0.02, 0.08


async def _start_tournament(harness: ServiceHarness) -> int:
    tournament_service, organiser = (
        harness.services.tournaments,
        DiscordIdentity(10_000, "Organiser"),
    )
    pack = harness.services.match_repository.catalogue.get_standard_pack(ROMMELS_WAR.key)
    match_config = MatchConfig(game=ROMMELS_WAR.key, pack_name=pack.name, rated=True)
    tournament_config = TournamentConfig(
        name="Open",
        rules=rules.TournamentRules(cap=PLAYER_COUNT),
        match_config=match_config,
        organiser=0,
        round_length=21 * DAY,
    )
    tournament_id = (
        await tournament_service.create_tournament(
            organiser, None, tournament_config, pack, MatchChannel(1, 2)
        )
    ).id
    for discord_id in range(1, PLAYER_COUNT + 1):
        await tournament_service.join_tournament(
            tournament_id, DiscordIdentity(discord_id, f"Player {discord_id}")
        )
    await tournament_service.start_tournament(
        tournament_id, TournamentOfficial(organiser, manages_server=False)
    )
    return tournament_id


async def _play_match(
    harness: ServiceHarness, tournament_id: int, match_id: int, rng: Random
) -> None:
    """Submit a few orders. Then resign, drop out, or leave the match to time out."""
    gameplay = harness.services.gameplay
    for _ in range(rng.randrange(4)):
        public_view = await gameplay.get_public_view(match_id)
        user_id = public_view.players[public_view.awaited_seats[0]].id
        match_view = await gameplay.get_user_view(match_id, user_id)
        await gameplay.submit_order(
            match_id,
            user_id,
            ROMMELS_WAR.choose_random_order(match_view.view, rng),
            match_view.revision,
        )
    loser, sample = rng.choice((await gameplay.get_public_view(match_id)).players), rng.random()
    if sample < DROP_PROBABILITY:
        await harness.services.tournaments.leave_tournament(
            tournament_id, DiscordIdentity(loser.discord_id or 0, loser.name)
        )
    elif sample > DROP_PROBABILITY + TIMEOUT_PROBABILITY:
        await gameplay.resign_match(match_id, loser.id)


async def _audit_tournament(
    harness: ServiceHarness, tournament_id: int
) -> tuple[list[str], Counter[str]]:
    """Check the tournament's invariants, and that each result equals its match's outcome."""
    services, state = (
        harness.services,
        (await harness.services.tournaments.get_view(tournament_id)).state,
    )
    errors, ending_counts, seeds = find_broken_invariants(state), Counter[str](), set()
    games = await services.match_repository.database.run_read(
        lambda tx: tournaments.list_games(tx, tournament_id)
    )
    for game in games:
        match_view = await services.gameplay.get_public_view(game.match_id)
        players = tuple(player.id for player in match_view.players)
        if match_view.outcome is None:
            errors.append(f"match {game.match_id} never ended")
            continue
        winner = None if match_view.outcome.winner is None else players[match_view.outcome.winner]
        if (players, winner) != (
            rules.get_fixture(state, game.fixture).players,
            state.results[game.fixture].winner,
        ):
            errors.append(f"match {game.match_id} is not game {game.fixture} as recorded")
        ending_counts[match_view.outcome.level] += 1
        seeds.add(match_view.seed)
    if len(seeds) < len(games):
        errors.append("two games shared a seed")
    return errors, ending_counts


async def _run_large_tournament(path: Path) -> ErrorsByCategory:
    clock, rng, next_fixture = VirtualClock(), Random(1), 1
    async with open_service_harness(path, clock=clock, heartbeat_interval=STEP_SECONDS) as harness:
        services, tournament_id, start_time = (
            harness.services,
            await _start_tournament(harness),
            clock.time,
        )
        read, deadline_audit = services.match_repository.database.run_read, DeadlineAudit(services)
        while (
            state := (await services.tournaments.get_view(tournament_id)).state
        ).phase is rules.TournamentPhase.RUNNING:
            for game in await read(
                partial(
                    tournaments.list_games, tournament_id=tournament_id, first_fixture=next_fixture
                )
            ):
                await _play_match(harness, tournament_id, game.match_id, rng)
                await deadline_audit.observe_match(game.match_id)
                next_fixture = game.fixture + 1
            await clock.sleep_for(STEP_SECONDS)
            await services.match_repository.uptime.record_heartbeat()
            await scheduler.process_due_matches(services.match_repository)
            await services.tournament_scheduler.advance_due_tournaments()
            await deadline_audit.observe_running_matches()
        errors, ending_counts = await _audit_tournament(harness, tournament_id)
    days = (clock.time - start_time) / DAY
    print(
        f"{PLAYER_COUNT} players, {len(state.rounds)} rounds, {len(state.fixtures)} games, "
        f"{days:.0f} days"
    )
    for ending, count in ending_counts.most_common():
        print(f"  ended by {ending:14}{count:5}")
    print(f"  dropped out{PLAYER_COUNT - len(rules.list_active_players(state)):17}")
    return {WRONG_BYE: find_wrong_byes(state), EARLY_FORFEIT: deadline_audit.errors, OTHER: errors}


def run_benchmark() -> float:
    with TemporaryDirectory() as directory:
        reports = [asyncio.run(_run_large_tournament(Path(directory) / "tournament.db"))]
        reports += asyncio.run(
            small_tournaments.audit_service_tournaments(Path(directory) / "small.db")
        )
    reports.append(small_tournaments.audit_engine_tournaments())
    print(f"{small_tournaments.ENGINE_TOURNAMENT_COUNT} small Swiss fields in the engine")
    reports.append({OTHER: league_audit.audit_leagues()})
    print(
        f"{league_audit.LEAGUE_COUNT} leagues of {league_audit.SEASON_COUNT} seasons in the engine"
    )
    print("Broken invariants")
    for category in (WRONG_BYE, UNEARNED_WIN, EARLY_FORFEIT, OTHER):
        errors = [error for report in reports for error in report.get(category, ())]
        print(f"  {category:38}{len(errors):5}", *errors[:MAX_PRINTED_ERROR_COUNT], sep="\n    ")
    pairing.compare_pairing_times()
    return sum(len(errors) for report in reports for errors in report.values())
