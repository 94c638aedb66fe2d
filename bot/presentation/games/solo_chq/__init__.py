"""Text, panels and pictures for Solo CHQ."""
