"""The layout's size, and the areas of its header, map and legend."""

from bot.presentation.rendering.geometry import Box

LAYOUT_SIZE = (1300, 1210)
HEADER_AREA = Box(0, 0, 1300, 68)
LEGEND_AREA = Box(0, 1056, 1300, 1210)
ZONE_AREA = Box(85, 150, 1220, 950)
"""The outermost zones lie on its edges, which leaves a margin for their names and forces."""
