"""The cost of the heaviest packs that pass the static checks, and their effect on standard ones."""

import re
from itertools import pairwise
from random import Random
from time import process_time

from bot.presentation.games.catalogue_factory import create_catalogue
from bot.presentation.games.rommels_war import pack_checks
from bot.presentation.packs import trial
from bot.presentation.packs.upload_check import find_static_errors
from bot.services.catalogue import PackFile, parse_pack
from bot.services.packs import limits
from tests.support.pack_sources import edit_pack

CATALOGUE = create_catalogue()
MAP_EDITS = {"rommels-war": "[124, 895]", "desert-war": "Al Marj", "gazala": "lat = 32.19"}
"""For each game with a map, text that is changed to produce a distinct one."""


def build_dense_board() -> str:
    """Return Rommel's War with the most roads, and 25 fast blocks a side that arrive early."""
    file, rng = CATALOGUE.get_standard_pack("rommels-war"), Random(0)
    keys = list(parse_pack(file.game, file.source).board.locations)
    links = {frozenset(pair) for pair in pairwise(keys)}
    while len(links) < pack_checks.MAX_LINK_COUNT:
        pair = rng.sample(keys, 2)
        if all(
            sum(key in it for it in links) < pack_checks.MAX_LOCATION_LINK_COUNT for key in pair
        ):
            links.add(frozenset(pair))
    roads = f"roads = {sorted(map(sorted, links))}\n\n#"
    source = re.sub(r"(?s)\nroads = .*?\n\n#", f"\n{roads}", edit_pack())
    blocks = ", ".join(
        f'{{ kind = "{("recon", "tank", "air")[n % 3]}", strength = {n // 3 + 1} }}'
        for n in range(pack_checks.MAX_BLOCK_COUNT)
    )
    source = re.sub(r"(?s)blocks = \[\n.*?\n\]", f"blocks = [{blocks}]", source)
    return re.sub(r"draws = .*", "draws = [9, 9, 3, 0, 0, 0, 0, 0, 0, 0]", source)


def build_open_desert() -> str:
    """Return The Desert War on the largest map, all land, with the longest moves and supply."""
    rows = ", ".join([f'"{"." * 98}"'] * 30)
    source = re.sub(r"(?s)rows = \[\n.*?\n\]", f"rows = [{rows}]", edit_pack("desert-war"))
    source = re.sub(r"supply_range = \d+", "supply_range = 10", source)
    return re.sub(r"(factors = \[\d+, \d+), \d+", r"\1, 20", source)


def build_zigzag_map() -> str:
    """Return Gazala with one mine belt that crosses the map a hundred times."""
    points = [[22.0 + 3 * (n % 2), 31.4 + n / 100] for n in range(100)]
    return edit_pack("gazala", ("mine_belts = [", f"mine_belts = [{points},"))


def build_padded_file() -> str:
    """Return the largest upload, filled with the values that are slowest to parse."""
    source = edit_pack("gazala")
    count = (limits.MAX_UPLOAD_BYTES - len(source.encode())) // len('"Scout",')
    return source.replace("defensive = [", "defensive = [" + '"Big Push",' * (count * 8 // 11))


def _print_costs(label: str, costs: trial.Costs, verdict: str = "") -> None:
    print(f"{label:22}" + "".join(f"{costs.get(it, 0) * 1000:14.0f}" for it in trial.Work), verdict)


def _time_board(file: PackFile) -> float:
    start_time = process_time()
    trial.render_opening_board(file)
    return (process_time() - start_time) * 1000


def run_benchmark() -> float:
    """Return the slowest standard board, in ms of CPU, after custom maps fill every map cache."""
    print(f"{'ms of CPU':22}" + "".join(f"{work.name.lower():>14}" for work in trial.Work))
    standard_costs = {}
    for game in CATALOGUE.games:
        _, standard_costs[game] = trial.run_trial(CATALOGUE.get_standard_pack(game))
        _print_costs(game, standard_costs[game])
    for build in (build_dense_board, build_open_desert, build_zigzag_map, build_padded_file):
        file = CATALOGUE.read_pack(build().encode())
        assert not find_static_errors(file)
        _, costs = trial.run_trial(file)
        is_refused = any(trial.find_cost_errors(costs, standard_costs[file.game.key]))
        label = build.__name__.removeprefix("build_").replace("_", " ")
        _print_costs(label, costs, "refused" if is_refused else "accepted")
    standard_times = []
    for game, old in MAP_EDITS.items():
        for number in range(limits.MAP_CACHE_SIZE + 1):
            new = old.replace("895", f"89{number}") if "895" in old else f"{old}{number + 1}"
            custom_time = _time_board(CATALOGUE.read_pack(edit_pack(game, (old, new)).encode()))
        standard_times.append(_time_board(CATALOGUE.get_standard_pack(game)))
        print(f"{game}: a new map {custom_time:.0f} ms, then the standard {standard_times[-1]:.0f}")
    return max(standard_times)
