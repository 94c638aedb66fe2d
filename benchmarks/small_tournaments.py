"""Many small tournaments: in the engine for byes, and through the services for time and absence."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.deadline_audit import DeadlineAudit
from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.match_metadata import MatchActionType
from bot.models.tournament import TournamentConfig
from bot.models.user import DiscordIdentity, User
from bot.services import scheduler
from bot.services.container import Services
from bot.services.matches.match_view import MatchView
from bot.services.matches.transitions import EndReason
from bot.services.moderation import ProposedAction
from bot.services.tournaments.officials import TournamentOfficial
from bot.store import tournaments
from engine.competition import tournament as rules
from engine.competition.time_controls import DAY, HOUR
from engine.competition.tournament import (
    GameResult,
    Player,
    SideAssignment,
    TournamentFormat,
    TournamentPhase,
    TournamentRules,
)
from engine.core.random_source import SeededRandomSource
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.support.service_harness import VirtualClock, open_service_harness
from tests.support.tournament_invariants import find_broken_invariants, find_wrong_byes

ENGINE_TOURNAMENT_COUNT = 600
CONCESSIONS = (EndReason.RESIGNATION, EndReason.DROPPED)
"""These leave the winner no deadline to miss."""
SERVICE_TOURNAMENT_COUNT = 36
MAX_STEP_SECONDS = 12 * HOUR
MAX_DURATION_SECONDS = 365 * DAY
GRANT_PROBABILITY = 0.3
ORGANISER = TournamentOfficial(DiscordIdentity(10_000, "Organiser"), manages_server=False)

WRONG_BYE = "wrong byes"
UNEARNED_WIN = "unearned wins"
EARLY_FORFEIT = "forfeits before a displayed deadline"
OTHER = "other"

type ErrorsByCategory = dict[str, list[str]]


class PlayerBehaviour(Enum):
    ABSENT = auto()
    PROMPT = auto()
    SLOW = auto()
    """Gives each order one second before the displayed deadline."""
    WITHDRAWING = auto()
    """Gives one turn's orders, and then resigns or leaves the tournament."""


def audit_engine_tournaments() -> ErrorsByCategory:
    errors: ErrorsByCategory = {WRONG_BYE: [], OTHER: []}
    for seed in range(ENGINE_TOURNAMENT_COUNT):
        rng, random_source = Random(seed), SeededRandomSource(str(seed).encode())
        state = rules.create_tournament(TournamentRules(rounds=rng.choice([None, 4, 5])))
        for player in range(rng.choice([3, 5, 5, 7, 9, 11])):
            state = rules.add_player(state, player, rng.random()).state
        state = rules.start_tournament(state, random_source).state
        while state.phase is TournamentPhase.RUNNING:
            for game in rules.list_open_fixtures(state):
                winner = None if rng.random() < 0.1 else rng.choice(game.players)
                state = rules.report_result(
                    state, game.number, GameResult(winner, drawn=winner is None)
                ).state
            state = rules.advance_rounds(state, random_source).state
        errors[WRONG_BYE] += find_wrong_byes(state)
        errors[OTHER] += find_broken_invariants(state)
    return errors


class SmallTournament:
    """One tournament through the services, with a random format, round length and players."""

    def __init__(self, services: Services, clock: VirtualClock, seed: int) -> None:
        self._services, self._clock, self._rng = services, clock, Random(seed)
        self._guild_id = seed + 1
        self._behaviours: dict[Player, PlayerBehaviour] = {}
        self._active_players: set[Player] = set()
        self._remaining_turns: Counter[int] = Counter()
        self.deadline_audit = DeadlineAudit(services)

    async def run_audit(self) -> ErrorsByCategory:
        services, tournament_id = self._services, await self._start_tournament()
        read_games = partial(tournaments.list_games, tournament_id=tournament_id)
        time_limit = self._clock.time + MAX_DURATION_SECONDS
        while True:
            state = (await services.tournaments.get_view(tournament_id)).state
            games = await services.match_repository.database.run_read(read_games)
            if state.phase is not TournamentPhase.RUNNING or self._clock.time > time_limit:
                break
            for game in games:
                if not game.finished:
                    await self._play_match(tournament_id, game.match_id)
            await self._clock.sleep_for(self._get_step_seconds())
            await services.match_repository.uptime.record_heartbeat()
            await scheduler.process_due_matches(services.match_repository)
            await services.tournament_scheduler.advance_due_tournaments()
            await self.deadline_audit.observe_running_matches()
        contested = []
        for game in games:
            outcome = (await services.gameplay.get_public_view(game.match_id)).outcome
            if outcome and outcome.level not in CONCESSIONS:
                contested.append(game.fixture)
        return {
            WRONG_BYE: find_wrong_byes(state),
            UNEARNED_WIN: list(self._find_unearned_wins(state, contested)),
            EARLY_FORFEIT: self.deadline_audit.errors,
            OTHER: find_broken_invariants(state),
        }

    async def _start_tournament(self) -> int:
        tournament_service, rng = self._services.tournaments, self._rng
        pack = self._services.match_repository.catalogue.get_standard_pack(ROMMELS_WAR.key)
        sides = rng.choice(
            [SideAssignment.ONE_GAME, SideAssignment.ONE_GAME, SideAssignment.BOTH_SIDES]
        )
        tournament_format = rng.choice(list(TournamentFormat))
        division_size = 4 if tournament_format is TournamentFormat.LEAGUE else None
        config = TournamentConfig(
            name="Small",
            rules=TournamentRules(tournament_format, sides, cap=5, division_size=division_size),
            match_config=MatchConfig(game=ROMMELS_WAR.key, pack_name=pack.name),
            organiser=0,
            round_length=rng.choice([2, 5, 13]) * DAY,
        )
        created = await tournament_service.create_tournament(
            ORGANISER.identity, None, config, pack, MatchChannel(self._guild_id, 2)
        )
        for index in range(rng.randint(2, 5)):
            await tournament_service.join_tournament(
                created.id, DiscordIdentity(10 * self._guild_id + index, f"Player {index}")
            )
        state = (await tournament_service.start_tournament(created.id, ORGANISER)).state
        absent_weight = rng.choice([2, 2, 20])
        behaviours = rng.choices(
            list(PlayerBehaviour), [absent_weight, 1, 2, 1], k=len(state.entrants)
        )
        self._behaviours = dict(zip(sorted(state.entrants), behaviours, strict=True))
        return created.id

    async def _play_match(self, tournament_id: int, match_id: int) -> None:
        """Take every turn that is due. A match ends by resignation after a few turns."""
        gameplay = self._services.gameplay
        view = await gameplay.get_public_view(match_id)
        if match_id not in self._remaining_turns and view.outcome is None:
            self._remaining_turns[match_id] = self._rng.randint(2, 6)
            if self._rng.random() < GRANT_PROBABILITY:
                await self._grant_time(view)
        while (
            seat := self._find_due_seat(view := await gameplay.get_public_view(match_id))
        ) is not None:
            user_id = view.players[seat].id
            self._active_players.add(view.players[seat].id)
            if self._remaining_turns[match_id] <= 0 and all(
                p.id in self._active_players for p in view.players
            ):
                await gameplay.resign_match(match_id, user_id)
                continue
            self._remaining_turns[match_id] -= 1
            view = await gameplay.get_user_view(match_id, user_id)
            while seat in view.awaited_seats or view.has_draft:
                order = ROMMELS_WAR.choose_random_order(view.view, self._rng)
                view = await gameplay.submit_order(match_id, user_id, order, view.revision)
            player = view.players[seat]
            if self._behaviours[player.id] is PlayerBehaviour.WITHDRAWING and not view.outcome:
                await self._withdraw_player(tournament_id, match_id, player)
        await self.deadline_audit.observe_match(match_id)

    async def _withdraw_player(self, tournament_id: int, match_id: int, user: User) -> None:
        if self._rng.random() < 0.5:
            await self._services.gameplay.resign_match(match_id, user.id)
        else:
            await self._services.tournaments.leave_tournament(
                tournament_id, DiscordIdentity(user.discord_id or 0, user.name)
            )

    async def _grant_time(self, view: MatchView) -> None:
        action = ProposedAction(
            MatchActionType.GRANT_TIME, self._rng.choice(view.players).id, seconds=3 * DAY
        )
        await self._services.moderation.submit_action(
            view.match_id, self._guild_id, ORGANISER.identity, action
        )

    def _find_due_seat(self, view: MatchView) -> int | None:
        now = self._services.match_repository.uptime.read_time().wall_time
        for seat in () if view.outcome else view.awaited_seats:
            behaviour, deadline = (
                self._behaviours[view.players[seat].id],
                view.clocks[seat].deadline,
            )
            is_due = behaviour is not PlayerBehaviour.SLOW or deadline == now + 1
            if is_due and behaviour is not PlayerBehaviour.ABSENT:
                return seat
        return None

    def _get_step_seconds(self) -> int:
        """Stop one second before each displayed deadline, so that any earlier forfeit is seen."""
        now = self._services.match_repository.uptime.read_time().wall_time
        clocks = (
            clock_view
            for view in self.deadline_audit.running_views.values()
            for clock_view in view.clocks
        )
        delays = (
            max(1, clock_view.deadline - 1 - now) for clock_view in clocks if clock_view.deadline
        )
        return min([MAX_STEP_SECONDS, *delays])

    def _find_unearned_wins(self, state: rules.Tournament, contested: list[int]) -> Iterator[str]:
        """Judge by the orders that were really given, not by the reported results."""
        seated = {player for game in contested for player in rules.get_fixture(state, game).players}
        winners = {state.results[game].winner for game in contested if game in state.results}
        rows = rules.compute_standings(state)
        # Those whose every game was conceded before they were due have missed nothing.
        conceded = {r.winner for r in state.results.values() if r.ending in CONCESSIONS} - seated
        for index, row in enumerate(rows):
            if row.player in self._active_players or row.player in conceded:
                continue
            is_absent = (
                self._behaviours[row.player] is PlayerBehaviour.ABSENT and row.player in seated
            )
            if row.player == state.champion:
                yield f"Player {row.player} is champion without giving an order."
            elif is_absent and (row.points or row.player in winners or not row.dropped):
                yield f"Player {row.player} never came, but has a win or was not dropped."
            elif any(
                lower_row.player in self._active_players and lower_row.division == row.division
                for lower_row in rows[index:]
            ):
                yield f"Player {row.player} gave no order, and outranks someone who did."


async def audit_service_tournaments(database_path: Path) -> list[ErrorsByCategory]:
    clock, reports, timeout_count = VirtualClock(), [], 0
    async with open_service_harness(
        database_path, clock=clock, heartbeat_interval=MAX_STEP_SECONDS
    ) as harness:
        for seed in range(SERVICE_TOURNAMENT_COUNT):
            small_tournament = SmallTournament(harness.services, clock, seed)
            reports.append(await small_tournament.run_audit())
            timeout_count += small_tournament.deadline_audit.timeout_count
    print(f"{SERVICE_TOURNAMENT_COUNT} small fields through the services, {timeout_count} timeouts")
    return reports
