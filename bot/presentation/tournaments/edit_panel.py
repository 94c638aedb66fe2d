"""The steps of the officials' panel that edit a tournament's settings."""

from collections.abc import Mapping

from bot.models.admission import Setting
from bot.presentation.components import Button, Row, SelectMenu, SelectOption, SelectSource
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.messages.message import Message
from bot.presentation.messages.time_formatting import format_time_control
from bot.presentation.tournaments.official_panel import build_back_button, build_panel
from bot.presentation.tournaments.setting_text import format_setting_lines
from bot.presentation.tournaments.tournament_messages import (
    FORMAT_LABELS,
    SIDES_LABELS,
    describe_format,
)
from bot.services.tournaments.repository import TournamentView
from engine.competition.time_controls import TIME_CONTROLS
from engine.competition.tournament import TournamentFormat
from engine.core import features

_NOTE = "-# Each change applies at once. Entrants are told within a minute, in one post."


def _build_choice_menu[Key: str](
    placeholder: str, step: str, labels: Mapping[Key, str], current: Key
) -> SelectMenu:
    options = [
        SelectOption(label, str(key), is_selected=key == current) for key, label in labels.items()
    ]
    return SelectMenu(placeholder, step, options)


def build_edit_panel(tournament: TournamentView) -> Message:
    config = tournament.config
    lines = [
        *format_setting_lines(tournament, [Setting.START, Setting.CAP, Setting.DEPUTY]),
        f"- {describe_format(tournament)}",
        f"- {format_time_control(config.match_config.pace)}",
    ]
    deputy_id = config.deputy and tournament.users_by_id[config.deputy].discord_id
    check_in = config.rules.check_in
    rows: list[Row] = [
        [
            Button("Name", "form:name"),
            Button("Start time", "form:start"),
            Button("Cap", "form:cap"),
        ],
        [Button("Format", "format"), Button("Pace and rules", "pace")],
        SelectMenu(
            "Choose a deputy",
            "set-deputy",
            min_values=0,
            source=SelectSource.USERS,
            selected_ids=[deputy_id] if deputy_id else [],
        ),
        [
            build_back_button(),
            Button(f"Check-in: {'on' if check_in else 'off'}", f"set-check-in:{not check_in:d}"),
        ],
    ]
    return build_panel(tournament, "Edit", [*lines, _NOTE], rows)


def build_format_panel(tournament: TournamentView) -> Message:
    rules = tournament.config.rules
    buttons = [build_back_button("edit")]
    if rules.format is TournamentFormat.SWISS:
        buttons.append(Button("Rounds and cut", "form:swiss"))
    if rules.is_league:
        label = f"Seasons: {'on' if rules.recurring else 'off'}"
        buttons += [
            Button("Division size", "form:divisions"),
            Button(label, f"set-seasons:{not rules.recurring:d}"),
        ]
    rows: list[Row] = [
        _build_choice_menu("Format", "set-format", FORMAT_LABELS, rules.format),
        _build_choice_menu("Sides", "set-sides", SIDES_LABELS, rules.sides),
        SelectMenu(
            "A role for the champion",
            "set-champion-role",
            min_values=0,
            source=SelectSource.ROLES,
            selected_ids=[role_id] if (role_id := tournament.config.champion_role) else [],
        ),
        buttons,
    ]
    lines = format_setting_lines(tournament, [Setting.FORMAT, Setting.CAP, Setting.CHAMPION_ROLE])
    return build_panel(tournament, "Format", [*lines, _NOTE], rows)


def build_pace_panel(tournament: TournamentView) -> Message:
    match_config = tournament.config.match_config
    paces = {**TIME_CONTROLS, match_config.pace.name: match_config.pace}
    labels = {name: format_time_control(pace) for name, pace in paces.items() if pace.is_timed}
    rows: list[Row] = [_build_choice_menu("Pace", "set-pace", labels, match_config.pace.name)]
    options = [
        SelectOption(
            key.replace("-", " ").capitalize(), key, option.description, key in match_config.options
        )
        for key, option in features.get_options(PRESENTERS[match_config.game].game).items()
        if not option.is_bidding
    ]
    if options:
        rows.append(SelectMenu("Optional rules", "set-options", options, 0, len(options)))
    rows.append([build_back_button("edit"), Button("Time limits", "form:limits")])
    lines = format_setting_lines(tournament, [Setting.MATCH_CONFIG, Setting.ROUND_LENGTH])
    return build_panel(tournament, "Pace and rules", [*lines, _NOTE], rows)
