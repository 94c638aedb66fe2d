"""A player's knowledge of the enemy's stacks, and of its undrawn blocks and cards."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import Block, BlockKind, Face, Side
from engine.games.rommels_war.intel.fallback import build_fallback_ledger
from engine.games.rommels_war.intel.ledger import (
    DISORGANIZED,
    OFF_BOARD,
    POOL,
    BlockLedger,
    InconsistentHistoryError,
)
from engine.games.rommels_war.intel.matching import MatchingSampler, iter_set_bits
from engine.games.rommels_war.intel.reserves import (
    CardIntel,
    build_card_intel,
    list_scheduled_arrivals,
    list_unaccounted_faces,
    subtract_items,
)
from engine.games.rommels_war.intel.tracking import track_enemy
from engine.games.rommels_war.state import Reserve
from engine.games.rommels_war.views import View


class BlockTrait(StrEnum):
    """A known property of a block whose face is unknown. Earlier members are more specific."""

    AIR = "air"
    FAST = "fast"
    """Speed 2 or more."""
    SLOW = "slow"
    GROUND = "ground"


KINDS_BY_TRAIT = {
    BlockTrait.AIR: {BlockKind.AIR},
    BlockTrait.FAST: {BlockKind.TANK, BlockKind.ANTI_TANK, BlockKind.RECON, BlockKind.AIR},
    BlockTrait.SLOW: {BlockKind.INFANTRY, BlockKind.FORT},
    BlockTrait.GROUND: set(BlockKind) - {BlockKind.AIR},
}


class StackIntel(NamedTuple):
    """One enemy stack. Faces are listed by rank, once for each block."""

    certain: tuple[Face, ...]
    """Face-up forts included."""
    unknown: int
    """How many other blocks there are."""
    possible: tuple[Face, ...]
    """The blocks that those others could be."""
    suspected: tuple[Face, ...]
    """Those of the possible blocks that have been seen before."""
    traits: tuple[BlockTrait, ...]
    """Each is true of a different one of the other blocks."""
    disorganized: tuple[Face, ...]
    """Those of the certain blocks that are known to be disorganized."""


@dataclass(frozen=True)
class Intel:
    view: View
    enemy: Side
    ledger: BlockLedger
    tracked: bool
    """Whether the history covers the whole game. If not, nothing is known."""

    @cached_property
    def stacks(self) -> Mapping[str, StackIntel]:
        """Every enemy stack, west to east, or none if nothing is known."""
        locations = self.view.public_state.stacks[self.enemy] if self.tracked else ()
        return {
            location: _build_stack_intel(self.ledger, location)
            for location in self.view.board.sort_locations(locations)
        }

    @cached_property
    def unseen(self) -> tuple[Face, ...]:
        """The blocks that the viewer has never seen, whether in the pool or on the board."""
        blocks = self.ledger.get_candidate_mask(range(len(self.ledger.slots))) & ~self.ledger.seen
        return _get_mask_faces(self.ledger, blocks) if self.tracked else ()

    @property
    def in_pool(self) -> int:
        """How many of the unseen blocks have yet to reach the board."""
        return len(self.ledger.find_slots_at(POOL)) if self.tracked else 0

    @cached_property
    def cards(self) -> Mapping[Side, CardIntel]:
        return {side: build_card_intel(self.view, side) for side in Side}

    @cached_property
    def sampler(self) -> MatchingSampler:
        slots = self.ledger.slots
        labels = [slot._replace(blocks=0) for slot in slots]
        return MatchingSampler([slot.blocks for slot in slots], labels)

    @cached_property
    def is_set_position(self) -> bool:
        return bool(self.view.history) and type(self.view.history[0]) is e.TurnBegan

    @cached_property
    def own_reserve(self) -> Reserve:
        """The viewer's pool and scheduled blocks, with synthetic ids. It has no deck."""
        side, army = self.enemy.enemy, self.view.army
        held = [block.face for block in (*army.blocks.values(), *army.hand)]
        pool = (
            []
            if self.is_set_position
            else list_unaccounted_faces(self.view.public_state, side, held)
        )
        blocks = tuple(Block(f"{side}?{index}", face) for index, face in enumerate(pool))
        return Reserve(blocks, self.due[side], deck=())

    @cached_property
    def due(self) -> Mapping[Side, tuple[tuple[Block, int], ...]]:
        """The blocks that have yet to arrive on a fixed turn, with synthetic ids."""
        if self.is_set_position:
            return dict.fromkeys(Side, ())
        return {
            side: tuple(
                (Block(f"{side}?due{index}", face), turn)
                for index, (face, turn) in enumerate(
                    list_scheduled_arrivals(self.view.public_state, side)
                )
            )
            for side in Side
        }


def build_intel(view: View) -> Intel:
    """Return all that `view` implies. A spectator, or a seat with no side, knows nothing."""
    enemy = view.own_side.enemy if view.own_side else Side.AXIS
    if view.own_side and any(type(event) is e.SidesTaken for event in view.history):
        with suppress(InconsistentHistoryError):
            ledger = track_enemy(view.public_state.scenario, enemy, view.history)
            if _matches_public_state(ledger, view, enemy):
                return Intel(view, enemy, ledger, tracked=True)
    return Intel(view, enemy, build_fallback_ledger(view.public_state, enemy), tracked=False)


def _matches_public_state(ledger: BlockLedger, view: View, enemy: Side) -> bool:
    sizes = Counter([slot.at for slot in ledger.slots if slot.at not in OFF_BOARD])
    return sizes == {
        location: stack.size for location, stack in view.public_state.stacks[enemy].items()
    }


@lru_cache(maxsize=256)
def _build_stack_intel(ledger: BlockLedger, location: str) -> StackIntel:
    """Cached by the ledger's identity, since a tracked ledger is shared and never changed."""
    slots, local_mask, other_mask = [], 0, 0
    for slot in ledger.slots:
        if slot.at == location:
            slots.append(slot)
            local_mask |= slot.blocks
        else:
            other_mask |= slot.blocks
    confined = _get_mask_faces(ledger, local_mask & ~other_mask)
    faces_by_mask = {
        mask: {ledger.faces[block] for block in iter_set_bits(mask)}
        for mask in {slot.blocks for slot in slots}
    }
    options = [faces_by_mask[slot.blocks] for slot in slots]
    # A slot's face can be certain even if it could hold either of two identical blocks.
    determined = [face for faces in options if len(faces) == 1 for face in faces]
    certain = _sort_faces([*confined, *subtract_items(determined, confined)])
    disorganized = _sort_faces(
        face
        for slot, faces in zip(slots, options, strict=True)
        if slot.stance == DISORGANIZED and len(faces) == 1
        for face in faces
    )
    if not (unknown := len(slots) - len(certain)):
        return StackIntel(certain, 0, (), (), (), disorganized)
    return StackIntel(
        certain=certain,
        unknown=unknown,
        possible=tuple(subtract_items(_get_mask_faces(ledger, local_mask), certain)),
        suspected=tuple(subtract_items(_get_mask_faces(ledger, local_mask & ledger.seen), certain)),
        traits=_infer_traits(
            [{face.kind for face in faces} for faces in options], certain, unknown
        ),
        disorganized=disorganized,
    )


def _infer_traits(
    slots: list[set[BlockKind]], certain: Sequence[Face], unknown_count: int
) -> tuple[BlockTrait, ...]:
    traits: list[BlockTrait] = []
    for trait, kinds in KINDS_BY_TRAIT.items():
        # Exclude the certain blocks and those with an earlier trait, which may be the ones with
        # this trait.
        if not (count := sum(map(kinds.issuperset, slots))):
            continue
        count -= sum([face.kind in kinds for face in certain])
        count -= sum([not kinds.isdisjoint(KINDS_BY_TRAIT[earlier]) for earlier in traits])
        traits += [trait] * count
    return tuple(traits[:unknown_count])


def _get_mask_faces(ledger: BlockLedger, blocks: int) -> tuple[Face, ...]:
    return _sort_faces([ledger.faces[block] for block in iter_set_bits(blocks)])


def _sort_faces(faces: Iterable[Face]) -> tuple[Face, ...]:
    return tuple(sorted(faces, key=lambda face: face.sort_key))
