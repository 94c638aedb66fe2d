"""The supply status that is displayed for each stack with no land line."""

from enum import Enum, auto

from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.rules import supply, victory
from engine.games.rommels_war.state import PublicState


class SupplyStatus(Enum):
    OUT_OF_SUPPLY = auto()
    PORT_SUPPLY = auto()


def get_supply_statuses(public_state: PublicState, side: Side) -> dict[str, SupplyStatus]:
    """Return the status of each stack of `side` that has no land line, by location."""
    adjusted_state = _exclude_port_attackers(public_state, side)
    return {
        location: SupplyStatus.PORT_SUPPLY
        if supply.has_port_supply(adjusted_state, side, location)
        else SupplyStatus.OUT_OF_SUPPLY
        for location in supply.list_cut_off_locations(public_state, side)
    }


def _exclude_port_attackers(public_state: PublicState, side: Side) -> PublicState:
    """Return `public_state` without the port's attackers, who do not yet block its supply."""
    if victory.get_port_holder(public_state) is not side:
        return public_state
    enemy_locations = public_state.occupied[side.enemy] - {public_state.board.port}
    return public_state._replace(occupied={**public_state.occupied, side.enemy: enemy_locations})
