"""Bipartite matching of n blocks to n slots. A slot is a bit mask of the blocks it could hold."""

from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from random import Random

_UNASSIGNED = -1
_INFINITE_COST = 10**9


def iter_set_bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def find_perfect_matching(masks: Sequence[int]) -> list[int] | None:
    """Return each block's slot in one perfect matching, or None if there is none."""
    slot_by_block = [_UNASSIGNED] * len(masks)
    free, visited = (1 << len(masks)) - 1, 0

    def try_augment(slot: int) -> bool:
        nonlocal free, visited
        if available := masks[slot] & free:
            block = available.bit_length() - 1
            free ^= 1 << block
            slot_by_block[block] = slot
            return True
        unvisited = masks[slot] & ~visited
        visited |= unvisited
        for block in iter_set_bits(unvisited):
            if try_augment(slot_by_block[block]):
                slot_by_block[block] = slot
                return True
        return False

    for slot in range(len(masks)):
        visited = 0
        if not try_augment(slot):
            return None
    return slot_by_block


def prune_masks(masks: Sequence[int]) -> list[int] | None:
    """Return `masks` without the blocks that no perfect matching uses (Régin's filter)."""
    # With the most constrained slots first, few need an augmenting path.
    sorted_masks = sorted(masks, key=int.bit_count)
    if (slots := find_perfect_matching(sorted_masks)) is None:
        return None
    # A block can take another's slot only as part of an alternating cycle. Slots with equal masks
    # are on the same cycles, so they are one node.
    blocks_by_mask = dict.fromkeys(masks, 0)
    for block, slot in enumerate(slots):
        blocks_by_mask[sorted_masks[slot]] |= 1 << block
    # A node that holds every block of its mask has no successor, so it is on no cycle.
    nodes = {mask: blocks for mask, blocks in blocks_by_mask.items() if mask != blocks}
    reach = list(nodes)
    for index, blocks in enumerate(nodes.values()):
        successors = reach[index]
        reach = [reachable | successors if reachable & blocks else reachable for reachable in reach]
    components = dict.fromkeys(reach, 0)
    for reachable, blocks in zip(reach, nodes.values(), strict=True):
        components[reachable] |= blocks
    for mask, reachable in zip(nodes, reach, strict=True):
        blocks_by_mask[mask] = mask & components[reachable]
    return [blocks_by_mask[mask] for mask in masks]


def find_connected_slots(masks: Sequence[int], blocks: int) -> list[int]:
    """Return the slots that compete for `blocks`, directly or through other slots."""
    earlier_blocks = 0
    while blocks != earlier_blocks:
        earlier_blocks = blocks
        for mask in masks:
            if mask & blocks:
                blocks |= mask
    return [slot for slot, mask in enumerate(masks) if mask & blocks]


def compute_min_cost(masks: Sequence[int], cost: Callable[[int, int], int]) -> int:
    """Return the minimum total `cost(slot, block)` of a matching of every slot, which must exist.

    This is the Hungarian method: each slot in turn is assigned by the cheapest augmenting path.
    """
    costs = [
        {candidate: cost(slot, candidate) for candidate in iter_set_bits(mask)}
        for slot, mask in enumerate(masks)
    ]
    potentials, slot_by_block = [0] * max(masks, default=0).bit_length(), dict[int, int]()
    for slot, options in enumerate(costs):
        distances = {block: edge_cost - potentials[block] for block, edge_cost in options.items()}
        predecessors, reached = dict.fromkeys(options, _UNASSIGNED), {}
        while (block := _find_nearest_block(distances, slot_by_block)) in slot_by_block:
            reached[block] = distances.pop(block)
            edge_costs = costs[slot_by_block[block]]
            base_distance = reached[block] - edge_costs[block] + potentials[block]
            for other, edge_cost in edge_costs.items():
                distance = base_distance + edge_cost - potentials[other]
                if other not in reached and distance < distances.get(other, _INFINITE_COST):
                    distances[other], predecessors[other] = distance, block
        for other, distance in reached.items():
            potentials[other] += distance - distances[block]
        while predecessors[block] != _UNASSIGNED:
            slot_by_block[block] = slot_by_block[predecessors[block]]
            block = predecessors[block]
        slot_by_block[block] = slot
    return sum(costs[slot][block] for block, slot in slot_by_block.items())


def _find_nearest_block(distances: Mapping[int, int], assigned_blocks: Container[int]) -> int:
    """Return the block with the lowest distance. A tie goes to one that is not assigned."""
    min_distance = min(distances.values())
    for block, distance in distances.items():
        if distance == min_distance:
            nearest_block = block
            if block not in assigned_blocks:
                break
    return nearest_block


class MatchingSampler:
    """Samples random perfect matchings, of which at least one must exist.

    Slots with the same label form a group. A block chooses a group in proportion to its free slots,
    since the distribution of masks within a group determines what is possible, not what is likely.
    """

    def __init__(self, masks: Sequence[int], labels: Sequence[Hashable]) -> None:
        indexes = range(len(masks))
        self._masks = masks
        self._slot_groups = [
            frozenset(index for index in indexes if labels[index] == label) for label in labels
        ]
        self._slots_by_block = [
            [index for index in indexes if masks[index] >> block & 1] for block in indexes
        ]
        self._fixed_assignment = [_UNASSIGNED] * len(masks)
        self._unfixed_blocks: list[tuple[int, list[int]]] = []
        for block, slots in enumerate(self._slots_by_block):
            if len(slots) == 1:
                self._fixed_assignment[slots[0]] = block
            else:
                self._unfixed_blocks.append(
                    (block, sorted({index for slot in slots for index in self._slot_groups[slot]}))
                )

    def sample_matching(self, rng: Random) -> list[int]:
        """Return the block assigned to each slot."""
        assignment, random = self._fixed_assignment.copy(), rng.random
        # The most constrained blocks are assigned first, so that few need to displace another.
        for block, candidate_slots in sorted(
            self._unfixed_blocks, key=lambda entry: len(entry[1]) + random()
        ):
            if free := [slot for slot in candidate_slots if assignment[slot] == _UNASSIGNED]:
                slot = free[int(random() * len(free))]
                if self._masks[slot] >> block & 1:
                    assignment[slot] = block
                    continue
                if self._try_augment(block, assignment, set(self._slot_groups[slot]), rng):
                    continue
            self._try_augment(block, assignment, set(range(len(assignment))), rng)
        return assignment

    def _try_augment(
        self, block: int, assignment: list[int], unvisited: set[int], rng: Random
    ) -> bool:
        slots = [slot for slot in self._slots_by_block[block] if slot in unvisited]
        unvisited.difference_update(slots)
        slots.sort(key=lambda slot: (assignment[slot] != _UNASSIGNED) + rng.random())
        for slot in slots:
            if assignment[slot] == _UNASSIGNED or self._try_augment(
                assignment[slot], assignment, unvisited, rng
            ):
                assignment[slot] = block
                return True
        return False
