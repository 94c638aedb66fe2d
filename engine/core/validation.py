"""Shared parts of the pydantic models that validate user input."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from engine.core.text import to_slug


def _normalise_key(value: object) -> object:
    return to_slug(value) if isinstance(value, str) and len(value) < 100 else value


KeyNormaliser = BeforeValidator(_normalise_key)
"""Reads "El Adem" as "el-adem", and "Anti Tank" as "anti-tank"."""

Key = Annotated[str, KeyNormaliser, Field(min_length=1, max_length=24)]


class StrictModel(BaseModel):
    """A model that rejects unknown fields, so that a misspelt one is not silently dropped."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def format_validation_errors(error: ValidationError) -> list[str]:
    """Return each error as "field: message", with list indexes counted from 1."""
    lines = []
    for detail in error.errors(include_url=False):
        path = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in detail["loc"])
        message = detail["msg"].removeprefix("Value error, ")
        if detail["type"] == "extra_forbidden":
            message = "there is no such field; check its spelling"
        lines.append(f"{path.lstrip('.')}: {message}" if path else message)
    return lines
