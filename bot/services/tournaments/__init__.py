"""Tournaments: their storage, their scheduler, and the actions of entrants and officials."""
