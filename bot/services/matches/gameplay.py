"""Playing a match: viewing it, drafting, sending orders, resigning."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from bot.models.log_entry import EntrySource
from bot.models.match_record import MatchRecord
from bot.services.computer_players import ComputerPlayerService
from bot.services.damage.detection import DamagedMatchError
from bot.services.matches import match_view, urgency
from bot.services.matches.drafts import replace_draft, require_seat_at_revision
from bot.services.matches.match_view import MatchView
from bot.services.matches.repository import MatchRepository
from bot.services.matches.transitions import (
    apply_entry,
    commit_order,
    find_automatic_answer,
    resign_seat,
)
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.store import matches
from engine.core import features
from engine.core.errors import IllegalOrderError, InvalidStateError, UserError
from engine.core.game import PUBLIC


class GameplayService:
    """Callers pass a user id, from which the seat is always derived."""

    def __init__(
        self, repository: MatchRepository, computer_players: ComputerPlayerService
    ) -> None:
        self._repository = repository
        self._computer_players = computer_players

    async def get_user_view(
        self, match_id: int, user_id: int, *, include_all_events: bool = False
    ) -> MatchView:
        """Return the match as the user sees it, from their seat or as a spectator."""
        match = await self._repository.load_match(match_id)
        return match_view.build_current_view(
            match, match.find_seat(user_id), 0 if include_all_events else None
        )

    async def get_view_with_new_events(self, match_id: int, user_id: int) -> MatchView:
        """Return the user's view, with the events since they last sent orders."""
        match = await self._repository.load_match(match_id)
        seat, entries = match.find_seat(user_id), match.history.entries
        own_entry_numbers = (
            number
            for number, entry in enumerate(entries, 1)
            if (entry.seat, entry.source) == (seat, EntrySource.PLAYER)
        )
        since = max([match.record.metadata.inherited_entry_count, *own_entry_numbers])
        return match_view.build_current_view(match, seat, None if seat is None else since)

    async def confirm_attendance(self, match_id: int, user_id: int) -> None:
        """Record that the user attended their tournament game."""
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            if (seat := unit_of_work.match.find_seat(user_id)) is not None:
                unit_of_work.confirm_attendance(seat)

    async def get_public_view(self, match_id: int) -> MatchView:
        return match_view.build_current_view(await self._repository.load_match(match_id), PUBLIC)

    async def find_match_in_thread(self, thread_id: int) -> int | None:
        return await self._repository.database.run_query(
            lambda tx: matches.find_by_thread(tx, thread_id)
        )

    async def find_match_in_dm(self, user_id: int) -> int | None:
        return await self._repository.database.run_query(lambda tx: matches.find_in_dm(tx, user_id))

    async def list_user_views(
        self, user_id: int, *, finished: bool = False, limit: int = -1
    ) -> list[MatchView]:
        """Return the user's matches, except the damaged ones."""
        entries = await self.list_matches(user_id, finished=finished, max_count=limit)
        return [entry for entry in entries if isinstance(entry, MatchView)]

    async def list_matches(
        self, user_id: int, *, finished: bool = False, max_count: int = -1
    ) -> list[MatchView | MatchRecord]:
        """Return `load_list_entries` of the user's running or finished matches."""
        match_ids = await self._repository.database.run_read(
            lambda tx: urgency.list_user_matches(tx, user_id, finished=finished, limit=max_count)
        )
        return await self.load_list_entries(match_ids, user_id)

    async def load_list_entries(
        self, match_ids: Sequence[int], user_id: int
    ) -> list[MatchView | MatchRecord]:
        """Return the user's view of each of `match_ids`, or a damaged match's partial record."""
        entries: list[MatchView | MatchRecord] = []
        for match_id in match_ids:
            try:
                entries.append(await self.get_user_view(match_id, user_id))
            except DamagedMatchError as error:
                entries.append(error.record)
        return entries

    async def submit_order(
        self, match_id: int, user_id: int, order: Any, revision: int
    ) -> MatchView:
        """Add `order` to the draft, or commit the draft with it. The view has the new events."""
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            match = unit_of_work.match
            seat = require_seat_at_revision(match, user_id, revision)
            if features.commits_draft(match.game, order):
                commit_order(unit_of_work, seat, order)
            else:
                orders = (*match.get_draft(seat), order)
                match.simulate_orders(seat, orders)
                replace_draft(unit_of_work, seat, orders)
        return await self._get_view_after_computer(unit_of_work, user_id)

    async def draft_orders(
        self, match_id: int, user_id: int, revision: int, parsers: Sequence[Callable[[Any], Any]]
    ) -> tuple[MatchView, dict[int, UserError]]:
        """Draft the order that each of `parsers` builds from the view.

        Return the view, and the errors by index. A rejected order does not affect the others.
        """
        errors: dict[int, UserError] = {}
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            match, game = unit_of_work.match, unit_of_work.match.game
            seat = require_seat_at_revision(match, user_id, revision)
            orders = list(match.get_draft(seat))
            state = match.simulate_orders(seat, orders).state
            for index, parse in enumerate(parsers):
                try:
                    order = parse(game.get_view(state, seat))
                    if features.commits_draft(game, order):
                        raise IllegalOrderError("That cannot be undone, so give it from the panel.")
                    state = game.execute_order(state, seat, order, match.random_source).state
                    orders.append(order)
                except UserError as error:
                    errors[index] = error
            if len(errors) < len(parsers):
                replace_draft(unit_of_work, seat, orders)
        return match_view.build_current_view(unit_of_work.match, seat), errors

    async def undo_order(self, match_id: int, user_id: int, revision: int) -> MatchView:
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            seat = require_seat_at_revision(unit_of_work.match, user_id, revision)
            draft = unit_of_work.match.get_draft(seat)
            unit_of_work.match.mode.check_undo_allowed()
            if not draft:
                raise InvalidStateError(
                    "There is nothing to undo. Only unsent moves can be taken back."
                )
            replace_draft(unit_of_work, seat, draft[:-1])
        return match_view.build_current_view(unit_of_work.match, seat)

    async def resign_match(self, match_id: int, user_id: int) -> MatchView:
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            seat = unit_of_work.match.require_active_seat(user_id)
            resign_seat(unit_of_work, seat)
        return match_view.build_current_view(unit_of_work.match, seat)

    async def update_standing_orders(
        self, match_id: int, user_id: int, update: Callable[[tuple[Any, ...]], Iterable[Any]]
    ) -> MatchView:
        """Apply `update` to the seat's standing orders. No other player can detect the change."""
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            match = unit_of_work.match
            seat = match.require_active_seat(user_id)
            unit_of_work.confirm_attendance(seat)
            standing_orders = update(match.get_standing_orders(seat))
            unit_of_work.update_seat(
                seat,
                standing=features.get_standing_order_codec(match.game).encode_items(
                    standing_orders
                ),
            )
        return match_view.build_current_view(unit_of_work.match, seat)

    async def set_adjutant_mode(self, match_id: int, user_id: int, *, is_manual: bool) -> MatchView:
        """Turn the adjutant off if `is_manual`, or on. It answers an open decision immediately."""
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            seat = unit_of_work.match.require_active_seat(user_id)
            unit_of_work.update_seat(seat, is_manual=is_manual)
            unit_of_work.confirm_attendance(seat)
            if answer := find_automatic_answer(
                unit_of_work.match, unit_of_work.match.history.state
            ):
                apply_entry(unit_of_work, *answer)
        return await self._get_view_after_computer(unit_of_work, user_id)

    async def get_opening_view(self, match_id: int, user_id: int) -> MatchView:
        """Return the user's view of a new match, after any first move by the computer."""
        match = await self._computer_players.wait_for_computer(
            await self._repository.load_match(match_id)
        )
        return match_view.build_current_view(
            match, match.find_seat(user_id), match.record.metadata.inherited_entry_count
        )

    async def _get_view_after_computer(
        self, unit_of_work: MatchUnitOfWork, user_id: int
    ) -> MatchView:
        match = await self._computer_players.wait_for_computer(unit_of_work.match)
        return match_view.build_current_view(
            match, match.find_seat(user_id), unit_of_work.initial_log_length
        )
