"""Formats events as text, in one section for each player-turn."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bot.presentation.games.afrika import battle_formatting
from bot.presentation.games.afrika.move_summary import is_summarised, summarise_moves
from bot.presentation.games.afrika.phrases import format_group, format_location
from bot.presentation.games.afrika.rendering.captions import SIDE_NAMES, format_strength
from engine.core.text import format_count, join_words
from engine.games.afrika import events as e
from engine.games.afrika.scenario import format_turn_date
from engine.games.afrika.standing_orders import (
    AirPolicy,
    CounterattackPolicy,
    LossPolicy,
    ReactionPolicy,
    RetreatPolicy,
)
from engine.games.afrika.state import PublicState
from engine.games.afrika.views import View

POLICY_PHRASES: Mapping[str, str] = {
    AirPolicy.ONE: "commit one air point",
    AirPolicy.NONE: "commit no air",
    AirPolicy.ALL: "commit all the air that helps",
    LossPolicy.PRESERVE_UNITS: "keep units alive",
    LossPolicy.SPARE_ARMOUR: "spare the armour",
    RetreatPolicy.HOLD_FORTIFIED: "hold forts, boxes and cities if a step survives",
    RetreatPolicy.WITHDRAW: "retreat to save steps",
    RetreatPolicy.HOLD_GROUND: "give up as little ground as possible",
    CounterattackPolicy.NEVER: "never counterattack",
    CounterattackPolicy.FAVOURABLE: "counterattack only at 3:1 or better",
    ReactionPolicy.HOLD: "make no reaction",
}
"""Each completes "your order to …"."""

_PHASES_WITH_HEADING = (e.Phase.REACTION, e.Phase.EXPLOITATION)
_ARRIVAL_TEXT = {
    "scheduled": "Landed",
    "early": "Called up early, a step down,",
    "rebuilt": "Rebuilt with one step",
}


def format_events(view: View, events: Sequence[e.Event], names: Sequence[str]) -> list[list[str]]:
    state = view.public_state
    sections: list[list[str]] = [[]]
    moves: list[e.Event] = []
    policies: list[str] = []
    unannounced_phase: e.Phase | None = None

    def add_lines(lines: list[str]) -> None:
        """Append the pending `moves` and then `lines`."""
        sections[-1] += [*summarise_moves(state, moves), *lines]
        moves.clear()

    def close_section() -> None:
        add_lines([])
        if policies:
            phrases = join_words(dict.fromkeys(policies))
            sections[-1].append(f"🎖️ Your adjutant followed your standing orders to {phrases}.")
        policies.clear()

    for event in events:
        if unannounced_phase and isinstance(event, e.Moved | e.BattleBegan):
            add_lines([f"*{SIDE_NAMES[event.side]} {unannounced_phase}*"])
            unannounced_phase = None
        if isinstance(event, e.TurnBegan):
            close_section()
            player = f"{names[event.side.seat]} ({SIDE_NAMES[event.side]})"
            sections.append([f"**Turn {event.turn}, {format_turn_date(event.turn)}: {player}**"])
        elif isinstance(event, e.PhaseBegan):
            add_lines([])
            unannounced_phase = event.phase if event.phase in _PHASES_WITH_HEADING else None
        elif isinstance(event, e.Advised):
            policies += filter(None, [POLICY_PHRASES.get(event.reason)])
        elif is_summarised(event):
            moves.append(event)
        elif (
            isinstance(event, e.LeaderAssigned) and event.cause == "arrived" and len(sections) == 1
        ):
            # This is the set-up, which the board image shows.
            continue
        elif text := (
            _format_battle_event(state, event)
            or _format_supply_event(state, event)
            or _format_army_event(state, event)
        ):
            add_lines(text.splitlines())
    close_section()
    return [section for section in sections if section]


def _format_battle_event(state: PublicState, event: e.Event) -> str | None:
    match event:
        case e.BattleBegan(side, battle_type, at, attackers, defenders):
            return (
                f"⚔️ **{SIDE_NAMES[side]} {battle_type} at {format_location(state, at)}:** "
                f"{format_group(state, attackers)} against {format_group(state, defenders)}."
            )
        case e.Fought():
            return battle_formatting.format_roll(state, event)
        case e.StepsLost():
            return battle_formatting.format_losses(state, event)
        case e.RetreatChosen():
            return battle_formatting.format_retreat_cost(event)
        case e.Moved(_, units, path, move_type):
            verb = "↩️ Falling back" if move_type == "retreat" else "➡️ Advancing"
            return f"{verb} to {format_location(state, path[-1])}: {format_group(state, units)}."
        case e.Barraged(side, port, artillery, die, is_hit):
            source = format_group(state, [artillery]) if artillery else "air"
            effect = "it loses 1 capacity next turn" if is_hit else "a miss"
            return (
                f"💣 {SIDE_NAMES[side]} {source} barrage on the port of "
                f"{format_location(state, port)}: 🎲 {die}, {effect}."
            )
        case e.CounterattackCommitted(side, at, units):
            return (
                f"📌 {SIDE_NAMES[side]} commit {format_group(state, units)} to a counterattack at "
                f"{format_location(state, at)}."
            )
        case e.CommitmentLapsed(side, at):
            return (
                f"📌 The {SIDE_NAMES[side]} counterattack at {format_location(state, at)} lapses: "
                "its units are no longer next to an enemy there."
            )
    return None


def _format_supply_event(state: PublicState, event: e.Event) -> str | None:
    match event:
        case e.SupplyArrived(_, location, points) if points:
            return f"📦 {points} SP land at {format_location(state, location)}."
        case e.BaseBlocked(side, units):
            waiting = f" Waiting: {format_group(state, units)}." if units else ""
            base = format_location(state, state.scenario.bases[side])
            return f"⛔ The enemy holds {base}, so nothing lands.{waiting}"
        case e.MaltaRaided(air, _, has_half_point):
            remainder = " ½ SP waits for its other half." if has_half_point else ""
            return f"✈️ {air} air raid Malta, for {format_strength(air / 2)} SP more.{remainder}"
        case e.DumpEntered(side, location, die, points, captured_points):
            effect = f"{captured_points} captured" if captured_points else "all destroyed"
            return (
                f"🔥 {SIDE_NAMES[side]} enter a dump of {points} SP at "
                f"{format_location(state, location)}: 🎲 {die}, {effect}."
            )
        case e.BoxBuilt(side, location):
            return f"🧱 {SIDE_NAMES[side]} build a box at {format_location(state, location)}: 1 SP."
        case e.BoxAbandoned(side, location):
            name = format_location(state, location)
            return f"🧱 The {SIDE_NAMES[side]} box at {name} is empty, so it is removed."
        case e.Fed():
            return "\n".join(_format_feeding(state, event))
    return None


def _format_feeding(state: PublicState, event: e.Fed) -> list[str]:
    lines, side = [], SIDE_NAMES[event.side]
    if event.feedings:
        unit_count = sum(len(feeding.units) for feeding in event.feedings)
        costs = join_words(
            f"{points} SP from {state.scenario.board.get_name(dump)}"
            for dump, points in Counter(feeding.dump for feeding in event.feedings).items()
        )
        lines.append(f"🍞 {side} feed {format_count(unit_count, 'unit')} with {costs}.")
    in_range_ids = tuple(unit for unit in event.unfed_ids if unit not in event.out_of_range_ids)
    for unit_ids, reason in (
        (event.out_of_range_ids, "with no dump in range"),
        (in_range_ids, "as the SP in range ran out or were withheld"),
    ):
        if unit_ids:
            lines.append(
                f"⚠️ **{side} unfed** {reason}, and a step down: {format_group(state, unit_ids)}."
            )
    return lines


def _format_army_event(state: PublicState, event: e.Event) -> str | None:
    leaders = state.scenario.leaders
    match event:
        case e.Arrived(_, location, steps, cause) if cause in _ARRIVAL_TEXT:
            group = format_group(state, (unit for unit, _ in steps))
            return f"⚓ {_ARRIVAL_TEXT[cause]} at {format_location(state, location)}: {group}."
        case e.Replaced(_, unit):
            return f"🔧 {format_group(state, [unit])} regains a step."
        case e.LeaderAssigned(leader, None):
            return f"⭐ {leaders[leader].name} has no unit left to join."
        case e.LeaderAssigned(leader, str(escort), cause) if cause != "changed":
            verb = "loses his unit and joins" if cause == "stranded" else "joins"
            return f"⭐ {leaders[leader].name} {verb} {format_group(state, [escort])}."
        case e.LeaderRolled(leader, dice, True):
            is_permanent = leaders[leader].is_absence_permanent
            effect = "leaves for good" if is_permanent else "is away this turn"
            return f"⭐ {leaders[leader].name} rolls {sum(dice)} and **{effect}.**"
        case e.LengthRolled(die, is_extended):
            return f"🎲 {die}: the game {'goes on for another turn' if is_extended else 'ends'}."
        case e.ExtensionAnswered(side, is_accepted):
            verb = "extend" if is_accepted else "do not extend"
            return f"⏳ The {SIDE_NAMES[side]} {verb} the game."
    return None
