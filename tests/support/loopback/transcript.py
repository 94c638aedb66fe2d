"""A stored match, replayed by the engine alone and not by the code under test."""

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from typing import Any

from bot.models.log_entry import EntrySource
from bot.models.match_record import MatchRecord
from bot.presentation.games.registry import PRESENTERS
from bot.services.catalogue import parse_pack
from bot.store import log
from bot.store.match_snapshots import read_snapshot
from bot.store.transaction import Transaction
from engine.core.game import PUBLIC
from tests.support.loopback.match_driver import OrderSummary

GAME_OVER_TURN = 1000


async def load_transcript(tx: Transaction, match_id: int) -> MatchTranscript:
    snapshot = await read_snapshot(tx, match_id)
    if snapshot is None or snapshot.pack_source is None:
        raise LookupError(f"Match {match_id} was announced, but is not in the database")
    return MatchTranscript(snapshot.record, snapshot.log_rows, snapshot.pack_source)


class MatchTranscript:
    def __init__(self, record: MatchRecord, entries: list[log.LogRow], pack_source: str) -> None:
        self.id, self.seed, self._seats = record.id, record.seed, record.seats
        self._discord_ids = [seat.user.discord_id or 0 for seat in record.seats]
        self._presenter = PRESENTERS[record.config.game]
        self._game = game = self._presenter.game
        self._entries = entries
        self._events: list[Any] = []
        pack = parse_pack(game, pack_source)
        self._states = [game.create_initial_state(pack, frozenset(record.config.options))]
        """The state before each entry of the log, and after the last."""
        for entry in self._entries:
            events = game.events.decode_items(entry.events)
            self._events += events
            self._states.append(reduce(game.apply_event, events, self._states[-1]))

    def list_sent_orders(self) -> Iterator[OrderSummary]:
        for entry, state in zip(self._entries, self._states, strict=False):
            if entry.source == EntrySource.PLAYER and entry.seat is not None:
                yield from self._summarise_orders(entry.seat, state, entry.orders)

    def list_drafted_orders(self) -> Iterator[OrderSummary]:
        for seat, record in enumerate(self._seats):
            yield from self._summarise_orders(seat, self._states[-1], record.draft)

    def format_public_log(self) -> list[str]:
        """Return the lines of a spectator's `/log`."""
        view = self._game.get_view(self._states[-1], PUBLIC)
        visible_events = [
            redacted for event in self._events if (redacted := self._game.redact_event(event, view))
        ]
        sections = self._presenter.format_events(
            view, visible_events, [seat.user.name for seat in self._seats]
        )
        return [line for section in sections for line in section]

    def list_hand_over_turns(self, discord_id: int) -> Iterator[int]:
        """Yield the turn whenever another's action gave the user a decision or ended the match."""
        game, entries, seat = self._game, self._entries, self._discord_ids.index(discord_id)
        # An action is one entry, plus the orders that the bot then gave on any seat's behalf.
        action_indexes = [
            index
            for index, log_entry in enumerate(entries)
            if log_entry.source in (EntrySource.PLAYER, EntrySource.UMPIRE)
        ]
        for start, end in pairwise([*action_indexes, len(entries)]):
            if entries[start].seat == seat:
                continue
            before, after = self._states[start], self._states[end]
            was_awaited, is_awaited = (
                seat in dict(game.get_pending_decisions(state)) for state in (before, after)
            )
            was_auto_answered = any(entry.seat == seat for entry in entries[start:end])
            if game.get_outcome(after):
                yield GAME_OVER_TURN
            elif is_awaited and (was_auto_answered or not was_awaited):
                yield after.public_state.turn

    def _summarise_orders(
        self, seat: int, state: Any, encoded_orders: str
    ) -> Iterator[OrderSummary]:
        for order in self._game.orders.decode_items(encoded_orders):
            kind = type(order).__name__
            target = order.to if kind == "Move" else order.at if kind == "Attack" else ""
            yield OrderSummary(self._discord_ids[seat], state.public_state.turn, kind, target)
