"""Each server's use of the bot. The queries scan `matches`, so the bot itself never runs them."""

from msgspec import Struct

from bot.store import outbox
from bot.store.transaction import Transaction

_ACTIVE_AT = "iif(json_valid(conduct), ifnull(json_extract(conduct, '$.active_at'), 0), NULL)"


class ServerUsage(Struct):
    id: int
    """`NO_SERVER` for the matches in DMs."""
    name: str | None = None
    is_removed: bool = False
    running_matches: int = 0
    finished_matches: int = 0
    damaged_matches: int = 0
    active_players: int = 0
    running_tournaments: int = 0
    pending_posts: int = 0
    last_move_at: int | None = None


async def list_server_usage(tx: Transaction, active_since: int) -> list[ServerUsage]:
    """Return every known server, busiest first. `active_since` is a game time."""
    servers = {
        row["guild"]: ServerUsage(row["guild"], row["name"], bool(row["removed"]))
        for row in await tx.fetch_all("SELECT guild, name, removed FROM servers")
    }

    def get_usage(guild_id: int) -> ServerUsage:
        return servers.setdefault(guild_id, ServerUsage(guild_id))

    # With max(), the bare column `id` is that of the match with the latest activity.
    for row in await tx.fetch_all(
        "SELECT *, (SELECT at FROM log WHERE match = id ORDER BY sequence DESC LIMIT 1) AS at "
        "FROM (SELECT guild, id, sum(NOT finished) AS running, sum(finished) AS finished, "
        f"sum(damaged AND NOT finished) AS damaged, max({_ACTIVE_AT}) FROM matches GROUP BY guild)"
    ):
        usage = get_usage(row["guild"])
        usage.running_matches, usage.finished_matches = row["running"], row["finished"]
        usage.damaged_matches, usage.last_move_at = row["damaged"], row["at"]
    for guild_id, player_count in await tx.fetch_all(
        "SELECT guild, count(DISTINCT person) FROM matches CROSS JOIN seats ON match = matches.id "
        "CROSS JOIN people ON people.id = person "
        f"WHERE (NOT matches.finished OR {_ACTIVE_AT} >= ?) AND discord_id NOT NULL GROUP BY guild",
        (active_since,),
    ):
        get_usage(guild_id).active_players = player_count
    for guild_id, tournament_count in await tx.fetch_all(
        "SELECT guild, count(*) FROM tournaments WHERE NOT over GROUP BY guild"
    ):
        get_usage(guild_id).running_tournaments = tournament_count
    for guild_id, post_count, _ in await outbox.list_backlogs(tx):
        get_usage(guild_id).pending_posts += post_count
    return sorted(
        servers.values(), key=lambda it: (-it.running_matches, -it.finished_matches, it.id)
    )
