import gc

GC_ALLOCATION_THRESHOLD = 50_000


def pytest_collection_finish():
    """Exclude modules and test items from garbage collection, and collect less often."""
    gc.freeze()
    gc.set_threshold(GC_ALLOCATION_THRESHOLD)
