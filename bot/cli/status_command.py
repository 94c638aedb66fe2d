"""`sandtable status`."""

from typing import Annotated
lazy import asyncio
lazy import time
lazy from datetime import UTC, datetime

import typer
lazy import msgspec
lazy from rich.console import Console
lazy from rich.filesize import decimal as format_size
lazy from rich.table import Column, Table

from bot.cli.errors import exit_on_known_errors, load_settings
from engine.core.text import format_count
lazy from bot.models.match_config import NO_SERVER
lazy from bot.presentation.messages.escaping import strip_control_characters
lazy from bot.services import status_report
lazy from bot.services.status_report import StatusReport
lazy from bot.store.usage import ServerUsage

_COUNT_HEADERS = ("Running", "Ended", "Players", "Tourn.", "Outbox")


def show_status(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Show each server's usage, the outbox backlog and recent errors. Safe while the bot runs."""
    with exit_on_known_errors():
        report = asyncio.run(status_report.read_status(load_settings().database, int(time.time())))
    if as_json:
        content = msgspec.to_builtins(report)
        for server in content["servers"]:
            server["id"] = str(server["id"])  # JavaScript would round a Discord id.
        typer.echo(msgspec.json.format(msgspec.json.encode(content)))
        return
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(*_format_summary(report), "", sep="\n")
    console.print(_build_server_table(report.servers) if report.servers else "No servers yet.")
    console.print("", *_format_errors(report), sep="\n", soft_wrap=True)


def _format_time(timestamp: int | None, time_format: str = "%Y-%m-%d %H:%M UTC") -> str:
    return datetime.fromtimestamp(timestamp, UTC).strftime(time_format) if timestamp else "never"


def _format_summary(report: StatusReport) -> list[str]:
    backups, outbox = report.backups, report.outbox
    values = {
        "Bot": "connected"
        if report.is_connected
        else f"not connected (last connected: {_format_time(report.last_connected_at)})",
        "Database": format_size(report.database_bytes),
        "Backups": f"{backups.count}, the latest from {_format_time(backups.latest_at)}"
        if backups.count
        else "none",
        "Outbox": f"{format_count(outbox.pending_posts, 'post')}, the oldest from "
        f"{_format_time(outbox.oldest_queued_at)}"
        if outbox.pending_posts
        else "empty",
    }
    if damaged_count := sum(server.damaged_matches for server in report.servers):
        values["Damaged"] = f"{damaged_count} of the running matches"
    return [f"{label:<10}{value}" for label, value in values.items()]


def _build_server_table(servers: list[ServerUsage]) -> Table:
    table = Table(
        Column("Server", overflow="fold"),
        *(Column(header, justify="right", no_wrap=True) for header in _COUNT_HEADERS),
        Column("Last move", no_wrap=True),
        box=None,
        pad_edge=False,
    )
    for server in servers:
        counts = (
            server.running_matches,
            server.finished_matches,
            server.active_players,
            server.running_tournaments,
            server.pending_posts,
        )
        last_move = _format_time(server.last_move_at, "%Y-%m-%d")
        table.add_row(_format_server(server), *(f"{count:,}" for count in counts), last_move)
    return table


def _format_server(server: ServerUsage) -> str:
    if server.id == NO_SERVER:
        return "Direct messages"
    name = "(left)" if server.is_removed else strip_control_characters(server.name or "")
    return f"{name} {server.id}".strip()


def _format_errors(report: StatusReport) -> list[str]:
    period = f"in the last {status_report.RECENT_ERROR_DAYS} days"
    lines = [
        f"{_format_time(error.timestamp)}  {error.level}: {strip_control_characters(error.message)}"
        + (f" ({error.count} times)" if error.count > 1 else "")
        for error in report.errors
    ]
    return [f"Errors {period}, newest first", *lines] if lines else [f"No errors {period}."]
