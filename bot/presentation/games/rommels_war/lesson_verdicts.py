"""Checks whether a lesson's goal was met, and explains a failure."""

from collections.abc import Sequence

from bot.presentation.games.rommels_war.briefing import format_result
from bot.services.tutorial import Verdict
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import BlockKind, Side
from engine.games.rommels_war.board import compute_distances
from engine.games.rommels_war.views import View

_DESTINATION_BY_KIND = {BlockKind.TANK: "tobruk", BlockKind.INFANTRY: "mechili"}


def check_destinations(view: View, events: Sequence[e.Event]) -> Verdict | None:
    if view.public_state.mover is view.side:
        return None
    get_name = view.board.get_name
    errors = [
        f"The {block.face.kind} ended in {get_name(block.at)}, not {get_name(destination)}."
        for block in view.army.blocks.values()
        if block.at != (destination := _DESTINATION_BY_KIND[block.face.kind])
    ]
    return Verdict(not errors, " ".join(errors))


def check_capture(location: str, view: View, events: Sequence[e.Event]) -> Verdict | None:
    """Pass once `location` is taken, or fail at the end of the turn."""
    if view.public_state.assaults:
        return None
    if location in view.public_state.stacks[view.side]:
        return Verdict(True)
    if view.public_state.mover is view.side:
        return None
    return Verdict(False, _explain_last_attack(view, events, location))


def check_defender_destroyed(view: View, events: Sequence[e.Event]) -> Verdict | None:
    public_state = view.public_state
    if public_state.outcome or not (_is_battle_over(view) or public_state.mover is not view.side):
        return None
    if public_state.losses[view.side.enemy]:
        return Verdict(True)
    return Verdict(False, _explain_last_attack(view, events, "el-adem"))


def check_withdrawal(view: View, events: Sequence[e.Event]) -> Verdict | None:
    if not _is_battle_over(view):
        return None
    if e.Withdrew(view.side) in events:
        return Verdict(True)
    reveal = next(event for event in events if isinstance(event, e.Revealed))
    block_count = len(view.army.blocks) + len(view.public_state.losses[view.side])
    if len(reveal.defenders) < block_count:
        return Verdict(False, "You hid a block, so you could not withdraw.")
    return Verdict(False, "You could have withdrawn, but you stayed and lost a block.")


def check_starvation(view: View, events: Sequence[e.Event]) -> Verdict | None:
    if view.public_state.turn == 1:
        return None
    stacks = view.public_state.stacks[Side.ALLIED]
    if not stacks:
        return Verdict(True)
    path = " → ".join(map(view.board.get_name, _find_supply_path(view, next(iter(stacks)))))
    return Verdict(False, f"They still had a way home: {path}.")


def check_victory(view: View, events: Sequence[e.Event]) -> Verdict | None:
    outcome = view.public_state.outcome
    if outcome is None:
        return None
    has_won = outcome.winner == view.seat
    return Verdict(has_won, f"{'You' if has_won else 'The Allies'} win {format_result(view)}.")


def _is_battle_over(view: View) -> bool:
    return bool(view.public_state.turn_log.battles) and not view.public_state.battle


def _explain_last_attack(view: View, events: Sequence[e.Event], location: str) -> str:
    name = view.board.get_name(location)
    explanation, is_at_location = f"You ended your turn without attacking {name}.", False
    for event in events:
        match event:
            case e.Attacked():
                is_at_location = event.at == location
            case _ if not is_at_location:
                continue
            case e.Withdrew(side) if side is view.side:
                explanation = f"You withdrew from {name} before combat."
            case e.Withdrew():
                explanation = "The defender withdrew, because you revealed a slower block."
            case e.Fought(attack, defence, loser) if loser is view.side:
                explanation = (
                    f"Your last attack on {name} was {attack} against {defence}, and an attacker "
                    "needs the higher total."
                )
            case e.FortHeld():
                explanation = "You won your last attack, but the fort stood and needed another."
    return explanation


def _find_supply_path(view: View, origin: str) -> list[str]:
    """Return a shortest Allied supply line from `origin`, which must have one."""
    board = view.board
    distances = compute_distances(
        board.links, board.bases[Side.ALLIED], view.public_state.occupied[Side.AXIS]
    )
    path = [origin]
    while distances[path[-1]]:
        open_steps = (step for step in board.links[path[-1]] if step in distances)
        path.append(min(open_steps, key=distances.__getitem__))
    return path
