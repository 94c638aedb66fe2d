"""Collects the names and schemas that databases and exports hold."""

import sqlite3
from contextlib import closing

from bot.models.invitation import InvitationStatus
from bot.models.log_entry import EntrySource
from bot.models.match_config import MatchConfig
from bot.models.match_metadata import MatchMetadata, Notification, SeatClock
from bot.models.outbox_message import MessageKind
from bot.models.tournament import TournamentConfig, TournamentSchedule
from bot.models.user import NotificationMode
from bot.presentation.games.registry import GAMES
from bot.services.matches.exports import MatchExport
from bot.services.matches.transitions import EndReason
from bot.store import migrations, users
from engine.competition import tournament
from engine.competition.time_controls import TIME_CONTROLS
from engine.core import features
from engine.core.game import DRAW, SOLITAIRE
from engine.games.desert_war import events as desert_events
from engine.games.gazala.pending_tasks import TaskType
from engine.games.rommels_war.state import Question
from engine.games.solo_chq.state import BattlePhase
from tests.released.compatibility import NO_DEFAULT, format_key
from tests.released.type_schemas import (
    describe_codec,
    describe_msgspec_type,
    describe_pydantic_model,
)

COLUMN_TYPES = {
    "invitations.status": InvitationStatus,
    "log.source": EntrySource,
    "matches.conduct": MatchMetadata,
    "matches.terms": MatchConfig,
    "outbox.kind": MessageKind,
    "outbox.notice": Notification,
    "people.notify": NotificationMode,
    "results.level": EndReason,
    "seats.awaiting (desert-war)": desert_events.DecisionType,
    "seats.awaiting (gazala)": TaskType,
    "seats.awaiting (rommels-war)": Question,
    "seats.awaiting (solo-chq)": BattlePhase,
    "seats.clock": SeatClock,
    "tournaments.charter": TournamentConfig,
    "tournaments.schedule": TournamentSchedule,
}


def collect_sql_schema(migration_count=None):
    """Describe the schema after the first `migration_count` migrations, or after all."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(";".join(migrations.MIGRATIONS[:migration_count]))
        query = "SELECT name, sql FROM sqlite_schema WHERE type = ? AND name NOT LIKE 'sqlite%'"
        tables, indexes = (dict(connection.execute(query, [kind])) for kind in ("table", "index"))
        return {
            "tables": {name: _describe_table(connection, name) for name in tables},
            "indexes": {name: sql.partition(" ON ")[2] for name, sql in indexes.items()},
        }


def _describe_table(connection, table):
    references = {row[3]: row[2] for row in connection.execute(f"PRAGMA foreign_key_list({table})")}
    query = (
        "SELECT info.name FROM pragma_index_list(?) AS list, pragma_index_info(list.name) AS info "
        "WHERE origin = 'u'"
    )
    unique_columns = {name for [name] in connection.execute(query, [table])}
    columns = {}
    for _, name, sql_type, not_null, default, key_position in connection.execute(
        f"PRAGMA table_info({table})"
    ):
        constraints = {
            "NOT NULL": not_null,
            f"PRIMARY KEY {key_position}": key_position,
            "UNIQUE": name in unique_columns,
            f"REFERENCES {references.get(name)}": name in references,
        }
        key = format_key(
            name,
            required=not_null and default is None,
            default=NO_DEFAULT if default is None else _evaluate_sql(connection, default),
        )
        columns[key] = " ".join([sql_type, *filter(constraints.get, constraints)])
    return columns


def _evaluate_sql(connection, expression):
    return connection.execute(f"SELECT {expression}").fetchone()[0]


def collect_columns():
    return {column: describe_msgspec_type(cls) for column, cls in COLUMN_TYPES.items()}


def collect_codecs():
    games = {
        game.key: {
            "orders": describe_codec(game.orders),
            "events": describe_codec(game.events),
            "standing orders": describe_codec(features.get_standing_order_codec(game)),
        }
        for game in GAMES
    }
    return {**games, "tournament": {"events": describe_codec(tournament.EVENTS)}}


def collect_export_schema():
    return describe_pydantic_model(MatchExport)


def collect_keys():
    games = {
        game.key: {
            "options": list(features.get_options(game)),
            "computer levels": list(features.get_levels(game)),
            "victory levels": list(game.victory_levels),
            # A seat is stored as an index into this sequence.
            "sides": ", ".join(game.sides),
        }
        for game in GAMES
    }
    return {
        "games": games,
        "paces": {key: time_control.name for key, time_control in TIME_CONTROLS.items()},
        "shared options": [SOLITAIRE],
        "shared victory levels": [DRAW],
        "shared computer levels": [users.NO_LEVEL],
    }
