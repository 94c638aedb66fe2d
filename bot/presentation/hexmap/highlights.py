"""The hexes and counters that an order panel highlights on the board."""

from typing import NamedTuple

from engine.hexgrid.coordinates import Hex
from engine.hexgrid.sectors import Sector


class Highlights(NamedTuple):
    selected_ids: tuple[str, ...] = ()
    """The ids of the selected counters."""
    reachable: tuple[Hex, ...] = ()
    """The possible destinations of a move or retreat."""
    targets: tuple[Hex, ...] = ()
    """The hexes that can be attacked, or the selected target."""
    focus: tuple[Hex, ...] = ()
    """The hexes that the close-up shows. If empty, it shows the other highlights."""
    supply_side: str | None = None
    """The side whose supply net is shown."""
    lettered: tuple[Hex, ...] = ()
    """The destinations that have buttons, in the order of their letters."""
    sectors: tuple[Sector, ...] = ()
    """The parts of `reachable` that have buttons, in the order of their numbers."""
    unsupplied: tuple[Hex, ...] = ()
    """The hexes of `reachable` at which the move would leave a formation out of supply."""
    selected_dumps: tuple[Hex, ...] = ()
    """The locations of the selected supply, in a game whose dumps have no counter id."""

    @property
    def shows_history(self) -> bool:
        """Whether the close-up shows the recent moves and battles."""
        return not (self.reachable or self.selected_ids or self.selected_dumps or self.supply_side)


NO_HIGHLIGHTS = Highlights()
