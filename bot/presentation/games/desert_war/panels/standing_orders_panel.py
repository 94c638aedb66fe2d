"""The panel that sets the adjutant's retreat and loss policies."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.presentation.action_codec import decode_action, encode_action
from bot.presentation.components import HOME_STEP, Button, PanelContent, build_radio_button
from engine.games.desert_war.standing_orders import (
    LossPolicy,
    RetreatPolicy,
    StandingOrder,
    get_active_standing_order,
)
from engine.games.desert_war.views import View

StandingOrders = tuple[StandingOrder, ...]

POLICY_LABELS: Mapping[str, str] = {
    RetreatPolicy.SUPPLY: "retreat into supply",
    RetreatPolicy.BASE: "retreat towards the base",
    RetreatPolicy.FORTRESS: "retreat towards a fortress",
    LossPolicy.CHEAPEST: "lose the fewest factors",
    LossPolicy.SPARE_ARMOUR: "spare the armour",
    LossPolicy.SPARE_INFANTRY: "spare the infantry",
}
_POLICY_DESCRIPTIONS: Mapping[str, str] = {
    RetreatPolicy.SUPPLY: "Stay in the supply net if possible, and then head for the base",
    RetreatPolicy.BASE: "As far back as possible, in supply or not",
    RetreatPolicy.FORTRESS: "The nearest that you hold, or else the base",
    LossPolicy.CHEAPEST: "Whatever pays for the exchange most cheaply",
    LossPolicy.SPARE_ARMOUR: "Give up infantry before tanks and armoured cars",
    LossPolicy.SPARE_INFANTRY: "Give up tanks and armoured cars before infantry",
}
HELP_TEXT = (
    "It chooses where your beaten formations retreat (by default, into supply) and which are "
    "lost in an exchange (by default, the cheapest)."
)


def build_panel(view: View, orders: StandingOrders, step: str) -> PanelContent:
    current = get_active_standing_order(orders)
    text = (
        f"**When beaten:** {POLICY_LABELS[current.line]}.\n"
        f"-# {_POLICY_DESCRIPTIONS[current.line]}.\n"
        f"**In an exchange:** {POLICY_LABELS[current.sacrifice]}.\n"
        f"-# {_POLICY_DESCRIPTIONS[current.sacrifice]}."
    )
    rows = [
        _build_policy_row("line", RetreatPolicy, current.line),
        _build_policy_row("sacrifice", LossPolicy, current.sacrifice),
    ]
    return PanelContent(text, rows)


def _build_policy_row(action_name: str, policies: Iterable[str], selected: str) -> list[Button]:
    return [
        build_radio_button(
            POLICY_LABELS[policy].capitalize(),
            encode_action(action_name, policy),
            is_selected=policy == selected,
        )
        for policy in policies
    ]


def update_standing_orders(
    orders: StandingOrders, action: str, values: Sequence[str]
) -> tuple[StandingOrders, str]:
    # A select menu that is still posted sends its policy in `values`.
    action_name, policy = *decode_action(action), *values
    current = get_active_standing_order(orders)
    if action_name == "line":
        return (replace(current, line=RetreatPolicy(policy)),), HOME_STEP
    return (replace(current, sacrifice=LossPolicy(policy)),), HOME_STEP
