"""The normalized form by which display names are compared and indexed."""

import sqlite3
import unicodedata

_INVISIBLE_CATEGORIES = frozenset({"Cc", "Cf", "Zl", "Zp", "Zs"})
# Fillers, the blank Braille pattern and variation selectors are invisible in other categories.
_INVISIBLE_CODE_POINTS = frozenset(
    (
        *(0x034F, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x2800),
        *range(0x180B, 0x1810),
        *range(0xFE00, 0xFE10),
        *range(0xE0100, 0xE01F0),
    )
)


def build_name_key(name: str) -> str:
    """Return `name` without case, spaces, compatibility forms or invisible characters."""
    if name.isascii() and name.isprintable():  # The same result, ten times as fast.
        return name.lower().replace(" ", "")
    visible = (
        character
        for character in unicodedata.normalize("NFKD", name).casefold()
        if unicodedata.category(character) not in _INVISIBLE_CATEGORIES
        and ord(character) not in _INVISIBLE_CODE_POINTS
    )
    return "".join(visible)


def backfill_name_keys(connection: sqlite3.Connection) -> None:
    """Index the names that a release without `people.name_key` stored."""
    connection.create_function("build_name_key", 1, build_name_key)
    connection.execute(
        "UPDATE people SET name_key = build_name_key(name) "
        "WHERE name_key IS NULL AND discord_id IS NOT NULL"
    )
