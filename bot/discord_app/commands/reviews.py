"""The **Review** button of a finished match, and the buttons of its pages."""

from collections.abc import Mapping

from bot.discord_app.base_client import Interaction
from bot.discord_app.interactions.responses import Handler, Reply
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.presentation.messages.review_panel import CHART_PAGE, build_review_panel


async def _show_review(
    interaction: Interaction, match_id: str, seat: str = "", page: str = str(CHART_PAGE)
) -> Reply:
    review_status, updates = await interaction.client.services.reviews.request_review(
        int(match_id), await get_caller_id(interaction), int(seat) if seat else None
    )
    messages = (build_review_panel(it, int(page)) async for it in updates) if updates else None
    return Reply(build_review_panel(review_status, int(page)), updates=messages)


COMPONENT_HANDLERS: Mapping[str, Handler] = {"review": _show_review}
