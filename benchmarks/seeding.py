"""A new seed for each run, so that nothing can be tuned to a benchmark's positions."""

import os
from random import Random
from secrets import token_hex

SEED = os.environ.get("BENCHMARK_SEED") or token_hex(3)


def create_rng(purpose: str) -> Random:
    return Random(f"{SEED} {purpose}")
