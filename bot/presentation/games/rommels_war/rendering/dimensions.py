"""The dimensions of the board image, in the units of a pack's coordinates."""

# The size of the map, and of the box for one location's badges, name and blocks.
MAP_SIZE = (1600, 1056)
LOCATION_SIZE = (216, 220)
# The map and the legend below it.
LAYOUT_SIZE = (1600, 1176)
# A location's `at` is the centre of its name, at this offset from the top left of that box.
LOCATION_ANCHOR = (108, 72)
# The regions of the image that no location may overlap: left, top, right, bottom.
MAP_PANELS = {
    "header": (0, 0, 1600, 76),
    "tray": (984, 84, 1592, 346),
}
