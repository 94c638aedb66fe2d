"""Collects the names that players, hosts and pack authors type, or that Discord holds."""

import inspect
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import typer
from pydantic import AliasChoices

from bot.cli import app
from bot.discord_app import client
from bot.discord_app.commands import match_commands
from bot.presentation import components, tournaments
from bot.presentation.games.features import get_layers
from bot.presentation.games.registry import GAMES, PRESENTERS
from bot.services.catalogue import Catalogue, parse_pack
from bot.settings import Settings
from engine.games.rommels_war import referee
from tests.bot.store.releases.fixtures import open_services
from tests.released.compatibility import NO_DEFAULT, format_key
from tests.released.type_schemas import describe_pydantic_model

PROJECT_ROOT = Path(__file__).parents[2]
REFEREE_CASE = """{"position": {"turn": 1, "side": "axis", "blocks": [
    {"id": "a", "side": "axis", "kind": "tank", "strength": 4, "at": "gazala"}]}}"""


def _format_option_key(name, required, default):
    # Only plain values are compared: each library has its own sentinel for "no default".
    is_plain = isinstance(default, str | int)
    default = getattr(default, "value", default) if is_plain else NO_DEFAULT
    return format_key(name, required=required, default=default)


async def collect_slash_commands():
    async with open_services() as services:
        commands = list(client.SandtableClient(services).tree.walk_commands())
    return {
        command.qualified_name: {
            _format_option_key(option.display_name, option.required, option.default): (
                {option.type.name: [choice.value for choice in option.choices]}
                if option.choices
                else option.type.name
            )
            for option in command.parameters
        }
        for command in commands
        if hasattr(command, "parameters")
    }


def collect_custom_ids():
    return {
        "prefixes": {
            name: _describe_arguments(handler)
            for name, handler in client.COMPONENT_HANDLERS.items()
        },
        "do": [components.UNDO, components.STANDING_ORDERS],
        "layer": {key: list(get_layers(presenter)) for key, presenter in PRESENTERS.items()},
        "pick": list(match_commands._MATCH_COMMANDS),
        "table": [kind.value for kind in tournaments.ReportType],
    }


def _describe_arguments(handler):
    """Describe the arguments that follow the prefix in a `custom_id`, which are positional."""
    _interaction, *parameters = inspect.signature(handler).parameters.values()
    return {
        format_key(
            f"{index}:{parameter.name}",
            required=parameter.default is parameter.empty
            and parameter.kind is not parameter.VAR_POSITIONAL,
        ): "string"
        for index, parameter in enumerate(parameters)
        if parameter.kind is not parameter.KEYWORD_ONLY
    }


def collect_cli():
    commands, group = {}, typer.main.get_command(app)
    for name in group.list_commands(None):
        commands[name], command = {}, group.get_command(None, name)
        arguments = [item for item in command.params if item.param_type_name == "argument"]
        for item in command.params:
            is_argument = item in arguments
            flags = [f"{arguments.index(item)}:{item.name}"] if is_argument else item.opts
            for flag in [*flags, *item.secondary_opts]:
                key = _format_option_key(flag, item.required, item.default)
                commands[name][key] = item.param_type_name
    return commands


def collect_benchmarks():
    command = [sys.executable, "-m", "benchmarks", "--help"]
    usage = subprocess.run(command, cwd=PROJECT_ROOT, capture_output=True, text=True, check=True)
    names = re.search(r"\{(.*?)\}", usage.stdout)[1].split(",")
    # The runner derives each module's name from the benchmark's.
    return [name for name in names if find_spec(f"benchmarks.{name.replace('-', '_')}")]


def collect_settings():
    variables, defaults = {}, Settings.model_construct().model_dump(mode="json")
    for name, field in Settings.model_fields.items():
        alias = field.validation_alias or Settings.model_config.get("env_prefix", "") + name
        for variable in alias.choices if isinstance(alias, AliasChoices) else [alias]:
            key = format_key(variable.upper(), required=field.is_required())
            variables[key] = repr(defaults.get(name))
    return variables


def _load_standard_pack(game_key):
    game, _, source = Catalogue(GAMES).get_standard_pack(game_key)
    return parse_pack(game, source)


def collect_pack_keys():
    return {key: describe_pydantic_model(type(_load_standard_pack(key))) for key in PRESENTERS}


def collect_referee_keys():
    response = referee.judge_case(_load_standard_pack("rommels-war"), REFEREE_CASE)
    return {
        "case": describe_pydantic_model(referee.RefereeCase),
        "order": describe_pydantic_model(referee.OrderHeader),
        "orders": {
            name: describe_pydantic_model(model)
            for name, (_, model) in referee._ORDER_TYPES.items()
        },
        "answer": list(response),
        "answer.awaiting": list(response["awaiting"]),
        "answer.blocks": list(response["blocks"]["a"]),
        "answer.views": {audience: list(view) for audience, view in response["views"].items()},
    }
