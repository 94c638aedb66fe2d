"""Text about a damaged match. It is built from the match's partial record, which is public."""

from bot.models.match_metadata import NotificationType
from bot.models.match_record import MatchRecord
from bot.presentation.components import Button
from bot.presentation.messages import escaping, text
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.status import PUBLIC_PANEL_LABEL
from bot.services.matches.transitions import EndReason

_ENDINGS: dict[str, str] = {
    EndReason.RESIGNATION: "by resignation",
    EndReason.DROPPED: "by forfeit",
    EndReason.CANCELLED: "because the tournament was cancelled",
}


def describe_damage(record: MatchRecord) -> str:
    """Return the effect of the damage, and the remedies, for the match's players."""
    if record.finished:
        return "I cannot read its stored data, so I cannot show it. It is over."
    remedy = "a moderator can end it with `/admin end`"
    if record.config.tournament:
        remedy = "a tournament official can end it with `/tournament correct`"
    elif record.match_channel.is_dm:
        remedy = "you can end it with `/resign`"
    return (
        "I cannot read its stored data, so it cannot be played. Its clocks are stopped, and "
        f"nobody loses on time. The bot's host may be able to repair it, or {remedy}."
    )


def _format_players(record: MatchRecord) -> str:
    names = [text.format_name(seat.user) for seat in record.seats]
    return " v ".join(names) if len(names) == 2 else f"{len(names)} players"


def format_heading(record: MatchRecord) -> str:
    return f"**Match {record.id}** · {_format_players(record)}, damaged"


def _format_result(record: MatchRecord) -> str | None:
    if (correction := record.metadata.correction) is None:
        return None
    reason = f": “{escaping.escape_text(correction.reason)}”" if correction.reason else ""
    cause = _ENDINGS.get(correction.ending, f"by a ruling{reason}")
    if correction.winner is None:
        return f"🏁 The match has ended with no winner, {cause}."
    return f"🏁 **{text.format_name(record.seats[correction.winner].user)}** wins {cause}."


def format_list_entry(record: MatchRecord) -> str:
    """Return the entry for `/games`, which has room for only a summary."""
    title = f"[Match {record.id}](<{text.build_channel_url(record.match_channel)}>)"
    state = "It is over." if record.finished else "Its clocks are stopped. `/orders` says more."
    return f"{title} {_format_players(record)}\n> ⚠️ **Damaged.** {_format_result(record) or state}"


def build_notification(record: MatchRecord, notification_type: NotificationType) -> Message:
    title = f"[Match {record.id}](<{text.build_channel_url(record.match_channel)}>)"
    if notification_type is NotificationType.REPAIRED:
        content = f"✅ {title} is repaired, and play goes on. The lost time has been given back."
        return Message(
            content, [[Button(PUBLIC_PANEL_LABEL, build_custom_id("orders", record.id))]]
        )
    content = f"⚠️ {title} is damaged: {describe_damage(record)}"
    if notification_type is NotificationType.DAMAGED_ENDED:
        content = f"{title}, which is damaged, is over.\n{_format_result(record)}"
    return Message(content, [[Button("My matches", build_custom_id("games", 0))]])
