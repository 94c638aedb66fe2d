"""Compares each loss on time with the deadline that its loser was last shown."""

from bot.services.container import Services
from bot.services.matches.match_view import MatchView
from bot.services.matches.transitions import EndReason

TIMEOUT_ENDINGS = (EndReason.TIME, EndReason.ROUND_ENDED, EndReason.NO_SHOW)


class DeadlineAudit:
    def __init__(self, services: Services) -> None:
        self._services = services
        self.running_views: dict[int, MatchView] = {}
        """The latest public view of each unfinished match."""
        self.errors: list[str] = []
        self.timeout_count = 0

    async def observe_match(self, match_id: int) -> None:
        """Record the deadlines shown now, or check them if the match has just ended."""
        view = await self._services.gameplay.get_public_view(match_id)
        previous = self.running_views.pop(match_id, None)
        if view.outcome is None:
            self.running_views[match_id] = view
        elif previous and view.outcome.level in TIMEOUT_ENDINGS:
            self.timeout_count += 1
            now = self._services.match_repository.uptime.read_time().wall_time
            displayed = [
                clock.deadline
                for seat, clock in enumerate(previous.clocks)
                if seat != view.outcome.winner and clock.deadline is not None
            ]
            # A player who is not awaited has no clock deadline, but is shown the round's end.
            if not displayed and previous.round_end is not None:
                displayed = [previous.round_end]
            if not displayed or min(displayed) > now:
                self.errors.append(
                    f"Match {match_id} was forfeited at {now}, and showed {displayed}."
                )

    async def observe_running_matches(self) -> None:
        for match_id in list(self.running_views):
            await self.observe_match(match_id)
