"""Renders the board picture of Solo CHQ."""
