"""Renders the board image procedurally."""
