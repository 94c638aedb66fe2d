"""Map overlays, framing and destination controls for any game on a hex map."""
