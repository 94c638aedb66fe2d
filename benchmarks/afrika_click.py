"""The click benchmark, on Afrika's Race for Tobruk."""

from benchmarks import click
from tests.support.loopback.match_driver import PlayProfile

ACTION_WEIGHTS = {
    **dict.fromkeys(["to", "attack", "fight", "charge", "enter", "send"], 1.0),
    **dict.fromkeys(["air", "lose", "advanced"], 1.0),
    **dict.fromkeys(["move", "stack", "overrun", "feed"], 0.5),
    **dict.fromkeys(["end", "areas"], 0.2),
    **dict.fromkeys(["supply", "overview"], 0.05),
}


def run_benchmark() -> float:
    options = {"game": "afrika", "scenario": "race-for-tobruk"}
    return click.run_benchmark("afrika-click", PlayProfile(options, ACTION_WEIGHTS))
