"""The commands that play games. Their options come from the registry."""

import inspect
import json
from collections import Counter
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated
lazy import asyncio
lazy import threading
lazy import webbrowser
lazy from importlib.util import find_spec

import typer
lazy from rich.console import Console
lazy from rich.progress import track
lazy from simcord import SetupError

from bot.cli.errors import exit_on_known_errors, exit_with_error, load_settings
from engine.core import features
from engine.core.text import resolve_unique_name
lazy from bot.presentation.games.catalogue_factory import create_catalogue
lazy from bot.presentation.games.registry import DEFAULT_GAME, PRESENTERS
lazy from bot.sandbox.session import HUMAN, run_sandbox
lazy from bot.services.catalogue import Catalogue
lazy from bot.services.selfplay import RANDOM_PLAYER, play_games

GameName = Annotated[str, typer.Option("--game", help="Which game.")]


def _resolve_game_key(catalogue: Catalogue, text: str) -> str:
    return resolve_unique_name(
        text, {key: (key, game.title) for key, game in catalogue.games.items()}, "game"
    )


def start_sandbox(
    game: GameName,
    opponent: Annotated[
        str, typer.Option(help="A computer level, or human for two seats.")
    ] = "colonel",
    pack: Annotated[Path | None, typer.Option(help="A pack file to try.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: any.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Play on a simulated Discord in the browser. No token is needed, and nothing is kept."""
    if find_spec("simcord") is None:
        exit_with_error("The sandbox needs its extra. In a clone, run: pip install '.[sandbox]'")

    def report_url(url: str) -> None:
        typer.echo(f"Sandbox: {url}")
        typer.echo("Press Orders to play, or type /tutorial. Ctrl-C stops it.")
        if browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with exit_on_known_errors():
        catalogue = create_catalogue(load_settings().packs)
        pack_file = (
            catalogue.add_pack(pack)
            if pack
            else catalogue.get_standard_pack(_resolve_game_key(catalogue, game))
        )
        opponent_names = {name: [name] for name in (*features.get_levels(pack_file.game), HUMAN)}
        opponent_name = (
            resolve_unique_name(opponent, opponent_names, "opponent")
            if features.get_levels(pack_file.game)
            else HUMAN
        )
        try:
            asyncio.run(run_sandbox(catalogue, pack_file, opponent_name, port, report_url))
        except SetupError as error:
            exit_with_error(f"The sandbox cannot start: {error}")


def run_selfplay(
    game: GameName,
    games: Annotated[int, typer.Option(min=1, help="How many games to play.")] = 100,
    seed: Annotated[int, typer.Option(help="The same seed plays the same games.")] = 1,
    effort: Annotated[
        int | None, typer.Option(min=1, help="Simulations for each turn, at levels that search.")
    ] = None,
    **players_by_side: str,
) -> None:
    """Play whole games, and check that each replays from its stored events."""
    with exit_on_known_errors():
        catalogue = create_catalogue()
        rules, _, source = catalogue.get_standard_pack(_resolve_game_key(catalogue, game))
        player_names = {name: [name] for name in (RANDOM_PLAYER, *features.get_levels(rules))}
        players = dict.fromkeys(rules.sides, RANDOM_PLAYER)
        for parameter_name, text in players_by_side.items():
            side = parameter_name.replace("_", "-")
            player = resolve_unique_name(text, player_names, "player")
            if side in players:
                players[side] = player
            elif player != RANDOM_PLAYER:
                exit_with_error(f"{rules.title} has no such side. Leave out --{side}.")
    console = Console(stderr=True)
    results = play_games(rules, source, players, games, seed, effort)
    tracked_results = track(
        results, "Playing", games, console=console, disable=not console.is_terminal
    )
    game_results = [result._replace(log="") for result in tracked_results]
    wins = Counter(result.winner for result in game_results)
    summary = {
        "games": games,
        "finished": sum(result.finished for result in game_results),
        "replayed": sum(result.replayed for result in game_results),
        "wins": {side: wins[side] for side in rules.sides},
    }
    print(json.dumps(summary))
    if not games == summary["finished"] == summary["replayed"]:
        raise typer.Exit(1)


GAME_COMMANDS: dict[str, Callable[..., None]] = {
    "sandbox": start_sandbox,
    "selfplay": run_selfplay,
}


def build_game_command(name: str, function: Callable[..., None]) -> object:
    """Return `function` as a command, with its signature completed from the registry.

    `game` gets the default game, and a `**` parameter becomes one option for each side.
    """
    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            parameters += _build_side_parameters()
        elif parameter.name == "game":
            parameters.append(parameter.replace(default=DEFAULT_GAME))
        else:
            parameters.append(parameter)

    @wraps(function)
    def run_command(**options: object) -> None:
        function(**options)

    run_command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command_app = typer.Typer(add_completion=False)
    command_app.command(name=name)(run_command)
    return typer.main.get_command(command_app)


def _build_side_parameters() -> list[inspect.Parameter]:
    """Return an option for each side of every game that has a computer opponent."""
    side_names: dict[str, str] = {}
    for presenter in PRESENTERS.values():
        if features.get_levels(presenter.game):
            for side, side_name in presenter.side_names.items():
                side_names.setdefault(side, side_name)
    return [
        inspect.Parameter(
            side.replace("-", "_"),
            inspect.Parameter.KEYWORD_ONLY,
            default=RANDOM_PLAYER,
            annotation=Annotated[
                str, typer.Option(help=f"Who plays the {side_name}: random, or a level.")
            ],
        )
        for side, side_name in side_names.items()
    ]
