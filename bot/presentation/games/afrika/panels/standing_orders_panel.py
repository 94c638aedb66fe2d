"""The panel that sets the adjutant's policies for the enemy's turn."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from bot.presentation.action_codec import decode_action, encode_action
from bot.presentation.components import HOME_STEP, PanelContent, build_radio_button
from engine.games.afrika.options import CounterattackRule
from engine.games.afrika.standing_orders import (
    AirPolicy,
    CounterattackPolicy,
    LossPolicy,
    ReactionPolicy,
    RetreatPolicy,
    StandingOrder,
    get_active_standing_order,
)
from engine.games.afrika.views import View

StandingOrders = tuple[StandingOrder, ...]

HELP_TEXT = (
    "It commits your air (by default, one point a battle), takes your losses, and retreats (by "
    "default, it stands in forts, boxes and cities). It can also counterattack for you."
)


class _Setting(NamedTuple):
    title: str
    policies: Mapping[StrEnum, tuple[str, str]]
    """Each policy's button label and description."""


_SETTINGS: Mapping[str, _Setting] = {
    "air": _Setting(
        "Air",
        {
            AirPolicy.ONE: ("1 air", "one point in each battle, while any remain"),
            AirPolicy.NONE: ("No air", "none"),
            AirPolicy.ALL: ("All air", "as many points as change the column"),
        },
    ),
    "losses": _Setting(
        "Losses",
        {
            LossPolicy.PRESERVE_UNITS: ("Keep units alive", "lose as few units as possible"),
            LossPolicy.SPARE_ARMOUR: ("Spare armour", "other units lose steps before armour"),
        },
    ),
    "retreat": _Setting(
        "Retreats",
        {
            RetreatPolicy.HOLD_FORTIFIED: (
                "Hold forts",
                "stand in a fort, box or city if a step survives, or else retreat towards supply",
            ),
            RetreatPolicy.WITHDRAW: ("Withdraw", "lose as few steps as possible"),
            RetreatPolicy.HOLD_GROUND: ("Hold ground", "lose steps to give up fewer hexes"),
        },
    ),
    "counterattack": _Setting(
        "Counterattacks",
        {
            CounterattackPolicy.ASK: ("Ask to counterattack", "ask you, so the enemy waits"),
            CounterattackPolicy.NEVER: ("Never", "never"),
            CounterattackPolicy.FAVOURABLE: ("At 3:1", "at 3:1 or better"),
        },
    ),
    "reaction": _Setting(
        "Reaction",
        {
            ReactionPolicy.ASK: ("Ask to react", "ask you, so the enemy waits"),
            ReactionPolicy.HOLD: ("Never react", "stay in place"),
        },
    ),
}
"""By the field of `StandingOrder`."""


def build_panel(view: View, orders: StandingOrders, step: str) -> PanelContent:
    scenario, current = view.public_state.scenario, get_active_standing_order(orders)
    is_omitted = {
        "counterattack": scenario.counterattack_rule is CounterattackRule.NONE,
        "reaction": not scenario.is_interactive,
    }
    lines, rows = [], []
    for field, (title, policies) in _SETTINGS.items():
        if is_omitted.get(field):
            continue
        selected = getattr(current, field)
        lines.append(f"**{title}:** {policies[selected][1]}.")
        rows.append(
            [
                build_radio_button(label, encode_action(field, it), is_selected=it == selected)
                for it, (label, _) in policies.items()
            ]
        )
    return PanelContent("\n".join(lines), rows)


def update_standing_orders(
    orders: StandingOrders, action: str, values: Sequence[str]
) -> tuple[StandingOrders, str]:
    field, value = decode_action(action)
    policy: Any = next(policy for policy in _SETTINGS[field].policies if policy == value)
    return (get_active_standing_order(orders)._replace(**{field: policy}),), HOME_STEP
