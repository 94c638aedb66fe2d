"""Afrika's presentation."""
