"""The Desert War's engine. `rules` has one module for each rulebook chapter."""
