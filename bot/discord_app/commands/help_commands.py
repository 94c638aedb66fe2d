"""`/rules` and `/help`."""

from collections.abc import Mapping

from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import game_option
from bot.discord_app.interactions.autocomplete import Suggestions, build_completer
from bot.discord_app.interactions.responses import (
    Command,
    Handler,
    Reply,
    get_selected_values,
    sends_reply,
)
from bot.presentation.components import Button, Row, SelectMenu, SelectOption
from bot.presentation.games.features import HasHelpLine
from bot.presentation.games.registry import DEFAULT_GAME, PRESENTERS, TUTORIAL_GAME
from bot.presentation.games.topic_lookup import TOPIC_NAMES, resolve_topic
from bot.presentation.messages import text
from bot.presentation.messages.home_pages import HOME_BUTTON
from bot.presentation.messages.message import Message, build_custom_id
from bot.services.catalogue import get_initial_state
from engine.core.text import find_candidates

MAX_TOPIC_PAGE_LENGTH = 1900

_GAME_HELP_LINES = "".join(
    f"{presenter.help_line}\n"
    for presenter in PRESENTERS.values()
    if isinstance(presenter, HasHelpLine)
)
HELP_TEXT = f"""\
**New here?** `/games` reaches everything by buttons. `/tutorial` teaches \
{PRESENTERS[TUTORIAL_GAME].game.title} in a few minutes.
**Start** with `/play`: challenge someone or the computer, or take an open seat. Or play both \
sides with `/solitaire`. The match gets its own thread. Both have a `game` option.
**Play** by pressing **Orders** in a DM or **Play or watch** on a post, or with `/orders`. Only \
you see that panel. Moves can be undone until you attack or end your turn.
**Or type:** `/move`, `/attack`, `/undo`, `/end-turn`.
**Look:** `/board` for the public board, `/hand` for your own forces, `/intel` for what you \
know of the enemy's, `/log` or `/replay` for the story so far, `/export` for a finished match.
**Improve** at Rommel's War: press **Hint** against the computer, or **Review** after a match.
**Keep track:** `/games` lists your matches. `/notes` holds your plans. `/resign` gives one up.
**Defend while you are away:** `/standing-orders` instructs your adjutant.
**Time:** `/clock` shows the clocks. `/away` stops yours for days. `/pause` and `/abandon` need \
your opponent's agreement.
**Compete:** `/tournament info` and `/tournament standings`, `/leaderboard`, `/profile`.
**Clubs:** `/campaign create` has me umpire a map campaign between two teams.
{_GAME_HELP_LINES}\
**You:** `/settings` for notifications and quiet hours, `/forget-me` to erase your name.
**Learn:** `/rules`, or pick a topic below."""


@app_commands.command(name="rules", description="Read the rules on one topic")
@app_commands.describe(
    topic="Such as map, movement, battle or supply",
    game=game_option.THREAD_GAME_OPTION_HELP,
)
@app_commands.choices(game=game_option.ALL_GAME_CHOICES)
@sends_reply
async def show_rules(
    interaction: Interaction,
    topic: app_commands.Range[str, 1, 100] | None = None,
    game: str | None = None,
) -> Reply:
    games = [game] if game else await _list_searched_games(interaction)
    return await show_topic(interaction, *resolve_topic(topic or "", games))


async def _list_searched_games(interaction: Interaction) -> list[str]:
    """Return only the match's game in its thread, and elsewhere every game, by priority."""
    match_view = await game_option.find_channel_match(interaction)
    if match_view is None:
        return list(PRESENTERS)
    # A DM with a solo match also receives the notifications of other games.
    return [match_view.config.game, *(PRESENTERS if interaction.guild_id is None else ())]


async def _get_reference_view(interaction: Interaction, game: str) -> object:
    """Return the public view of this thread's match, or else of the default pack before set-up."""
    match_view = await game_option.find_channel_match(interaction)
    if match_view and match_view.config.game == game:
        return match_view.view
    pack = await game_option.resolve_pack(interaction, None, game)
    return pack.game.get_view(get_initial_state(pack.game, pack.source), None)


@show_rules.autocomplete("topic")
@build_completer
async def _suggest_topics(interaction: Interaction, query: str) -> Suggestions:
    topics = TOPIC_NAMES[
        game_option.get_entered_game(interaction) or await game_option.get_channel_game(interaction)
    ]
    return {topics[key][0]: "" for key in find_candidates(query, topics)}


async def show_topic(interaction: Interaction, game: str, key: str, page: str = "0") -> Reply:
    title, content, _, format_figures = PRESENTERS[game].topics[key]
    if format_figures:
        content += f"\n{format_figures(await _get_reference_view(interaction, game))}"
    # A custom pack's map can exceed one message.
    pages = (
        text.paginate_sections([content.splitlines()], MAX_TOPIC_PAGE_LENGTH)
        if text.count_utf16_units(content) > MAX_TOPIC_PAGE_LENGTH
        else [content]
    )
    page_index = int(page) % len(pages)
    rows: list[Row] = [_build_topic_menu(game), [HOME_BUTTON]]
    if len(pages) > 1:
        title += f", page {page_index + 1} of {len(pages)}"
        rows.insert(0, [Button("More", build_custom_id("topic-page", game, key, page_index + 1))])
    return Reply(
        Message(f"### {title}\n-# {PRESENTERS[game].game.title}\n{pages[page_index]}", rows)
    )


def _build_topic_menu(game: str) -> SelectMenu:
    choices = [SelectOption(names[0], key) for key, names in TOPIC_NAMES[game].items()]
    return SelectMenu("Rules on…", build_custom_id("topic", game), choices)


async def _handle_topic_selection(interaction: Interaction, game: str = DEFAULT_GAME) -> Reply:
    return await show_topic(interaction, game, get_selected_values(interaction)[0])


@app_commands.command(name="help", description="How to play with this bot")
@sends_reply
async def show_help(interaction: Interaction) -> Reply:
    game = await game_option.get_channel_game(interaction)
    content = f"### Sandtable\n{HELP_TEXT}\n-# {PRESENTERS[game].credit}"
    return Reply(Message(content, [_build_topic_menu(game), [HOME_BUTTON]]))


COMMANDS: list[Command] = [show_rules, show_help]
COMPONENT_HANDLERS: Mapping[str, Handler] = {
    "topic": _handle_topic_selection,
    "topic-page": show_topic,
}
