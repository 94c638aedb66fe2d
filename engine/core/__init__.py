"""The protocols and types that all games share."""
