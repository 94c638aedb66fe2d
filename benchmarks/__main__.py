"""`python -m benchmarks NAME` runs one benchmark. With no name it runs them all."""

import json
from argparse import ArgumentParser
from importlib import import_module

from benchmarks.seeding import SEED

BENCHMARK_NAMES = (
    "picture",
    "crashes",
    "append",
    "replay",
    "storage",
    "engine",
    "sittings",
    "tournament",
    "opponents",
    "balance",
    "coach",
    "taps",
    "click",
    "requests",
    "load",
    "uplink",
    "commands",
    "desert-picture",
    "desert-reach",
    "desert-click",
    "desert-computer",
    "afrika-computer",
    "afrika-picture",
    "afrika-click",
    "gazala-picture",
    "solo-chq-picture",
    "packs",
)

parser = ArgumentParser("python -m benchmarks", description="With no name, all are run.")
parser.add_argument("name", nargs="?", type=str.lower, choices=BENCHMARK_NAMES)
selected_name = parser.parse_args().name
print(f"BENCHMARK_SEED={SEED} plays these games again.")
for name in [selected_name] if selected_name else BENCHMARK_NAMES:
    value = import_module(f"benchmarks.{name.replace('-', '_')}").run_benchmark()
    print(json.dumps({"name": name, "value": round(value, 3)}))
