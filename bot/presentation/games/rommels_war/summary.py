"""Summarises a finished match: its battles, its losses and the captures of the port."""

from collections import Counter

from engine.core.text import join_words
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.views import View

_MAX_LISTED_CAPTURES = 3


def format_summary(view: View) -> list[str]:
    lines = [*_format_battles(view), *_format_port_captures(view)]
    if any(view.public_state.losses.values()):
        losses = (f"{side.noun} {len(view.public_state.losses[side])}" for side in Side)
        lines.append(f"Blocks lost: {', '.join(losses)}.")
    return lines


def _format_battles(view: View) -> list[str]:
    wins: Counter[Side] = Counter()
    battles, turn, location, attacker = [], 0, "", Side.AXIS
    for event in view.history:
        match event:
            case e.TurnBegan():
                turn = event.turn
            case e.Attacked():
                location, attacker = event.at, event.side
            case e.Fought(attack, defence, loser):
                wins[loser.enemy] += 1
                description = (
                    f"{view.board.get_name(location)} on turn {turn}, {attacker.noun} {attack} "
                    f"against {attacker.enemy.noun} {defence}"
                )
                battles.append((attack + defence, description))
    if not battles:
        return []
    if len(battles) == 1:
        return [f"1 battle: {battles[0][1]}."]
    wins_text = join_words(f"the {side.noun} won {wins[side]}" for side in Side)
    return [f"{len(battles)} battles: {wins_text}. The largest: {max(battles)[1]}."]


def _format_port_captures(view: View) -> list[str]:
    """Return each time that a side occupied the port, unless it was the last side to hold it."""
    port, turn = view.board.port, 0
    holder: Side | None = None
    captures = []
    for event in view.history:
        match event:
            case e.TurnBegan():
                turn = event.turn
            case e.Arrived() if port in event.places:
                holder = event.side
            case e.BattleEnded() if event.at == port and event.holder not in (None, holder):
                assert event.holder is not None
                holder = event.holder
                captures.append(f"to the {holder.noun} on turn {turn}")
            # A move has a `via` only if it enters the enemy's location.
            case e.Moved(march) | e.Retreated(march) if (
                march.to == port and march.via is None and march.side is not holder
            ):
                holder = march.side
                captures.append(f"to the {holder.noun} on turn {turn} (unopposed)")
    if not captures:
        return []
    count_note = f" {len(captures)} times, lastly" if len(captures) > _MAX_LISTED_CAPTURES else ""
    listed_captures = join_words(captures[-_MAX_LISTED_CAPTURES:])
    return [f"{view.board.get_name(port)} fell{count_note} {listed_captures}."]
