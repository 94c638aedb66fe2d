"""Checks, compares and displays uploaded packs, for any game."""
