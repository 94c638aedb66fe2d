"""Each game's rules."""
