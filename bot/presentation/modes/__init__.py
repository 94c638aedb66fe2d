"""The strategies for wording and controls that depend on the mode of a match."""
