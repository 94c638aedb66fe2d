"""Turns invalid settings and known errors into a message and an exit status."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer
lazy from pydantic import ValidationError

from engine.core.errors import UserError
lazy from bot.models.errors import StoreError
lazy from bot.services.catalogue import PackError
lazy from bot.settings import Settings
lazy from engine.core.validation import format_validation_errors

CONFIG_ERROR_STATUS = 78
"""The exit status that tells a supervisor that a restart will not help."""


def exit_with_error(message: object, status: int = 1) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(status)


@contextmanager
def exit_on_known_errors(status: int = 1) -> Iterator[None]:
    try:
        yield
    except (PackError, StoreError, UserError) as error:
        exit_with_error(error, status)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        exit_with_error(
            "; ".join(
                f"SANDTABLE_{name.upper()}: {reason}"
                for name, _, reason in (
                    message.partition(": ") for message in format_validation_errors(error)
                )
            ),
            CONFIG_ERROR_STATUS,
        )
    except UnicodeDecodeError:
        exit_with_error(".env is not UTF-8 text: save it as UTF-8", CONFIG_ERROR_STATUS)
