"""The limits on uploaded packs, as stated in docs/hosts/packs.md."""

MAX_UPLOAD_BYTES = 64 * 1024
MAX_SERVER_PACKS = 8
MAX_UPLOADS_PER_HOUR = 20
MAX_QUEUED_UPLOADS = 5
"""Across all servers. With the timeout, it keeps a reply within an interaction's 15 minutes."""
CHECK_TIMEOUT_SECONDS = 60
CHECK_MEMORY_BYTES = 1024**3
MAP_CACHE_SIZE = MAX_SERVER_PACKS
"""How many non-standard maps each game keeps rendered. One server's packs always fit."""
