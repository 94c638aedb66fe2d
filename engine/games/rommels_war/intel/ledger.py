"""The enemy's force as slots: one for each hidden block, with a mask of the blocks that it could
be.

The true state is always one of the one-to-one assignments of blocks to slots. Each operation
preserves that invariant, and keeps as few other assignments as it can.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from engine.core.record import Record
from engine.games.rommels_war.blocks import BlockKind, Face
from engine.games.rommels_war.intel.matching import iter_set_bits, prune_masks

# Pseudo-locations off the board. No real location's id has a colon.
POOL, DUE, LOST = ":pool", ":due", ":lost"
OFF_BOARD = frozenset({POOL, DUE, LOST})
ORGANIZED, DISORGANIZED = 1, 2
ANY_BLOCK = -1


class InconsistentHistoryError(Exception):
    """The history does not fit the pack's forces."""


class Slot(Record, frozen=True, order=True):
    """The first three fields are bit masks of what is possible. The rest are certain."""

    blocks: int
    stance: int = ORGANIZED
    groups: int = 0
    """The moves of this turn, by number, with which it entered an unresolved battle."""
    at: str = POOL
    moved: bool = False
    shaken: bool = False
    face_up: bool = False
    fled: bool = False
    shown: bool = False


class BlockLedger:
    """Methods take the indexes of the slots to operate on. A slot's index never changes."""

    def __init__(self, faces: Iterable[Face], slots: Iterable[Slot], seen: int = 0) -> None:
        self.faces = list(faces)
        self.slots = list(slots)
        self.seen = seen
        """The mask of blocks that have been revealed, or whose arrival was announced."""
        self._masks_by_kind = dict.fromkeys(BlockKind, 0)
        for block, face in enumerate(self.faces):
            self._masks_by_kind[face.kind] |= 1 << block

    def copy_ledger(self) -> BlockLedger:
        # `copy.copy` is several times slower, and the constructor would recompute the masks.
        ledger = BlockLedger.__new__(BlockLedger)
        ledger.faces, ledger.slots = self.faces.copy(), self.slots.copy()
        ledger.seen, ledger._masks_by_kind = self.seen, self._masks_by_kind
        return ledger

    def find_slots_at(self, location: str) -> list[int]:
        return [index for index, slot in enumerate(self.slots) if slot.at == location]

    def get_face_mask(self, face: Face) -> int:
        return sum([1 << block for block, other in enumerate(self.faces) if other == face])

    def get_kind_mask(self, kinds: Iterable[BlockKind]) -> int:
        return sum(map(self._masks_by_kind.__getitem__, kinds))

    def get_candidate_mask(self, indexes: Iterable[int]) -> int:
        """Return the mask of blocks that could be in any slot in `indexes`."""
        blocks = 0
        for index in indexes:
            blocks |= self.slots[index].blocks
        return blocks

    def could_all_be(self, indexes: Sequence[int], blocks: int) -> bool:
        enough = (self.get_candidate_mask(indexes) & blocks).bit_count() >= len(indexes)
        return enough and all(self.slots[index].blocks & blocks for index in indexes)

    def update_slots(self, indexes: Iterable[int], **changes: int | str) -> None:
        for index in indexes:
            self.slots[index] = self.slots[index]._replace(**changes)  # type: ignore[arg-type]

    def constrain_all(self, indexes: Iterable[int], blocks: int) -> None:
        for index in indexes:
            slot = self.slots[index]
            if slot.blocks & ~blocks:
                self.slots[index] = slot._replace(blocks=slot.blocks & blocks)

    def constrain_some(self, indexes: Sequence[int], count: int, blocks: int) -> list[int]:
        """Constrain `count` of the slots in `indexes` to `blocks`, and return their indexes."""
        certain = [index for index in indexes if not self.slots[index].blocks & ~blocks][:count]
        if len(certain) == count:
            return certain
        return certain + self.split_slots(
            [index for index in indexes if index not in certain], count - len(certain), blocks
        )

    def split_slots(self, indexes: Sequence[int], count: int, blocks: int = ANY_BLOCK) -> list[int]:
        """Separate an unknown `count` of the slots, which hold `blocks`, and return their
        indexes.
        """
        if count == 0:
            return []
        slots = self.slots
        eligible = [index for index in indexes if slots[index].blocks & blocks]
        if (remaining_count := len(eligible) - count) < 0:
            raise InconsistentHistoryError
        sorted_slots = [slots[index] for index in eligible]
        # Equal slots are already sorted, and merging would not change them.
        if sorted_slots.count(sorted_slots[0]) < len(eligible):
            eligible.sort(key=lambda index: (slots[index].blocks.bit_count(), slots[index]))
            sorted_slots = [slots[index] for index in eligible]
            if remaining_count:
                # Whichever slots were taken, the j-th was between indexes j and
                # j + remaining_count of sorted_slots.
                parts = [sorted_slots[j : j + remaining_count + 1] for j in range(count)]
                parts += [sorted_slots[j : j + count + 1] for j in range(remaining_count)]
                for index, part in zip(eligible, parts, strict=True):
                    slots[index] = _merge_slots(part)
        self.constrain_all(eligible[:count], blocks)
        return eligible[:count]

    def assign_faces(self, indexes: Sequence[int], faces: Iterable[Face]) -> list[int]:
        """Assign each of the revealed `faces` to a slot in `indexes`, and return those slots."""
        assigned: list[int] = []
        for face in faces:
            rest = [index for index in indexes if index not in assigned]
            [index] = self.constrain_some(rest, 1, self.get_face_mask(face))
            self._pin_block(index)
            assigned.append(index)
        return assigned

    def merge_identical_slots(self, indexes: Sequence[int], faces: Iterable[Face]) -> None:
        """Merge the stance and groups of the slots that could have each face, as any may be
        affected.
        """
        for face in faces:
            identical = self.get_face_mask(face)
            matching = [index for index in indexes if self.slots[index].blocks & identical]
            if len(matching) > 1:
                merged = _merge_slots([self.slots[index] for index in matching])
                self.update_slots(matching, stance=merged.stance, groups=merged.groups)

    def _pin_block(self, index: int) -> None:
        """Fix which of several identical blocks is in slot `index`, remapping the other slots."""
        mask = self.slots[index].blocks
        identical = [*iter_set_bits(mask & self.seen), *iter_set_bits(mask & ~self.seen)]
        pinned_mask, remappings = 1 << identical[0], list(pairwise(identical))
        self.seen |= pinned_mask
        for other_index, slot in enumerate(self.slots):
            if not slot.blocks & mask:
                continue
            blocks = slot.blocks & ~pinned_mask
            for earlier, later in remappings:
                blocks |= (slot.blocks >> earlier & 1) << later
            if other_index == index:
                blocks = pinned_mask
            if blocks != slot.blocks:
                self.slots[other_index] = slot._replace(blocks=blocks)

    def list_masks(self) -> list[int]:
        return [slot.blocks for slot in self.slots]

    def propagate_constraints(self, earlier_masks: list[int]) -> None:
        """Remove from each slot the blocks that no complete assignment puts there.

        `earlier_masks` is the result of `list_masks` after the previous call.
        """
        masks = self.list_masks()
        # Masks that are only permuted stay pruned.
        if masks == earlier_masks or sorted(masks) == sorted(earlier_masks):
            return
        if (pruned_masks := prune_masks(masks)) is None:
            raise InconsistentHistoryError
        if pruned_masks != masks:
            for index, blocks in enumerate(pruned_masks):
                if blocks != masks[index]:
                    self.slots[index] = self.slots[index]._replace(blocks=blocks)


def _merge_slots(slots: Sequence[Slot]) -> Slot:
    blocks = stance = groups = 0
    for slot in slots:
        blocks |= slot.blocks
        stance |= slot.stance
        groups |= slot.groups
    return slots[0]._replace(blocks=blocks, stance=stance, groups=groups)
