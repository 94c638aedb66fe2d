"""The strategies for what differs between duel, solitaire, solo and team matches."""
