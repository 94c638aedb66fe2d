"""Variants of the standard packs, as a manager would upload them."""

from assets import ASSETS_DIRECTORY
from bot.models.match_config import STANDARD_PACK_NAME


def edit_pack(game="rommels-war", *replacements, name="Club box"):
    """Return the standard pack's source under `name`, with each `(old, new)` replaced once."""
    source = (ASSETS_DIRECTORY / "packs" / f"{game}.toml").read_text("utf-8")
    for old, new in ((STANDARD_PACK_NAME, name), *replacements):
        assert old in source, old
        source = source.replace(old, new, 1)
    return source
