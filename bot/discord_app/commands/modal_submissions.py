"""Handles a modal submitted from the order panel, and returns rejected input to the user."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands.order_panel import apply_action_result, build_order_panel
from bot.discord_app.interactions.modals import get_submitted_values
from bot.discord_app.interactions.rejected_input_cache import build_order_key
from bot.discord_app.interactions.responses import Handler, Reply
from bot.discord_app.interactions.user_lookup import get_caller_id
from bot.presentation.components import DraftLines
from bot.presentation.messages import escaping, status, text
from bot.presentation.messages.error_messages import format_error
from bot.services.matches.match_view import MatchView
from engine.core.errors import IllegalOrderError, InvalidInputError, UserError
from engine.core.text import format_count

MAX_ECHO_LENGTH, MAX_ERRORS_LENGTH, MAX_OVERFLOW_LENGTH = 2000, 800, 900
MAX_ORDER_COUNT = 40


async def _handle_modal_submit(interaction: Interaction, match_id: str, action: str) -> Reply:
    """Parse the submitted values against the current position, so a modal is never stale."""
    match_view = await interaction.client.services.gameplay.get_user_view(
        int(match_id), await get_caller_id(interaction)
    )
    values = get_submitted_values(interaction)
    cache_key = build_order_key(interaction.user.id, match_view, action)
    interaction.client.rejected_inputs.discard_values(cache_key)
    try:
        if not match_view.can_act:
            raise IllegalOrderError("It is not your move.")
        action_result = status.get_presenter(match_view).handle_action(
            match_view.view, action, values
        )
        if isinstance(action_result, DraftLines):
            return await _draft_lines(interaction, match_view, action, action_result)
        return await apply_action_result(interaction, match_view, action_result)
    except UserError as error:
        interaction.client.rejected_inputs.store_values(cache_key, values)
        hint = "Open the form again to correct what" if match_view.can_act else "This is what"
        echoed_input = _format_code_block(filter(None, values), MAX_ECHO_LENGTH)
        raise InvalidInputError(
            f"{format_error(error)}\n{hint} you typed:\n{echoed_input}"
        ) from None


async def _draft_lines(
    interaction: Interaction, match_view: MatchView, action: str, draft_lines: DraftLines
) -> Reply:
    lines = [
        (line_number, order.strip())
        for line_number, line in enumerate(draft_lines.text.splitlines(), 1)
        for order in line.split(";")
        if order.strip()
    ]
    if len(lines) > MAX_ORDER_COUNT:
        raise InvalidInputError(
            f"A form takes at most {MAX_ORDER_COUNT} orders, and that was {len(lines)}."
        )
    parsers = [partial(_parse_line, draft_lines, line) for _, line in lines]
    match_view, errors_by_index = await interaction.client.services.gameplay.draft_orders(
        match_view.match_id, await get_caller_id(interaction), match_view.revision, parsers
    )
    line_errors = [(*lines[index], error) for index, error in errors_by_index.items()]
    if not line_errors:
        return build_order_panel(match_view)
    rejected_text = "\n".join(line for _, line, _ in line_errors)
    interaction.client.rejected_inputs.store_values(
        build_order_key(interaction.user.id, match_view, action), [rejected_text]
    )
    return build_order_panel(
        match_view, note=_format_line_errors(line_errors, len(lines), bool(match_view.draft_events))
    )


def _parse_line(draft_lines: DraftLines, line: str, view: object) -> object:
    return draft_lines.parse(view, line)


def _format_line_errors(
    line_errors: Sequence[tuple[int, str, UserError]], order_count: int, has_draft: bool
) -> str:
    """List every rejected line, with its error for as many as fit `MAX_ERRORS_LENGTH`."""
    output_lines, overflow_lines = (
        [f"⚠️ **I kept {order_count - len(line_errors)} of {format_count(order_count, 'order')}.**"],
        [],
    )
    for line_number, line, error in line_errors:
        quoted_line = escaping.escape_text(
            text.shorten_text(escaping.strip_control_characters(line), 40)
        )
        reason = text.shorten_text(format_error(error), 300)
        error_line = f"- Line {line_number}, “{quoted_line}”: {reason}"
        if text.count_utf16_units("".join([*output_lines, error_line])) <= MAX_ERRORS_LENGTH:
            output_lines.append(error_line)
        else:
            overflow_lines.append(f"{line_number}: {escaping.strip_control_characters(line)}")
    if overflow_lines:
        output_lines += ["Also left out:", _format_code_block(overflow_lines, MAX_OVERFLOW_LENGTH)]
    return "\n".join([*output_lines, "**Your draft**"] if has_draft else output_lines)


def _format_code_block(lines: Iterable[str], max_length: int) -> str:
    """Return `lines` as a code block to copy from, in case the modal cannot be prefilled."""
    content = text.shorten_text("\n".join(lines), max_length).replace("`", "'")
    return f"```\n{content}\n```"


COMPONENT_HANDLERS: Mapping[str, Handler] = {"fill": _handle_modal_submit}
