"""The schema, as numbered migrations. Never edit a released migration: add another."""

import sqlite3

from bot.models.errors import StoreError

MIN_SQLITE_VERSION = (3, 35)
"""The first version that supports RETURNING."""

MIGRATIONS = (
    """
    -- The only table that identifies anyone. Everything else refers to its ids.
    CREATE TABLE people (
        id INTEGER PRIMARY KEY,
        discord_id INTEGER UNIQUE,
        name TEXT NOT NULL,
        dm_channel INTEGER,
        told_dms_closed INTEGER NOT NULL DEFAULT 0,
        notify TEXT NOT NULL DEFAULT 'dm',
        zone TEXT,
        quiet_from INTEGER,
        quiet_until INTEGER,
        away_until INTEGER NOT NULL DEFAULT 0,
        computer TEXT UNIQUE
    );
    CREATE TABLE absences (
        person INTEGER NOT NULL REFERENCES people,
        since INTEGER NOT NULL,
        until INTEGER NOT NULL
    );
    CREATE INDEX absences_by_person ON absences (person);
    CREATE TABLE servers (
        guild INTEGER PRIMARY KEY,
        match_channel INTEGER,
        organiser_role INTEGER
    );
    -- One row. Clocks are kept in game time, which is the time of day less `lost`.
    CREATE TABLE uptime (
        beat INTEGER NOT NULL,
        lost INTEGER NOT NULL,
        day INTEGER NOT NULL,
        starts INTEGER NOT NULL
    );
    INSERT INTO uptime VALUES (0, 0, 0, 0);
    CREATE TABLE packs (
        id INTEGER PRIMARY KEY,
        hash TEXT NOT NULL UNIQUE,
        source TEXT NOT NULL
    );
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        terms TEXT NOT NULL,
        pack INTEGER NOT NULL REFERENCES packs,
        rules_version INTEGER NOT NULL,
        seed BLOB NOT NULL,
        guild INTEGER NOT NULL,
        channel INTEGER NOT NULL,
        anchor INTEGER,
        thread INTEGER,
        finished INTEGER NOT NULL DEFAULT 0,
        posted INTEGER NOT NULL DEFAULT 0,
        deliveries INTEGER NOT NULL DEFAULT 0,
        conduct TEXT NOT NULL DEFAULT '{}',
        due INTEGER
    );
    CREATE INDEX matches_by_alarm ON matches (due) WHERE due IS NOT NULL;
    CREATE INDEX matches_by_guild ON matches (guild) WHERE NOT finished;
    CREATE INDEX matches_by_thread ON matches (thread);
    CREATE TABLE seats (
        match INTEGER NOT NULL REFERENCES matches,
        seat INTEGER NOT NULL,
        person INTEGER NOT NULL REFERENCES people,
        revision INTEGER NOT NULL DEFAULT 0,
        awaiting TEXT,
        draft TEXT NOT NULL DEFAULT '[]',
        heard INTEGER NOT NULL DEFAULT 0,
        asks INTEGER NOT NULL DEFAULT 0,
        standing TEXT NOT NULL DEFAULT '[]',
        clock TEXT NOT NULL DEFAULT '{}',
        -- As in the match, so that a veteran's running matches are found without their others.
        finished INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (match, seat)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_person ON seats (person, finished);
    CREATE INDEX seats_awaited ON seats (person) WHERE awaiting IS NOT NULL;
    CREATE TABLE log (
        match INTEGER NOT NULL REFERENCES matches,
        sequence INTEGER NOT NULL,
        at INTEGER NOT NULL,
        seat INTEGER,
        source TEXT NOT NULL,
        orders TEXT NOT NULL,
        events TEXT NOT NULL,
        PRIMARY KEY (match, sequence)
    );
    -- A negative `match` is a tournament, whose bulletins travel the same way.
    CREATE TABLE outbox (
        match INTEGER NOT NULL,
        number INTEGER NOT NULL,
        kind TEXT NOT NULL,
        seat INTEGER,
        since INTEGER NOT NULL,
        until INTEGER NOT NULL,
        in_thread INTEGER NOT NULL,
        notice TEXT,
        created REAL NOT NULL,
        PRIMARY KEY (match, number)
    ) WITHOUT ROWID;
    CREATE TABLE invitations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        terms TEXT NOT NULL,
        pack INTEGER NOT NULL REFERENCES packs,
        host INTEGER NOT NULL REFERENCES people,
        guest INTEGER REFERENCES people,
        host_side TEXT,
        guild INTEGER NOT NULL,
        channel INTEGER NOT NULL,
        thread INTEGER,
        rematch_of INTEGER REFERENCES matches,
        created REAL NOT NULL,
        status TEXT NOT NULL DEFAULT 'open',
        match INTEGER REFERENCES matches
    );
    CREATE INDEX invitations_by_host ON invitations (host, created);
    CREATE INDEX invitations_by_rematch ON invitations (rematch_of) WHERE rematch_of IS NOT NULL;
    CREATE TABLE tournaments (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        guild INTEGER NOT NULL,
        channel INTEGER NOT NULL,
        pack INTEGER NOT NULL REFERENCES packs,
        seed BLOB NOT NULL,
        charter TEXT NOT NULL,
        schedule TEXT NOT NULL DEFAULT '{}',
        due INTEGER DEFAULT 0,
        over INTEGER NOT NULL DEFAULT 0,
        deliveries INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX tournaments_by_guild ON tournaments (guild, over);
    CREATE INDEX tournaments_by_alarm ON tournaments (due) WHERE due IS NOT NULL;
    CREATE TABLE tournament_log (
        tournament INTEGER NOT NULL REFERENCES tournaments,
        sequence INTEGER NOT NULL,
        at INTEGER NOT NULL,
        events TEXT NOT NULL,
        PRIMARY KEY (tournament, sequence)
    );
    CREATE TABLE tournament_games (
        tournament INTEGER NOT NULL REFERENCES tournaments,
        fixture INTEGER NOT NULL,
        match INTEGER NOT NULL UNIQUE REFERENCES matches,
        PRIMARY KEY (tournament, fixture)
    ) WITHOUT ROWID;
    CREATE TABLE results (
        id INTEGER PRIMARY KEY,
        guild INTEGER NOT NULL,
        game TEXT NOT NULL,
        match INTEGER NOT NULL UNIQUE REFERENCES matches,
        at INTEGER NOT NULL,
        winner INTEGER NOT NULL REFERENCES people,
        loser INTEGER NOT NULL REFERENCES people,
        winner_side TEXT,
        loser_side TEXT,
        level TEXT NOT NULL,
        rated INTEGER NOT NULL,
        -- The two ratings before a rated game, from which a correction starts again.
        winner_mu REAL,
        winner_sigma REAL,
        loser_mu REAL,
        loser_sigma REAL
    );
    CREATE INDEX results_by_winner ON results (winner);
    CREATE INDEX results_by_loser ON results (loser);
    CREATE INDEX rated_results ON results (guild, game) WHERE rated;
    -- A cache of the rated results, which can always be worked out again from them.
    CREATE TABLE ratings (
        guild INTEGER NOT NULL,
        game TEXT NOT NULL,
        person INTEGER NOT NULL REFERENCES people,
        mu REAL NOT NULL,
        sigma REAL NOT NULL,
        shown INTEGER NOT NULL,
        PRIMARY KEY (guild, game, person)
    ) WITHOUT ROWID;
    CREATE INDEX ratings_by_rank ON ratings (guild, game, shown DESC, person);
    """,
    """
    -- One row. `tag` keeps this database's nonces and post stamps apart from any other's. It stays
    -- empty if posts are owed, because they may be on Discord already with untagged stamps.
    CREATE TABLE installation (
        tag TEXT NOT NULL,
        command_fingerprint TEXT NOT NULL DEFAULT ''
    );
    INSERT INTO installation (tag)
        SELECT iif(EXISTS (SELECT 1 FROM outbox), '', lower(hex(randomblob(4))) || '/');
    ALTER TABLE servers ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE matches ADD COLUMN damaged INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE outbox ADD COLUMN dm_throttled INTEGER NOT NULL DEFAULT 0;
    -- Format 1 did not add a campaign's members to its thread.
    INSERT INTO outbox (match, number, kind, seat, since, until, in_thread, created)
        SELECT id, deliveries + seat + 1, 'member', seat, posted, posted, 1, strftime('%s')
        FROM matches JOIN seats ON match = id
        WHERE NOT matches.finished
            AND iif(json_valid(terms), json_extract(terms, '$.game'), NULL) = 'gazala';
    UPDATE matches SET deliveries = (SELECT max(number) FROM outbox WHERE match = id)
        WHERE id IN (SELECT match FROM outbox WHERE kind = 'member');
    -- Format 1 recorded a correction, or a double forfeit of two games, only in the tournament.
    CREATE TEMP TABLE verdicts AS
        SELECT match, max(sequence * 10000 + event.key),
            json_extract(value, '$[0]') = 'corrected/1' AS is_corrected,
            json_extract(value, '$[1].result.winner') AS winner,
            json_extract(value, '$[1].result.drawn') AS is_drawn
        FROM tournament_log, json_each(iif(json_valid(events), events, '[]')) AS event
        CROSS JOIN tournament_games ON tournament_games.tournament = tournament_log.tournament
            AND fixture = json_extract(value, '$[1].game')
        GROUP BY match;
    DELETE FROM verdicts WHERE NOT is_corrected
        AND (winner IS NOT NULL OR is_drawn OR match NOT IN (SELECT match FROM results));
    UPDATE matches SET conduct = json_set(conduct, '$.correction', json_object('winner',
            (SELECT seat FROM seats WHERE match = matches.id AND person = verdicts.winner)))
        FROM verdicts WHERE verdicts.match = matches.id AND json_valid(conduct);
    DELETE FROM results WHERE NOT rated
        AND match IN (SELECT match FROM verdicts WHERE winner IS NULL);
    DROP TABLE verdicts;
    -- Format 1 stored a tournament's messages in `outbox`, under its negated id.
    CREATE TABLE tournament_outbox (
        tournament INTEGER NOT NULL,
        number INTEGER NOT NULL,
        kind TEXT NOT NULL,
        seat INTEGER,
        since INTEGER NOT NULL,
        until INTEGER NOT NULL,
        in_thread INTEGER NOT NULL,
        notice TEXT,
        created REAL NOT NULL,
        dm_throttled INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (tournament, number)
    ) WITHOUT ROWID;
    INSERT INTO tournament_outbox
        SELECT -match, number, kind, seat, since, until, in_thread, notice, created, dm_throttled
        FROM outbox WHERE match < 0;
    DELETE FROM outbox WHERE match < 0;
    ALTER TABLE tournaments ADD COLUMN wake_count INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE identity_hashes (
        scope_type TEXT NOT NULL,
        scope INTEGER NOT NULL,
        person INTEGER NOT NULL REFERENCES people,
        key BLOB NOT NULL,
        digest BLOB NOT NULL,
        PRIMARY KEY (scope_type, scope, person)
    ) WITHOUT ROWID;
    CREATE TRIGGER delete_match_hashes AFTER UPDATE OF finished ON matches WHEN NEW.finished
        BEGIN DELETE FROM identity_hashes WHERE scope_type = 'match' AND scope = NEW.id; END;
    CREATE TRIGGER delete_tournament_hashes AFTER UPDATE OF over ON tournaments WHEN NEW.over
        BEGIN DELETE FROM identity_hashes WHERE scope_type = 'tournament' AND scope = NEW.id; END;
    ALTER TABLE people ADD COLUMN name_key TEXT;
    CREATE INDEX people_by_name_key ON people (name_key);
    -- Format 1 did not record when a seat changed its holder. The last request's number is its
    -- time, and it expired after three days of uptime, so every later entry is the new holder's.
    UPDATE matches SET conduct = json_set(conduct, '$.replacements', json((
            SELECT json_group_array(json_object(
                'former', json_extract(value, '$[0]'),
                'seat', json_extract(value, '$[1]'),
                'log_index', (SELECT count(*) FROM log WHERE match = matches.id
                    AND at <= coalesce(json_extract(conduct, '$.requests_made'), at) + 3 * 86400
                        + (SELECT total(lost) FROM uptime)),
                'is_upper_bound', json('true')))
            FROM json_each(conduct, '$.past_holders'))))
        WHERE iif(json_valid(conduct), json_array_length(conduct, '$.past_holders'), 0);
    """,
    "ALTER TABLE seats ADD COLUMN staff_plan TEXT NOT NULL DEFAULT '[]'",
    """
    CREATE TABLE notes (
        person INTEGER NOT NULL REFERENCES people,
        match INTEGER NOT NULL REFERENCES matches,
        content TEXT NOT NULL,
        PRIMARY KEY (person, match)
    );
    """,
    """
    ALTER TABLE servers ADD COLUMN seat_role INTEGER;
    ALTER TABLE servers ADD COLUMN disabled_games TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE servers ADD COLUMN house_defaults TEXT NOT NULL DEFAULT '{}';
    """,
    """
    -- `source` is copied to `packs` when a match pins it.
    CREATE TABLE server_packs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        guild INTEGER NOT NULL,
        game TEXT NOT NULL,
        name TEXT NOT NULL,
        is_default INTEGER NOT NULL DEFAULT 0,
        is_pending INTEGER NOT NULL DEFAULT 1,
        source TEXT NOT NULL
    );
    CREATE INDEX server_packs_by_guild ON server_packs (guild);
    """,
    """
    -- An index of the unfinished tournaments' logs, by which a user's tournaments are found.
    CREATE TABLE tournament_entrants (
        person INTEGER NOT NULL,
        tournament INTEGER NOT NULL,
        PRIMARY KEY (person, tournament)
    ) WITHOUT ROWID;
    CREATE VIEW tournament_joins AS
        SELECT json_extract(value, '$[1].player') AS person, tournament, sequence
        FROM tournament_log, json_each(iif(json_valid(events), events, '[]'))
        WHERE iif(type = 'array', json_extract(value, '$[0]'), NULL) = 'joined/1'
            AND NOT (SELECT over FROM tournaments WHERE tournaments.id = tournament);
    INSERT OR IGNORE INTO tournament_entrants SELECT person, tournament FROM tournament_joins;
    CREATE TRIGGER index_entrants AFTER INSERT ON tournament_log BEGIN
        INSERT OR IGNORE INTO tournament_entrants SELECT person, tournament FROM tournament_joins
            WHERE tournament = NEW.tournament AND sequence = NEW.sequence;
    END;
    CREATE TRIGGER delete_entrants AFTER UPDATE OF over ON tournaments
        WHEN NEW.over AND NOT OLD.over
        BEGIN DELETE FROM tournament_entrants WHERE tournament = NEW.id; END;
    """,
    """
    ALTER TABLE invitations ADD COLUMN expires REAL NOT NULL DEFAULT 0;
    ALTER TABLE invitations ADD COLUMN post_channel INTEGER;
    ALTER TABLE invitations ADD COLUMN pinged_role INTEGER;
    ALTER TABLE invitations ADD COLUMN deliveries INTEGER NOT NULL DEFAULT 0;
    UPDATE invitations SET expires = created + 7 * 86400;
    -- Earlier formats did not store an expiry. One from before the upgrade is not announced.
    UPDATE invitations SET status = 'expired'
        WHERE status = 'open' AND expires <= (SELECT max(beat) FROM uptime);
    CREATE INDEX invitations_by_expiry ON invitations (expires) WHERE status = 'open';
    CREATE INDEX open_invitations ON invitations (guild) WHERE status = 'open';
    CREATE INDEX invitations_by_ping ON invitations (guild, created) WHERE pinged_role IS NOT NULL;
    CREATE TABLE invitation_outbox (
        invitation INTEGER NOT NULL,
        number INTEGER NOT NULL,
        kind TEXT NOT NULL,
        seat INTEGER,
        since INTEGER NOT NULL,
        until INTEGER NOT NULL,
        in_thread INTEGER NOT NULL,
        notice TEXT,
        created REAL NOT NULL,
        dm_throttled INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (invitation, number)
    ) WITHOUT ROWID;
    """,
    """
    ALTER TABLE servers ADD COLUMN name TEXT;
    ALTER TABLE servers ADD COLUMN greeted INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE servers ADD COLUMN greeting_channel INTEGER;
    ALTER TABLE servers ADD COLUMN deliveries INTEGER NOT NULL DEFAULT 0;
    -- A server that already uses the bot needs no greeting.
    INSERT OR IGNORE INTO servers (guild)
        SELECT guild FROM matches UNION SELECT guild FROM invitations
        UNION SELECT guild FROM tournaments EXCEPT SELECT 0;
    UPDATE servers SET greeted = 1;
    CREATE TABLE server_outbox (
        server INTEGER NOT NULL,
        number INTEGER NOT NULL,
        kind TEXT NOT NULL,
        seat INTEGER,
        since INTEGER NOT NULL,
        until INTEGER NOT NULL,
        in_thread INTEGER NOT NULL,
        notice TEXT,
        created REAL NOT NULL,
        dm_throttled INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (server, number)
    ) WITHOUT ROWID;
    """,
)


def require_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < MIN_SQLITE_VERSION:
        raise StoreError(
            f"Sandtable needs SQLite {'.'.join(map(str, MIN_SQLITE_VERSION))} or later, but this "
            f"Python uses {sqlite3.sqlite_version}. Upgrade SQLite, or run the Docker image."
        )


def get_schema_version(connection: sqlite3.Connection) -> int:
    [version] = connection.execute("PRAGMA user_version").fetchone()
    require_known_version(version)
    return int(version)


def require_known_version(version: int) -> None:
    if version > len(MIGRATIONS):
        raise StoreError(
            f"The database has format {version}, but this Sandtable reads only up to "
            f"{len(MIGRATIONS)}. Upgrade Sandtable, or restore a backup."
        )


def apply_migrations(connection: sqlite3.Connection) -> None:
    version = get_schema_version(connection)
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")
