"""Workarounds for SimCord 3.2.1's browser preview. None changes what the bot sends."""

from collections.abc import Sequence
from typing import Any

import simcord

from assets import ASSETS_DIRECTORY
from bot import simcord_internals

EXTENSION_PATHS = {
    "/app.js": ASSETS_DIRECTORY / "sandbox" / "preview.js",
    "/preview.css": ASSETS_DIRECTORY / "sandbox" / "preview.css",
}
"""The file to append to each of the preview's static resources, by URL path."""


def create_preview(
    env: simcord.Env, thread: Any, viewers: Sequence[Any], port: int | None
) -> simcord.Preview:
    """Return a preview of `thread` with every workaround applied. The caller enters it."""
    preview: simcord.Preview = env.preview(thread, viewers=viewers, layout="channel", port=port)
    simcord_internals.reset_selects_after_use(env)
    simcord_internals.serve_original_images(preview)
    # The page's Content-Security-Policy rules out inline code.
    simcord_internals.extend_static_resources(preview, EXTENSION_PATHS)
    return preview
