"""The Desert War's movement rules, applied to a map."""

from functools import lru_cache

from engine.hexgrid.pathfinding import MovementGrid
from engine.hexgrid.terrain import GRID, Terrain

ROAD_BONUS = 10
"""The extra steps that a move may take, each between two road hexes."""


@lru_cache(maxsize=16)
def get_movement_grid(terrain: Terrain) -> MovementGrid:
    return MovementGrid(
        GRID,
        terrain.land_region,
        GRID.to_region(terrain.roads & terrain.land),
        terrain.escarpments - terrain.passes.keys(),
        ROAD_BONUS,
    )
