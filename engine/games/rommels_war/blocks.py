"""The two sides, and their blocks."""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from engine.core.record import Record
from engine.core.text import join_words


class Side(StrEnum):
    AXIS = "axis"
    ALLIED = "allied"

    enemy: Side

    @property
    def noun(self) -> str:
        return "Axis" if self is Side.AXIS else "Allies"

    @property
    def adjective(self) -> str:
        return self.capitalize()


# An attribute rather than a property, because the rules read it on every hot path.
Side.AXIS.enemy, Side.ALLIED.enemy = Side.ALLIED, Side.AXIS

SIDES = tuple(Side)
"""Iterating over this avoids the Python generator in `Side.__iter__`."""


class BlockKind(StrEnum):
    TANK = "tank"
    INFANTRY = "infantry"
    ANTI_TANK = "anti-tank"
    RECON = "recon"
    AIR = "air"
    FORT = "fort"


SPEED_BY_KIND = {
    BlockKind.FORT: 1,
    BlockKind.INFANTRY: 1,
    BlockKind.TANK: 2,
    BlockKind.ANTI_TANK: 2,
    BlockKind.RECON: 2,
    BlockKind.AIR: 3,
}
TROOP_KINDS = frozenset({BlockKind.TANK, BlockKind.INFANTRY, BlockKind.ANTI_TANK, BlockKind.RECON})
"""The kinds that can lead an attack on the ground."""

MAX_SPEED = max(SPEED_BY_KIND.values())

_RANK_BY_KIND = {kind: rank for rank, kind in enumerate(BlockKind)}


class Face(NamedTuple):
    """The values printed on a block. A face does not identify the block that has it."""

    kind: BlockKind
    strength: int
    defence: int = 0
    """An anti-tank block's higher value."""
    reduced: int = 0
    """The strength of a panzer's second step."""
    depleted: bool = False
    """Whether this is that second step."""

    @property
    def speed(self) -> int:
        return SPEED_BY_KIND[self.kind]

    @property
    def is_panzer(self) -> bool:
        return self.kind is BlockKind.TANK and (self.reduced > 0 or self.depleted)

    @property
    def label(self) -> str:
        name = "Panzer" if self.is_panzer else self.kind.capitalize()
        return f"{name} {self.strength}" + (f"/{self.defence}" if self.defence else "")

    @property
    def sort_key(self) -> tuple[int, int, int, int, bool]:
        """The key that sorts faces by kind, strongest first."""
        return _RANK_BY_KIND[self.kind], -self.strength, -self.defence, -self.reduced, self.depleted


class Block(Record, frozen=True, order=True, cache_hash=True):
    id: str
    face: Face
    at: str = ""
    """Its location, or empty before it enters play."""
    disorganized: bool = False
    face_up: bool = False
    fled: bool = False
    """It retreated into a battle that is still unresolved, and takes no part in it."""


def get_faces(blocks: Iterable[Block]) -> tuple[Face, ...]:
    """Return the faces of `blocks`, sorted so that their order leaks nothing."""
    faces = [block.face for block in blocks]
    if len(faces) > 1:
        faces.sort(key=_get_sort_key)
    return tuple(faces)


@lru_cache(maxsize=1024)
def _get_sort_key(face: Face) -> tuple[int, ...]:
    return face.sort_key


def get_block_ids(blocks: Iterable[Block]) -> tuple[str, ...]:
    return tuple([block.id for block in blocks])


def sort_blocks(blocks: Iterable[Block]) -> list[Block]:
    return sorted(blocks, key=lambda block: (block.face.sort_key, block.disorganized, block.id))


# For a few blocks, these loops are faster than `min`, `all` and `any`.
def get_min_speed(blocks: Iterable[Block]) -> int:
    min_speed = MAX_SPEED
    for block in blocks:
        if (speed := SPEED_BY_KIND[block.face.kind]) < min_speed:
            min_speed = speed
    return min_speed


def are_all_aircraft(blocks: Iterable[Block]) -> bool:
    for block in blocks:  # noqa: SIM110
        if block.face.kind is not BlockKind.AIR:
            return False
    return True


def has_troops(blocks: Iterable[Block]) -> bool:
    for block in blocks:  # noqa: SIM110
        if block.face.kind in TROOP_KINDS:
            return True
    return False


def format_faces(faces: Iterable[Face], conjunction: str = "and") -> str:
    """Return `faces` as in a sentence: "Panzer 5 and Infantry 3 ×2"."""
    runs = [(face.label, len(list(run))) for face, run in groupby(faces)]
    return join_words(
        (label if count == 1 else f"{label} ×{count}" for label, count in runs), conjunction
    )


def format_blocks(blocks: Iterable[Block], conjunction: str = "and") -> str:
    return format_faces(get_faces(blocks), conjunction)
