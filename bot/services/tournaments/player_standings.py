"""Where one player stands in a tournament. Every fact here is public."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from copy import replace
from enum import Enum, auto
from typing import NamedTuple

from cachetools import LRUCache

from bot.services.matches.match import Match
from bot.services.tournaments.game_results import build_game_result
from bot.services.tournaments.repository import (
    TOURNAMENT_CACHE_SIZE,
    DamagedTournamentError,
    TournamentRepository,
    TournamentSnapshot,
)
from bot.store import tournaments
from engine.competition import tournament as rules
from engine.competition.tournament import Standing, Tournament, TournamentPhase
from engine.core.errors import UserError


class Activity(Enum):
    ENTERED = auto()
    PLAYING = auto()
    BYE = auto()
    REQUESTED_BYE = auto()
    WAITING = auto()
    """No game is left in this round."""
    OUT = auto()


class PlayerStanding(NamedTuple):
    tournament_id: int
    name: str
    state: Tournament
    round_number: int
    standing: Standing
    field_size: int
    """The number of players in the tournament, or in the player's division."""
    activity: Activity
    break_end: int | None
    """The Unix time at which the next live round starts, during the break before it."""
    is_ready_awaited: bool


class _Ranking(NamedTuple):
    state: Tournament
    standings: Mapping[int, Standing]
    division_sizes: Counter[int]


class StandingService:
    def __init__(self, repository: TournamentRepository) -> None:
        self._repository = repository
        # Each of a round's DMs needs the same ranking, which is slow for a large field.
        self._rankings: LRUCache[int, _Ranking] = LRUCache(TOURNAMENT_CACHE_SIZE)

    async def list_standings(self, user_id: int) -> list[PlayerStanding]:
        """Return the user's standing in each unfinished tournament that they are in."""
        snapshots = await self._repository.list_entered(user_id)
        return [self._build_standing(snapshot, user_id) for snapshot in snapshots]

    async def find_standing(self, tournament_id: int, user_id: int) -> PlayerStanding | None:
        snapshot = await self._repository.get_snapshot(tournament_id)
        is_entrant = user_id in snapshot.state.entrants
        return self._build_standing(snapshot, user_id) if is_entrant else None

    async def find_match_standing(self, match: Match, user_id: int) -> PlayerStanding | None:
        """Return the standing for a message about `match`, with its round and any result."""
        if (tournament_id := match.record.config.tournament) is None:
            return None
        try:
            record, state = await self._repository.get_snapshot(tournament_id)
        except DamagedTournamentError:
            return None
        number = await self._repository.database.run_query(
            lambda tx: tournaments.get_fixture_number(tx, match.record.id)
        )
        # A game is opened in the transaction that stores its round.
        fixture = rules.get_fixture(state, number)
        if match.record.finished and number not in state.results:
            # The scheduler has yet to report it.
            with suppress(UserError):
                state = rules.report_result(state, number, build_game_result(match, fixture)).state
        standing = self._build_standing(TournamentSnapshot(record, state), user_id)
        return standing._replace(round_number=fixture.round)

    def _build_standing(self, snapshot: TournamentSnapshot, user_id: int) -> PlayerStanding:
        record, state = snapshot
        ranking = self._get_ranking(snapshot, user_id)
        standing, break_end = ranking.standings[user_id], record.schedule.break_end
        if state.phase is not TournamentPhase.RUNNING:
            break_end = None
        now = self._repository.match_repository.uptime.read_time()
        return PlayerStanding(
            record.id,
            record.config.name,
            state,
            len(state.rounds),
            standing,
            ranking.division_sizes[standing.division],
            _get_activity(state, user_id),
            None if break_end is None else now.to_wall_time(break_end),
            break_end is not None and user_id in record.schedule.unready,
        )

    def _get_ranking(self, snapshot: TournamentSnapshot, user_id: int) -> _Ranking:
        record, state = snapshot
        if not state.rounds:
            # Nobody has a rank yet, so the other entrants are irrelevant.
            return _compute_ranking(replace(state, entrants={user_id: state.entrants[user_id]}))
        # Compared by value, so that the DM about a result leaves its ranking in the cache.
        state = replace(state, bye_requests=frozenset())
        if (ranking := self._rankings.get(record.id)) is None or ranking.state != state:
            ranking = self._rankings[record.id] = _compute_ranking(state)
        return ranking


def _compute_ranking(state: Tournament) -> _Ranking:
    standings = {line.player: line for line in rules.compute_standings(state)}
    return _Ranking(state, standings, Counter(line.division for line in standings.values()))


def _get_activity(state: Tournament, player: int) -> Activity:
    if not state.rounds:
        return Activity.ENTERED
    if not rules.is_active(state, player) or rules.is_knocked_out(state, player):
        return Activity.OUT
    if player in state.rounds[-1].byes:
        return Activity.BYE
    if player in state.rounds[-1].requested_byes:
        return Activity.REQUESTED_BYE
    is_playing = any(player in game.players for game in rules.list_open_fixtures(state))
    return Activity.PLAYING if is_playing else Activity.WAITING
