"""Whether the enemy could capture the viewer's base in its next turn, judged from the view alone.

The search gives each hidden block the best face that it could have, and the enemy the best card
that it could draw. The defender reveals every block and loses the cheapest. Retreating blocks are
ignored, so the result can be a false positive, but not a false negative.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from engine.core.record import Record
from engine.games.rommels_war.ai.adjutant import find_cheapest_block
from engine.games.rommels_war.blocks import (
    SPEED_BY_KIND,
    TROOP_KINDS,
    Block,
    BlockKind,
    Face,
    Side,
    are_all_aircraft,
)
from engine.games.rommels_war.intel.knowledge import Intel, build_intel
from engine.games.rommels_war.intel.ledger import ORGANIZED, POOL
from engine.games.rommels_war.intel.reserves import build_card_intel
from engine.games.rommels_war.rules import routes, supply, turn
from engine.games.rommels_war.rules.movement import MAX_GROUP_SIZE
from engine.games.rommels_war.views import View

_GROUND_SPEEDS = (1, 2)


class BaseThreat(NamedTuple):
    origins: frozenset[str] = frozenset()
    """The locations of the enemy stacks that take part."""
    breached: frozenset[str] = frozenset()
    """The viewer's other locations that the enemy must attack first."""


class _Force(NamedTuple):
    """The blocks of one enemy stack that could attack."""

    size: int
    strengths: Mapping[int, Sequence[int]]
    """For each group speed, an upper bound on each block's strength, highest first."""


type _Group = tuple[str, Sequence[int]]
"""An origin, and the strengths of the blocks that could attack from it together."""


class _Node(Record, frozen=True):
    """A position during the enemy's turn."""

    defenders: Mapping[str, tuple[Block, ...]]
    unmoved_counts: Mapping[str, int]
    move_count: int
    card: int
    origins: frozenset[str] = frozenset()
    breached: frozenset[str] = frozenset()


def find_base_threat(view: View) -> BaseThreat | None:
    """Return the shortest capture of the mover's base if its turn ended now, or None.

    An unresolved battle may be either won or lost.
    """
    public_state, side = view.public_state, view.side
    enemy_turn = public_state.turn + (side is Side.ALLIED)
    if enemy_turn > len(public_state.scenario.turns) or not _is_base_in_range(view):
        return None
    outcomes = [(it, _get_defenders(view, it)) for it in _list_battle_outcomes(view)]
    base = view.board.bases[side]
    if all(_count_steps(defenders[base]) > turn.MOVES_PER_TURN for _, defenders in outcomes):
        return None
    intel = build_intel(view)
    forces = _estimate_forces(intel, enemy_turn)
    cards = build_card_intel(view, side.enemy)
    card = max(cards.unseen) if cards.in_deck else 0
    budgets = [(move_count, card) for move_count in range(1, turn.MOVES_PER_TURN + 1)]
    if card:
        budgets.append((turn.MOVES_PER_TURN + 1, 0))
    search = _CaptureSearch(view, forces)
    for (move_count, bonus), (captured, defenders) in product(budgets, outcomes):
        # Beaten defenders retreat disorganized, so they cannot attack.
        sizes = {origin: 0 if origin in captured else it.size for origin, it in forces.items()}
        root = _Node(defenders, sizes, move_count, bonus)
        if threat := search.find_capture(root):
            return threat
    return None


def _count_steps(blocks: Iterable[Block]) -> int:
    return sum([2 if block.face.reduced else 1 for block in blocks])


def _is_base_in_range(view: View) -> bool:
    """Return whether enemy troops could reach the base if nothing blocked their way."""
    board, enemy = view.board, view.side.enemy
    return any(
        board.bases[view.side]
        in routes.find_land_routes(
            board, origin, max(_GROUND_SPEEDS), routes.ROAD_BONUS, frozenset()
        )
        for origin in (board.bases[enemy], *view.public_state.stacks[enemy])
    )


def _list_battle_outcomes(view: View) -> list[tuple[str, ...]]:
    """Return each set of locations that the viewer could capture in its unresolved battles."""
    battles = view.public_state.unresolved_battles
    locations = [it for it in battles if it != view.board.bases[view.side.enemy]]
    return [
        captured for size in range(len(locations) + 1) for captured in combinations(locations, size)
    ]


def _get_defenders(view: View, captured: Sequence[str]) -> dict[str, tuple[Block, ...]]:
    """Return the viewer's blocks that survive the end of the turn, by location.

    Attackers fall back, except from the locations in `captured`.
    """
    unsupplied = supply.list_unsupplied_locations(view.public_state, view.side)
    fallbacks = {
        block_id: march.via
        for march, block_ids in view.army.assaults
        for block_id in block_ids
        if march.to not in captured
    }
    defenders: dict[str, tuple[Block, ...]] = {view.board.bases[view.side]: ()}
    for block in view.army.blocks.values():
        if block.at not in unsupplied:
            location = fallbacks.get(block.id) or block.at
            defenders[location] = (*defenders.get(location, ()), block)
    return defenders


def _estimate_forces(intel: Intel, enemy_turn: int) -> dict[str, _Force]:
    """Return the enemy's force in each location, with the reinforcements of `enemy_turn`."""
    view, enemy, ledger = intel.view, intel.enemy, intel.ledger
    faces = list(ledger.faces)
    masks: dict[str, list[int]] = {}

    def add_known_face(location: str, face: Face) -> None:
        masks.setdefault(location, []).append(1 << len(faces))
        faces.append(face)

    if view.revealed_armies:
        for block in view.revealed_armies[enemy].blocks.values():
            if not block.disorganized:
                add_known_face(block.at, block.face)
    else:
        for slot in ledger.slots:
            if slot.at in view.board.locations and slot.stance & ORGANIZED:
                masks.setdefault(slot.at, []).append(slot.blocks)
    sizes = {
        location: stack.size - stack.disorganized
        for location, stack in view.public_state.stacks[enemy].items()
    }
    # A set position has an empty pool. That of a tutorial lesson also has no history.
    has_pool = view.history and not intel.is_set_position
    base, pool = view.board.bases[enemy], ledger.find_slots_at(POOL) if has_pool else []
    draw_count = min(len(pool), turn.count_draws(view.public_state, enemy, enemy_turn))
    masks.setdefault(base, []).extend([ledger.get_candidate_mask(pool)] * draw_count)
    due_faces = [block.face for block, due_turn in intel.due[enemy] if due_turn == enemy_turn]
    for face in due_faces:
        add_known_face(base, face)
    sizes[base] = sizes.get(base, 0) + draw_count + len(due_faces)
    rankings = {speed: _rank_blocks(faces, speed) for speed in (*_GROUND_SPEEDS, routes.AIR_RANGE)}
    return {
        location: _Force(
            sizes[location],
            {speed: _bound_strengths(it, masks[location]) for speed, it in rankings.items()},
        )
        for location in view.board.sort_locations(masks)
    }


def _rank_blocks(faces: Sequence[Face], speed: int) -> list[tuple[int, int]]:
    """Return the strength and bit of each block that can attack at `speed`, strongest first."""
    kinds = {BlockKind.AIR} if speed == routes.AIR_RANGE else TROOP_KINDS
    kinds = {kind for kind in kinds if SPEED_BY_KIND[kind] >= speed}
    ranking = [(it.strength, 1 << index) for index, it in enumerate(faces) if it.kind in kinds]
    return sorted(ranking, reverse=True)


def _bound_strengths(ranking: Sequence[tuple[int, int]], masks: Iterable[int]) -> list[int]:
    """Return the highest strengths in `ranking` that blocks with `masks` could reveal."""
    by_block, candidate_mask = [], 0
    for mask in masks:
        candidate_mask |= mask
        for strength, bit in ranking:
            if mask & bit:
                by_block.append(strength)
                break
    # Two blocks cannot both have the same face.
    by_face = [strength for strength, bit in ranking if candidate_mask & bit]
    return list(map(min, sorted(by_block, reverse=True), by_face, strict=False))


@lru_cache(maxsize=64)
def _apply_loss(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """Return `blocks` after they lose a battle. One search asks for the same stack many times."""
    loss = find_cheapest_block(blocks)
    survivors = [block for block in blocks if block is not loss]
    if loss.face.reduced:
        survivors.append(loss._replace(face=Face(loss.face.kind, loss.face.reduced)))
    return tuple(survivors)


class _CaptureSearch:
    """A depth-first search over the enemy's attacks."""

    def __init__(self, view: View, forces: Mapping[str, _Force]) -> None:
        self._board, self._enemy, self._forces = view.board, view.side.enemy, forces
        self._base = view.board.bases[view.side]
        self._base_fort = view.public_state.scenario.base_forts[view.side]
        self._groups_cache: dict[tuple[frozenset[str], str, bool], list[_Group]] = {}

    def find_capture(self, node: _Node) -> BaseThreat | None:
        # Each step of the garrison absorbs one attack, and one more attack takes the base.
        spare_move_count = node.move_count - _count_steps(node.defenders[self._base]) - 1
        if spare_move_count < 0:
            return None
        for target in node.defenders if spare_move_count else [self._base]:
            if threat := self._try_attack(node, target, 0):
                return threat
        return None

    def _try_attack(self, node: _Node, target: str, committed_strength: int) -> BaseThreat | None:
        """Move one more group into `target`, where `committed_strength` has already entered."""
        # Anti-tank blocks count their lower value, since the attacker may hide its armour.
        defence = sum([block.face.strength for block in node.defenders[target]])
        defence += self._base_fort if target == self._base else 0
        can_reinforce = node.move_count - 1 > (target != self._base)
        for origin, strengths in self._get_groups(node, target, committed_strength):
            attack = committed_strength
            for size, strength in enumerate(strengths[: node.unmoved_counts[origin]], 1):
                attack += strength
                if attack + node.card <= defence and not can_reinforce:
                    continue
                child = node._replace(
                    unmoved_counts={
                        **node.unmoved_counts,
                        origin: node.unmoved_counts[origin] - size,
                    },
                    move_count=node.move_count - 1,
                    origins=node.origins | {origin},
                )
                if attack > defence:
                    if threat := self._resolve_win(child, target):
                        return threat
                    break
                if attack + node.card > defence and (
                    threat := self._resolve_win(child._replace(card=0), target)
                ):
                    return threat
                if can_reinforce and (threat := self._try_attack(child, target, attack)):
                    return threat
        return None

    def _get_groups(self, node: _Node, target: str, committed_strength: int) -> list[_Group]:
        """Return the groups that can enter `target`."""
        allows_air = bool(committed_strength) or (
            target != self._base and are_all_aircraft(node.defenders[target])
        )
        key = frozenset(node.defenders), target, allows_air
        if (groups := self._groups_cache.get(key)) is None:
            groups = self._groups_cache[key] = list(self._iter_groups(*key))
        return groups

    def _iter_groups(
        self, occupied: frozenset[str], target: str, allows_air: bool
    ) -> Iterator[_Group]:
        board = self._board
        land_line = supply.compute_land_line(board, self._enemy, occupied)
        for origin, force in self._forces.items():
            for speed, strengths in force.strengths.items():
                is_air = speed == routes.AIR_RANGE
                if not strengths or (is_air and not allows_air):
                    continue
                if origin not in land_line:
                    has_port_supply = origin == board.port and self._enemy is Side.ALLIED
                    is_reachable = has_port_supply and target in board.links[origin]
                elif is_air:
                    is_reachable = target in routes.find_air_routes(
                        board, origin, frozenset(), occupied
                    )
                else:
                    is_reachable = target in routes.find_land_routes(
                        board, origin, speed, routes.ROAD_BONUS, occupied
                    )
                if is_reachable:
                    yield origin, strengths[:MAX_GROUP_SIZE]

    def _resolve_win(self, node: _Node, target: str) -> BaseThreat | None:
        """Apply the defender's loss in `target`, and continue the search."""
        if not node.defenders[target]:
            return BaseThreat(node.origins, node.breached)
        survivors = _apply_loss(node.defenders[target])
        defenders = {**node.defenders, target: survivors}
        breached = node.breached
        if target != self._base:
            breached |= {target}
            if all(block.face.kind is not BlockKind.FORT for block in survivors):
                del defenders[target]
        return self.find_capture(node._replace(defenders=defenders, breached=breached))
