"""Formats how the campaign is won, and who would win it now. It uses only public state."""

from bot.presentation.games.gazala import battle_formatting
from engine.core.text import join_words
from engine.games.gazala.battles import Battle, BattleResult
from engine.games.gazala.forces import Side
from engine.games.gazala.rules import forecast, victory
from engine.games.gazala.state import EndReason, PublicState
from engine.games.gazala.zones import ZoneKind

MAX_LISTED_ZONES = 3


def format_goal(public_state: PublicState) -> str:
    fortress, get_zone_name = _get_fortress_name(public_state), public_state.map.get_zone_name
    sources = join_words(map(get_zone_name, public_state.map.list_zones_of_kind(ZoneKind.SUPPLY)))
    return (
        f"**To win,** the Axis cuts {fortress} off from {sources}. The Commonwealth wins if after "
        f"turn {public_state.pack.turn_count} it holds {fortress} and every box, with no zone cut "
        "off. Otherwise the side with more victory points (VP) from tabletop battles wins."
    )


def format_standing(public_state: PublicState) -> list[str]:
    """Return who would win if the campaign ended now, and any threat to end it this turn."""
    winner_text = _format_winner(forecast.apply_settled_captures(public_state))
    lines = [f"📊 If the campaign ended now, {winner_text}"]
    if zones := forecast.find_tobruk_threat(public_state):
        lines.append(
            f"⚠️ If the Axis takes **{_format_zones(public_state, zones, len(zones))}** this "
            f"turn, it can cut {_get_fortress_name(public_state)} off and win at once."
        )
    return lines


def format_result_effect(public_state: PublicState, battle: Battle, result: BattleResult) -> str:
    """Return what `result` does to the zone of `battle`, and to the campaign's standing."""
    return (
        f"{battle_formatting.format_zone_outcome(public_state, battle, result)} If the campaign "
        f"ended then, {_format_winner(forecast.apply_result(public_state, battle, result))}"
    )


def _format_winner(public_state: PublicState) -> str:
    verdict, fortress = victory.compute_standing(public_state), _get_fortress_name(public_state)
    if verdict.ground is EndReason.TOBRUK_CUT_OFF:
        return f"the **Axis** would win: {fortress} is cut off, which ends it with this turn."
    if verdict.ground is EndReason.LINE_HELD:
        return (
            f"the **Commonwealth** would win whatever the VP: it holds {fortress} and every box, "
            "with no zone cut off."
        )
    if lost_zones := victory.list_lost_line_zones(public_state):
        reason = f"has lost {_format_zones(public_state, lost_zones)}"
    else:
        cut_off_names = _format_zones(public_state, victory.list_cut_off_zones(public_state))
        reason = f"is cut off at {cut_off_names}"
    low_vp, high_vp = sorted(map(public_state.compute_vp, Side))
    outcome = (
        f"the **{verdict.side.label}** would win by {high_vp} VP to {low_vp}"
        if verdict.side
        else f"it would be a **draw** at {high_vp} VP each"
    )
    return f"{outcome}. VP decide because the Commonwealth {reason}."


def _get_fortress_name(public_state: PublicState) -> str:
    return public_state.map.get_zone_name(public_state.map.fortress)


def _format_zones(
    public_state: PublicState, zones: list[str], limit: int = MAX_LISTED_ZONES
) -> str:
    names = [public_state.map.get_zone_name(zone) for zone in zones[:limit]]
    return join_words([*names, f"{len(zones) - limit} more"] if len(zones) > limit else names)
