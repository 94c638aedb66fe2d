"""The `sandtable` command. Imports are lazy, so that each subcommand loads only what it uses."""

from typing import Annotated, Any
lazy from importlib import metadata

import typer
from typer.core import TyperGroup

from bot.cli import database_commands, process_commands, status_command, validation_commands
from bot.cli.game_commands import GAME_COMMANDS, build_game_command


class LazyCommandGroup(TyperGroup):
    """Builds the game commands on demand, because importing the registry is slow."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [*super().list_commands(ctx), *GAME_COMMANDS]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in GAME_COMMANDS:
            return build_game_command(cmd_name, GAME_COMMANDS[cmd_name])
        return super().get_command(ctx, cmd_name)


app = typer.Typer(
    cls=LazyCommandGroup,
    help="Play Rommel's War and other desert wargames on Discord.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        typer.echo(f"sandtable {metadata.version('sandtable')}")
        raise typer.Exit


@app.callback()
def _read_global_options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Declares the options that precede a subcommand."""


app.command(name="serve")(process_commands.serve_bot)
app.command(name="referee")(validation_commands.run_referee)
app.command(name="check-pack")(validation_commands.check_pack)
app.command(name="backup")(database_commands.back_up_database)
app.command(name="restore")(database_commands.restore_database)
app.command(name="health")(process_commands.check_health)
app.command(name="status")(status_command.show_status)
app.command(name="verify")(validation_commands.verify_export_file)
