"""Renders text that changes during a battle, such as typed names and the turn number."""

from functools import lru_cache

from bot.presentation.rendering.canvas import render_text

# It has a separate small cache, since its unbounded inputs would evict the shared cache's entries.
render_dynamic_text = lru_cache(maxsize=32)(render_text.__wrapped__)
