"""The slash commands that give an order, generated from the commands that the games declare."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import order_panel
from bot.discord_app.commands.generated_options import (
    REQUIRED,
    SlashOption,
    expand_parameter,
    format_option_help,
)
from bot.discord_app.interactions import match_resolver
from bot.discord_app.interactions.autocomplete import (
    MAX_QUERY_LENGTH,
    Completer,
    Suggestions,
    build_completer,
    strip_notes,
)
from bot.discord_app.interactions.match_resolver import (
    MATCH_OPTION_HELP,
    MatchCommand,
    MatchName,
    require_seat,
)
from bot.discord_app.interactions.responses import Command, Reply, sends_reply
from bot.presentation.games.features import (
    HasAutocomplete,
    HasTypedCommands,
    TypedCommand,
    TypedOption,
    get_typed_commands,
)
from bot.presentation.games.presenter import Fields
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.messages import status
from bot.services.matches.match_view import MatchView
from engine.core.errors import InvalidInputError
from engine.core.text import join_words

OrderText = app_commands.Range[str, 1, MAX_QUERY_LENGTH]


def build_commands() -> list[Command]:
    """Return the typed commands that have options."""
    return [
        _build_command(name, command)
        for name, command in _merge_commands().items()
        if command.options
    ]


def build_match_commands() -> dict[str, MatchCommand]:
    """Return the typed commands without options, which a menu of matches can resume."""
    return {
        name: MatchCommand(command.description, partial(_run_typed_order, name, {}))
        for name, command in _merge_commands().items()
        if not command.options
    }


def _merge_commands() -> dict[str, TypedCommand]:
    """Return one command for each declared name. The first game's text takes precedence."""
    declarations = defaultdict[str, dict[str, TypedCommand]](dict)
    for presenter in PRESENTERS.values():
        for name, command in get_typed_commands(presenter).items():
            declarations[name][presenter.game.title] = command
    return {
        name: TypedCommand(next(iter(by_title.values())).description, _merge_options(by_title))
        for name, by_title in declarations.items()
    }


def _merge_options(commands_by_title: Mapping[str, TypedCommand]) -> dict[str, TypedOption]:
    """Return the union of the options. One is required only if every game requires it."""
    declarations = defaultdict[str, dict[str, TypedOption]](dict)
    for title, command in commands_by_title.items():
        for name, option in command.options.items():
            declarations[name][title] = option
    merged_options = {}
    for name, by_title in declarations.items():
        options = list(by_title.values())
        if len({option.is_flag for option in options}) > 1:
            raise ValueError(f"option {name!r} has different types in {join_words(by_title)}")
        merged_options[name] = options[0]._replace(
            help_text=format_option_help(options[0].help_text, list(by_title)),
            is_required=sum(option.is_required for option in options) == len(commands_by_title),
        )
    return merged_options


def _build_command(name: str, command: TypedCommand) -> Command:
    options = [_build_option(name, field, option) for field, option in command.options.items()]

    @app_commands.command(name=name, description=command.description)
    @app_commands.describe(match=MATCH_OPTION_HELP)
    @app_commands.autocomplete(match=match_resolver.suggest_match)
    @sends_reply
    @expand_parameter("values", options)
    async def run_command(
        interaction: Interaction, *, values: Mapping[str, object], match: MatchName | None = None
    ) -> Reply:
        match_view = await match_resolver.resolve_match(interaction, match)
        return await _run_typed_order(name, _collect_fields(values), interaction, match_view)

    return run_command


def _build_option(command: str, field: str, option: TypedOption) -> SlashOption:
    if option.is_flag:
        return SlashOption(field, option.help_text)
    default = REQUIRED if option.is_required else None
    return SlashOption(
        field, option.help_text, OrderText, default, _build_field_completer(command, field)
    )


def _build_field_completer(command: str, field: str) -> Completer:
    async def suggest_values(interaction: Interaction, query: str) -> Suggestions:
        fields = _collect_fields(dict(iter(interaction.namespace)))
        match_view = await match_resolver.resolve_match(interaction, fields.get("match"))
        presenter = status.get_presenter(match_view)
        declaration = get_typed_commands(presenter).get(command)
        if declaration and field in declaration.options and isinstance(presenter, HasAutocomplete):
            return presenter.suggest_values(
                match_view.view, command, field, _strip_field_notes(fields)
            )
        return {}

    return build_completer(suggest_values)


def _collect_fields(options: Mapping[str, object]) -> Fields:
    return {name: str(value) for name, value in options.items() if value and str(value).strip()}


def _strip_field_notes(fields: Fields) -> Fields:
    return {name: strip_notes(value) for name, value in fields.items()}


async def _run_typed_order(
    command: str, fields: Fields, interaction: Interaction, match_view: MatchView
) -> Reply:
    require_seat(match_view)
    presenter = status.get_presenter(match_view)
    title = presenter.game.title
    if not (isinstance(presenter, HasTypedCommands) and command in presenter.commands):
        raise InvalidInputError(f"{title} has no `/{command}`. Use `/orders`.")
    options = presenter.commands[command].options
    if unsupported_fields := [f"`{name}`" for name in fields if name not in options]:
        raise InvalidInputError(
            f"{title} has no use for {join_words(unsupported_fields)}. Leave that out."
        )
    action_result = presenter.parse_command(match_view.view, command, _strip_field_notes(fields))
    return await order_panel.apply_action_result(interaction, match_view, action_result)
