"""Shows a live game's move in the player's open panel, in place of a turn alert.

Discord does not say whether anyone is looking at a panel. The alert therefore stays in the outbox,
and is sent unless the player uses a panel of that match in time. A restart sends it at once.
"""

import logging

from bot import logs
from bot.discord_app.base_client import BaseClient
from bot.discord_app.commands.order_panel import build_order_panel
from bot.discord_app.error_codes import REQUEST_ERRORS
from bot.models.user import User

ALERT_DELAY_SECONDS = 45
POLL_INTERVAL_SECONDS = 1
MIN_TIME_LEFT_SECONDS = 3 * ALERT_DELAY_SECONDS
"""A player with less time is alerted at once."""

log = logging.getLogger(__name__)


async def try_alert_in_panel(client: BaseClient, match_id: int, user: User) -> bool:
    """Update the user's open panel, if any, and return whether they have seen the position."""
    discord_id, registry, services = user.discord_id or 0, client.open_panels, client.services
    if registry.find_panel(discord_id, match_id) is None:
        return False
    match_view = await services.gameplay.get_view_with_new_events(match_id, user.id)
    # Found again, since a click may have replaced it during the query.
    if (panel := registry.find_panel(discord_id, match_id)) is None or match_view.seat is None:
        return False
    if panel.revision >= match_view.revision:
        return match_view.outcome is None
    try:
        await panel.edit_message(build_order_panel(match_view).message)
    except REQUEST_ERRORS as error:
        log.info("A panel was not updated: %s", logs.format_error_summary(error))
        registry.remove_panel(discord_id, match_id)
        return False
    deadline = match_view.clocks[match_view.seat].deadline
    if deadline is None or deadline - services.clock.get_time() < MIN_TIME_LEFT_SECONDS:
        return False
    for _ in range(ALERT_DELAY_SECONDS // POLL_INTERVAL_SECONDS):
        await services.clock.sleep_for(POLL_INTERVAL_SECONDS)
        if panel.was_used:
            return True
    # So that a retry of the alert is not delayed again.
    registry.remove_panel(discord_id, match_id)
    return False
