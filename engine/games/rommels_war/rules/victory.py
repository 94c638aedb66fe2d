"""Victory conditions, levels and margins."""

from enum import StrEnum

from engine.core.game import Outcome
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.state import PublicState


class VictoryLevel(StrEnum):
    DECISIVE = "decisive"
    STANDARD = "standard"
    MARGINAL = "marginal"


def get_port_holder(public_state: PublicState) -> Side | None:
    """Return the side that occupies Tobruk. During a battle there, that is the defender."""
    for side in (public_state.mover.enemy, public_state.mover):
        if public_state.board.port in public_state.stacks[side]:
            return side
    return None


def is_surrounded(public_state: PublicState, holder: Side) -> bool:
    return public_state.occupied[holder.enemy].issuperset(
        public_state.board.links[public_state.board.port]
    )


def get_projected_result(public_state: PublicState) -> tuple[Side, VictoryLevel]:
    """Return the winner and victory level if the last turn ended now."""
    holder = get_port_holder(public_state)
    if holder is not None and not is_surrounded(public_state, holder):
        return holder, VictoryLevel.STANDARD
    allies_lead = public_state.count_blocks(Side.ALLIED) > public_state.count_blocks(Side.AXIS)
    return Side.ALLIED if allies_lead else Side.AXIS, VictoryLevel.MARGINAL


def build_outcome(public_state: PublicState, winner: Side, level: str) -> Outcome:
    margin = public_state.count_blocks(winner) - public_state.count_blocks(winner.enemy)
    return Outcome(public_state.get_seat(winner), str(level), margin)
