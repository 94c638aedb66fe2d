"""The review of a finished match: win probabilities by turn, and the costliest decisions."""
