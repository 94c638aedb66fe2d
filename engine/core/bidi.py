"""Unicode bidirectional isolation of user text."""

import unicodedata

FSI = "\N{FIRST STRONG ISOLATE}"
PDI = "\N{POP DIRECTIONAL ISOLATE}"
_RIGHT_TO_LEFT_CLASSES = frozenset({"R", "AL", "AN"})
_CONTROLS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])


def strip_bidi_controls(text: str) -> str:
    """Return `text` without embeddings, overrides and isolates."""
    return text if text.isascii() else text.translate(_CONTROLS)


def isolate_text(text: str) -> str:
    """Return `text` in a form that cannot reorder the line around it.

    Left-to-right text gains no characters, and isolating twice equals isolating once.
    """
    if text.isascii():
        return text
    text = strip_bidi_controls(text)
    if _RIGHT_TO_LEFT_CLASSES.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return f"{FSI}{text}{PDI}"


def truncate_text(text: str, max_length: int) -> str:
    """Return `text` within `max_length` characters, with every isolate closed."""
    if len(text) <= max_length:
        return text
    kept = text[: max_length - 1]
    if kept.count(FSI) > kept.count(PDI):
        kept = kept[:-1].removesuffix(FSI)
    return kept + "…" + PDI * (kept.count(FSI) > kept.count(PDI))
