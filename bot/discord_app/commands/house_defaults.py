"""Applies a server's house defaults to the options that a command left out.

A default is skipped wherever it would conflict with a typed option.
"""

from collections.abc import Mapping, Sequence

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands.match_options import Flags, get_flag_name
from bot.models.server_settings import HouseDefaults, ServerSettings
from bot.presentation.games.presenter import Presenter
from bot.presentation.games.registry import PRESENTERS
from bot.services.server_settings import require_offered_game
from engine.competition.time_controls import TIME_CONTROLS
from engine.core import features

FALLBACK_PACE = "daily"

TypedFlags = Mapping[str, bool | str | None]
"""As `Flags`, with None for an option that was left out."""


async def get_server_settings(interaction: Interaction) -> ServerSettings:
    return await interaction.client.services.server_settings.get_settings(interaction.guild_id)


def find_default_game(settings: ServerSettings, presenters: Sequence[Presenter]) -> str | None:
    """Return the house game if it is on offer and in `presenters`, or else the first that is."""
    keys = [it.game.key for it in presenters if settings.offers_game(it.game.key)]
    return settings.defaults.game if settings.defaults.game in keys else next(iter(keys), None)


def resolve_game(
    settings: ServerSettings,
    typed_game: str | None,
    presenters: Sequence[Presenter],
    flags: TypedFlags,
) -> str:
    """Return the key of the game to play, or raise a `UserError` if it is not on offer."""
    typed_names = {name for name, is_enabled in flags.items() if is_enabled}
    compatible = [
        presenter
        for presenter in presenters
        if typed_names
        <= {get_flag_name(*it) for it in features.get_options(presenter.game).items()}
    ]
    game = typed_game or find_default_game(settings, presenters) or presenters[0].game.key
    if not typed_game and game == settings.defaults.game:
        game = find_default_game(settings, compatible) or game
    require_offered_game(settings, PRESENTERS[game].game)
    return game


def resolve_pace(
    defaults: HouseDefaults, reserve_hours: int | None, *, needs_clock: bool = False
) -> str:
    """Return the key of the time control for a command that has no `pace`."""
    time_control = TIME_CONTROLS.get(defaults.pace or FALLBACK_PACE)
    if (
        time_control is None
        or (needs_clock and not time_control.is_timed)
        or (reserve_hours is not None and not time_control.allowance)
    ):
        return FALLBACK_PACE
    return time_control.name


def resolve_flags(
    defaults: HouseDefaults, game: str, flags: TypedFlags, *, has_side: bool = False
) -> Flags:
    """Return `flags`, with the house's optional rules for `game` where none was typed."""
    house_values: Flags = {
        get_flag_name(key, option): key if option.group else True
        for key, option in features.get_options(PRESENTERS[game].game).items()
        if key in defaults.options and not (option.is_bidding and has_side)
    }
    return {
        name: house_values.get(name, False) if value is None else value
        for name, value in flags.items()
    }
