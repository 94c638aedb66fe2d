"""Formats redacted events as lines of text."""

from collections.abc import Sequence

from bot.presentation.games.rommels_war import event_history
from bot.presentation.games.rommels_war.battle_formatting import BattleFormatter, format_attack
from engine.core.text import format_count, join_words
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import format_faces
from engine.games.rommels_war.rules import supply
from engine.games.rommels_war.state import GameOption, March
from engine.games.rommels_war.views import View


def format_events(view: View, events: Sequence[e.Event], names: Sequence[str]) -> list[list[str]]:
    """Return the lines of `events`, which may begin in a battle only if `view` has its history."""
    earlier_events = event_history.list_earlier_events(view.history, events)
    sections: list[list[str]] = [[]]
    for event in events:
        if isinstance(event, e.TurnBegan):
            sections.append(_format_turn_start(view, event, earlier_events))
        elif line := _format_setup_event(view, event, names) or _format_turn_event(view, event):
            sections[-1].append(line)
        elif event_history.list_battle_events(earlier_events):
            battle_lines = BattleFormatter(view, earlier_events).format_event(event)
            sections[-1] += [f"> {line}" for line in battle_lines]
        earlier_events.append(event)
    return [section for section in sections if section]


def _format_turn_start(
    view: View, event: e.TurnBegan, earlier_events: Sequence[e.Event]
) -> list[str]:
    board, side = view.board, event.side
    date = view.public_state.scenario.turns[event.turn - 1]
    lines = [f"**Turn {event.turn} · {date} · {side.noun}**"]
    if not event.isolated:
        return lines
    is_port_lost = event_history.count_participants(earlier_events, side.enemy, board.port)
    port_supply = supply.compute_port_supply(
        board, side, frozenset([board.port] if is_port_lost else [])
    )
    if supplied := port_supply.intersection(event.isolated):
        lines.append(
            f"Cut off by land, but supplied by sea: {board.format_names(supplied, 'and')}."
        )
    # The mover's own briefing has this warning.
    if (unsupplied := set(event.isolated) - port_supply) and side is not view.own_side:
        lines.append(
            f"Cut off, and lost unless the {side.noun} can reopen a way to "
            f"{board.get_name(board.bases[side])}: {board.format_names(unsupplied, 'and')}."
        )
    return lines


def _format_setup_event(view: View, event: e.Event, names: Sequence[str]) -> str | None:
    match event:
        case e.BidsOpened(offers, tied):
            bids = (
                f"{name} bid {offer.blocks} for the {offer.side.noun}"
                for name, offer in zip(names, offers, strict=True)
            )
            return f"{join_words(bids)}.{' A tie.' if tied else ''}"
        case e.SidesTaken(sides, bonuses) if (
            GameOption.BIDDING in view.public_state.scenario.options
        ):
            seat_lines = (
                f"{name} plays the {side.noun}"
                + (f", with {format_count(bonus, 'early block')}." if bonus else ".")
                for name, side, bonus in zip(names, sides, bonuses, strict=True)
            )
            return " ".join(seat_lines)
        case e.MulliganChosen(accept=accept):
            return "You took a mulligan." if accept else "You kept your opening blocks."
        case _:
            return None


def _format_turn_event(view: View, event: e.Event) -> str | None:
    match event:
        case e.Arrived(side, locations):
            blocks = format_count(len(locations), f"{side.adjective} block")
            return f"{blocks} arrived in {view.board.format_names(locations, 'and')}."
        case e.CardDrawn(side, value) if view.public_state.scenario.shows_cards:
            return f"{side.noun} drew an initiative card worth {value}."
        case e.CardSpent(side, value, "move"):
            return f"{side.noun} spent a +{value} card on a third move."
        case e.Moved(march):
            return _format_march(view, march)
        case e.Attacked():
            return format_attack(view, event)
        case e.Eliminated(side, location, "supply", faces):
            return (
                f"{side.noun} lost {format_faces(faces)} in {view.board.get_name(location)}, out "
                "of supply: the enemy blocked every way to "
                f"{view.board.get_name(view.board.bases[side])}."
            )
        case e.TurnEnded(side, None):
            return f"{side.noun} ended the turn."
        case e.TurnEnded(side, 0):
            return f"{side.noun} ended the turn. Their card was worth 0."
        case e.TurnEnded(side, unused_card):
            return f"{side.noun} ended the turn, leaving a +{unused_card} card unused."
        case _:
            return None


def _format_march(view: View, march: March) -> str:
    get_name = view.board.get_name
    verb = "shipped" if march.by_sea else "moved"
    line = f"{march.side.noun} {verb} {format_count(march.size, 'block')}: "
    line += f"{get_name(march.origin)} → {get_name(march.to)}"
    if march.via and march.via != march.origin:
        line += f" via {get_name(march.via)}"
    return f"{line}."
