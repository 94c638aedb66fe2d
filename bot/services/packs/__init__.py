"""The packs that managers upload for their servers."""
