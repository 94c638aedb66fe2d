"""The click benchmark, on short scenarios of The Desert War."""

from benchmarks import click
from tests.support.loopback.match_driver import PlayProfile

ACTION_WEIGHTS = {
    **dict.fromkeys(["to", "target", "roll", "spend", "send", "lose", "retreat", "advance"], 1.0),
    **dict.fromkeys(["attack", "loss", "accept"], 1.0),
    "group": 0.5,
    **dict.fromkeys(["end", "areas"], 0.2),
    **dict.fromkeys(["net", "overview"], 0.05),
}


def run_benchmark() -> float:
    return click.run_benchmark(
        "desert-click", PlayProfile({"game": "desert-war", "short": True}, ACTION_WEIGHTS)
    )
