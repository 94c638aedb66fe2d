"""Formats players, forces and verdicts as text, and escapes user input."""

from collections import Counter
from collections.abc import Iterable

from bot.presentation.messages.escaping import escape_text, strip_control_characters
from engine.core.bidi import isolate_text
from engine.core.game import Seat
from engine.core.text import format_count, join_words
from engine.games.gazala.forces import Company, Fortification, MarchPlan, Side, UnitLoss
from engine.games.gazala.rules import supply
from engine.games.gazala.state import EndReason, PublicState, Verdict, VpBySide
from engine.games.gazala.views import View

FORTIFICATION_LABELS = {
    Fortification.NONE: "no fortifications",
    Fortification.LIMITED: "limited fortifications",
    Fortification.BASIC: "basic fortifications",
    Fortification.ADDITIONAL: "basic and additional fortifications",
}


def format_plain_name(view: View, seat: Seat) -> str:
    """Return the unescaped name of `seat`, for a control's label, which has no markup."""
    return isolate_text(strip_control_characters(view.get_player_name(seat))) or "A player"


def format_player_name(view: View, seat: Seat) -> str:
    return escape_text(format_plain_name(view, seat))


def format_company_name(name: str) -> str:
    return escape_text(strip_control_characters(name))


def format_company_details(company: Company) -> str:
    return f"{company.nationality} {company.arm}, {format_points(company.points)}"


def format_points(points: int) -> str:
    return "1 point" if points == 1 else f"{points:,} points"


def format_company(company: Company) -> str:
    return f"{format_company_name(company.name)} ({format_company_details(company)})"


def format_company_list(public_state: PublicState, seat: Seat | None) -> list[str]:
    return [
        f"- {format_company(company)}" for company in public_state.get_participant(seat).companies
    ]


def format_losses(losses: Iterable[UnitLoss]) -> str:
    return join_words(
        format_count(count, f"{loss} unit") for loss, count in Counter(losses).items()
    )


def format_turn(public_state: PublicState, number: int) -> str:
    return f"Turn {number}, {public_state.pack.dates[number - 1]}"


def format_turn_header(public_state: PublicState) -> str:
    return f"**{format_turn(public_state, public_state.turn)}** · {format_vp_totals(public_state)}"


def format_vp_totals(public_state: PublicState, after_turn: int | None = None) -> str:
    return format_vp({side: public_state.compute_vp(side, after_turn) for side in Side})


def format_vp(score: VpBySide) -> str:
    return ", ".join(f"{side.label} {score[side]} VP" for side in Side)


def format_force_location(public_state: PublicState, seat: Seat) -> str:
    current_zone = public_state.get_force(seat).at
    return f"at {public_state.map.get_zone_name(current_zone)}" if current_zone else "in reserve"


def format_force_status(public_state: PublicState, seat: Seat) -> str:
    """Return the location of the force of `seat`, and whether it is unsupplied or under
    strength.
    """
    force = public_state.get_force(seat)
    conditions = [
        format_force_location(public_state, seat),
        None
        if public_state.turn == 0 or supply.is_in_supply(public_state, seat)
        else "**out of supply**",
        "under strength" if force.losses or force.worn else None,
    ]
    return ", ".join(filter(None, conditions))


def format_plan(public_state: PublicState, plan: MarchPlan) -> str:
    if plan.start is None or plan.to is None:
        return "hold"
    start, destination = (
        public_state.map.get_zone_name(plan.start),
        public_state.map.get_zone_name(plan.to),
    )
    return f"redeploy to {destination}" if start == destination else f"{start} → {destination}"


def format_team_orders(view: View) -> list[str]:
    """Return a line for each of the viewer's teammates, with the order that they have sent."""
    public_state, lines = view.public_state, []
    for teammate in public_state.list_commanders(view.side) if view.side else ():
        if teammate != view.seat:
            sent_plan = view.orders.get(teammate)
            order_text = (
                f"**{format_plan(public_state, sent_plan)}**" if sent_plan else "nothing sent"
            )
            is_marching = sent_plan is not None and sent_plan.to is not None
            location = "" if is_marching else f" {format_force_location(public_state, teammate)}"
            lines.append(f"- {format_player_name(view, teammate)}{location}: {order_text}")
    return lines


def format_victory(public_state: PublicState, verdict: Verdict) -> str:
    """Return the text that completes "the Axis wins …" or "it is drawn, …"."""
    fortress = public_state.map.get_zone_name(public_state.map.fortress)
    if verdict.ground is EndReason.TOBRUK_CUT_OFF:
        return f"a strategic victory, with {fortress} cut off"
    if verdict.ground is EndReason.LINE_HELD:
        return f"a strategic victory, with the line and {fortress} held"
    if verdict.ground is not EndReason.POINTS:
        return f"by {verdict.level}"
    low_vp, high_vp = sorted(map(public_state.compute_vp, Side))
    return (
        f"a tactical victory, by {high_vp} VP to {low_vp}"
        if verdict.side
        else f"with {high_vp} VP each"
    )


def format_verdict(public_state: PublicState, verdict: Verdict) -> str:
    prefix = f"The {verdict.side.label} wins" if verdict.side else "It is a draw,"
    return f"{prefix} {format_victory(public_state, verdict)}."
