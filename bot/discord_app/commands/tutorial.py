"""`/tutorial`: lessons played with the real order panel."""

from collections.abc import Mapping
from functools import partial

from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import game_option
from bot.discord_app.interactions.responses import (
    Command,
    Handler,
    Reply,
    get_selected_values,
    sends_reply,
)
from bot.presentation.components import (
    HOME_STEP,
    STANDING_ORDERS,
    UNDO,
    Button,
    ButtonStyle,
    Navigate,
    Row,
    SelectMenu,
    SubmitOrder,
)
from bot.presentation.games.features import HasTutorial
from bot.presentation.games.presenter import Presenter
from bot.presentation.games.registry import PRESENTERS, TUTORIAL_GAME
from bot.presentation.messages import text
from bot.presentation.messages.home_pages import HOME_BUTTON
from bot.presentation.messages.message import Message, build_custom_id, prefix_actions
from bot.services.catalogue import parse_pack
from bot.services.tutorial import LessonView

_PRESENTER = PRESENTERS[TUTORIAL_GAME]
assert isinstance(_PRESENTER, HasTutorial)
_LESSONS = _PRESENTER.lessons
_PICTURE_SCOPE = "tutorial"
"""Every lesson uses the standard pack."""
_RULES_HINT = "`/rules` here explains this match's game, and `/orders` says what to do next."
_COMPLETION_TEXT = (
    "That was the last lesson. **Home** leads to a match, or try `/play computer:Recruit`."
)


@app_commands.command(
    name="tutorial", description=f"Learn {_PRESENTER.game.title} in a few short, private lessons"
)
@app_commands.describe(lesson="Where to start")
@app_commands.choices(
    lesson=[
        app_commands.Choice(name=f"{n + 1}. {it.title}", value=n) for n, it in enumerate(_LESSONS)
    ]
)
@sends_reply
async def start_tutorial(interaction: Interaction, lesson: int = 0) -> Reply:
    presenter = PRESENTERS[await game_option.get_channel_game(interaction)]
    if presenter is _PRESENTER:
        return await start_lesson(interaction, str(lesson))
    notice = (
        f"**{presenter.game.title} has no lessons.** The tutorial teaches "
        f"{_PRESENTER.game.title}, a different game."
    )
    if lesson == 0:
        return _build_introduction(presenter, notice)
    return await start_lesson(interaction, str(lesson), f"{notice} {_RULES_HINT}")


def _build_introduction(presenter: Presenter, notice: str) -> Reply:
    """Return `notice`, then the first `/rules` page of a game that has no lessons."""
    topic = next(iter(presenter.topics.values()))
    lines = [notice, f"### {topic.title}", topic.text, f"-# {_RULES_HINT}"]
    lesson_button = Button(f"Learn {_PRESENTER.game.title}", build_custom_id("lesson", 0))
    return Reply(Message(text.join_lines(lines), [[lesson_button]]))


async def start_lesson(
    interaction: Interaction, lesson_index: str, note: str | None = None
) -> Reply:
    services, game = interaction.client.services, _PRESENTER.game
    pack = parse_pack(game, services.catalogue.get_standard_pack(game.key).source)
    lesson = _LESSONS[int(lesson_index)]
    return _build_lesson_panel(
        services.tutorial.start_lesson(interaction.user.id, game, pack, lesson, int(lesson_index)),
        note=note,
    )


async def _handle_lesson_action(
    interaction: Interaction, lesson_index: str, token: str, action: str
) -> Reply:
    tutorial_service, discord_id = interaction.client.services.tutorial, interaction.user.id
    page = tutorial_service.find_lesson_view(discord_id, token)
    if page is None:
        return await start_lesson(
            interaction, lesson_index, "⚠️ That panel was out of date, so we start again."
        )
    if action == UNDO:
        return _build_lesson_panel(tutorial_service.undo_order(discord_id))
    action_result = _PRESENTER.handle_action(page.view, action, get_selected_values(interaction))
    if isinstance(action_result, Navigate):
        return _build_lesson_panel(page, action_result.step)
    assert isinstance(action_result, SubmitOrder)
    return _build_lesson_panel(tutorial_service.submit_order(discord_id, action_result.order))


def _build_lesson_panel(page: LessonView, step: str = HOME_STEP, note: str | None = None) -> Reply:
    lesson = _LESSONS[page.number]
    title = f"### Lesson {page.number + 1} of {len(_LESSONS)}: {lesson.title}"
    event_lines = [
        line
        for section in _PRESENTER.format_events(page.view, page.new_events, [])
        for line in section
    ]
    heading = text.join_lines([title, *([note] if note else []), lesson.instructions])
    restart_button = Button("Start again", build_custom_id("lesson", page.number))
    if page.verdict is None:
        panel = _PRESENTER.build_panel(page.view, step, can_undo=page.can_undo)
        rows = prefix_actions(
            list(map(_remove_standing_orders_button, panel.rows)), "learn", page.number, page.token
        )
        content = text.join_lines([*event_lines, panel.text])
        message = Message(content, [*rows, [restart_button, HOME_BUTTON]], panel.render, heading)
        return Reply(message.with_picture_key(_PICTURE_SCOPE))
    buttons = [restart_button]
    passed, reason = page.verdict
    feedback_lines = (
        [f"✅ **Well done.** {reason}".rstrip(), lesson.conclusion]
        if passed
        else [f"❌ **Not yet.** {reason}", f"**Hint:** {lesson.hint}"]
    )
    if page.number + 1 < len(_LESSONS):
        next_button = Button("Next lesson", build_custom_id("lesson", page.number + 1))
        buttons.append(next_button._replace(style=ButtonStyle.SUCCESS) if passed else next_button)
    elif passed:
        feedback_lines.append(_COMPLETION_TEXT)
    render = partial(_PRESENTER.render_board, page.view)
    return Reply(
        Message(
            text.join_lines([*event_lines, *feedback_lines]),
            [[*buttons, HOME_BUTTON]],
            render,
            title,
        )
    )


def _remove_standing_orders_button(row: Row) -> Row:
    return (
        row
        if isinstance(row, SelectMenu)
        else [button for button in row if button.action != STANDING_ORDERS]
    )


COMMANDS: list[Command] = [start_tutorial]
COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "lesson": start_lesson,
    "learn": _handle_lesson_action,
}
