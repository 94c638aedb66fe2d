"""The commands that back up and restore the database."""

from pathlib import Path
from typing import Annotated
lazy import asyncio

import typer

from bot.cli.errors import exit_on_known_errors, load_settings
from engine.core.text import format_count
lazy from bot.presentation.games.catalogue_factory import create_catalogue
lazy from bot.services.restore import restore_backup
lazy from bot.store import files


def back_up_database(file: Annotated[Path, typer.Argument(help="A new file to write.")]) -> None:
    """Copy the database. This is safe while the bot runs."""
    with exit_on_known_errors():
        files.create_backup(load_settings().database, file)
    typer.echo(f"Saved {file}. It holds the secrets of running matches, so keep it private.")


def restore_database(file: Annotated[Path, typer.Argument(help="A backup.")]) -> None:
    """Put a backup in the database's place. Stop the bot first."""
    with exit_on_known_errors():
        report = asyncio.run(restore_backup(file, load_settings().database, create_catalogue()))
    replaced_path = report.replaced_path
    typer.echo(
        f"Restored {file}."
        + (f" The database that it replaced is {replaced_path}." if replaced_path else "")
    )
    if report.erasure_count or report.copied_match_ids or not report.skip_reason:
        typer.echo(
            f"Carried over {format_count(report.erasure_count, 'erasure')} and "
            f"{format_count(len(report.copied_match_ids), 'match ending')}."
        )
    for match_id in report.cancelled_match_ids:
        typer.echo(f"Match {match_id} had ended, but its log could not be copied. It is cancelled.")
    for id in report.copied_tournament_ids:
        typer.echo(f"Carried over the ending of tournament {id}.")
    for id in report.cancelled_tournament_ids:
        typer.echo(f"Tournament {id} had ended, but its log could not be copied. It is cancelled.")
    if report.ambiguous_erasure_count:
        typer.echo(
            f"Could not carry over {format_count(report.ambiguous_erasure_count, 'erasure')}: the "
            "databases gave the same ids to different people. Ask players to repeat /forget-me."
        )
    if report.skip_reason:
        typer.echo(f"Could not carry over from the replaced database: {report.skip_reason}")
        typer.echo(
            "People forgotten since the backup may be remembered, and ended matches may resume."
        )
