"""Lists matches and tournaments by their public records, without loading any log."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bot.models.match_record import MatchRecord
from bot.models.user import User
from bot.services.matches import urgency
from bot.store import damage, entrants, matches, names, tournaments
from bot.store.database import Database
from bot.store.transaction import Transaction


class SearchService:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find_record(self, match_id: int) -> MatchRecord | None:
        """Return the partial record of `match_id`, which holds no secret."""
        return await self._database.run_query(lambda tx: damage.read_partial_record(tx, match_id))

    async def list_records(self, match_ids: Iterable[int]) -> list[MatchRecord]:
        """Return the partial records of the `match_ids` that exist."""
        ids = list(match_ids)
        return await self._database.run_query(lambda tx: damage.read_partial_records(tx, ids))

    async def get_labels(self, records: Iterable[MatchRecord]) -> dict[int, dict[int, User]]:
        """Return the players of `records` with namesakes numbered, by guild id and user id."""
        players: dict[int, set[User]] = defaultdict(set)
        for record in records:
            players[record.match_channel.guild_id].update(seat.user for seat in record.seats)

        async def read_labels(tx: Transaction) -> dict[int, dict[int, User]]:
            return {
                guild_id: await names.read_labels(tx, guild_id, group)
                for guild_id, group in players.items()
            }

        return await self._database.run_read(read_labels)

    async def list_user_matches(
        self, user_id: int, *, finished: bool, max_count: int = -1
    ) -> list[int]:
        """Return the running matches by urgency, or the finished ones newest first."""
        return await self._database.run_read(
            lambda tx: urgency.list_user_matches(tx, user_id, finished=finished, limit=max_count)
        )

    async def list_awaiting_matches(self, user_id: int) -> list[int]:
        """Return the matches that await the user, most urgent first."""
        ids = await self._database.run_query(lambda tx: matches.list_awaiting_user(tx, user_id))
        if len(ids) < 2:
            return ids
        return await self._database.run_query(lambda tx: urgency.sort_by_urgency(tx, ids, user_id))

    async def search_user_matches(
        self, user_id: int, *, finished: bool, games: Sequence[str], name_part: str | None = None
    ) -> list[int]:
        """Return the user's matches of `games`, or with `name_part` in another player's name."""
        return await self._database.run_query(
            lambda tx: matches.search_by_player(
                tx, user_id, finished=finished, games=games, name_part=name_part
            )
        )

    async def list_running_matches(self, guild_id: int) -> list[int]:
        return await self._database.run_read(lambda tx: matches.list_running(tx, guild_id))

    async def list_running_by_game(self, guild_id: int, games: Sequence[str]) -> list[int]:
        return await self._database.run_query(
            lambda tx: matches.list_running_by_game(tx, guild_id, games)
        )

    async def list_tournament_matches(self, tournament_ids: Iterable[int]) -> list[int]:
        """Return the match ids of the games of `tournament_ids`, newest first."""

        async def read_ids(tx: Transaction) -> list[int]:
            return [
                game.match_id
                for tournament_id in tournament_ids
                for game in await tournaments.list_games(tx, tournament_id)
            ]

        return sorted(await self._database.run_read(read_ids), reverse=True)

    async def list_own_tournaments(self, user_id: int, max_count: int) -> list[tuple[int, int]]:
        """Return the id and guild id of the user's tournaments: unfinished first, then newest."""
        return await self._database.run_query(
            lambda tx: entrants.list_own_tournaments(tx, user_id, max_count)
        )

    async def get_tournament_channels(self, tournament_ids: Iterable[int]) -> dict[int, int]:
        """Return the channel id of each of `tournament_ids`."""

        async def read_channels(tx: Transaction) -> dict[int, int]:
            return {
                tournament_id: await tournaments.get_channel(tx, tournament_id)
                for tournament_id in tournament_ids
            }

        return await self._database.run_read(read_channels)
