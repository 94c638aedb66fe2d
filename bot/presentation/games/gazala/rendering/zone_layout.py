"""Lays out each zone's nameplate, forces and status icons."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bot.presentation.games.gazala.rendering import board_status, force_tags
from bot.presentation.games.gazala.rendering.board_status import ForceStatus
from bot.presentation.games.gazala.rendering.dimensions import LAYOUT_SIZE, LEGEND_AREA
from bot.presentation.games.gazala.rendering.force_tags import ForceTag, render_force_tag
from bot.presentation.games.gazala.rendering.map_geometry import ZoneMapGeometry
from bot.presentation.games.gazala.rendering.nameplates import ZoneNameplate, render_nameplate
from bot.presentation.games.gazala.rendering.player_labels import build_player_labels
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import (
    PlacedSprite,
    Sprite,
    centre_sprite,
    lay_out_row,
    place_sprite,
    render_text,
)
from bot.presentation.rendering.geometry import Box
from bot.presentation.rendering.shared_sprites import render_battle_badge
from engine.games.gazala.forces import HOLD_PLAN, Fortification, Side
from engine.games.gazala.views import View
from engine.games.gazala.zones import Zone, ZoneKind

EDGE_MARGIN = 10
MAX_RESERVE_ROWS = 4
SUPPLY_SOURCE_SIDES = {ZoneKind.ENTRY: Side.AXIS, ZoneKind.SUPPLY: Side.ALLIED}

ZoneLayout = list[PlacedSprite]
"""A zone's sprites. The first is its nameplate."""
ForceRow = list[Sprite]
"""One force's tag and status icons, side by side."""


def lay_out_zones(
    view: View, geometry: ZoneMapGeometry, forces: Sequence[ForceStatus]
) -> dict[str, ZoneLayout]:
    public_state, force_rows = view.public_state, _build_force_rows(view, forces)
    holders, zone_layouts = public_state.position.held, {}
    # If the holder has a force in the zone, that force's icon already shows its supply status.
    occupied_zones = {
        force.zone for force in forces if force.zone and holders[force.zone] is force.side
    }
    unsupplied_zones = board_status.find_unsupplied_zones(public_state) - occupied_zones
    for key, zone in public_state.map.zones_by_key.items():
        nameplate = centre_sprite(
            render_nameplate(_build_nameplate(zone, holders[key])), geometry.zone_centres[key]
        )
        nameplate = place_sprite(
            nameplate.sprite,
            _clamp_left(nameplate.box.left, nameplate.box.width),
            nameplate.box.top,
        )
        zone_layouts[key] = [nameplate, *_lay_out_force_rows(nameplate.box, force_rows[key])]
        if key in unsupplied_zones:
            zone_layouts[key].append(
                centre_sprite(force_tags.render_unsupplied_icon(), nameplate.box.top_left - 4)
            )
    for battle in public_state.latest_battles:
        box = zone_layouts[battle.zone][0].box
        badge = render_battle_badge(battle.result is None)
        left = _clamp_left(box.right - 24, badge.width)
        zone_layouts[battle.zone].append(place_sprite(badge, left, box.top - 28))
    return zone_layouts


def render_reserve_list(view: View, forces: Sequence[ForceStatus]) -> list[PlacedSprite]:
    """Return a list of the forces in reserve, placed in the corner of the map."""
    labels = build_player_labels(view)
    reserve_forces = sorted(
        (force for force in forces if force.zone is None), key=lambda force: force.seat != view.seat
    )
    if not reserve_forces:
        return []
    listed_forces = (
        reserve_forces
        if len(reserve_forces) <= MAX_RESERVE_ROWS
        else reserve_forces[: MAX_RESERVE_ROWS - 1]
    )
    lines = [render_text("In reserve", 30, palette.UMBER)]
    lines += [
        render_force_tag(ForceTag(force.side, labels[force.seat], force.seat == view.seat))
        for force in listed_forces
    ]
    if omitted_count := len(reserve_forces) - len(listed_forces):
        lines.append(render_text(f"and {omitted_count} more", 30, palette.UMBER))
    line_height = force_tags.TAG_HEIGHT + 2
    top = LEGEND_AREA.top - 4 - line_height * len(lines)
    return [
        place_sprite(line, EDGE_MARGIN, top + line_height * index)
        for index, line in enumerate(lines)
    ]


def _build_nameplate(zone: Zone, holder: Side) -> ZoneNameplate:
    supply_side, last_word = SUPPLY_SOURCE_SIDES.get(zone.kind), zone.name.split()[-1]
    if supply_side and len(last_word) == 1:
        return ZoneNameplate(
            zone.name.removesuffix(last_word).strip(),
            holder,
            supply_side=supply_side,
            letter=last_word,
        )
    return ZoneNameplate(zone.name, holder, zone.kind is ZoneKind.BOX, supply_side)


def _build_force_rows(
    view: View, forces: Sequence[ForceStatus]
) -> Mapping[str | None, list[ForceRow]]:
    labels, plans = build_player_labels(view), board_status.get_visible_plans(view)
    force_rows: dict[str | None, list[ForceRow]] = defaultdict(list)
    for force in forces:
        force_row = [
            render_force_tag(ForceTag(force.side, labels[force.seat], force.seat == view.seat))
        ]
        if force.fortification is not Fortification.NONE:
            force_row.append(force_tags.render_fortification_icon(force.fortification))
        if not force.is_supplied:
            force_row.append(force_tags.render_unsupplied_icon())
        if plans.get(force.seat) == HOLD_PLAN:
            force_row.append(force_tags.render_hold_icon())
        force_rows[force.zone].append(force_row)
    for force in forces:
        # An arrow that starts at the force's own zone needs no tag.
        if (plan := plans.get(force.seat, HOLD_PLAN)).start not in (None, force.zone):
            tag = ForceTag(force.side, labels[force.seat], force.seat == view.seat, is_planned=True)
            force_rows[plan.to].append([render_force_tag(tag)])
    return force_rows


def _lay_out_force_rows(
    nameplate_box: Box, force_rows: Sequence[ForceRow]
) -> Iterator[PlacedSprite]:
    for index, force_row in enumerate(force_rows):
        width, top = (
            sum(sprite.width for sprite in force_row),
            nameplate_box.bottom + index * force_tags.TAG_HEIGHT - 1,
        )
        left = _clamp_left(nameplate_box.left + (nameplate_box.width - width) // 2, width)
        yield from lay_out_row(force_row, Box(0, top, 0, top + force_tags.TAG_HEIGHT), left, 0)


def _clamp_left(left: int, width: int) -> int:
    return min(max(left, EDGE_MARGIN), LAYOUT_SIZE[0] - EDGE_MARGIN - width)
