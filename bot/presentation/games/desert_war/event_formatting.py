"""Formats events as text, in one section for each player-turn."""

from collections.abc import Sequence

from bot.presentation.games.desert_war.formatting import (
    SIDE_ADJECTIVES,
    SIDE_NAMES,
    format_group,
    format_labels,
    format_location,
)
from bot.presentation.games.desert_war.panels.standing_orders_panel import POLICY_LABELS
from engine.games.desert_war import events as e
from engine.games.desert_war.rules.odds import MIN_ODDS, CombatResult
from engine.games.desert_war.scenario import format_turn_date
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.views import View
from engine.hexgrid.coordinates import Hex

_ELIMINATION_TEXT = {
    "battle": "💥 Destroyed",
    "trapped": "🏳️ Captured, with no retreat clear of enemy zones",
    "supply": "☠️ Struck off after two turns out of supply",
    "overrun": "🔥 Overrun, with no formation on guard",
}
_COMBAT_RESULT_TEXT = {
    CombatResult.DEFENDER_ELIMINATED: "the defence collapses",
    CombatResult.DEFENDER_BACK: "the defence gives way",
    CombatResult.EXCHANGE: "a bloody exchange",
    CombatResult.ATTACKER_BACK: "the attack is thrown back",
    CombatResult.ATTACKER_ELIMINATED: "the attack is shattered",
}
DOUBLING_TEXT = {"fortress": "in a fortress", "escarpment": "across the escarpment"}
_MOVE_TYPE_TEXT = {"retreat": "↩️ Falling back", "advance": "➡️ Advancing"}


def format_events(view: View, events: Sequence[e.Event], names: Sequence[str]) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for event in _merge_moves(events):
        if isinstance(event, e.TurnBegan):
            player_label = f"{names[event.side.seat]} ({SIDE_NAMES[event.side]})"
            sections.append(
                [f"**Turn {event.turn}, {format_turn_date(event.turn)}: {player_label}**"]
            )
        elif isinstance(event, e.Arrived) and len(sections) == 1:
            # Arrivals before the first turn are the set-up, which the board image shows.
            continue
        elif line := _format_event(view.public_state, event):
            sections[-1].append(line)
    return [section for section in sections if section]


def _merge_moves(events: Sequence[e.Event]) -> list[e.Event]:
    """Return `events` with each run's moves of the same origin, destination and type merged."""
    merged: list[e.Event] = []
    move_by_route: dict[tuple[Hex, Hex, str], tuple[int, e.Moved]] = {}
    for event in events:
        if not isinstance(event, e.Moved):
            move_by_route.clear()
            merged.append(event)
            continue
        route = event.origin, event.to, event.manner
        if route in move_by_route:
            index, earlier = move_by_route[route]
            merged[index] = event = earlier._replace(units=earlier.units + event.units)
        else:
            index = len(merged)
            merged.append(event)
        move_by_route[route] = index, event
    return merged


def _format_event(public_state: PublicState, event: e.Event) -> str | None:
    terrain = public_state.scenario.terrain
    match event:
        case e.ConvoySailed(_, die, True):
            return f"🌊 The Axis convoy rolls a {die} and is sunk, so no dump lands."
        case e.Arrived(_, units, hex_id):
            return (
                f"⚓ Landed at {terrain.get_hex_name(hex_id)}: {format_group(public_state, units)}."
            )
        case e.Moved(_, units, _, destination, "retreat" | "advance" as move_type):
            return (
                f"{_MOVE_TYPE_TEXT[move_type]} to {terrain.get_hex_name(destination)}: "
                f"{format_group(public_state, units)}."
            )
        case e.Moved(_, units, origin, destination, move_type):
            route = f"{terrain.get_hex_name(origin)} → {format_location(terrain, destination)}"
            return (
                f"- {format_group(public_state, units)}: "
                f"{route}{' by sea' if move_type == 'sea' else ''}"
            )
        case e.Took(side, hex_id):
            return f"🚩 **{terrain.get_hex_name(hex_id)} falls to the {SIDE_NAMES[side]}.**"
        case e.Fought():
            return _format_battle(public_state, event)
        case e.Eliminated(side, units, cause) if cause in _ELIMINATION_TEXT:
            return (
                f"{_ELIMINATION_TEXT[cause]}: {SIDE_ADJECTIVES[side]} "
                f"{format_group(public_state, units)}."
            )
        case e.SupplyJudged(side, units) if units:
            return (
                f"⚠️ Out of supply, so at half strength and lost if it lasts another turn: "
                f"{SIDE_ADJECTIVES[side]} {format_group(public_state, units)}."
            )
        case e.Advised(_, reason):
            return f"🎖️ Your adjutant followed your order to {POLICY_LABELS[reason]}."
        case _:
            return None


def _format_battle(public_state: PublicState, battle: e.Fought) -> str:
    if battle.dump:
        roll_text = f"{format_group(public_state, [battle.dump])} is spent, so no die is rolled"
    else:
        roll_text = f"🎲 {battle.die}" if battle.die else f"Worse than {MIN_ODDS} always fails"
    sentences = [
        f"⚔️ **{format_location(public_state.scenario.terrain, battle.at)}:** "
        f"{SIDE_ADJECTIVES[battle.side]} {format_group(public_state, battle.attackers)} "
        f"({battle.attack:g}) against {SIDE_ADJECTIVES[battle.side.enemy]} "
        f"{format_group(public_state, battle.defenders)} ({battle.defence:g}) at {battle.odds}.",
        f"{roll_text}: **{_COMBAT_RESULT_TEXT[battle.result]}.**",
        *_explain_battle(public_state, battle),
    ]
    return " ".join(sentences)


def _explain_battle(public_state: PublicState, battle: e.Fought) -> list[str]:
    """Return why the factors differ from the printed ones, and what an exchange costs."""
    units, multiplier = public_state.scenario.units, 2 if battle.doubling else 1
    halved_ids = [
        *(unit for unit, strength in battle.attackers.items() if strength < units[unit].attack),
        *(
            unit
            for unit, strength in battle.defenders.items()
            if strength < units[unit].defence * multiplier
        ),
    ]
    sentences = []
    if battle.doubling:
        sentences.append(f"The defence was doubled {DOUBLING_TEXT[battle.doubling]}.")
    if halved_ids:
        sentences.append(
            f"{format_labels(public_state, halved_ids)} fought at half strength, out of supply."
        )
    if battle.result is CombatResult.EXCHANGE:
        sentences.append(
            "Equal sides both lose everything."
            if battle.attack == battle.defence
            else "The weaker side loses everything, and the stronger at least "
            f"{min(battle.attack, battle.defence):g} in factors."
        )
    return sentences
