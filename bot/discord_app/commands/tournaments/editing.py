"""The steps of the officials' panel that change a tournament's settings and restrictions."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import house_defaults, match_options
from bot.discord_app.commands.tournaments import validation
from bot.discord_app.commands.tournaments.edit_forms import FORMS, edit_rules, format_start_input
from bot.discord_app.commands.tournaments.management import build_official
from bot.discord_app.interactions.modals import get_submitted_values
from bot.discord_app.interactions.responses import (
    Handler,
    Reply,
    get_identity,
    get_selected_values,
)
from bot.discord_app.interactions.selected_members import fetch_selected_members
from bot.models.admission import EntryRestrictions
from bot.models.tournament import TournamentConfig
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.messages.message import Message
from bot.presentation.time_parsing.dates import parse_future_time
from bot.presentation.tournaments import edit_panel, official_panel
from bot.services.tournaments.organising import ConfigEdit
from bot.services.tournaments.repository import TournamentView
from bot.services.tournaments.vacations import resolve_vacation_days
from engine.competition.time_controls import TIME_CONTROLS
from engine.competition.tournament import (
    MAX_ENTRANTS,
    MAX_ROUND_ROBIN_ENTRANTS,
    SideAssignment,
    TournamentFormat,
    admission,
)
from engine.competition.tournament.rules import MAX_LEAGUE_ENTRANTS
from engine.core import features
from engine.core.errors import InvalidInputError
from engine.core.game import AnyGame

_MAX_CAPS = {
    TournamentFormat.ROUND_ROBIN: MAX_ROUND_ROBIN_ENTRANTS,
    TournamentFormat.LEAGUE: MAX_LEAGUE_ENTRANTS,
}
_PANEL_BUILDERS: Mapping[str, Callable[[TournamentView], Message]] = {
    "edit": edit_panel.build_edit_panel,
    "format": edit_panel.build_format_panel,
    "pace": edit_panel.build_pace_panel,
    "restrict": official_panel.build_restrict_panel,
}


def _get_game(config: TournamentConfig) -> AnyGame:
    return PRESENTERS[config.match_config.game].game


async def _apply_edit(
    interaction: Interaction, tournament: TournamentView, edit: ConfigEdit, next_step: str
) -> Reply:
    service = interaction.client.services.organising
    game, pack = _get_game(tournament.config), await service.get_pack(tournament)
    tournament = await service.edit_config(
        tournament.id,
        build_official(interaction),
        lambda config: validation.complete_config(edit(config), game, pack),
    )
    return Reply(_PANEL_BUILDERS[next_step](tournament))


def _create_show_handler(step: str) -> Handler:
    async def show_step(_: Interaction, tournament: TournamentView) -> Reply:
        admission.require_unstarted(tournament.state)
        return Reply(_PANEL_BUILDERS[step](tournament))

    return show_step


def _create_edit_handler(edit: Callable[..., TournamentConfig], next_step: str) -> Handler:
    """Return a handler that calls `edit` with the config, then its arguments or selected values."""

    async def edit_setting(
        interaction: Interaction, tournament: TournamentView, *arguments: str
    ) -> Reply:
        values = (*arguments, *get_selected_values(interaction))
        return await _apply_edit(
            interaction, tournament, lambda config: edit(config, *values), next_step
        )

    return edit_setting


async def _open_form(_: Interaction, tournament: TournamentView, name: str) -> Reply:
    admission.require_unstarted(tournament.state)
    form = FORMS[name]
    inputs = form.list_inputs(tournament.config)
    modal = official_panel.build_modal(tournament, form.title, f"save:{name}", *inputs)
    return Reply(_PANEL_BUILDERS[form.parent_step](tournament), modal=modal)


async def _save_form(interaction: Interaction, tournament: TournamentView, name: str) -> Reply:
    form, texts = FORMS[name], get_submitted_values(interaction)
    values = [await _parse_start(interaction, tournament, *texts)] if name == "start" else texts
    return await _apply_edit(
        interaction, tournament, lambda config: form.apply_values(config, *values), form.parent_step
    )


async def _parse_start(
    interaction: Interaction, tournament: TournamentView, raw_text: str
) -> int | None:
    if not raw_text.strip():
        return None
    if raw_text == format_start_input(tournament.config):
        return tournament.config.starts  # The input omits the seconds.
    user = await interaction.client.services.users.find_user(interaction.user.id)
    zone = user.zone if user else None
    return await asyncio.to_thread(parse_future_time, raw_text, tournament.now, zone)


async def _set_deputy(interaction: Interaction, tournament: TournamentView) -> Reply:
    deputy = next(iter(await fetch_selected_members(interaction)), None)
    if deputy:
        permissions.require_able_to_play(interaction, deputy, tournament.channel_id)
    tournament = await interaction.client.services.organising.set_deputy(
        tournament.id, build_official(interaction), get_identity(deputy) if deputy else None
    )
    return Reply(edit_panel.build_edit_panel(tournament))


async def _set_champion_role(interaction: Interaction, tournament: TournamentView) -> Reply:
    role_id = next(map(int, get_selected_values(interaction)), None)
    if role_id is not None:
        if not (interaction.guild and (role := interaction.guild.get_role(role_id))):
            raise InvalidInputError("That role has been deleted.")
        settings = await house_defaults.get_server_settings(interaction)
        validation.require_valid_champion_role(interaction, role, settings)
    return await _apply_edit(
        interaction, tournament, lambda config: config.with_changes(champion_role=role_id), "format"
    )


def _set_format(config: TournamentConfig, value: str) -> TournamentConfig:
    """Change the format, and reset the settings that belong to the old one."""
    if (new_format := TournamentFormat(value)) is config.rules.format:
        return config
    if config.season > 1:
        raise InvalidInputError("A later season of a league must stay a league.")
    cap = min(config.rules.cap, _MAX_CAPS.get(new_format, MAX_ENTRANTS))
    return edit_rules(
        config, format=new_format, cap=cap, rounds=None, cut=0, division_size=None, recurring=False
    )


def _set_sides(config: TournamentConfig, value: str) -> TournamentConfig:
    return _set_options(
        edit_rules(config, sides=SideAssignment(value)), *config.match_config.options
    )


def _set_options(config: TournamentConfig, *keys: str) -> TournamentConfig:
    """Enable the optional rules in `keys`. Bidding follows the side assignment instead."""
    game = _get_game(config)
    flags = dict.fromkeys(keys, True)
    flags[features.find_bidding_option(game) or SideAssignment.BIDDING] = (
        config.rules.sides is SideAssignment.BIDDING
    )
    options = match_options.resolve_option_keys(
        game, {match_options.to_flag_name(key): value for key, value in flags.items()}
    )
    return config.with_changes(match_config=config.match_config.with_changes(options=options))


def _set_pace(config: TournamentConfig, name: str) -> TournamentConfig:
    old_pace, pace = config.match_config.pace, TIME_CONTROLS[name]
    if name == old_pace.name:
        return config
    if pace.is_live != old_pace.is_live:
        days = resolve_vacation_days(None, pace, fixed_rounds=bool(config.fixed_rounds))
        config = config.with_changes(vacation_days=days)
    match_config = config.match_config.with_changes(pace=pace, adjutant=not pace.is_live)
    return config.with_changes(match_config=match_config)


def _set_restrictions(config: TournamentConfig, **changes: Any) -> TournamentConfig:
    return config.with_changes(restrictions=config.restrictions.with_changes(**changes))


STEPS: Mapping[str, Handler] = {
    **{step: _create_show_handler(step) for step in _PANEL_BUILDERS},
    "form": _open_form,
    "save": _save_form,
    "set-deputy": _set_deputy,
    "set-champion-role": _set_champion_role,
    "set-format": _create_edit_handler(_set_format, "format"),
    "set-sides": _create_edit_handler(_set_sides, "format"),
    "set-seasons": _create_edit_handler(
        lambda config, flag: edit_rules(config, recurring=flag == "1"), "format"
    ),
    "set-check-in": _create_edit_handler(
        lambda config, flag: edit_rules(config, check_in=flag == "1"), "edit"
    ),
    "set-pace": _create_edit_handler(_set_pace, "pace"),
    "set-options": _create_edit_handler(_set_options, "pace"),
    "restrict-invited": _create_edit_handler(
        lambda config, flag: _set_restrictions(config, invitation_only=flag == "1"), "restrict"
    ),
    "restrict-role": _create_edit_handler(
        lambda config, role_id=0: _set_restrictions(config, role_id=int(role_id) or None),
        "restrict",
    ),
    "restrict-clear": _create_edit_handler(
        lambda config: config.with_changes(restrictions=EntryRestrictions()), "restrict"
    ),
}
