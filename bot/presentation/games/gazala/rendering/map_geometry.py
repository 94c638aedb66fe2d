"""Projects a pack's zones, routes and lines to image coordinates."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from bot.presentation.games.gazala.rendering.dimensions import LAYOUT_SIZE, ZONE_AREA
from bot.presentation.rendering.geometry import Curve, Point, resample_curve
from bot.services.packs.cache import cache_by_pack
from bot.services.packs.limits import MAP_CACHE_SIZE
from engine.games.gazala.zones import ZoneMap

CURVE_POINT_SPACING = 5
"""The distance between a curve's points, in pixels."""
ROUTE_END_MARGIN = 0.25
"""The fraction of a route, at each end, that has no minefield icons."""


class ZoneMapGeometry(NamedTuple):
    zone_centres: Mapping[str, Point]
    route_curves: Mapping[tuple[str, str], Curve]
    """The curve of each route, in both directions."""
    minefields: Mapping[str, Curve]
    """By the route's key, a point for each of its minefields."""
    mine_belts: tuple[Curve, ...]
    perimeter: Curve
    coast: Curve


@cache_by_pack(MAP_CACHE_SIZE)
def compute_map_geometry(zone_map: ZoneMap) -> ZoneMapGeometry:
    """Return the geometry of `zone_map`, scaled on each axis so that its zones fill the image."""
    lons, lats = [zone.lon for zone in zone_map.zones], [zone.lat for zone in zone_map.zones]
    west, north = min(lons), max(lats)
    x_scale = ZONE_AREA.width / max(max(lons) - west, 0.01)
    y_scale = ZONE_AREA.height / max(north - min(lats), 0.01)

    def project_points(coordinates: Iterable[tuple[float, float]]) -> Curve:
        offsets = (
            Point((lon - west) * x_scale, (north - lat) * y_scale) for lon, lat in coordinates
        )
        return tuple(_clamp_to_image(ZONE_AREA.top_left + offset) for offset in offsets)

    zone_centres = dict(
        zip(zone_map.zones_by_key, project_points(zip(lons, lats, strict=True)), strict=True)
    )
    belts = tuple(_smooth_curve(project_points(belt)) for belt in zone_map.mine_belts)
    curves, minefields = {}, {}
    for route in zone_map.routes:
        first_end, second_end = route.ends
        curve = _smooth_curve(
            (zone_centres[first_end], *project_points(route.via), zone_centres[second_end])
        )
        curves[first_end, second_end], curves[second_end, first_end] = curve, curve[::-1]
        if route.minefields:
            minefields[route.key] = _locate_minefields(curve, belts, route.minefields)
    perimeter = _smooth_curve(project_points(zone_map.perimeter))
    return ZoneMapGeometry(
        zone_centres, curves, minefields, belts, perimeter, project_points(zone_map.coast)
    )


def _clamp_to_image(point: Point) -> Point:
    """Clamp `point` to the image, so that a mistyped coordinate cannot allocate a huge canvas."""
    return Point(min(max(point.real, 0), LAYOUT_SIZE[0]), min(max(point.imag, 0), LAYOUT_SIZE[1]))


def _smooth_curve(corners: Curve) -> Curve:
    for _ in range(3):
        cut_points = (
            start + (end - start) * fraction
            for start, end in pairwise(corners)
            for fraction in (0.25, 0.75)
        )
        corners = (corners[0], *cut_points, corners[-1])
    return resample_curve(corners, CURVE_POINT_SPACING)


def _locate_minefields(route: Curve, belts: tuple[Curve, ...], count: int) -> Curve:
    """Return `count` points where `route` crosses `belts`, or else evenly spaced along it."""
    margin = int(len(route) * ROUTE_END_MARGIN)
    inner_points = route[margin : len(route) - margin]
    crossings = []
    for belt in belts:
        distances = {
            point: min(abs(point - belt_point) for belt_point in belt) for point in inner_points
        }
        nearest = min(distances, key=distances.__getitem__)
        if distances[nearest] < 4 * CURVE_POINT_SPACING:
            crossings.append(nearest)
    if len(crossings) >= count:
        return tuple(crossings[:count])
    return tuple(
        inner_points[len(inner_points) * (2 * index + 1) // (2 * count)] for index in range(count)
    )
