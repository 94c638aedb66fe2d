"""Presentation of the Gazala campaign."""
