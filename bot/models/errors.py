"""The store's only exception, so that no other layer depends on SQLite's."""


class StoreError(Exception):
    """The database cannot be opened or written. Nothing was stored."""
