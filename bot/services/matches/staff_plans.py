"""The staff plan: the computer's moves for a player, added to their draft."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.services.ai_workers import WorkerPools
from bot.services.matches import drafts, match_view, suggestions
from bot.services.matches.match_view import MatchView
from bot.services.matches.repository import MatchRepository
from bot.services.search_job import Search
from engine.core import features
from engine.core.errors import InvalidStateError


class DraftRemoval(NamedTuple):
    match_view: MatchView
    lost_events: tuple[Any, ...]
    """The redacted events of other orders that became illegal, and were removed too."""


class StaffPlanService:
    def __init__(self, repository: MatchRepository, pools: WorkerPools) -> None:
        self._repository = repository
        self._pools = pools

    async def add_plan(self, match_id: int, user_id: int, revision: int) -> MatchView:
        """Append the computer's moves to the user's draft. Nothing is committed.

        The search gets only the user's view, and runs outside the match's lock.
        """
        match = await self._repository.load_match(match_id)
        game, seat = match.game, drafts.require_seat_at_revision(match, user_id, revision)
        if not (match.record.config.allows_staff_plan and isinstance(game, features.HasStaffPlan)):
            raise InvalidStateError("This match is played without the staff plan.")
        view = match_view.build_current_view(match, seat).view
        if not game.can_plan_moves(view):
            raise InvalidStateError("You have nothing to move now, so there is nothing to plan.")
        pool = self._pools.select_pool(match.record.config)
        orders = await suggestions.wait_for_search(
            pool.run_job(Search(game, view, game.staff_level), user_id)
        )
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            drafts.require_seat_at_revision(unit_of_work.match, user_id, revision)
            suggestions.draft_moves(unit_of_work, seat, orders, is_staff_plan=True)
        return match_view.build_current_view(unit_of_work.match, seat)

    async def remove_orders(
        self, match_id: int, user_id: int, revision: int, orders: Sequence[Any] | None = None
    ) -> DraftRemoval:
        """Remove `orders` from the user's draft, or by default those of the staff plan."""
        async with self._repository.begin_unit_of_work(match_id) as unit_of_work:
            match = unit_of_work.match
            seat = drafts.require_seat_at_revision(match, user_id, revision)
            lost_events = drafts.remove_orders(
                unit_of_work, seat, match.get_planned_orders(seat) if orders is None else orders
            )
        updated_view = match_view.build_current_view(unit_of_work.match, seat)
        return DraftRemoval(
            updated_view, match_view.redact_events(match, updated_view.view, lost_events)
        )
