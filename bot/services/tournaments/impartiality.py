"""The check that keeps an official who plays from ruling in their own favour."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from functools import partial

from bot.models.match_metadata import MatchAction, MatchActionType
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.services.tournaments.game_results import build_game_result
from bot.services.tournaments.repository import (
    DamagedTournamentError,
    TournamentRepository,
    TournamentUnitOfWork,
)
from bot.store import damage, tournaments
from bot.store.transaction import Transaction
from engine.competition import tournament as rules
from engine.competition.tournament import Tournament, TournamentPhase
from engine.competition.tournament.registration import list_reserved_players
from engine.core.errors import AuthorizationError


def require_impartial(
    unit_of_work: TournamentUnitOfWork, official: int, affected: Collection[int], after: Tournament
) -> None:
    """Raise a `UserError` if `official` could gain, and otherwise record that they have ruled.

    `affected` holds the players of the games that the ruling changes. `after` is its result.
    """
    before = unit_of_work.state
    is_running = before.phase is TournamentPhase.RUNNING
    # While they can still win, any ruling can help them in a later round.
    is_contender = (
        is_running
        and rules.is_active(before, official)
        and not rules.is_knocked_out(before, official)
    )
    is_affected = official in affected or official in before.waiting
    if is_contender or is_affected or _is_rank_raised(before, after, official):
        raise AuthorizationError(
            "You play in this tournament, so that could affect a game of your own or raise your "
            "place. Another official must do it, such as someone with Manage Server who does not "
            "play. If there is none, you can once you have dropped out."
        )
    if is_running and official not in unit_of_work.record.schedule.arbiters:
        unit_of_work.update_schedule(arbiters=(*unit_of_work.record.schedule.arbiters, official))


def require_no_open_game(unit_of_work: TournamentUnitOfWork, official: int) -> None:
    """Check a ruling that affects every open game, and changes no rank."""
    state = unit_of_work.state
    players = [player for game in rules.list_open_fixtures(state) for player in game.players]
    require_impartial(unit_of_work, official, players, state)


def require_non_entrant(unit_of_work: TournamentUnitOfWork, official: int) -> None:
    """Check a ruling before the start, which can affect any entrant, and bar `official`."""
    state, arbiters = unit_of_work.state, unit_of_work.record.schedule.arbiters
    require_impartial(
        unit_of_work, official, [*state.entrants, *list_reserved_players(state)], state
    )
    if official not in arbiters:
        # Otherwise an official could leave, rule against a rival and enter again.
        unit_of_work.update_schedule(arbiters=(*arbiters, official))


async def require_non_participant(tournament_id: int, official: int, tx: Transaction) -> None:
    """Replace `require_impartial` in a damaged tournament, whose standings are unknown."""
    if await tournaments.has_seat_in_games(tx, tournament_id, official):
        raise AuthorizationError("You play in this tournament. Another official must do it.")


def _is_rank_raised(before: Tournament, after: Tournament, player: int) -> bool:
    if not before.rounds or player not in before.entrants:
        return False
    old_rank, new_rank = (
        next(line.rank for line in rules.compute_standings(state) if line.player == player)
        for state in (before, after)
    )
    return new_rank < old_rank


@asynccontextmanager
async def begin_match_action(
    repository: TournamentRepository, match_id: int
) -> AsyncIterator[tuple[MatchUnitOfWork, list[MatchAction]]]:
    """Yield a unit of work for `match_id`, and a list to which the caller adds each action.

    In a tournament game, nothing is stored unless every action passes `require_impartial`.
    """
    database, match_repository = repository.database, repository.match_repository
    record = await database.run_query(lambda tx: damage.read_partial_record(tx, match_id))
    actions: list[MatchAction] = []
    if record is None or record.config.tournament is None:
        async with match_repository.begin_unit_of_work(match_id) as match_work:
            yield match_work, actions
        return
    try:
        await repository.get_view(record.config.tournament)
    except DamagedTournamentError:
        async with match_repository.begin_unit_of_work(match_id) as match_work:
            yield match_work, actions
            for action in actions:
                if action.action_type is not MatchActionType.REBUILD_THREAD:
                    check = partial(require_non_participant, record.config.tournament, action.by)
                    await database.run_read(check)
        return
    async with (
        repository.begin_unit_of_work(record.config.tournament) as unit_of_work,
        match_repository.begin_unit_of_work(match_id) as match_work,
    ):
        yield match_work, actions
        number = await database.run_read(lambda tx: tournaments.get_fixture_number(tx, match_id))
        fixture, after = rules.get_fixture(unit_of_work.state, number), unit_of_work.state
        if match_work.record.finished and fixture in rules.list_open_fixtures(after):
            after = rules.report_result(
                after, number, build_game_result(match_work.match, fixture)
            ).state
        for action in actions:
            if action.action_type is not MatchActionType.REBUILD_THREAD:
                require_impartial(unit_of_work, action.by, fixture.players, after)
