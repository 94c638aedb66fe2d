"""Formats a march option: its label, its hazards, and the rules that it involves."""

from collections.abc import Sequence
from math import prod

from engine.core.game import Seat
from engine.core.text import format_count, join_words
from engine.games.gazala.forces import Side
from engine.games.gazala.rules import forecast, movement, supply
from engine.games.gazala.rules.movement import MarchOption
from engine.games.gazala.state import PublicState
from engine.games.gazala.views import View
from engine.games.gazala.zones import ZoneKind

DIE_FACE_COUNT = 6
_REGROUP_HINT = "It may spend the turn regrouping in a supplied deployment zone with no team-mate."


def format_march_label(public_state: PublicState, option: MarchOption) -> str:
    name = public_state.map.get_zone_name(option.destination)
    if option.is_attack:
        return f"⚔️ Attack {name}"
    return f"Redeploy to {name}" if option.destination == option.start else f"Move to {name}"


def format_march_hazards(view: View, option: MarchOption) -> str:
    public_state = view.public_state
    assert view.side is not None
    hazards = ["track"] * option.is_track
    hazards += [format_count(option.minefield_count, "minefield")] * bool(option.minefield_count)
    text = "no losses on the way"
    if hazards:
        penalty = "" if option.is_supplied else ", unsupplied"
        probability = compute_loss_probability(public_state, option)
        text = f"{probability:.0%} to lose a unit ({join_words(hazards)}{penalty})"
    is_box = public_state.map.zones_by_key[option.destination].kind is ZoneKind.BOX
    notes = [
        text,
        "a fortified box" if is_box and option.is_attack and view.side is Side.AXIS else None,
        "opens a supply route" if option.opens_breach else None,
        None
        if forecast.is_supplied_after(public_state, view.side, option)
        else "⚠️ no supply there",
        None if option.blocking_seat is None else "only if a team-mate leaves",
    ]
    return " · ".join(filter(None, notes))


def compute_loss_probability(public_state: PublicState, option: MarchOption) -> float:
    """Return the probability that the march `option` loses at least one unit to attrition."""
    attrition = public_state.pack.attrition
    loss_tables = [attrition.track] * option.is_track + [
        attrition.minefield
    ] * option.minefield_count
    losing_face_counts = (
        min(DIE_FACE_COUNT, len(losses) + (not option.is_supplied))
        for losses in loss_tables
        if losses
    )
    return 1 - prod(1 - face_count / DIE_FACE_COUNT for face_count in losing_face_counts)


def format_rule_hints(view: View, seat: Seat, options: Sequence[MarchOption]) -> list[str]:
    """Return the rules that limit the choice of `seat` among `options`, as subtext."""
    public_state, is_axis, hints = view.public_state, view.side is Side.AXIS, []
    if not supply.is_in_supply(public_state, seat):
        hints.append("It cannot attack from where it is until its supply line is reopened.")
        hints += [_REGROUP_HINT] if is_axis else []
    elif is_axis and movement.is_at_dead_end(public_state, seat):
        hints += ["No open route leads forward from here.", _REGROUP_HINT]
    elif is_axis and options:
        hints.append("The Axis never marches back, and a zone that it leaves empty can be retaken.")
    elif len({option.start for option in options}) > 1:
        fortress = public_state.map.get_zone_name(public_state.map.fortress)
        hints.append(f"You may start from {fortress} or any box that you hold, wherever you are.")
    is_first_turn = public_state.turn == (1 if is_axis else movement.FIXED_TURN_COUNT + 1)
    if options and is_first_turn:
        hints.append(
            "Orders are secret, and resolve together. A force that holds is fortified. Lost units "
            "return when a turn ends in supply."
        )
    return [f"-# {' '.join(hints)}"] if hints else []
