"""Lists the moves that start no battle. A batch is cheap to evaluate, so none is pruned."""

from collections.abc import Sequence
from functools import lru_cache

from engine.games.rommels_war.ai.adjutant import compute_loss_cost
from engine.games.rommels_war.ai.move_generation import CandidateMove, Group
from engine.games.rommels_war.ai.stack_stats import BlocksByLocation
from engine.games.rommels_war.blocks import BlockKind, get_faces
from engine.games.rommels_war.rules import movement
from engine.games.rommels_war.rules.movement import MAX_GROUP_SIZE
from engine.games.rommels_war.views import View


def list_quiet_moves(
    view: View, movable_stacks: BlocksByLocation, is_wide: bool
) -> list[CandidateMove]:
    """Return the moves of a few groups from each stack, or of more groups if `is_wide`."""
    moves = []
    for origin, blocks in movable_stacks.items():
        groups = _list_groups(blocks, is_wide)
        for group in groups:
            routes = movement.find_reachable_routes(view, group)
            moves += [CandidateMove(group, to) for to, vias in routes.items() if not vias]
        if port := movement.find_sea_destination(view, origin):
            moves += [
                CandidateMove(group, port, by_sea=True) for group in groups if len(group) == 1
            ]
    return moves


@lru_cache(maxsize=4096)
def _list_groups(blocks: Group, is_wide: bool) -> Sequence[Group]:
    by_value = tuple(sorted(blocks, key=lambda block: -compute_loss_cost(block.face)))
    fast = tuple(block for block in by_value if block.face.speed > 1)
    mobile = tuple(block for block in by_value if block.face.kind is not BlockKind.FORT)
    groups = [by_value, by_value[-1:], by_value[:-1], by_value[:1], fast]
    if is_wide:
        groups += [mobile, by_value[1:], by_value[:2], by_value[-2:], fast[-1:], fast[:2]]
        groups += [by_value[-MAX_GROUP_SIZE:], by_value[:3], *((block,) for block in by_value)]
    distinct = {get_faces(group[:MAX_GROUP_SIZE]): group[:MAX_GROUP_SIZE] for group in groups}
    return [group for group in distinct.values() if group]
