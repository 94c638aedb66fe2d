"""Generates candidate moves, since the legal moves are too many and mostly useless."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.games.rommels_war.ai import adjutant
from engine.games.rommels_war.ai.stack_stats import (
    BlocksByLocation,
    StatsByLocation,
    compute_stack_stats,
    group_by_location,
)
from engine.games.rommels_war.ai.victory_estimate import compute_front_weights
from engine.games.rommels_war.blocks import TROOP_KINDS, Block, BlockKind, get_block_ids
from engine.games.rommels_war.orders import Move, Ship
from engine.games.rommels_war.rules import movement
from engine.games.rommels_war.rules.movement import MAX_GROUP_SIZE, MAX_SORTIE_SIZE
from engine.games.rommels_war.views import View

Group = tuple[Block, ...]

# The front weight that an empty location needs to be the target of a raid, or of any move.
MIN_RAID_FRONT_WEIGHT = 0.2
MIN_MOVE_FRONT_WEIGHT = 0.2


class CandidateMove(NamedTuple):
    group: Group
    to: str
    via: str | None = None
    by_sea: bool = False

    @property
    def order(self) -> Move | Ship:
        if self.by_sea:
            return Ship(self.group[0].id)
        return Move(get_block_ids(self.group), self.to, self.via)


def get_movable_stacks(view: View) -> BlocksByLocation:
    return group_by_location(movement.list_movable_blocks(view))


def iter_quiet_moves(
    view: View, movable_stacks: BlocksByLocation, tactical_only: bool
) -> Iterator[CandidateMove]:
    """Yield moves that start no battle; if `tactical_only`, only to decisive locations."""
    board, side = view.board, view.side
    own_stacks, front_weights = view.public_state.stacks[side], compute_front_weights(board)
    base, base_distance = board.bases[side], board.distance[side]
    key_locations = {board.port, *board.links[board.port], base}
    for origin, blocks in movable_stacks.items():
        for group in _list_marching_groups(blocks, tactical_only):
            for destination, vias in movement.find_legal_routes(view, group).items():
                is_raid = (
                    base_distance[destination] > base_distance[board.port]
                    and destination not in own_stacks
                    and front_weights[destination] > MIN_RAID_FRONT_WEIGHT
                )
                is_useful = not tactical_only and (
                    destination in own_stacks or front_weights[destination] > MIN_MOVE_FRONT_WEIGHT
                )
                if not vias and (destination in key_locations or is_raid or is_useful):
                    yield CandidateMove(group, destination)
        if to_port := movement.find_sea_destination(view, origin):
            best_defender = max(blocks, key=lambda block: block.face.defence or block.face.strength)
            yield CandidateMove((best_defender,), to_port, by_sea=True)


@lru_cache(maxsize=4096)
def _list_marching_groups(blocks: Group, tactical_only: bool) -> Sequence[Group]:
    by_value = tuple(sorted(blocks, key=lambda block: -adjutant.compute_loss_cost(block.face)))
    fast = tuple(block for block in by_value if block.face.speed > 1)
    picket = min(by_value, key=lambda block: compute_stack_stats((block,)).loss_cost)
    groups = [by_value[:MAX_GROUP_SIZE], (picket,)]
    if not tactical_only:
        rest = tuple(block for block in by_value if block is not picket)
        mobile = tuple(block for block in by_value if block.face.kind is not BlockKind.FORT)
        groups += [rest[:MAX_GROUP_SIZE], fast[:MAX_GROUP_SIZE], mobile[-MAX_GROUP_SIZE:]]
    return [group for group in dict.fromkeys(groups) if group]


def find_attacking_moves(
    view: View, movable_stacks: BlocksByLocation
) -> dict[str, list[CandidateMove]]:
    """Return the moves that could enter each enemy location."""
    moves_by_target: dict[str, list[CandidateMove]] = {}
    for origin, blocks in movable_stacks.items():
        for group in _list_attacking_groups(blocks, origin in view.public_state.isolated):
            for destination, vias in movement.find_legal_routes(view, group).items():
                if vias:
                    moves_by_target.setdefault(destination, []).append(
                        CandidateMove(group, destination, _choose_via(view, destination, vias))
                    )
    return moves_by_target


@lru_cache(maxsize=4096)
def _list_attacking_groups(blocks: Group, isolated: bool) -> Sequence[Group]:
    organized = sorted((b for b in blocks if not b.disorganized), key=lambda b: -b.face.strength)
    troops = tuple(block for block in organized if block.face.kind in TROOP_KINDS)
    fast = tuple(block for block in troops if block.face.speed > 1)
    forts = tuple(block for block in organized if block.face.kind is BlockKind.FORT)
    groups = [
        troops[:MAX_GROUP_SIZE],
        fast[:MAX_GROUP_SIZE],
        troops[: min(len(troops), MAX_GROUP_SIZE) - 1],
        troops[:1],
        troops[1 : MAX_GROUP_SIZE + 1],
        troops[MAX_GROUP_SIZE : 2 * MAX_GROUP_SIZE],
        tuple(block for block in organized if block.face.kind is BlockKind.AIR)[:MAX_GROUP_SIZE],
    ]
    if troops and forts:
        groups.append((*troops[: MAX_GROUP_SIZE - 1], forts[0]))
    if isolated:
        groups.append(troops[:MAX_SORTIE_SIZE])
    return [group for group in dict.fromkeys(groups) if group]


def _choose_via(view: View, destination: str, vias: Sequence[str]) -> str:
    """Return the `via` that closes the defenders' last exit, else the safest to fall back to."""
    if len(vias) == 1:
        return vias[0]
    own_stacks = view.public_state.stacks[view.side]
    exits = [
        neighbour for neighbour in view.board.links[destination] if neighbour not in own_stacks
    ]
    return min(
        vias,
        key=lambda via: (
            exits != [via],
            via not in own_stacks,
            view.board.distance[view.side][via],
        ),
    )


def apply_relocations(
    stacks: BlocksByLocation, forces: StatsByLocation, moves: Sequence[tuple[Group, str | None]]
) -> StatsByLocation:
    """Return `forces` with each group in `moves` relocated, or removed if its target is None."""
    changed: dict[str, Group] = {}
    for group, destination in moves:
        origin = group[0].at
        origin_blocks = changed.get(origin, stacks[origin])
        moved_ids = get_block_ids(group)
        changed[origin] = tuple([block for block in origin_blocks if block.id not in moved_ids])
        if destination:
            changed[destination] = changed.get(destination, stacks.get(destination, ())) + group
    forces = dict(forces)
    for location, blocks in changed.items():
        if blocks:
            forces[location] = compute_stack_stats(blocks)
        else:
            del forces[location]
    return forces
