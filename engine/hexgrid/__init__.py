"""Coordinates, regions and pathfinding for any game on a hex map."""
