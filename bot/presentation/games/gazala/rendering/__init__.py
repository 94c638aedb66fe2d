"""Renders the map of the Gazala campaign."""
