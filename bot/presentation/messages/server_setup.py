"""The greeting, and the pages of a server's set-up panel."""

from collections.abc import Sequence
from enum import StrEnum

from bot.models.server_settings import ServerSettings
from bot.presentation.components import (
    Button,
    ButtonStyle,
    Row,
    SelectMenu,
    SelectOption,
    SelectSource,
)
from bot.presentation.games.registry import GAMES, PRESENTERS, list_duel_presenters
from bot.presentation.messages.home_pages import HOME_BUTTON
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.time_formatting import format_time_control
from bot.presentation.packs.buttons import build_packs_button
from engine.competition.time_controls import TIME_CONTROLS
from engine.core import features
from engine.core.game import AnyGame
from engine.core.text import join_words

OPEN_PAGE_ROUTE = "setup"
CHANGE_ROUTE = "setup-change"


class Page(StrEnum):
    OVERVIEW = "overview"
    CHANNEL = "channel"
    ORGANISER_ROLE = "organisers"
    SEAT_ROLE = "seat-role"
    GAMES = "games"
    DEFAULTS = "defaults"


class DefaultField(StrEnum):
    """The fields of `HouseDefaults`."""

    GAME = "game"
    PACE = "pace"
    OPTIONS = "options"
    RATED = "rated"
    STAFF_PLAN = "staff_plan"


_PAGE_TITLES = {
    Page.CHANNEL: "Channel",
    Page.GAMES: "Games",
    Page.DEFAULTS: "House defaults",
    Page.ORGANISER_ROLE: "Organiser role",
    Page.SEAT_ROLE: "Open-seat role",
}


def build_setup_button(style: ButtonStyle = ButtonStyle.SECONDARY) -> Button:
    """Return the button that opens the panel for someone with Manage Server."""
    return _build_page_button("Server set-up", Page.OVERVIEW, style)


def build_greeting() -> Message:
    titles = join_words([game.title for game in GAMES])
    return Message(
        f"**Thanks for adding me.** I run {titles}, with hidden units, clocks, ratings and "
        "tournaments.\n"
        "- `/games` finds an opponent or a tournament.\n"
        "- `/tutorial` teaches a game in a few minutes.\n\n"
        "-# Set-up is optional, and needs Manage Server. It chooses the channel, the roles, the "
        "games and the house defaults, and checks my permissions.",
        [[build_setup_button(ButtonStyle.PRIMARY), HOME_BUTTON._replace(label="Find a game")]],
    )


def build_overview(
    settings: ServerSettings, game: str | None, pace: str, check_lines: Sequence[str]
) -> Message:
    """`game` and `pace` are the keys that `/play` uses when it is given neither."""
    offered_titles = [it.title for it in GAMES if settings.offers_game(it.key)]
    channel_id = settings.match_channel_id
    values = {
        Page.CHANNEL: f"<#{channel_id}>" if channel_id else "wherever `/play` is used",
        Page.GAMES: "all" if len(offered_titles) == len(GAMES) else join_words(offered_titles),
        Page.DEFAULTS: _format_defaults(settings, game, pace),
        Page.ORGANISER_ROLE: _format_role(settings.organiser_role_id),
        Page.SEAT_ROLE: _format_role(settings.seat_role_id),
    }
    lines = [f"- **{_PAGE_TITLES[page]}:** {value}" for page, value in values.items()]
    buttons = [_build_page_button(title, page) for page, title in _PAGE_TITLES.items()]
    return Message(
        "\n".join([*lines, "### Permissions", *check_lines]),
        [
            buttons[:3],
            buttons[3:],
            [build_packs_button(), _build_page_button("Check again", Page.OVERVIEW)],
        ],
        heading="## Server set-up",
    )


def build_channel_page(settings: ServerSettings) -> Message:
    return _build_entity_page(
        Page.CHANNEL,
        "Each match gets a thread in this channel. With none, the thread opens wherever `/play` "
        "is used.",
        SelectSource.TEXT_CHANNELS,
        settings.match_channel_id,
    )


def build_organiser_role_page(settings: ServerSettings) -> Message:
    return _build_entity_page(
        Page.ORGANISER_ROLE,
        "Members with this role can create tournaments. So can anyone with Manage Events.",
        SelectSource.ROLES,
        settings.organiser_role_id,
    )


def build_seat_role_page(settings: ServerSettings) -> Message:
    return _build_entity_page(
        Page.SEAT_ROLE,
        "I ping this role when someone looks for an opponent. Any member can take it or drop it "
        "in `/games`, so choose a role with no permissions, such as a new “Looking for a game”.",
        SelectSource.ROLES,
        settings.seat_role_id,
    )


def build_games_page(settings: ServerSettings) -> Message:
    options = [
        SelectOption(game.title, game.key, is_selected=settings.offers_game(game.key))
        for game in GAMES
    ]
    menu = SelectMenu("Games on offer", _build_change_id(Page.GAMES), options, 1, len(options))
    text = "Members can start only the games that you tick. Whatever is running goes on."
    return _build_page(Page.GAMES, text, [menu])


def build_defaults_page(settings: ServerSettings, game: str | None, pace: str) -> Message:
    """`game` and `pace` are as for `build_overview`."""
    defaults = settings.defaults
    game_options = [
        SelectOption(it.title, it.key, is_selected=it.key == game)
        for it in _list_duel_games(settings)
    ]
    pace_options = []
    for key, time_control in TIME_CONTROLS.items():
        name, _, details = format_time_control(time_control).partition(": ")
        pace_options.append(SelectOption(f"{name} pace", key, details or None, key == pace))
    rule_options = [
        option._replace(is_selected=option.value in defaults.options)
        for option in _list_rule_options(settings)
    ]
    menus = [
        SelectMenu("Game", _build_change_id(DefaultField.GAME), game_options),
        SelectMenu("Pace", _build_change_id(DefaultField.PACE), pace_options),
        SelectMenu(
            "Optional rules: none",
            _build_change_id(DefaultField.OPTIONS),
            rule_options,
            min_values=0,
            max_values=len(rule_options),
        ),
    ]
    toggles = [
        _build_toggle("Rated", DefaultField.RATED, is_on=defaults.rated),
        _build_toggle("Staff plan", DefaultField.STAFF_PLAN, is_on=defaults.staff_plan),
    ]
    text = (
        "`/play` and `/tournament create` use these, unless the player types an option.\n"
        "-# The staff plan lets the computer draft moves in an unrated hex game. Tournaments are "
        "always timed and rated."
    )
    return _build_page(Page.DEFAULTS, text, [*(menu for menu in menus if menu.options), toggles])


def _build_page_button(
    label: str, page: Page, style: ButtonStyle = ButtonStyle.SECONDARY
) -> Button:
    return Button(label, build_custom_id(OPEN_PAGE_ROUTE, page), style)


def _build_change_id(field: Page | DefaultField, *arguments: object) -> str:
    return build_custom_id(CHANGE_ROUTE, field, *arguments)


def _build_page(page: Page, text: str, rows: Sequence[Row], *buttons: Button) -> Message:
    back_button = _build_page_button("Back", Page.OVERVIEW)
    return Message(text, [*rows, [back_button, *buttons]], heading=f"## {_PAGE_TITLES[page]}")


def _build_entity_page(
    page: Page, text: str, source: SelectSource, selected_id: int | None
) -> Message:
    menu = SelectMenu(
        "Choose a role" if source is SelectSource.ROLES else "Choose a channel",
        _build_change_id(page),
        source=source,
        selected_ids=[selected_id] if selected_id else [],
    )
    clear_button = Button("Use none", _build_change_id(page, ""))
    return _build_page(page, text, [menu], clear_button)


def _build_toggle(label: str, field: DefaultField, *, is_on: bool) -> Button:
    # The id has the new value, so that a double tap does not undo itself.
    return Button(
        f"{label}: {'on' if is_on else 'off'}",
        _build_change_id(field, int(not is_on)),
        ButtonStyle.SUCCESS if is_on else ButtonStyle.SECONDARY,
    )


def _list_duel_games(settings: ServerSettings) -> list[AnyGame]:
    return [it.game for it in list_duel_presenters() if settings.offers_game(it.game.key)]


def _list_rule_options(settings: ServerSettings) -> list[SelectOption]:
    """Return an option for each optional rule of the games on offer."""
    options: dict[str, SelectOption] = {}
    for game in _list_duel_games(settings):
        for key, rule in features.get_options(game).items():
            name = rule.description.partition(":")[0]
            options.setdefault(key, SelectOption(name, key, f"{game.title}: {rule.help_text}"))
    return list(options.values())


def _format_role(role_id: int | None) -> str:
    return f"<@&{role_id}>" if role_id else "none"


def _format_defaults(settings: ServerSettings, game: str | None, pace: str) -> str:
    if game is None:
        return "unused, as no two-player game is on offer"
    defaults = settings.defaults
    parts = [PRESENTERS[game].game.title, pace, "rated" if defaults.rated else "unrated"]
    parts += [
        option.label.lower()
        for option in _list_rule_options(settings)
        if option.value in defaults.options
    ]
    return ", ".join(parts if defaults.staff_plan else [*parts, "no staff plan"])
