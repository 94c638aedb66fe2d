"""The computer opponent and the adjutant, which use only one seat's view."""
