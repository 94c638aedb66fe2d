"""Builds large databases quickly, by copying the rows of real matches."""

import shutil
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from random import Random
from typing import NamedTuple

from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.tournament import TournamentConfig
from bot.models.user import DiscordIdentity
from bot.presentation.components import HOME_STEP, Navigate, SelectMenu
from bot.presentation.messages.status import get_presenter
from bot.presentation.rendering.picture import Picture
from bot.presentation.rendering.picture_key import compute_picture_key
from bot.services.matches.match_view import MatchView
from bot.services.tournaments.repository import TournamentRepository
from bot.services.tournaments.starting import read_displayed_ratings
from bot.store import users
from bot.store.transaction import Transaction
from engine.competition.time_controls import DAY
from engine.competition.tournament import TournamentRules, add_player
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.support.loopback.discord_state import DiscordState
from tests.support.loopback.entities import generate_snowflake
from tests.support.loopback.match_driver import ACTION_WEIGHTS
from tests.support.loopback.player import LoopbackPlayer
from tests.support.service_harness import ServiceHarness

_CHANNEL_COLUMNS = {"guild": "copy.guild", "channel": "copy.channel", "thread": "copy.thread"}
_USER_FOR_SEAT_SQL = "iif({} = 0, copy.first, copy.second)"
_CHANGED_COLUMNS = {
    "matches": {"id": "copy.id", **_CHANNEL_COLUMNS},
    "seats": {"match": "copy.id", "person": _USER_FOR_SEAT_SQL.format("seat")},
    "log": {"match": "copy.id"},
    "results": {
        "id": "copy.id",
        "match": "copy.id",
        "guild": "copy.guild",
        "winner": _USER_FOR_SEAT_SQL.format("copy.id % 2"),
        "loser": _USER_FOR_SEAT_SQL.format("1 - copy.id % 2"),
    },
}


class MatchCopy(NamedTuple):
    sample_id: int
    players: tuple[LoopbackPlayer, LoopbackPlayer]
    """Indexed by seat. The match is in the first player's channel."""
    thread: int | None = None
    has_log: bool = True


class PanelClick(NamedTuple):
    seat: int
    revision: int
    action: str
    values: tuple[str, ...]
    render: Callable[[], Picture]
    """The picture on the panel that is clicked."""

    def get_picture_filename(self, match_id: int) -> str:
        return f"{compute_picture_key(match_id, self.render)}.jpg"

    async def send_interaction(self, match_id: int, players: Sequence[LoopbackPlayer]) -> str:
        custom_id = f"do:{match_id}:{self.revision}:{self.action}"
        response = await players[self.seat].click_custom_id(
            custom_id, *self.values, picture_filename=self.get_picture_filename(match_id)
        )
        return response.text


def get_identity(player: LoopbackPlayer) -> DiscordIdentity:
    return DiscordIdentity(player.user.id, player.user.name)


def create_copy_in_thread(
    discord_state: DiscordState, sample_id: int, players: tuple[LoopbackPlayer, LoopbackPlayer]
) -> MatchCopy:
    return MatchCopy(
        sample_id,
        players,
        discord_state.add_thread(players[0].default_channel, "Match", generate_snowflake()).id,
    )


async def play_sample(
    harness: ServiceHarness, rng: Random, turn: int, extra_order_count: int = 0
) -> MatchView:
    """Play at random until `turn`, then `extra_order_count` more orders.

    Return the view of the player who is to act.
    """
    gameplay, match_id = harness.services.gameplay, await harness.start_match(rated=True)
    match_view = await gameplay.get_public_view(match_id)
    while not match_view.outcome:
        user_id = match_view.players[match_view.awaited_seats[0]].id
        if match_view.seat != match_view.awaited_seats[0]:
            match_view = await gameplay.get_user_view(match_id, user_id)
        if (
            match_view.view.public_state.turn >= turn
            and (extra_order_count := extra_order_count - 1) < 0
        ):
            break
        order = ROMMELS_WAR.choose_random_order(match_view.view, rng)
        match_view = await gameplay.submit_order(match_id, user_id, order, match_view.revision)
    return match_view


def choose_click_path(match_view: MatchView, rng: Random) -> list[PanelClick]:
    """Return a sequence of panel clicks, of which only the last changes the match."""
    assert match_view.seat is not None
    game_presenter, step, clicks = get_presenter(match_view), HOME_STEP, list[PanelClick]()
    while True:
        controls: list[tuple[str, tuple[str, ...]]] = []
        panel = game_presenter.build_panel(match_view.view, step, can_undo=False)
        for row in panel.rows:
            if isinstance(row, SelectMenu):
                controls.append((row.action, (rng.choice(row.options).value,)))
            else:
                controls += [(button.action, ()) for button in row if button.enabled]
        weights = [ACTION_WEIGHTS.get(action.partition(".")[0], 0) for action, _ in controls]
        [(action, values)] = rng.choices(controls, weights)
        clicks.append(
            PanelClick(match_view.seat, match_view.revision, action, values, panel.render)
        )
        if not isinstance(
            result := game_presenter.handle_action(match_view.view, action, values), Navigate
        ):
            return clicks
        step = result.step


def copy_matches(samples_path: Path, output_path: Path, copies: Sequence[MatchCopy]) -> None:
    """Create a database at `output_path` whose matches are `copies`, numbered from 1."""
    shutil.copy(samples_path, output_path)
    with closing(sqlite3.connect(output_path, isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode=OFF; PRAGMA cache_size=-200000")
        connection.execute("ATTACH ? AS samples", (str(samples_path),))
        connection.execute("BEGIN")
        for table in (*_CHANGED_COLUMNS, "outbox", "invitations", "ratings"):
            connection.execute(f"DELETE FROM main.{table}")
        _create_copy_table(connection, copies)
        for table, overrides in _CHANGED_COLUMNS.items():
            columns = [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(overrides.get(column, f"it.{column}") for column in columns)
            connection.execute(
                f"INSERT INTO main.{table} SELECT {values} FROM copy CROSS JOIN samples.{table} it "
                f"ON it.{'id' if table == 'matches' else 'match'} = copy.sample "
                f"WHERE {'copy.has_log' if table == 'log' else 'TRUE'}"
            )
        connection.execute(
            "INSERT INTO main.ratings (guild, game, person, mu, sigma, shown) "
            "SELECT guild, game, winner, 25, 2, 1000 + winner * 37 % 999 FROM main.results "
            "GROUP BY guild, game, winner"
        )
        connection.execute("COMMIT")


def _insert_user(connection: sqlite3.Connection, identity: DiscordIdentity) -> int:
    # The bot computes `name_key` when it opens the database.
    [user_id] = connection.execute(
        "INSERT INTO people (discord_id, name) VALUES (?, ?) ON CONFLICT (discord_id) "
        "DO UPDATE SET name = excluded.name, name_key = NULL RETURNING id",
        identity,
    ).fetchone()
    return int(user_id)


def _create_copy_table(connection: sqlite3.Connection, copies: Sequence[MatchCopy]) -> None:
    players = dict.fromkeys(player for copy in copies for player in copy.players)
    user_ids = {player: _insert_user(connection, get_identity(player)) for player in players}
    connection.execute(
        "CREATE TEMP TABLE copy "
        "(id INTEGER PRIMARY KEY, sample, has_log, guild, channel, thread, first, second)"
    )
    connection.executemany(
        "INSERT INTO copy VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                sample_id,
                has_log,
                first.default_channel.guild.id,
                first.default_channel.id,
                thread,
                user_ids[first],
                user_ids[second],
            )
            for sample_id, (first, second), thread, has_log in copies
        ),
    )


async def create_tournament(
    harness: ServiceHarness, organiser: LoopbackPlayer, entrants: Sequence[LoopbackPlayer]
) -> int:
    """Create a Swiss tournament with `entrants` that is ready to start, and return its id."""
    tournament_service, pack = (
        harness.services.tournaments,
        harness.services.match_repository.catalogue.get_standard_pack(ROMMELS_WAR.key),
    )
    match_config = MatchConfig(game=ROMMELS_WAR.key, pack_name=pack.name, rated=True)
    tournament_config = TournamentConfig(
        name="Open",
        rules=TournamentRules(cap=1024),
        match_config=match_config,
        organiser=0,
        round_length=21 * DAY,
    )
    channel = MatchChannel(organiser.default_channel.guild.id, organiser.default_channel.id)
    tournament_id = (
        await tournament_service.create_tournament(
            get_identity(organiser), None, tournament_config, pack, channel
        )
    ).id
    repository = TournamentRepository(harness.services.match_repository)

    async def register_entrants(tx: Transaction) -> list[int]:
        return [(await users.upsert_user(tx, get_identity(player))).id for player in entrants]

    user_ids = await repository.database.run_write(register_entrants)
    # `join_tournament` would read the whole field for each entrant.
    async with repository.begin_unit_of_work(tournament_id) as unit_of_work:
        ratings = await read_displayed_ratings(repository.database, unit_of_work, user_ids)
        for user_id, rating in ratings.items():
            unit_of_work.apply_transition(add_player(unit_of_work.state, user_id, rating))
    return tournament_id
