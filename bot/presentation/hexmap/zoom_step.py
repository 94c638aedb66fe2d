"""One step of the zoom that reaches any hex: numbered areas, or one area's lettered hexes."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from bot.presentation.components import Button
from bot.presentation.hexmap.destination_picker import (
    ROOT_SECTOR_ID,
    Destination,
    Risk,
    SectorTree,
    build_destination_rows,
)
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.sectors import Sector
from engine.hexgrid.terrain import Terrain


class ZoomStep(NamedTuple):
    is_root: bool
    hexes: Sector
    sectors: tuple[Sector, ...]
    """The numbered parts of `hexes`. If it is empty, `hexes` are lettered instead."""
    rows: list[Sequence[Button]]
    pan_buttons: list[Button]


def build_zoom_step(
    terrain: Terrain,
    reach: Collection[Hex],
    sector_id: int | None,
    *,
    encode_zoom: Callable[[int], str],
    encode_move: Callable[[Hex], str],
    assess_risk: Callable[[Hex], Risk],
) -> ZoomStep:
    """Return the step for `sector_id`, or for the whole of `reach` if the id is unknown."""
    tree, name_sector = SectorTree(reach), partial(_name_sector, terrain)
    if sector_id is None or sector_id not in tree:
        sector_id = ROOT_SECTOR_ID
    hexes, is_root = tree.get_hexes(sector_id), sector_id == ROOT_SECTOR_ID
    if child_ids := tree.get_child_ids(sector_id):
        rows = tree.build_zoom_rows(sector_id, name_sector, encode_zoom)
        return ZoomStep(is_root, hexes, tuple(map(tree.get_hexes, child_ids)), rows, [])
    destinations = (Destination(at, name_sector((at,)), assess_risk(at)) for at in hexes)
    rows = build_destination_rows(destinations, encode_move)
    pan_buttons = [] if is_root else tree.build_pan_buttons(sector_id, encode_zoom)
    return ZoomStep(is_root, hexes, (), rows, pan_buttons)


def _name_sector(terrain: Terrain, sector: Sector) -> str:
    """Return the name of the most important place in `sector`, or "" if it has none."""
    places = [terrain.places[hex_id] for hex_id in sector if hex_id in terrain.places]
    return max(places, key=lambda place: place.major).name if places else ""
