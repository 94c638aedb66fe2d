"""Describes the current value of each of a tournament's editable settings."""

from collections.abc import Iterable
from typing import assert_never

from bot.models.admission import Setting
from bot.presentation.messages import status, text
from bot.presentation.tournaments import admission_text, league_text, tournament_messages
from bot.services.tournaments.repository import TournamentView


def format_setting_lines(tournament: TournamentView, settings: Iterable[Setting]) -> list[str]:
    # A league's format and round length share their lines.
    lines = (line for setting in settings for line in _format_setting(tournament, setting))
    return list(dict.fromkeys(lines))


def _format_setting(tournament: TournamentView, setting: Setting) -> list[str]:
    config = tournament.config
    match setting:
        case Setting.NAME:
            return [f"- Its name is {tournament_messages.format_title(tournament)}"]
        case Setting.START:
            return [f"- {tournament_messages.format_start(tournament).removesuffix('.')}"]
        case Setting.FORMAT:
            lines = [f"- {tournament_messages.describe_format(tournament)}"]
            if config.rules.is_league:
                lines.append(f"- {league_text.describe_format(tournament)}")
            return lines
        case Setting.CAP:
            return [f"- Up to {config.rules.cap:,} players"]
        case Setting.MATCH_CONFIG:
            return status.format_config_lines(config.match_config)
        case Setting.ROUND_LENGTH:
            vacation_lines = tournament_messages.describe_vacations(tournament) or ["- No vacation"]
            return [f"- {tournament_messages.describe_round_rule(tournament)}", *vacation_lines]
        case Setting.DEPUTY:
            if config.deputy is None:
                return ["- No deputy"]
            return [f"- The deputy is {text.format_name(tournament.users_by_id[config.deputy])}"]
        case Setting.CHAMPION_ROLE:
            role_text = f"the <@&{config.champion_role}>" if config.champion_role else "no"
            return [f"- The champion gets {role_text} role"]
        case Setting.RESTRICTIONS:
            return [f"- {admission_text.format_restrictions(config.restrictions)}"]
        case Setting.SEEDS:
            return [f"- {admission_text.format_seeds(tournament, 250)}"]
        case _:
            assert_never(setting)
