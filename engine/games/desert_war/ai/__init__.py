"""The computer opponent and the adjutant."""
