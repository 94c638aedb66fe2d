"""The host's configuration, from the environment or a `.env` file."""

import os
import re
from pathlib import Path
from typing import Annotated

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SANDTABLE_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
    )

    token: SecretStr = Field(SecretStr(""), validation_alias="DISCORD_TOKEN")
    database: Path = Path("data/sandtable.db")
    packs: Path | None = None
    """A directory of extra packs."""
    servers: Annotated[frozenset[int], NoDecode] = frozenset()
    """The ids of the only servers that may start matches."""
    workers: int = Field(1, ge=1, le=32)
    """The number of concurrent searches by the computer. Each takes 55 MB."""
    backup_hours: int = Field(24, ge=0, le=24 * 365)
    """The interval between scheduled backups. 0 disables them."""
    backup_count: int = Field(7, ge=1, le=1000)
    """The number of scheduled backups to keep."""

    @field_validator("servers", mode="before")
    @classmethod
    def _split_server_ids(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        if not (ids := re.findall(r"[^\s,;\[\]\"']+", value)):
            raise ValueError("it names no server; list their ids, or leave it empty to allow all")
        return ids

    @field_validator("token")
    @classmethod
    def _normalise_token(cls, token: SecretStr) -> SecretStr:
        return SecretStr(token.get_secret_value().strip("\"' \t\r\n").removeprefix("Bot "))

    @field_validator("database", "packs")
    @classmethod
    def _expand_home_directory(cls, path: Path | None) -> Path | None:
        return path and Path(os.path.expanduser(path))  # noqa: PTH111  It never raises.
