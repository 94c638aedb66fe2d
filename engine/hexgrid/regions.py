"""Sets of hexes, held as the bits of an int.

`|`, `&` and `& ~` join, intersect and subtract regions, and a shift moves a whole region one hex.
"""

from collections.abc import Iterable

from engine.hexgrid.coordinates import Hex, to_axial

Region = int

MAX_DIMENSION = 99
"""A hex number has two digits for its column and two for its row."""


class HexGrid:
    """Assigns a bit to each hex of a map. Only regions of the same grid can be combined."""

    __slots__ = ("_hex_by_bit_index", "_mask_by_hex", "stride")

    def __init__(self, column_count: int, row_count: int) -> None:
        if not (1 <= column_count <= MAX_DIMENSION and 1 <= row_count <= MAX_DIMENSION):
            raise ValueError(
                f"column_count and row_count must be from 1 to {MAX_DIMENSION}, "
                f"not {column_count} and {row_count}"
            )
        self.stride = row_count + 3
        """The bit offset to a hex's south-east neighbour. Padding bits separate the columns."""
        self._hex_by_bit_index = {
            column * self.stride + to_axial(hex_id)[1]: hex_id
            for column in range(1, column_count + 1)
            for hex_id in range(column * 100 + 1, column * 100 + row_count + 1)
        }
        self._mask_by_hex = {hex_id: 1 << index for index, hex_id in self._hex_by_bit_index.items()}

    def to_mask(self, hex_id: Hex) -> Region:
        """Return the region that contains only `hex_id`, or 0 if it is outside the grid.

        `grid.to_mask(hex_id) & region` tests membership.
        """
        return self._mask_by_hex.get(hex_id, 0)

    def to_region(self, hexes: Iterable[Hex]) -> Region:
        region = 0
        for hex_id in hexes:
            region |= self._mask_by_hex.get(hex_id, 0)
        return region

    def list_hexes(self, region: Region) -> list[Hex]:
        """Return the hexes of `region` in ascending order, omitting any outside the grid."""
        digits, hex_ids = f"{region:b}"[::-1], []
        index = digits.find("1")
        while index >= 0:
            if index in self._hex_by_bit_index:
                hex_ids.append(self._hex_by_bit_index[index])
            index = digits.find("1", index + 1)
        return hex_ids

    def compute_zone(self, hexes: Region) -> Region:
        """Return every hex adjacent to `hexes`: their zone of control, ignoring terrain."""
        south, north = hexes << 1, hexes >> 1
        return south | north | (hexes | north) << self.stride | (hexes | south) >> self.stride

    def flood_fill(self, sources: Region, passable: Region, max_steps: int) -> Region:
        """Return `sources` and every hex within `max_steps` of one by a path through `passable`."""
        for _ in range(max_steps):
            sources |= self.compute_zone(sources) & passable
        return sources
