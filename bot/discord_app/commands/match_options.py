"""The sides, computer levels and optional rules that the games declare for a new match."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from discord import app_commands

from bot.discord_app.commands.generated_options import SlashOption, format_option_help
from bot.discord_app.payloads import MAX_OPTION_LENGTH
from bot.presentation.games.presenter import Presenter
from engine.core import features
from engine.core.errors import InvalidInputError
from engine.core.features import MatchOption
from engine.core.game import AnyGame
from engine.core.text import join_words

Flags = Mapping[str, bool | str]
"""The value of each optional rule by its slash option's name. A group's value is an option key."""


def to_flag_name(option_key: str) -> str:
    return option_key.replace("-", "_")


def get_flag_name(key: str, option: MatchOption) -> str:
    """Return the name of the slash option that sets `option`."""
    return to_flag_name(option.group.name if option.group else key)


def build_flag_options(
    presenters: Iterable[Presenter], is_included: Callable[[MatchOption], bool] | None = None
) -> list[SlashOption]:
    """Return a slash option for each optional rule, or group of them, that passes `is_included`."""
    help_texts, game_titles = dict[str, str](), defaultdict[str, dict[str, None]](dict)
    labels = defaultdict[str, dict[str, str]](dict)
    for presenter in presenters:
        for key, option in features.get_options(presenter.game).items():
            if is_included is None or is_included(option):
                name = get_flag_name(key, option)
                help_texts.setdefault(name, (option.group or option).help_text)
                game_titles[name][presenter.game.title] = None
                if option.group:
                    labels[name].setdefault(key, f"{option.label}: {option.help_text}")
    return [
        SlashOption(
            name,
            format_option_help(help_text, list(game_titles[name])),
            str | None if labels[name] else bool | None,
            None,
            choices=[app_commands.Choice(name=it, value=key) for key, it in labels[name].items()],
        )
        for name, help_text in help_texts.items()
    ]


def build_side_choices(presenters: Iterable[Presenter]) -> list[app_commands.Choice[str]]:
    side_names = _merge_labels(presenter.side_names for presenter in presenters)
    return [app_commands.Choice(name=name, value=key) for key, name in side_names.items()]


def build_level_choices(presenters: Iterable[Presenter]) -> list[app_commands.Choice[str]]:
    levels = _merge_labels(features.get_levels(presenter.game) for presenter in presenters)
    return [
        app_commands.Choice(name=f"{key.capitalize()}: {text}"[:MAX_OPTION_LENGTH], value=key)
        for key, text in levels.items()
    ]


def _merge_labels(mappings: Iterable[Mapping[str, str]]) -> dict[str, str]:
    """Return the union of `mappings`. The first label for a key takes precedence."""
    labels: dict[str, str] = {}
    for mapping in mappings:
        for key, label in mapping.items():
            labels.setdefault(key, label)
    return labels


def resolve_option_keys(game: AnyGame, flags: Flags) -> tuple[str, ...]:
    """Return the keys that `flags` select, or raise `InvalidInputError` if `game` refuses them."""
    keys_by_name = {to_flag_name(key): key for key in features.get_options(game)}
    selections = {
        name: to_flag_name(value) if isinstance(value, str) else name
        for name, value in flags.items()
        if value
    }
    if unsupported_names := [
        f"`{name}`" for name, selection in selections.items() if selection not in keys_by_name
    ]:
        raise InvalidInputError(
            f"{game.title} is not played with {join_words(unsupported_names, 'or')}. "
            "Leave that out."
        )
    keys = tuple(key for name, key in keys_by_name.items() if name in selections.values())
    features.require_compatible_options(game, keys)
    return keys


def resolve_staff_plan(game: AnyGame, requested: bool | None, *, is_rated: bool) -> bool:
    """Return whether a new match has the staff plan, which by default it does if it can."""
    is_supported = isinstance(game, features.HasStaffPlan)
    if requested and not is_supported:
        raise InvalidInputError(f"{game.title} has no staff plan. Leave out `staff_plan`.")
    if requested and is_rated:
        raise InvalidInputError(
            "A rated match has no staff plan. Leave out `staff_plan` or `rated`."
        )
    return is_supported and not is_rated and requested is not False


def require_supported_choices(presenter: Presenter, side: str | None, level: str | None) -> None:
    """Raise `InvalidInputError` if the game does not declare `side` or `level`."""
    title, levels = presenter.game.title, features.get_levels(presenter.game)
    if side and side not in presenter.side_names:
        side_names = join_words(presenter.side_names.values(), "or")
        raise InvalidInputError(f"In {title}, `side` must be {side_names}.")
    if level and not levels:
        raise InvalidInputError(f"{title} has no computer opponent. Leave out `computer`.")
    if level and level not in levels:
        level_names = join_words([key.capitalize() for key in levels], "or")
        raise InvalidInputError(f"In {title}, `computer` must be {level_names}.")
