"""The boards' colours."""

from typing import NamedTuple

INK = "#221c16"
PAPER = "#fffaec"
NAVY = "#14283a"
SLATE = "#2a4459"
MIST = "#9db6c6"
GOLD = "#ffd23c"
RED = "#c8281e"
DARK_RED = "#a3120c"
BLUE = "#15609f"
ROUNDEL_BLUE = "#1f4479"
GREEN = "#0c7d46"
LIME = "#6cf08c"

SAND = "#f0dfb6"
DUNE = "#e6c992"
SCRUB = "#a9b67c"
EARTH = "#8a6a40"
UMBER = "#5f4328"
SHALLOW_WATER = "#7fc0c4"
DEEP_WATER = "#2f7193"
FOAM = "#d5eeea"


class SideColours(NamedTuple):
    """One side's colours, lightest first."""

    pale: str
    face: str
    block: str
    edge: str
    arrow: str
    dark: str


SIDE_COLOURS = {
    "axis": SideColours("#f1f3f5", "#ccd3d8", "#a3adb5", "#66717b", "#39454f", "#252d35"),
    "allied": SideColours("#fff3d6", "#efc880", "#dca653", "#a06e26", "#b9680f", "#5c3609"),
}
