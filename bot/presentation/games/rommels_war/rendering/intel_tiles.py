"""The tiles of an enemy stack, from intelligence: known faces, then hints, then plain backs."""

from collections.abc import Sequence
from functools import lru_cache

from bot.presentation.games.rommels_war.rendering.stacks import merge_tiles
from bot.presentation.games.rommels_war.rendering.tiles import (
    BlockTile,
    FaceCertainty,
    create_fort_tile,
)
from bot.presentation.identity_cache import cache_by_identity
from engine.games.rommels_war.blocks import BlockKind, Face, Side
from engine.games.rommels_war.intel.knowledge import BlockTrait, Intel, StackIntel, build_intel
from engine.games.rommels_war.state import Stack
from engine.games.rommels_war.views import View

MAX_CANDIDATE_STACKS = 2
"""A block that could be in more stacks than this gets no hint in any of them."""


@cache_by_identity
def get_displayed_intel(view: View) -> Intel | None:
    """Return the viewer's intelligence, or None for a public, face-up or history-less `view`."""
    if view.revealed_armies or not view.own_side or not view.history:
        return None
    intel = build_intel(view)
    return intel if intel.tracked else None


def list_known_faces(intel: Intel, location: str) -> list[Face]:
    """Return the faces of the face-down enemy blocks that are certainly in `location`."""
    return _exclude_face_up_forts(
        intel.view.public_state.stacks[intel.enemy][location], intel.stacks[location]
    )


def _exclude_face_up_forts(stack: Stack, stack_intel: StackIntel) -> list[Face]:
    faces = list(stack_intel.certain)
    for face in (Face(BlockKind.FORT, strength) for strength in stack.forts):
        if face in faces:
            faces.remove(face)
    return faces


def list_suspected_faces(intel: Intel, location: str) -> list[Face]:
    """Return the strongest seen faces that may be in `location` and at most one other stack."""
    stack = intel.stacks[location]
    localised_faces = [
        face
        for face in stack.suspected
        if sum([face in other.suspected for other in intel.stacks.values()]) <= MAX_CANDIDATE_STACKS
    ]
    return sorted(localised_faces, key=lambda face: -(face.defence or face.strength))[
        : stack.unknown
    ]


def build_intel_row(intel: Intel, location: str, capacity: int) -> Sequence[BlockTile]:
    stack = intel.view.public_state.stacks[intel.enemy][location]
    return _fit_intel_tiles(
        intel.enemy,
        stack,
        intel.stacks[location],
        tuple(list_suspected_faces(intel, location)),
        capacity,
    )


@lru_cache(maxsize=256)
def _fit_intel_tiles(
    side: Side,
    stack: Stack,
    stack_intel: StackIntel,
    suspected_faces: tuple[Face, ...],
    capacity: int,
) -> Sequence[BlockTile]:
    """Return the stack's tiles, dropping hints from the end until they fit in `capacity`."""
    for hint_count in reversed(range(capacity + 1)):
        tiles = merge_tiles(
            build_intel_tiles(side, stack, stack_intel, suspected_faces, hint_count), capacity
        )
        if len(tiles) <= capacity:
            break
    return tiles


def build_intel_tiles(
    side: Side,
    stack: Stack,
    stack_intel: StackIntel,
    suspected_faces: Sequence[Face],
    max_hints: int,
) -> list[BlockTile]:
    tiles = [create_fort_tile(side, strength) for strength in stack.forts]
    tiles += [
        BlockTile(side, face, certainty=FaceCertainty.KNOWN)
        for face in _exclude_face_up_forts(stack, stack_intel)
    ]
    hints = [BlockTile(side, face, certainty=FaceCertainty.SUSPECTED) for face in suspected_faces]
    hints += [
        BlockTile(side, trait=trait)
        for trait in stack_intel.traits
        if trait is not BlockTrait.GROUND
    ]
    tiles = (tiles + hints[:max_hints] + [BlockTile(side)] * stack.size)[: stack.size]
    return _tip_disorganized_tiles(tiles, stack.disorganized, stack_intel.disorganized)


def _tip_disorganized_tiles(
    tiles: list[BlockTile], count: int, known_disorganized: tuple[Face, ...]
) -> list[BlockTile]:
    """Return `tiles` with `count` tipped: `known_disorganized` first, then the least known."""
    tipped_indexes: list[int] = []
    for face in known_disorganized:
        tipped_indexes += [
            index
            for index, tile in enumerate(tiles)
            if tile.face == face and index not in tipped_indexes
        ][:1]
    tipped_indexes += [
        index for index in reversed(range(len(tiles))) if index not in tipped_indexes
    ]
    return [
        tile._replace(tipped=index in tipped_indexes[:count]) for index, tile in enumerate(tiles)
    ]
