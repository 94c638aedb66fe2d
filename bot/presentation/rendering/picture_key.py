"""Identifies a picture by its inputs, so that an unchanged one is neither rendered nor uploaded."""

from collections.abc import Callable
from functools import partial
from hashlib import blake2b

from msgspec import msgpack, to_builtins

from bot.presentation.rendering.picture import Picture

KEY_BYTE_COUNT = 10


def compute_picture_key(scope: object, render: Callable[[], Picture]) -> str | None:
    """Return a digest of the inputs of `render`, or None if they are not plain data.

    `render` is a partial whose first argument is a view. The objects in a view that are not plain
    data come from its pack, so they are omitted and `scope`, such as a match id, stands for them.
    """
    if not isinstance(render, partial):
        return None
    view, *arguments = render.args
    try:
        content = _encode_canonically((scope, render.func.__qualname__, arguments, render.keywords))
        content += _encode_canonically(view, enc_hook=lambda _: None)
    except TypeError:
        return None
    return blake2b(content, digest_size=KEY_BYTE_COUNT).hexdigest()


def _encode_canonically(value: object, enc_hook: Callable[[object], None] | None = None) -> bytes:
    """Return `value` as bytes that do not depend on the order of its sets and mappings."""
    try:
        return msgpack.encode(value, enc_hook=enc_hook, order="deterministic")
    except TypeError:
        # Only `to_builtins`, which is ten times slower, sorts keys that are not strings.
        return msgpack.encode(to_builtins(value, enc_hook=enc_hook, order="deterministic"))
