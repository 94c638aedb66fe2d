"""Records the results of matches between two humans, and updates their ratings."""

from typing import NamedTuple

from bot.models.log_entry import EntrySource
from bot.models.result import Ladder, LadderEntry, MatchResult
from bot.models.user import User
from bot.services.matches.match import Match
from bot.store import results, users
from bot.store.database import Database
from bot.store.names import read_labels
from bot.store.transaction import Transaction
from engine.competition import ratings
from engine.core.game import DRAW, Seat

RECENT_RESULT_COUNT = 10


class PlayerProfile(NamedTuple):
    user: User
    results: list[MatchResult]
    opponents: dict[int, User]
    """The users in the most recent results, by id."""
    rating: int | None
    rank: int


def has_played(match: Match, seat: Seat) -> bool:
    return any(
        (entry.seat, entry.source) == (seat, EntrySource.PLAYER) for entry in match.history.entries
    )


async def record_result(tx: Transaction, match: Match) -> None:
    """Store the result of `match`, which has just ended."""
    outcome = match.game.get_outcome(match.history.state)
    if outcome is None or (outcome.winner is None and outcome.level != DRAW):
        return
    if not (match.find_human_opponent(0) and match.find_human_opponent(1)):
        return
    ladder, result = _build_result(match, outcome.winner or 0, outcome.level)
    await results.upsert_result(tx, ladder, result)
    if result.rated:
        await _update_ratings(tx, ladder, result.match, result.level, result.winner, result.loser)


async def correct_result(tx: Transaction, match: Match, winner: Seat | None, level: str) -> None:
    """Change the result of `match`, and recompute the ratings from that result onwards."""
    await replace_result(tx, *_build_result(match, winner or 0, level), is_void=winner is None)


async def replace_result(
    tx: Transaction, ladder: Ladder, result: MatchResult, *, is_void: bool
) -> None:
    """Store `result`, or remove its match's if `is_void`, and recompute the later ratings."""
    result_id = await results.get_result_id(tx, result.match)
    await results.revert_ratings(tx, ladder, result_id)
    if is_void:
        await results.remove_result(tx, result.match)
    else:
        await results.upsert_result(tx, ladder, result)
    for game in await results.list_rated_results(tx, ladder, result_id):
        await _update_ratings(tx, ladder, *game)


async def _update_ratings(
    tx: Transaction, ladder: Ladder, match_id: int, level: str, *user_ids: int
) -> None:
    """Rate one result. `user_ids` holds the winner, then the loser."""
    before = [await results.get_rating(tx, ladder, user_id) for user_id in user_ids]
    await results.save_prior_ratings(tx, match_id, *before)
    after = ratings.update_ratings(*before, drawn=level == DRAW)
    await results.save_ratings(tx, ladder, dict(zip(user_ids, after, strict=True)))


def _build_result(match: Match, winner: Seat, level: str) -> tuple[Ladder, MatchResult]:
    record, seats = match.record, (winner, 1 - winner)
    is_contested = all(has_played(match, seat) for seat in seats)
    result = MatchResult(
        record.id,
        match.loaded_at.wall_time,
        record.seats[winner].user.id,
        record.seats[1 - winner].user.id,
        match.game.get_side(match.history.state, winner),
        match.game.get_side(match.history.state, 1 - winner),
        level,
        rated=record.config.rated and is_contested and not record.metadata.unrated,
    )
    return Ladder(record.match_channel.guild_id, record.config.game), result


class RatingService:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def list_top_entries(self, ladder: Ladder, offset: int, limit: int) -> list[LadderEntry]:
        async def run_queries(tx: Transaction) -> list[LadderEntry]:
            rungs = await results.list_top_entries(tx, ladder, offset, limit)
            labelled = await read_labels(tx, ladder.guild, (rung.user for rung in rungs))
            return [rung._replace(user=labelled[rung.user.id]) for rung in rungs]

        return await self._database.run_read(run_queries)

    async def find_profile(self, ladder: Ladder, user_id: int) -> PlayerProfile | None:
        async def run_queries(tx: Transaction) -> PlayerProfile | None:
            user = await users.find_by_id(tx, user_id)
            user_results = await results.list_user_results(tx, ladder, user.id) if user else []
            if user is None or not user_results:
                return None
            user_ids = {
                user_id
                for result in user_results[:RECENT_RESULT_COUNT]
                for user_id in (result.winner, result.loser)
            }
            points = ratings.get_display_rating(await results.get_rating(tx, ladder, user.id))
            labelled = await read_labels(
                tx, ladder.guild, (await users.get_users(tx, user_ids)).values()
            )
            return PlayerProfile(
                labelled[user.id],
                user_results,
                labelled,
                points if any(result.rated for result in user_results) else None,
                1 + await results.count_higher_ratings(tx, ladder, points),
            )

        return await self._database.run_read(run_queries)
