"""Serialises orders and events as JSON, under stable tags that do not depend on class names."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_
from types import GenericAlias

from msgspec import defstruct, json

_ENCODER = json.Encoder()


class Codec[Item]:
    """Writes records or dataclasses as `[[name, fields], ...]`, and reads them back validated."""

    def __init__(self, classes: Mapping[str, type[Item]]) -> None:
        self._names = {cls: name for name, cls in classes.items()}
        # A tagged, array-like struct for each class lets msgspec decode the list in one call.
        envelopes = tuple(
            defstruct(
                cls.__name__,
                [("item", cls)],
                tag=name,
                array_like=True,
                forbid_unknown_fields=True,
                gc=False,
            )
            for name, cls in classes.items()
        )
        # Without classes, only an empty list is valid.
        list_type = GenericAlias(list, reduce(or_, envelopes)) if envelopes else tuple[()]
        self._decoder = json.Decoder(list_type)

    def encode_items(self, items: Iterable[Item]) -> str:
        return _ENCODER.encode([(self._names[type(item)], item) for item in items]).decode()

    def decode_items(self, text: str) -> tuple[Item, ...]:
        """Raise `ValueError` if `text` is invalid, or has an unknown tag."""
        return tuple([envelope.item for envelope in self._decoder.decode(text)])
