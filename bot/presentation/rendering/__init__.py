"""Drawing primitives and image encoding that all games share."""
