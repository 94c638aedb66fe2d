"""The steps that reach any hex: numbered areas of a group's reach, then one area's hexes."""

from functools import partial

from bot.presentation.action_codec import encode_action
from bot.presentation.components import MAX_MENU_OPTIONS, Button, Panel, Row, SelectMenu
from bot.presentation.games.desert_war.formatting import format_group
from bot.presentation.games.desert_war.panels.common import build_board_panel, encode_group
from bot.presentation.games.desert_war.panels.destinations import DestinationOptions
from bot.presentation.games.desert_war.panels.suggested_destinations import list_sea_destinations
from bot.presentation.hexmap.destination_picker import (
    format_hex_notes,
)
from bot.presentation.hexmap.highlights import Highlights
from bot.presentation.hexmap.zoom_step import build_zoom_step
from engine.games.desert_war.units import UnitIds
from engine.games.desert_war.views import View


def build_reach_highlights(options: DestinationOptions) -> Highlights:
    return Highlights(
        options.group,
        tuple(options.hexes),
        unsupplied=tuple(filter(options.list_unsupplied_by_move, options.hexes)),
    )


def build_panel(view: View, group: UnitIds, sector_id: int | None) -> Panel:
    """Return the areas or hexes within `sector_id`, or within the whole reach if it is unknown."""
    options = DestinationOptions(view.public_state, group)
    group_code, ports = encode_group(view.public_state, group), list_sea_destinations(options)
    zoom = build_zoom_step(
        options.terrain,
        [hex_id for hex_id in options.hexes if hex_id not in ports],
        sector_id,
        encode_zoom=partial(encode_action, "areas", group_code),
        encode_move=partial(encode_action, "to", group_code),
        assess_risk=options.assess_risk,
    )
    title = f"**Move {format_group(view.public_state, group)}.**"
    highlights = build_reach_highlights(options)
    if zoom.sectors:
        lines = [f"{title} Tap the number of an area to zoom in."]
        highlights = highlights._replace(focus=(*zoom.hexes, options.origin), sectors=zoom.sectors)
    else:
        lines = [
            f"{title} Tap a letter to move there.",
            *format_hex_notes(zoom.hexes, options.list_costs),
            *format_hex_notes(zoom.hexes, options.list_features),
        ]
        highlights = highlights._replace(focus=zoom.hexes, lettered=zoom.hexes)
    rows: list[Row] = [*zoom.rows]
    if zoom.is_root and ports:
        port_options = options.build_options(ports[:MAX_MENU_OPTIONS])
        rows.append(SelectMenu("Sail to…", encode_action("to", group_code), port_options))
    rows.append([*zoom.pan_buttons, Button("Back", encode_action("group", group_code))])
    return build_board_panel(view, lines, rows, highlights)
