"""Formats what a player risks by ending the turn in the current position."""

from bot.presentation.games.rommels_war import briefing
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.intel.base_threat import find_base_threat
from engine.games.rommels_war.rules import movement, supply, victory
from engine.games.rommels_war.state import PublicState, with_stacks
from engine.games.rommels_war.views import View


def list_end_turn_warnings(view: View) -> list[str]:
    """Return the reasons to confirm the end of the turn."""
    is_idle = not view.public_state.turn_log.moves and movement.list_movable_blocks(view)
    warnings = (
        format_base_warning(view),
        briefing.format_supply_warning(view),
        format_last_turn_note(view) if _is_losing_last_turn(view) else None,
        "You have not made a move." if is_idle else None,
    )
    return [warning for warning in warnings if warning]


def format_base_warning(view: View) -> str | None:
    threat, board = find_base_threat(view), view.board
    if threat is None:
        return None
    base = board.get_name(board.bases[view.side])
    breach_note = (
        f", after attacking {board.format_names(threat.breached, 'and')}" if threat.breached else ""
    )
    return (
        f"⚠️ **The {view.side.enemy.noun} could take {base} next turn and win,** from "
        f"{board.format_names(threat.origins, 'and')}{breach_note}. Each block in your base "
        "holds off one attack."
    )


def format_last_turn_note(view: View) -> str | None:
    if not _is_last_turn(view):
        return None
    consequence = (
        "the game ends with it" if view.side is Side.ALLIED else "then the Allies move once more"
    )
    leader = briefing.format_current_leader(_remove_unsupplied_blocks(view))
    return f"⏳ **This is your last turn,** and {consequence}. {leader}"


def _is_last_turn(view: View) -> bool:
    return view.public_state.turn == len(view.public_state.scenario.turns)


def _is_losing_last_turn(view: View) -> bool:
    winner, _ = victory.get_projected_result(_remove_unsupplied_blocks(view))
    return _is_last_turn(view) and winner is not view.side


def _remove_unsupplied_blocks(view: View) -> PublicState:
    unsupplied = supply.list_unsupplied_locations(view.public_state, view.side)
    survivors = (block for block in view.army.blocks.values() if block.at not in unsupplied)
    return with_stacks(view.public_state, view.side, survivors)
