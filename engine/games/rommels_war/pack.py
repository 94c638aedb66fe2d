"""The pack schema: the board, forces and decks as written in TOML, with their validation."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, StrictInt, StringConstraints, model_validator

from engine.core.stored_pack import PackModel
from engine.core.text import to_slug
from engine.core.validation import Key, KeyNormaliser, StrictModel
from engine.games.rommels_war.blocks import Block, BlockKind, Face, Side
from engine.games.rommels_war.board import Board, Location

MAX_EXPANDED_BLOCK_COUNT = 10_000
"""Bounds the memory used by one side's blocks, even in the unchecked pack of an export."""

Strength = Annotated[StrictInt, Field(ge=1, le=9)]
Bonus = Annotated[StrictInt, Field(ge=0, le=9)]
Card = Annotated[StrictInt, Field(ge=0, le=2)]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=16, pattern=r"^\p{L}[\p{L}\p{M}\d .'’-]*$"),
]
LocationChain = Annotated[tuple[Key, ...], Field(min_length=2)]


class FaceSpec(StrictModel):
    kind: Annotated[BlockKind, KeyNormaliser]
    strength: Strength
    defence: Strength | None = None
    reduced: Strength | None = None

    @model_validator(mode="after")
    def _validate_kind_fields(self) -> Self:
        if self.defence and self.kind is not BlockKind.ANTI_TANK:
            raise ValueError("only an anti-tank block has a defence")
        if self.reduced and self.kind is not BlockKind.TANK:
            raise ValueError("only a tank has a reduced step")
        return self

    @property
    def face(self) -> Face:
        return Face(self.kind, self.strength, self.defence or 0, self.reduced or 0)


class BlockSpec(FaceSpec):
    count: Annotated[StrictInt, Field(ge=1, le=MAX_EXPANDED_BLOCK_COUNT)] = 1
    turn: Annotated[StrictInt, Field(ge=0)] | None = None
    """The turn on which it arrives without being drawn; 0 is the set-up."""

    @model_validator(mode="after")
    def _validate_value_order(self) -> Self:
        if self.kind is BlockKind.ANTI_TANK and (self.defence or 0) < self.strength:
            raise ValueError("an anti-tank block needs a defence of at least its strength")
        if self.reduced and self.reduced >= self.strength:
            raise ValueError("reduced must be less than strength")
        return self


class ForceSpec(StrictModel):
    base: Key
    base_fort: Strength
    start: Annotated[tuple[Key, ...], Field(min_length=1, max_length=6)]
    draws: tuple[Annotated[StrictInt, Field(ge=0, le=9)], ...]
    cards: Annotated[tuple[Card, ...], Field(max_length=50)]
    blocks: tuple[BlockSpec, ...]


class LocationSpec(StrictModel):
    name: Name
    at: tuple[StrictInt, StrictInt]
    """Passed to the presentation layer, which defines and checks the coordinates."""
    aliases: Annotated[tuple[Name, ...], Field(max_length=8)] = ()


class BoardSpec(StrictModel):
    port: Key
    roads: tuple[LocationChain, ...]
    tracks: tuple[LocationChain, ...] = ()
    locations: dict[Key, LocationSpec]


class Pack(PackModel):
    game: Key
    name: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=40, pattern=r"[\p{L}\d]"),
    ]
    turns: Annotated[tuple[Name, ...], Field(min_length=1, max_length=12)]
    solo_die: tuple[Bonus, Bonus, Bonus, Bonus, Bonus] = (0, 0, 1, 2, 3)
    """What a roll of 1 to 5 adds to the defence in solitaire."""
    axis: ForceSpec
    allied: ForceSpec
    board: BoardSpec

    def get_force(self, side: Side) -> ForceSpec:
        return self.axis if side is Side.AXIS else self.allied

    def list_blocks(self, side: Side) -> list[tuple[Block, int | None]]:
        """Return each block of `side` with its fixed arrival turn, or None if it is drawn."""
        if (
            sum(max(spec.count, 0) for spec in self.get_force(side).blocks)
            > MAX_EXPANDED_BLOCK_COUNT
        ):
            raise ValueError(f"{side}.blocks: there are over {MAX_EXPANDED_BLOCK_COUNT:,} blocks")
        specs = [spec for spec in self.get_force(side).blocks for _ in range(spec.count)]
        id_prefix = "x" if side is Side.AXIS else "a"
        return [
            (Block(f"{id_prefix}{number}", spec.face), spec.turn)
            for number, spec in enumerate(specs, 1)
        ]

    @cached_property
    def map(self) -> Board:
        return Board(
            {
                key: Location(location.name, location.aliases, location.at)
                for key, location in self.board.locations.items()
            },
            roads=[link for chain in self.board.roads for link in pairwise(chain)],
            tracks=[link for chain in self.board.tracks for link in pairwise(chain)],
            bases={side: self.get_force(side).base for side in Side},
            port=self.board.port,
        )

    @model_validator(mode="after")
    def _validate_consistency(self) -> Self:
        # Each check relies on those before it, so only the first that fails is reported.
        checks = (
            _find_unknown_locations,
            _find_link_errors,
            _find_duplicate_names,
            _find_start_errors,
            _find_force_errors,
        )
        for check in checks:
            if errors := list(check(self)):
                raise ValueError("\n".join(errors))
        return self


def _iter_chains(pack: Pack) -> Iterator[tuple[str, tuple[str, ...]]]:
    for kind, chains in (("roads", pack.board.roads), ("tracks", pack.board.tracks)):
        for number, chain in enumerate(chains, 1):
            yield f"board.{kind}[{number}]", chain


def _find_unknown_locations(pack: Pack) -> Iterator[str]:
    references = [("board.port", (pack.board.port,)), *_iter_chains(pack)]
    for side in Side:
        force = pack.get_force(side)
        references += [(f"{side}.base", (force.base,)), (f"{side}.start", force.start)]
    for field, locations in references:
        for location in locations:
            if location not in pack.board.locations:
                yield f"{field}: {location} is not in board.locations"


def _find_link_errors(pack: Pack) -> Iterator[str]:
    seen: set[frozenset[str]] = set()
    for field, chain in _iter_chains(pack):
        for first, second in pairwise(chain):
            if first == second:
                yield f"{field}: {first} is linked to itself"
            elif frozenset((first, second)) in seen:
                yield f"{field}: {first} and {second} are linked twice"
            seen.add(frozenset((first, second)))
    for location in pack.board.locations:
        if location not in pack.map.distance[Side.AXIS]:
            yield f"board.locations.{location}: no road or track leads here from the Axis base"


def _find_duplicate_names(pack: Pack) -> Iterator[str]:
    keys_by_name: dict[str, str] = {}
    for key, location in pack.board.locations.items():
        if (first_key := keys_by_name.setdefault(to_slug(location.name), key)) != key:
            yield f"board.locations.{key}.name: {first_key} has the same name"


def _find_start_errors(pack: Pack) -> Iterator[str]:
    if pack.axis.base == pack.allied.base:
        yield "allied.base: it is also the Axis base"
    if pack.board.port in pack.map.bases.values():
        yield "board.port: it cannot be a base"
    for side in Side:
        enemy = pack.get_force(side.enemy)
        for location in sorted(set(pack.get_force(side).start) & {enemy.base, *enemy.start}):
            yield f"{side}.start: the other side begins in {location}"


def _find_force_errors(pack: Pack) -> Iterator[str]:
    turn_count = len(pack.turns)
    for side in Side:
        force, blocks = pack.get_force(side), pack.list_blocks(side)
        pool_size = sum(turn is None for _, turn in blocks)
        draw_count = len(force.start) + sum(force.draws)
        if len(force.draws) != turn_count:
            yield f"{side}.draws: it has {len(force.draws)} numbers for {turn_count} turns"
        if len(force.cards) < turn_count:
            yield f"{side}.cards: it has {len(force.cards)} cards for {turn_count} turns"
        if pool_size < draw_count:
            yield (
                f"{side}.blocks: start and draws take {draw_count} blocks, but the pool has "
                f"{pool_size}"
            )
        elif pool_size < 2 * len(force.start):
            yield f"{side}.blocks: a mulligan needs a pool of {2 * len(force.start)} blocks"
        for number, spec in enumerate(force.blocks, 1):
            if (spec.turn or 0) > turn_count:
                yield f"{side}.blocks[{number}].turn: the game ends after turn {turn_count}"
