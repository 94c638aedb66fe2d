import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.models.entity_ref import EntityRef
from bot.models.outbox_message import MessageKind, OutboxMessage
from bot.store import hosting, invitations, outbox
from bot.store.database import open_database
from engine.competition.time_controls import DAY

GAMES_FIXTURE_PATH = Path(__file__).with_name("releases") / "games.sqlite"
CAMPAIGN_ID = 2


def copy_format_1(tmp_path, *, has_backlog):
    path = Path(shutil.copy(GAMES_FIXTURE_PATH, tmp_path / "old.db"))
    if not has_backlog:
        with closing(sqlite3.connect(path, autocommit=True)) as connection:
            connection.execute("DELETE FROM outbox")
    return path


async def test_format_2_keeps_empty_database_tag_if_outbox_has_rows(tmp_path):
    async with open_database(copy_format_1(tmp_path, has_backlog=True)) as database:
        assert await database.run_read(hosting.get_database_tag) == ""
    assert (tmp_path / "old.db.format-1.bak").exists()


async def test_format_2_queues_the_members_of_a_running_campaign(tmp_path):
    async with open_database(copy_format_1(tmp_path, has_backlog=False)) as database:
        assert await database.run_read(hosting.get_database_tag)
        message = OutboxMessage(MessageKind.EVENT_REPORT, None, 0, 0)
        await database.run_write(
            lambda tx: outbox.add_messages(tx, EntityRef.for_match(CAMPAIGN_ID), [message], 0)
        )
        pending = await database.run_read(
            lambda tx: outbox.list_pending(tx, EntityRef.for_match(CAMPAIGN_ID))
        )
        assert len(await database.run_read(outbox.list_pending_keys)) == len(pending)
    assert [(delivery.message.kind, delivery.message.seat) for delivery in pending] == [
        *((MessageKind.ADD_MEMBER, seat) for seat in range(4)),
        (MessageKind.EVENT_REPORT, None),
    ]


async def test_upgrade_announces_only_the_expiries_that_are_still_to_come(tmp_path):
    path = shutil.copy(GAMES_FIXTURE_PATH.with_name("requests.sqlite"), tmp_path / "old.db")
    with closing(sqlite3.connect(path, autocommit=True)) as connection:
        [created] = connection.execute("SELECT created FROM invitations WHERE id = 5").fetchone()
        connection.execute("UPDATE invitations SET status = 'open', created = 0 WHERE id = 1")
    async with open_database(Path(path)) as database:
        assert await database.run_read(lambda tx: invitations.list_due(tx, created + 6 * DAY)) == []
        assert await database.run_read(lambda tx: invitations.list_due(tx, created + 7 * DAY)) == [
            5
        ]
