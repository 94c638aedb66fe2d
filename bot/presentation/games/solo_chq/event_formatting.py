"""Formats events as text, in one section for each order of the player's."""

from collections.abc import Sequence

from bot.presentation.games.solo_chq import formatting, order_formatting
from bot.presentation.messages.escaping import escape_text
from engine.core.text import format_count, join_words
from engine.games.solo_chq import events as e
from engine.games.solo_chq.state import PublicState
from engine.games.solo_chq.value_types import WILD_FACE, Sector, Side
from engine.games.solo_chq.views import View, is_auto_played

EventSection = list[e.Event]

_SILENT_EVENTS = (e.Opened, e.Shuffled)
_FOLLOW_UP_EVENTS = (
    *(e.StaffBought, e.WildWeighed, e.StaffWeighed, e.SectorChosen, e.Ordered, e.DiceLapsed),
    e.Ended,
)


def format_events(view: View, events: Sequence[e.Event], names: Sequence[str]) -> list[list[str]]:
    public_state, section_lines = view.public_state, []
    # Iterate in reverse, so that text from before a blind's reveal does not name its group.
    for section in reversed(split_sections(events)):
        section_lines.append(format_section(public_state, section))
        public_state = _undo_reveals(public_state, section)
    return [lines for lines in reversed(section_lines) if lines]


def _undo_reveals(public_state: PublicState, section: EventSection) -> PublicState:
    """Return `public_state` with the blinds that `section` reveals hidden again."""
    revealed_numbers = {event.blind for event in section if isinstance(event, e.Revealed)}
    blinds = (
        blind._replace(hidden=True) if blind.number in revealed_numbers else blind
        for blind in public_state.blinds
    )
    return public_state._replace(blinds=tuple(blinds)) if revealed_numbers else public_state


def split_sections(events: Sequence[e.Event]) -> list[EventSection]:
    sections: list[EventSection] = []
    for event, next_event in zip(events, [*events[1:], None], strict=False):
        if sections and _continues_section(sections[-1], event, next_event):
            sections[-1].append(event)
        elif not isinstance(event, _SILENT_EVENTS):
            sections.append([event])
    return sections


def _continues_section(section: EventSection, event: e.Event, next_event: e.Event | None) -> bool:
    previous_event = section[-1]
    match event:
        case e.InitiativeSettled(corrected=corrected):
            return not corrected
        case e.ChainDrawn() if isinstance(previous_event, e.InitiativeSettled):
            return previous_event.first is Side.AXIS and not previous_event.corrected
        case e.ChainDrawn():
            # With nothing left to activate, the remaining chains are played automatically.
            return is_auto_played(next_event) and any(
                isinstance(earlier, e.ChainDrawn) for earlier in section
            )
        case e.Revealed(cause=cause):
            return cause == "fired"
        case e.UnitLost(side) | e.LossTakenBack(side):
            return side is Side.AXIS
    return isinstance(event, _FOLLOW_UP_EVENTS)


def format_section(public_state: PublicState, events: Sequence[e.Event]) -> list[str]:
    lines = []
    for event, next_event in zip(events, [*events[1:], None], strict=False):
        reveal_event = (
            next_event
            if isinstance(next_event, e.Revealed) and next_event.cause == "fired"
            else None
        )
        if isinstance(event, e.Ordered):
            lines += order_formatting.format_order(public_state, event, reveal_event)
        elif isinstance(event, e.Provoked):
            lines += order_formatting.format_opportunity_fire(public_state, event, reveal_event)
        else:
            lines += (
                _format_turn_event(event)
                or _format_chain_event(event)
                or _format_report_event(public_state, event)
            )
    return lines


def _format_turn_event(event: e.Event) -> list[str]:
    match event:
        case e.Mustered(force, missions):
            size_text = format_count(sum(len(group.units) for group in force), "unit")
            return [
                f"✅ The Germans have {size_text} and {format_count(missions, 'fire mission')} a "
                "turn."
            ]
        case e.Counted(units, dice):
            size_text = (
                f"{format_count(units, 'unit')} and {formatting.format_dice_count(dice, 'command')}"
            )
            return [f"✅ The Commonwealth force is {size_text}."]
        case e.Deployed():
            return _format_deployment(event)
        case e.TurnBegan(turn, german_value):
            return [
                f"🎲 **Turn {turn}.** The Germans roll "
                f"{formatting.format_command_roll(german_value)}."
            ]
        case e.InitiativeSettled(player_value, corrected=corrected):
            verb = "✏️ Corrected: you rolled" if corrected else "You roll"
            return [
                f"{verb} {formatting.format_command_roll(player_value)}. "
                f"{_format_initiative(event)}"
            ]
        case e.TurnEnded(turn, german_value, player_value):
            return [
                f"**Turn {turn} is over.** Morale: Germans {german_value}, Commonwealth "
                f"{player_value}."
            ]
    return []


def _format_deployment(event: e.Deployed) -> list[str]:
    lines = ["**Place the nine blinds** near the German edge, as you see the table:"]
    for sector in reversed(Sector):
        blind_numbers = [
            str(number)
            for number, blind_sector in enumerate(event.sectors, 1)
            if blind_sector is sector
        ]
        lines.append(f"🔸 {sector.capitalize()}: **{join_words(blind_numbers)}**")
    rolls = " ".join(str(roll.die) for roll in event.rolls)
    return [*lines, f"-# A D3 for each, where 1 is right and 3 is left: {rolls}."]


def _format_initiative(event: e.InitiativeSettled) -> str:
    if event.first is None:
        return "Both commands fail, so nobody acts this turn."
    if event.to_germans:
        wild_dice_text = formatting.format_dice_count(event.to_germans, "wild")
        return f"Your command fails: the Germans gain {wild_dice_text} and go first."
    if event.to_player:
        return (
            "Their command fails: you gain "
            f"{formatting.format_dice_count(event.to_player, 'wild')} and go first."
        )
    if event.first is Side.AXIS:
        return "They have at least as many 6s, and go first."
    return "You have more 6s, and go first."


def _format_chain_event(event: e.Event) -> list[str]:
    match event:
        case e.ChainDrawn(chain, roll):
            dice = (
                formatting.format_dice_count(chain.length, "wild")
                if chain.face == WILD_FACE
                else ""
            )
            roll_lines = [f"-# Which chain: {formatting.format_die_roll(roll)}."] if roll else []
            return [
                "**The Germans play "
                f"{dice or formatting.format_face_count(chain.length, chain.face)}**",
                *roll_lines,
            ]
        case e.StaffBought(roll, 0) if roll:
            return [f"-# They buy no staff order: rolled {roll.die}."]
        case e.StaffBought(roll, orders, dice):
            reason = f"rolled {roll.die}" if roll else "nobody is left to activate"
            return [
                f"They spend {formatting.format_dice_count(dice)} on "
                f"{format_count(orders, 'staff order')}, to use later as wild dice: {reason}."
            ]
        case e.WildWeighed(roll, used):
            return [f"-# They add {'a' if used else 'no'} wild die: rolled {roll.die}."]
        case e.StaffWeighed(roll, used):
            return [f"-# They add {'a' if used else 'no'} staff order: rolled {roll.die}."]
        case e.SectorChosen(sector, _, roll, spilled):
            reason = (
                formatting.format_die_roll(roll) if roll else "the only one with anyone to activate"
            )
            return [f"-# {'Spare dice go to' if spilled else 'In'} the {sector} sector: {reason}."]
        case e.DiceLapsed(dice):
            return [
                f"Nobody is left to activate, so they lose {formatting.format_dice_count(dice)}."
            ]
    return []


def _format_report_event(public_state: PublicState, event: e.Event) -> list[str]:
    match event:
        case e.Revealed(blind, cause="spotted"):
            return [f"🔭 Spotted: **Blind {blind}** {order_formatting.format_reveal(event)}"]
        case e.RangeReported(blind, band):
            return [
                f"📏 {formatting.format_blind_name(public_state.get_blind(blind))} is "
                f"{formatting.RANGE_TEXT[band]}."
            ]
        case e.SectorReported(blind, sector):
            return [
                f"📏 {formatting.format_blind_name(public_state.get_blind(blind))} is in the "
                f"{sector} sector."
            ]
        case e.Disrupted(blind, unit, points):
            target = public_state.get_blind(blind)
            assert target.group is not None
            name = escape_text(formatting.get_unit_name(target.group, unit))
            return [
                f"💥 {formatting.format_blind_name(target)}, {name}: "
                f"{formatting.format_disruption(points)}."
            ]
        case e.UnitLost(Side.AXIS, cost, morale):
            return [f"German morale falls to **{morale}**: rolled {cost} on a D3."]
        case e.UnitLost(_, cost, morale):
            return [
                f"💥 You lose a unit. Your morale falls to **{morale}**: rolled {cost} on a D3."
            ]
        case e.LossTakenBack(side, _, morale):
            possessive = "German" if side is Side.AXIS else "Your"
            return [f"✏️ The loss is taken back. {possessive} morale is **{morale}**."]
    return []
