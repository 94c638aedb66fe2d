"""What a hint and a staff plan share: a search on a player's own view, and the use of its moves."""

import asyncio
from collections.abc import Awaitable, Sequence
from itertools import takewhile
from typing import Any

from bot.services.computer_players import PANEL_TIMEOUT_SECONDS
from bot.services.matches import drafts
from bot.services.matches.unit_of_work import MatchUnitOfWork
from engine.core import features
from engine.core.errors import InvalidStateError
from engine.core.game import AnyGame, Seat


async def wait_for_search[Result](search: Awaitable[Result]) -> Result:
    """Return the result of `search`, or cancel it and raise a `UserError` after the timeout."""
    try:
        async with asyncio.timeout(PANEL_TIMEOUT_SECONDS):
            return await search
    except TimeoutError:
        raise InvalidStateError(
            "The computer is busy, so your draft is unchanged. Try again in a minute."
        ) from None


def list_moves(game: AnyGame, orders: Sequence[Any]) -> list[Any]:
    """Return the `orders` before the first that commits."""
    return list(takewhile(lambda order: not features.commits_draft(game, order), orders))


def draft_moves(
    unit_of_work: MatchUnitOfWork, seat: Seat, orders: Sequence[Any], *, is_staff_plan: bool
) -> None:
    """Append `list_moves` of `orders` to the draft of `seat`. Nothing is committed."""
    match = unit_of_work.match
    moves = list_moves(match.game, orders)
    draft = (*match.get_draft(seat), *moves)
    match.simulate_orders(seat, draft)
    drafts.replace_draft(unit_of_work, seat, draft, moves if is_staff_plan else ())
