"""The base class of the small values that are stored as JSON in one column."""

from typing import Any, Self

from msgspec import Struct, json, structs


class StoredStruct(Struct, frozen=True, omit_defaults=True, gc=False):
    """A field at its default is not written, so changing a default needs a migration."""

    def with_changes(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)

    def to_json(self) -> str:
        return json.encode(self).decode()

    @classmethod
    def from_json(cls, text: str) -> Self:
        return json.decode(text, type=cls)
