"""Game-independent rules of competitive play: time controls, ratings and tournaments."""
