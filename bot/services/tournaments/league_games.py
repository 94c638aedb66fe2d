"""Selects the league games that can open, and notifies each player of theirs with one message."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from bot.models.match_metadata import TournamentNotification, TournamentNotificationType
from bot.models.outbox_message import MessageKind
from bot.services.matches.creation import MAX_RUNNING_MATCHES
from bot.services.tournaments.repository import TournamentUnitOfWork
from bot.store import matches, outbox
from bot.store.transaction import Transaction
from engine.competition import tournament as rules
from engine.competition.time_controls import HOUR
from engine.competition.tournament import Fixture

# Discord's limit on a server's active threads is not published. Reports put it at 1,000.
MAX_SERVER_MATCHES = 800
CAPACITY_POLL_SECONDS = HOUR
"""The end of a match outside the league frees capacity, but does not make the league due."""


async def select_openable_games(
    tx: Transaction, unit_of_work: TournamentUnitOfWork, unopened: Sequence[Fixture]
) -> list[Fixture]:
    """Return the games of `unopened` that fit the server's and their players' limits.

    After the league's scheduled end, a player at the limit still gets one table at a time, so that
    their other matches cannot delay the league indefinitely.
    """
    server_capacity = MAX_SERVER_MATCHES - len(
        await matches.list_running(tx, unit_of_work.record.guild_id)
    )
    capacities = {
        player: MAX_RUNNING_MATCHES - len(await matches.list_by_player(tx, player, finished=False))
        for player in {player for fixture in unopened for player in fixture.players}
    }
    exempt: set[int] = set()
    if unit_of_work.loaded_at.game_time >= unit_of_work.record.schedule.last_day:
        running = set(rules.list_open_fixtures(unit_of_work.state)).difference(unopened)
        exempt = capacities.keys() - {player for fixture in running for player in fixture.players}
    openable: list[Fixture] = []
    for _, group in groupby(unopened, key=lambda fixture: fixture.table):
        games = list(group)
        players = games[0].players
        if len(openable) + len(games) <= server_capacity and all(
            capacities[player] >= len(games) or player in exempt for player in players
        ):
            openable += games
            exempt.difference_update(players)
            for player in players:
                capacities[player] -= len(games)
    return openable


def update_announcements(
    unit_of_work: TournamentUnitOfWork, batch: Sequence[Fixture], openable: Sequence[Fixture]
) -> None:
    """Record `batch` as unannounced, and notify each player who has no game in `openable`.

    A player's games span consecutive batches, so their notification follows the last of those.
    """
    opening_players = {player for fixture in openable for player in fixture.players}
    deferred = [(player, fixture.number) for fixture in batch for player in fixture.players]
    games_by_player = defaultdict[int, list[int]](list)
    for player, game_number in unit_of_work.record.schedule.unannounced_games:
        if player in opening_players:
            deferred.append((player, game_number))
        else:
            games_by_player[player].append(game_number)
    unit_of_work.update_schedule(unannounced_games=tuple(deferred))
    for player, game_numbers in games_by_player.items():
        notification = TournamentNotification(
            notification_type=TournamentNotificationType.GAMES_OPENED,
            games=tuple(sorted(game_numbers)),
        )
        unit_of_work.notify_user(player, notification)


async def discard_opening_alerts(tx: Transaction, match_id: int) -> None:
    """Remove a new match's messages to its players, which `update_announcements` replaces."""
    for kind in (MessageKind.TURN_ALERT, MessageKind.NOTIFICATION):
        await outbox.remove_kind(tx, match_id, kind)
