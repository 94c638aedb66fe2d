"""Game packs, map data and fonts, shipped inside the wheel."""

from pathlib import Path

ASSETS_DIRECTORY = Path(__file__).parent
