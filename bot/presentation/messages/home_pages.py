"""The home panel's pages: a new match, the tournaments, and the matches to watch."""

from collections.abc import Callable, Collection, Sequence
from itertools import batched

from bot.models.admission import EntryRestrictions
from bot.models.match_record import MatchRecord
from bot.models.user import User
from bot.presentation.components import (
    Button,
    ButtonStyle,
    Row,
    SelectMenu,
    SelectOption,
    SelectSource,
)
from bot.presentation.games.registry import PRESENTERS, TEAM_GAMES
from bot.presentation.messages import escaping, text, time_formatting
from bot.presentation.messages.message import Message, build_custom_id
from bot.services.tournaments.repository import TournamentView
from engine.competition import tournament as rules
from engine.competition.time_controls import TIME_CONTROLS
from engine.core import features
from engine.core.bidi import isolate_text
from engine.core.text import format_count

HOME_BUTTON = Button("Home", build_custom_id("home"))
MAX_BUTTON_LABEL_LENGTH = 30


def add_home_button(message: Message) -> Message:
    return message._replace(rows=[*message.rows, [HOME_BUTTON]])


def list_page_buttons(route: str, page_index: int, *, has_next: bool) -> list[Button]:
    return [
        *([Button("Previous", build_custom_id(route, page_index - 1))] if page_index else []),
        *([Button("More", build_custom_id(route, page_index + 1))] if has_next else []),
        HOME_BUTTON,
    ]


def build_new_match_page(games: Sequence[str], game: str, pace: str) -> Message:
    """Return the page on which a member chooses one of `games`, a pace and an opponent."""
    pace_options = [
        SelectOption(
            key.capitalize(),
            key,
            time_formatting.format_time_control(time_control).partition(": ")[2] or None,
            key == pace,
        )
        for key, time_control in TIME_CONTROLS.items()
    ]
    buttons = [
        Button("Play anyone", build_custom_id("home-play", game, pace), ButtonStyle.PRIMARY),
        *([build_computer_button(game)] if features.get_levels(PRESENTERS[game].game) else []),
    ]
    challenge_id = build_custom_id("home-challenge", game, pace)
    rows: list[Row] = [
        *_list_game_menus(games, game, build_custom_id("home-new", "", pace)),
        SelectMenu("Pace", build_custom_id("home-new", game, ""), pace_options),
        buttons,
        SelectMenu("Or challenge a member…", challenge_id, source=SelectSource.USERS),
        [HOME_BUTTON],
    ]
    content = (
        f"**{PRESENTERS[game].game.title}.** "
        f"{time_formatting.format_time_control(TIME_CONTROLS[pace])}.\n"
        "-# **Play anyone** finds someone who is waiting, or posts an open seat. `/play` has more "
        "options."
    )
    return Message(content, rows, heading="### New match")


def _list_game_menus(games: Sequence[str], game: str, custom_id: str) -> list[Row]:
    options = [SelectOption(PRESENTERS[key].game.title, key, None, key == game) for key in games]
    return [SelectMenu("Game", custom_id, options)] if len(games) > 1 else []


def build_computer_button(game: str, invitation_id: int = 0) -> Button:
    """`invitation_id` is an expired invitation, in whose server the match is to be played."""
    return Button("Play the computer", build_custom_id("home-computer", game, invitation_id))


def build_computer_page(games: Sequence[str], game: str, invitation_id: int) -> Message:
    levels = features.get_levels(PRESENTERS[game].game)
    lines = [f"- **{key.capitalize()}** · {description}" for key, description in levels.items()]
    buttons = [
        Button(
            key.capitalize(),
            build_custom_id("home-level", game, key, invitation_id),
            ButtonStyle.PRIMARY,
        )
        for key in levels
    ]
    rows = [
        *_list_game_menus(games, game, build_custom_id("home-computer", "", invitation_id)),
        *batched(buttons, 5, strict=False),
        [HOME_BUTTON],
    ]
    heading = f"### {PRESENTERS[game].game.title} against the computer"
    return Message(
        "\n".join(["Choose a level to start. There is no clock.", *lines]), rows, heading=heading
    )


def is_joinable(
    state: rules.Tournament,
    restrictions: EntryRestrictions,
    user_id: int,
    role_ids: Collection[int],
) -> bool:
    """Return whether to suggest the tournament to the user. Only joining checks their rating."""
    is_admitted = user_id in state.invited or (
        not restrictions.invitation_only and restrictions.role_id in (None, *role_ids)
    )
    return (
        is_admitted
        and rules.is_accepting_entries(state)
        and user_id not in (*state.barred, *state.waiting)
        and not rules.is_active(state, user_id)
    )


def format_tournament(tournament: TournamentView) -> str:
    state = tournament.state
    url = f"https://discord.com/channels/{tournament.guild_id}/{tournament.channel_id}"
    status_text = "open to join" if rules.is_accepting_entries(state) else state.phase.value
    if rules.is_accepting_entries(state) and tournament.config.restrictions != EntryRestrictions():
        status_text = "open, with entry restrictions"
    return f"[{escaping.escape_text(tournament.config.name)}](<{url}>) is {status_text}"


def _describe_tournament(tournament: TournamentView) -> str:
    config, player_count = (
        tournament.config.match_config,
        len(rules.list_active_players(tournament.state)),
    )
    title = PRESENTERS[config.game].game.title
    return f"{title}, {config.pace.name} · {format_count(player_count, 'player')}"


def build_tournaments_page(
    tournaments: Sequence[TournamentView], last_row: Sequence[Button]
) -> Message:
    buttons = [
        Button(
            text.shorten_text(isolate_text(tournament.config.name), MAX_BUTTON_LABEL_LENGTH),
            build_custom_id("home-tournament", tournament.id),
            ButtonStyle.PRIMARY,
        )
        for tournament in tournaments
    ]
    lines = [f"{format_tournament(it)}\n-# {_describe_tournament(it)}" for it in tournaments]
    content = (
        text.join_lines([*lines, "", "Open one for its terms and standings, or to join."])
        if lines
        else "There is no tournament for you yet. `/tournament create` makes one in a server."
    )
    return Message(
        content, [buttons, last_row] if buttons else [last_row], heading="### Tournaments"
    )


def _format_players(record: MatchRecord, format_name: Callable[[User], str]) -> str:
    if record.config.game in TEAM_GAMES:
        return text.format_billing(record.config, plain=format_name is text.get_plain_name)
    return " v ".join(map(format_name, dict.fromkeys(seat.user for seat in record.seats)))


def format_watchable(record: MatchRecord) -> str:
    link = f"[Match {record.id}](<{text.build_channel_url(record.match_channel)}>)"
    return f"{link} {_format_players(record, text.format_name)}"


def build_watch_page(records: Sequence[MatchRecord], last_row: Sequence[Button]) -> Message:
    heading = "### Matches to watch"
    if not records:
        return Message("Nobody else is playing right now.", [last_row], heading=heading)
    lines, options = [], []
    for record in records:
        title = PRESENTERS[record.config.game].game.title
        billing = f" · {text.format_billing(record.config)}" if record.config.tournament else ""
        lines += [format_watchable(record), f"-# {title}{billing}"]
        label = f"Match {record.id} · {_format_players(record, text.get_plain_name)}"
        options.append(SelectOption(label, str(record.id), title))
    menu = SelectMenu("Show the board of…", build_custom_id("home-spectate"), options)
    return Message("\n".join(lines), [menu, last_row], heading=heading)
