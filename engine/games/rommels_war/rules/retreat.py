"""Leaving a battle: attackers fall back to their `via`, defenders retreat towards their base."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from engine.core.errors import IllegalOrderError
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import SIDES, Block, Side, get_block_ids, get_min_speed
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.event_recorder import RommelsWarRecorder
from engine.games.rommels_war.orders import Retreat
from engine.games.rommels_war.rules.routes import (
    LocationPath,
    find_locations_in_range,
    is_overflight,
)
from engine.games.rommels_war.state import March, PublicState, Question
from engine.games.rommels_war.views import View


def end_battle(recorder: RommelsWarRecorder, location: str) -> None:
    holders = [side for side in SIDES if location in recorder.public_state.occupied[side]]
    recorder.record_event(e.BattleEnded(location, holders[0] if holders else None))
    recorder.ask_question(Question.TURN, recorder.public_state.mover)


def fall_back(recorder: RommelsWarRecorder, *, disorganized: bool) -> None:
    """Return each attacking group to its `via`, and end the battle."""
    view = recorder.get_side_view(recorder.public_state.mover)
    location = view.battle.at
    # Grouped by destination, so that the counts do not leak which group took a loss.
    blocks_by_destination: dict[str | None, list[Block]] = {}
    for march, ids in view.army.assaults:
        if march.to == location:
            survivors = [
                view.army.blocks[block_id] for block_id in ids if block_id in view.army.blocks
            ]
            blocks_by_destination.setdefault(
                _find_fallback_location(view.public_state, march), []
            ).extend(survivors)
    for destination, blocks in blocks_by_destination.items():
        if blocks and destination is None:
            recorder.eliminate_blocks(view.side, blocks, "trapped")
        elif blocks and destination is not None:
            march = March(view.side, len(blocks), location, destination)
            recorder.record_event(e.Retreated(march, disorganized, False, get_block_ids(blocks)))
    end_battle(recorder, location)


def _find_fallback_location(public_state: PublicState, march: March) -> str | None:
    board, enemy = public_state.board, public_state.occupied[march.side.enemy]
    if march.via not in enemy:
        return march.via
    free = [location for location in board.links[march.to] if location not in enemy]
    return min(
        free,
        key=lambda location: (board.get_base_distances(march.side, location), location),
        default=None,
    )


def force_retreat(recorder: RommelsWarRecorder) -> None:
    """Ask the defenders where to retreat, unless none survives or they are trapped."""
    view = recorder.get_side_view(recorder.public_state.mover.enemy)
    blocks = view.army.get_blocks_at(view.battle.at)
    if blocks and list_retreat_options(view):
        recorder.ask_question(Question.RETREAT, view.side)
        return
    if blocks:
        recorder.eliminate_blocks(view.side, blocks, "trapped")
    _occupy_location(recorder)


def validate_retreat(view: View, order: Retreat) -> None:
    """Raise `IllegalOrderError` unless `order.to` is a legal retreat destination."""
    location, allowed = view.battle.at, list_retreat_options(view)
    if order.to not in allowed:
        raise IllegalOrderError(
            "A retreat goes its full length towards your base, directly or by the road. "
            f"From {view.board.get_name(location)} it can end in "
            f"{view.board.format_names(allowed)}."
        )


def execute_retreat(recorder: RommelsWarRecorder, view: View, order: Retreat) -> None:
    validate_retreat(view, order)
    location = view.battle.at
    blocks = view.army.get_blocks_at(location)
    march = March(view.side, len(blocks), location, order.to)
    recorder.record_event(
        e.Retreated(
            march, True, order.to in view.public_state.unresolved_battles, get_block_ids(blocks)
        )
    )
    _occupy_location(recorder)


def _occupy_location(recorder: RommelsWarRecorder) -> None:
    public_state, battle = recorder.public_state, recorder.battle
    if battle.reconnaissance and all(
        is_overflight(public_state.board, via, battle.at)
        for via in _get_assault_vias(public_state, battle.at)
    ):
        fall_back(recorder, disorganized=False)
    else:
        end_battle(recorder, battle.at)


def list_retreat_options(view: View) -> Sequence[str]:
    """Return the legal retreat destinations of the viewer's defenders."""
    location = view.battle.at
    return find_retreat_destinations(
        view.public_state, location, get_min_speed(view.army.get_blocks_at(location))
    )


def find_retreat_destinations(
    public_state: PublicState, location: str, link_count: int
) -> Sequence[str]:
    """Return where a retreat of `link_count` links from the battle in `location` may end."""
    return tuple(find_retreat_paths(public_state, location, link_count))


def find_retreat_paths(
    public_state: PublicState, location: str, link_count: int
) -> Mapping[str, LocationPath]:
    """Return a legal path to each of `find_retreat_destinations`, in board order."""
    board, assaults = public_state.scenario.board, public_state.assaults
    held = public_state.occupied[public_state.mover].difference([march.to for march in assaults])
    # Omitting out-of-range locations lets many positions share one cache entry.
    blocked = find_locations_in_range(board, location, link_count) & (
        held | _get_assault_vias(public_state, location)
    )
    return _compute_paths(board, public_state.mover.enemy, location, link_count, blocked)


def _get_assault_vias(public_state: PublicState, location: str) -> set[str]:
    return {march.via for march in public_state.assaults if march.to == location and march.via}


@lru_cache(maxsize=4096)
def _compute_paths(
    board: Board, side: Side, location: str, link_count: int, blocked: frozenset[str]
) -> Mapping[str, LocationPath]:
    base = board.bases[side]

    def list_open_paths(path: LocationPath) -> list[LocationPath]:
        steps = [
            destination
            for destination in board.links[path[-1]]
            if destination not in blocked and destination not in path
        ]
        if len(path) > link_count or path[-1] == base or not steps:
            return [path]
        return [
            extended_path
            for destination in steps
            for extended_path in list_open_paths((*path, destination))
        ]

    def get_path_length(path: LocationPath) -> int:
        return link_count if path[-1] == base else len(path) - 1

    paths = list_open_paths((location,))
    max_length = max(map(get_path_length, paths))
    longest_paths = [
        path for path in paths if get_path_length(path) == max_length and len(path) > 1
    ]
    legal_paths = {
        path
        for preference in (
            (_filter_closer_steps, _filter_road_steps, _filter_forced_steps),
            (_filter_road_steps, _filter_closer_steps, _filter_forced_steps),
        )
        for path in _follow_preferred_steps(board, side, longest_paths, 0, preference)
    }
    if side is Side.ALLIED:
        legal_paths |= {
            path[: path.index(board.port) + 1] for path in paths if board.port in path[1:]
        }
    # Sorted longest first, so that each destination keeps its shortest path.
    by_destination = {
        path[-1]: path for path in sorted(legal_paths, key=lambda path: (-len(path), path))
    }
    return {end: by_destination[end] for end in board.sort_locations(by_destination)}


StepFilter = Callable[[Board, Side, str, set[str]], set[str]]


def _follow_preferred_steps(
    board: Board,
    side: Side,
    paths: list[LocationPath],
    step_count: int,
    preference: Sequence[StepFilter],
) -> set[LocationPath]:
    """Return the `paths` that follow `preference` after `step_count` shared steps."""
    if not paths or len(paths[0]) == step_count + 1:
        return set(paths)
    current, steps = paths[0][step_count], {path[step_count + 1] for path in paths}
    chosen = next(
        filtered
        for step_filter in preference
        if (filtered := step_filter(board, side, current, steps))
    )
    branches = (
        [path for path in paths if path[step_count + 1] == destination] for destination in chosen
    )
    return {
        path
        for branch in branches
        for path in _follow_preferred_steps(board, side, branch, step_count + 1, preference)
    }


def _filter_closer_steps(board: Board, side: Side, current: str, steps: set[str]) -> set[str]:
    distance = board.distance[side]
    return {destination for destination in steps if distance[destination] < distance[current]}


def _filter_road_steps(board: Board, side: Side, current: str, steps: set[str]) -> set[str]:
    by_road = board.road_distance[side]
    if current in by_road:
        return {
            destination
            for destination in steps
            if destination in board.roads[current] and by_road[destination] < by_road[current]
        }
    nearest = min(
        (by_road[destination] for destination in steps if destination in by_road), default=None
    )
    return {
        destination
        for destination in steps
        if destination in by_road and by_road[destination] == nearest
    }


def _filter_forced_steps(board: Board, side: Side, current: str, steps: set[str]) -> set[str]:
    nearest = min(board.get_base_distances(side, destination) for destination in steps)
    return {
        destination
        for destination in steps
        if board.get_base_distances(side, destination) == nearest
    }
