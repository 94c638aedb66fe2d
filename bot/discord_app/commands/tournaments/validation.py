"""The checks and derived values that creating and editing a tournament share."""

from typing import Any

import discord

from bot.discord_app import role_checks
from bot.discord_app.base_client import Interaction
from bot.models.server_settings import ServerSettings
from bot.models.tournament import TournamentConfig
from bot.presentation.messages import escaping
from bot.presentation.messages.time_formatting import format_duration
from bot.services.tournaments.deadlines import get_default_round_length
from engine.core import features
from engine.core.errors import InvalidInputError
from engine.core.game import AnyGame
from engine.core.text import to_slug

MAX_NAME_LENGTH = 60
MIN_ROUND_DAYS, MAX_ROUND_DAYS = 0.02, 365.0
MIN_LIVE_MINUTES, MAX_LIVE_MINUTES = 3, 180
MAX_RESERVE_HOURS = 720


def complete_config(config: TournamentConfig, game: AnyGame, pack: Any) -> TournamentConfig:
    """Return `config` with a clean name and, unless it is fixed, an estimated round length.

    Raise `InvalidInputError` if its name or its round length is invalid.
    """
    if not to_slug(config.name):
        raise InvalidInputError("Give the tournament a name with a letter or a digit in it.")
    time_control, round_length = config.match_config.pace, config.round_length
    if not config.fixed_rounds:
        assert isinstance(game, features.HasTurnLimit)
        turn_count = game.count_turns(pack, frozenset(config.match_config.options))
        round_length = get_default_round_length(time_control, turn_count)
    if round_length < (min_round_length := 2 * (time_control.allowance or time_control.reserve)):
        raise InvalidInputError(
            f"At this pace a round needs at least {format_duration(min_round_length)}. Raise "
            "`round_days`."
        )
    return config.with_changes(
        name=escaping.strip_control_characters(config.name), round_length=round_length
    )


def require_valid_champion_role(
    interaction: Interaction, role: discord.Role, settings: ServerSettings
) -> None:
    assert isinstance(interaction.user, discord.Member)
    role_checks.require_assignable_by(interaction.user, role)
    if problem := role_checks.find_champion_role_problem(role, settings):
        raise InvalidInputError(f"{problem} A champion's role is optional.")
