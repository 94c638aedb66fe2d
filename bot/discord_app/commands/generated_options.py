"""Slash command options that are generated from the games' declarations."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple

from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.interactions.autocomplete import Completer
from bot.discord_app.interactions.responses import Handler, Reply

REQUIRED = inspect.Parameter.empty


class SlashOption(NamedTuple):
    name: str
    help_text: str
    annotation: object = bool
    default: object = False
    """`REQUIRED` for an option that has no default."""
    completer: Completer | None = None
    choices: Sequence[app_commands.Choice[str]] = ()


def expand_parameter(
    placeholder: str, options: Sequence[SlashOption]
) -> Callable[[Handler], Callable[..., Awaitable[Reply]]]:
    """Return a decorator that replaces the handler's parameter `placeholder` with `options`.

    discord.py derives a command's options from its callback's signature, so `options` take the
    position of `placeholder`. The handler receives their values in it, as a dict by option name.
    """
    # An option's name may be a Python keyword, such as `from`.
    by_parameter = {f"{placeholder}_{index}": option for index, option in enumerate(options)}
    generated_parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=option.default,
            annotation=option.annotation,
        )
        for name, option in by_parameter.items()
    ]

    def decorate_handler(handler: Handler) -> Handler:
        @wraps(handler)
        async def call_handler(interaction: Interaction, /, **arguments: Any) -> Reply:
            values = {option.name: arguments.pop(name) for name, option in by_parameter.items()}
            return await handler(interaction, **arguments, **{placeholder: values})

        signature = inspect.signature(handler)
        if duplicates := signature.parameters.keys() & {option.name for option in options}:
            raise ValueError(f"{handler.__name__} already has the options {sorted(duplicates)}")
        parameters = list(signature.parameters.values())
        index = list(signature.parameters).index(placeholder)
        parameters[index : index + 1] = generated_parameters
        call_handler.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        for name, option in by_parameter.items():
            app_commands.rename(**{name: option.name})(call_handler)
            app_commands.describe(**{name: option.help_text})(call_handler)
            if option.choices:
                app_commands.choices(**{name: list(option.choices)})(call_handler)
            if option.completer:
                app_commands.autocomplete(**{name: option.completer})(call_handler)
        return call_handler

    return decorate_handler


def format_option_help(help_text: str, game_titles: Sequence[str]) -> str:
    """Return `help_text`, after the game's title if only one game declares the option."""
    return f"{game_titles[0]}: {help_text}" if len(game_titles) == 1 else help_text
