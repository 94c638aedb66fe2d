"""The buttons with which a defender answers a battle's later questions in advance."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.presentation.action_codec import encode_action
from bot.presentation.components import Button
from engine.games.rommels_war.ai import adjutant
from engine.games.rommels_war.blocks import Block, sort_blocks
from engine.games.rommels_war.rules import retreat, strength
from engine.games.rommels_war.standing_orders import BattlePlan, WithdrawalPolicy
from engine.games.rommels_war.views import View

UNSET = "_"


class BattlePanelState(NamedTuple):
    """A battle panel's selections, which are encoded in the action of each control."""

    selection_mask: str = UNSET
    withdraw: str = WithdrawalPolicy.IF_LOSING
    lose: str = UNSET
    towards: str = UNSET

    @property
    def plan(self) -> BattlePlan:
        return BattlePlan(
            WithdrawalPolicy(self.withdraw),
            None if self.lose == UNSET else self.lose,
            None if self.towards == UNSET else self.towards,
        )

    def encode_step(self) -> str:
        """Return the action of a button that shows these selections."""
        return encode_action("set", "all", *self)

    def get_loss(self, revealed: Sequence[Block]) -> Block:
        """Return the block of `revealed` that takes the loss."""
        return adjutant.find_cheapest_block(
            [block for block in revealed if block.id == self.lose] or revealed
        )


def format_loss(block: Block) -> str:
    """Return what a loss does to `block`, as a verb phrase."""
    if block.face.reduced:
        return f"reduce {block.face.label} to {block.face.reduced}"
    return f"lose {block.face.label}"


def build_loss_buttons(panel_state: BattlePanelState, revealed: Sequence[Block]) -> list[Button]:
    """Return a button that cycles through the distinct losses, if there are several."""
    if not revealed:
        return []
    loss = panel_state.get_loss(revealed)
    blocks_by_face = {block.face: block for block in sort_blocks(revealed)}
    if len(blocks_by_face) < 2:
        return []
    next_loss = blocks_by_face[_get_next_item(list(blocks_by_face), loss.face)]
    step = panel_state._replace(lose=next_loss.id).encode_step()
    return [Button(f"If beaten: {format_loss(loss)} ↻", step)]


def list_retreat_destinations(view: View) -> tuple[str, ...]:
    """Return every location where the retreat could end.

    Its range depends on which block is lost.
    """
    location = view.battle.at
    if strength.get_printed_fort_strength(view.public_state, location):
        return ()
    speeds = sorted(block.face.speed for block in view.army.get_blocks_at(location))[:2]
    return tuple(
        view.board.sort_locations(
            destination
            for speed in speeds
            for destination in retreat.find_retreat_destinations(view.public_state, location, speed)
        )
    )


def build_retreat_buttons(view: View, panel_state: BattlePanelState) -> list[Button]:
    """Return a button that cycles through the retreat destinations, if there are several."""
    destinations, towards = list_retreat_destinations(view), panel_state.towards
    if len(destinations) < 2:
        return []
    label = "the safest place" if towards == UNSET else view.board.get_name(towards)
    next_destination = _get_next_item([UNSET, *destinations], towards)
    step = panel_state._replace(towards=next_destination).encode_step()
    return [Button(f"Retreat towards {label} ↻", step)]


def _get_next_item[T](items: Sequence[T], current: T) -> T:
    return items[(items.index(current) + 1) % len(items)]
