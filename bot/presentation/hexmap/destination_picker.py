"""The controls that select a destination: lettered buttons, and sectors to zoom to or pan across.

A game supplies the hexes, their descriptions and its own action names. The picture shows the same
letters and sector numbers, through `bot.presentation.hexmap.markers`.
"""

from cmath import phase
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from enum import IntEnum
from itertools import accumulate, batched, pairwise
from math import ceil, pi
from string import ascii_uppercase
from typing import NamedTuple

from bot.presentation.components import Button, ButtonStyle
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.sectors import Sector, compute_centroid, split_into_sectors

BUTTONS_PER_ROW = 5
MAX_CHOICE_COUNT = 20
"""The hexes or sectors of one step. Four rows leave room for navigation in 40 components."""
LETTERS = [letter for letter in ascii_uppercase if letter not in "IO"]
"""I and O are omitted, because they resemble sector numbers."""
MAX_NOTES_LENGTH = 700
"""Keeps the text within Discord's limit, with the heading and a long list of events."""
ROOT_SECTOR_ID = 0
PAN_DIRECTIONS = {"⬅️ West": -1, "⬆️ North": -1j, "⬇️ South": 1j, "➡️ East": 1}


class Risk(IntEnum):
    """The cost of ending a move in a hex."""

    NONE = 0
    HARMFUL = 1
    FATAL = 2


RISK_SYMBOLS = {Risk.NONE: "", Risk.HARMFUL: "⚠️", Risk.FATAL: "☠️"}


class Destination(NamedTuple):
    hex_id: Hex
    title: str
    """What the hex is, in a few words. Five buttons without one fit a row on a phone."""
    risk: Risk = Risk.NONE


def letter_hexes(hexes: Iterable[Hex]) -> dict[Hex, str]:
    """Return the letter of each of `hexes`, as on the buttons of `build_destination_rows`."""
    return dict(zip(hexes, LETTERS, strict=False))


def format_hex_notes(hexes: Sequence[Hex], list_notes: Callable[[Hex], Iterable[str]]) -> list[str]:
    """Return a line for each distinct note on `hexes`, with the letters that have it."""
    letters_by_note: defaultdict[str, list[str]] = defaultdict(list)
    for hex_id, letter in letter_hexes(hexes).items():
        for note in list_notes(hex_id):
            letters_by_note[note].append(letter)
    lines = [f"**{' '.join(letters)}:** {note}" for note, letters in letters_by_note.items()]
    lengths = accumulate(map(len, lines))
    return [line for line, length in zip(lines, lengths, strict=True) if length <= MAX_NOTES_LENGTH]


def build_destination_rows(
    destinations: Iterable[Destination],
    encode_move: Callable[[Hex], str],
    row_length: int = BUTTONS_PER_ROW,
) -> list[Sequence[Button]]:
    """Return a button for each of `destinations`, lettered in order."""
    buttons = (
        Button(
            " ".join(filter(None, (letter, title and f"· {title}", RISK_SYMBOLS[risk]))),
            encode_move(hex_id),
            (ButtonStyle.PRIMARY, ButtonStyle.SECONDARY, ButtonStyle.DANGER)[risk],
        )
        for letter, (hex_id, title, risk) in zip(LETTERS, destinations, strict=False)
    )
    return list(batched(buttons, row_length, strict=False))


class SectorTree:
    """A tree over `hexes`, in which a leaf has at most `MAX_CHOICE_COUNT` hexes, and any other
    node at most that many children. Nodes have the ids of an array-based heap.
    """

    def __init__(self, hexes: Collection[Hex]) -> None:
        self._hexes_by_id: dict[int, Sector] = {}
        self._child_ids: dict[int, list[int]] = {}
        self._add_node(ROOT_SECTOR_ID, split_into_sectors(hexes, MAX_CHOICE_COUNT))

    def __contains__(self, sector_id: object) -> bool:
        return sector_id in self._hexes_by_id

    def get_hexes(self, sector_id: int) -> Sector:
        return self._hexes_by_id[sector_id]

    def get_child_ids(self, sector_id: int) -> list[int]:
        """Return the children of `sector_id`, which are numbered from 1. A leaf has none."""
        return self._child_ids.get(sector_id, [])

    def build_zoom_rows(
        self,
        sector_id: int,
        name_sector: Callable[[Sector], str],
        encode_zoom: Callable[[int], str],
    ) -> list[Sequence[Button]]:
        """Return a numbered button for each child of `sector_id`."""
        buttons = (
            Button(
                " · ".join(filter(None, (str(number), name_sector(self.get_hexes(child_id))))),
                encode_zoom(child_id),
            )
            for number, child_id in enumerate(self.get_child_ids(sector_id), 1)
        )
        return list(batched(buttons, BUTTONS_PER_ROW, strict=False))

    def build_pan_buttons(self, sector_id: int, encode_zoom: Callable[[int], str]) -> list[Button]:
        """Return a button for the nearest leaf in each direction that has one."""
        centre = compute_centroid(self.get_hexes(sector_id))
        offsets = {
            leaf_id: compute_centroid(hexes) - centre
            for leaf_id, hexes in self._hexes_by_id.items()
            if leaf_id != sector_id and leaf_id not in self._child_ids
        }
        buttons = []
        for label, direction in PAN_DIRECTIONS.items():
            if leaf_ids := [
                leaf_id
                for leaf_id, offset in offsets.items()
                if abs(phase(offset / direction)) <= pi / 4
            ]:
                nearest_id = min(leaf_ids, key=lambda leaf_id: abs(offsets[leaf_id]))
                buttons.append(Button(label, encode_zoom(nearest_id)))
                # A leaf on a diagonal is in two directions, and actions must be unique.
                del offsets[nearest_id]
        return buttons

    def _add_node(self, sector_id: int, leaves: Sequence[Sector]) -> None:
        self._hexes_by_id[sector_id] = tuple(hex_id for leaf in leaves for hex_id in leaf)
        if len(leaves) <= 1:
            return
        child_count = min(len(leaves), MAX_CHOICE_COUNT)
        bounds = (ceil(len(leaves) * index / child_count) for index in range(child_count + 1))
        children = sorted(
            (leaves[start:end] for start, end in pairwise(bounds)),
            key=lambda child: compute_centroid(child[0]).real,
        )
        first_id = sector_id * MAX_CHOICE_COUNT + 1
        self._child_ids[sector_id] = list(range(first_id, first_id + child_count))
        for child_id, child in enumerate(children, first_id):
            self._add_node(child_id, child)
