"""The range of an enemy stack's strength, if every block in it fights."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.games.rommels_war.blocks import BlockKind, Face
from engine.games.rommels_war.intel.knowledge import Intel
from engine.games.rommels_war.intel.matching import (
    compute_min_cost,
    find_connected_slots,
    iter_set_bits,
)
from engine.games.rommels_war.rules.strength import compute_defence


class StrengthRange(NamedTuple):
    lowest: int
    highest: int


def compute_defence_range(
    intel: Intel, location: str, attackers: Sequence[Face]
) -> StrengthRange | None:
    """Return the defence against `attackers`, with any printed fort, or None if unknown."""
    scenario = intel.view.public_state.scenario
    fort = scenario.base_forts[intel.enemy] if location == scenario.board.bases[intel.enemy] else 0
    strength_range = _compute_range(
        intel, location, lambda face: compute_defence([face], attackers)
    )
    return strength_range and StrengthRange(
        strength_range.lowest + fort, strength_range.highest + fort
    )


def compute_interception_range(intel: Intel, location: str) -> StrengthRange | None:
    """Return the strength range of the aircraft that could intercept a reconnaissance."""
    return _compute_range(
        intel, location, lambda face: face.strength if face.kind is BlockKind.AIR else 0
    )


def _compute_range(
    intel: Intel, location: str, get_strength: Callable[[Face], int]
) -> StrengthRange | None:
    if armies := intel.view.revealed_armies:
        total = sum(
            get_strength(block.face)
            for block in armies[intel.enemy].get_blocks_at(location)
            if not block.fled
        )
        return StrengthRange(total, total)
    if not intel.tracked:
        return None
    ledger, slots = intel.ledger, intel.ledger.slots
    values = [get_strength(face) for face in ledger.faces]
    fighting = [index for index in ledger.find_slots_at(location) if not slots[index].fled]
    candidates = ledger.get_candidate_mask(fighting)
    if candidates.bit_count() == len(fighting):
        total = sum(values[block] for block in iter_set_bits(candidates))
        return StrengthRange(total, total)
    connected = find_connected_slots(ledger.list_masks(), candidates)
    masks = [slots[index].blocks for index in connected]
    weights = [index in fighting for index in connected]
    return StrengthRange(
        compute_min_cost(masks, lambda slot, block: weights[slot] * values[block]),
        -compute_min_cost(masks, lambda slot, block: weights[slot] * -values[block]),
    )
