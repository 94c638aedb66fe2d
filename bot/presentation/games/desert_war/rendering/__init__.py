"""Renders The Desert War's board: a theatre map and a close-up."""
