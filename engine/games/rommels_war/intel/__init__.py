"""Deductions about the enemy, using only a player's own view and its history."""
