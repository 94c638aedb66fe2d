"""Lists open seats, each with its host, its terms and a button that takes it."""

from collections.abc import Sequence

from bot.models.invitation import Invitation
from bot.models.server_pack import PackOwner
from bot.presentation.components import Button, ButtonStyle
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.messages import escaping, text, time_formatting
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.packs.buttons import list_inspect_buttons
from engine.core import features

SEATS_PER_PAGE = 4
MAX_BUTTON_NAME_LENGTH = 20
CONSENT_TEXT = "-# Taking a seat starts the match, and allows me to send you DMs about it."


def format_seat_summary(seat: Invitation) -> str:
    title = PRESENTERS[seat.config.game].game.title
    post_channel = seat.match_channel._replace(thread_id=seat.post_channel_id)
    url = text.build_channel_url(post_channel)
    return f"**{text.format_name(seat.host)}** waits for [{title}](<{url}>)"


def _format_terms(seat: Invitation) -> str:
    config, presenter = seat.config, PRESENTERS[seat.config.game]
    other_sides = [name for key, name in presenter.side_names.items() if key != seat.host_side]
    option_keys = [key for key in features.get_options(presenter.game) if key in config.options]
    parts = [
        time_formatting.format_time_control(config.pace),
        *([f"You play the {other_sides[0]}"] if seat.host_side else []),
        *(key.replace("-", " ").capitalize() for key in option_keys),
        "Rated" if config.rated else "Unrated",
        f"Pack: {escaping.escape_text(config.pack_name)}",
    ]
    return " · ".join(parts)


def build_seat_list(
    heading: str, seats: Sequence[Invitation], buttons: Sequence[Button]
) -> Message:
    """Return up to `SEATS_PER_PAGE` of `seats`, with `buttons` in the last row."""
    lines, take_buttons, pack_buttons = [], [], []
    for number, seat in enumerate(seats[:SEATS_PER_PAGE], 1):
        prefix = f"{number} · " if len(seats) > 1 else ""
        lines += [prefix + format_seat_summary(seat), f"-# {_format_terms(seat)}"]
        name = text.shorten_text(text.get_plain_name(seat.host), MAX_BUTTON_NAME_LENGTH)
        custom_id = build_custom_id("take-seat", seat.id)
        take_buttons.append(Button(f"{prefix}Play {name}", custom_id, ButtonStyle.SUCCESS))
        pack_buttons += list_inspect_buttons(seat.config, PackOwner.INVITATION, seat.id, prefix)
    if not seats:
        return Message(
            "Nobody is waiting. Post a seat, and anyone can take it.", [buttons], heading=heading
        )
    rows = [take_buttons, pack_buttons, buttons] if pack_buttons else [take_buttons, buttons]
    return Message("\n".join([*lines, "", CONSENT_TEXT]), rows, heading=heading)


def build_seat_offer(draft: Invitation, seats: Sequence[Invitation]) -> Message:
    """Return the `seats` that are offered in place of posting `draft`."""
    post_button = Button("Post my own seat", build_custom_id("post-seat", draft.id))
    return build_seat_list("### You can start now", seats, [post_button])
