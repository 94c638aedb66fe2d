"""Logs the start and end of each match once it is on disk, with no name and nothing hidden."""

import logging
from functools import partial

from bot.models.match_record import MatchRecord
from bot.store.transaction import Transaction

log = logging.getLogger(__name__)


def log_start(tx: Transaction, record: MatchRecord) -> None:
    channel, config = record.match_channel, record.config
    location = "a DM" if channel.is_dm else f"server {channel.guild_id}"
    if config.tournament:
        location += f", tournament {config.tournament}"
    tx.call_after_commit(
        partial(log.info, "Match %d began in %s: %s", record.id, location, config.game)
    )


def log_end(tx: Transaction, match_id: int, ending: str) -> None:
    tx.call_after_commit(partial(log.info, "Match %d ended: %s", match_id, ending))
