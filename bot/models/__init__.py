"""Domain types that the store persists and the layers above it use."""
