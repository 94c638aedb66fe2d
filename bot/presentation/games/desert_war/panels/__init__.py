"""The order panels."""
