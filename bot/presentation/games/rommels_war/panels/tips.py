"""States the victory conditions, and teaches each rule when it first matters to the player.

What is new to a player is derived from the view's history. A view without one is a tutorial
lesson, which has instructions of its own.
"""

from collections.abc import Sequence

from bot.presentation.components import TUTORIAL, Button
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import (
    Block,
    BlockKind,
    Side,
    are_all_aircraft,
    get_min_speed,
    has_troops,
)
from engine.games.rommels_war.rules import routes, supply
from engine.games.rommels_war.state import Question
from engine.games.rommels_war.views import View

TIP_PREFIX = "-# 💡 "
_SIDE_SETUP_QUESTIONS = (Question.MULLIGAN, Question.PLACE)
"""A bid is omitted, because its panel cannot name the player's base."""
_PORT_TIP_TURN_COUNT = 3
"""The rule for a surrounded port is repeated in this many final turns."""


def is_introduction(view: View) -> bool:
    """Return whether it is the set-up, or the start of turn 1 for a player who had no set-up."""
    public_state = view.public_state
    if public_state.turn == 0:
        return True
    if public_state.turn > 1 or (view.side is public_state.mover and public_state.turn_log.moves):
        return False
    return bool(view.history) and not any(
        seat == view.seat and question in _SIDE_SETUP_QUESTIONS
        for event in view.history
        if type(event) is e.Asked
        for seat, question in event.decisions
    )


def format_goals(view: View) -> list[str]:
    """Return both ways to win if `is_introduction`, or else no lines."""
    if not is_introduction(view):
        return []
    board, side = view.board, view.own_side
    base_goal = "take the enemy's base. **Lose yours, and you lose.**"
    if side:
        base_goal = (
            f"take the enemy's base, {board.get_name(board.bases[side.enemy])}. "
            f"**Lose yours, {board.get_name(board.bases[side])}, and you lose.**"
        )
    return [
        f"🎯 **To win,** hold {board.get_name(board.port)}, not surrounded, when turn "
        f"{len(view.public_state.scenario.turns)} ends, or {base_goal}"
    ]


def build_tutorial_buttons(view: View) -> list[Button]:
    return [Button("Tutorial", TUTORIAL)] if is_introduction(view) else []


def format_turn_tips(view: View) -> list[str]:
    """Return the tips for the first step of the player's own turn."""
    if not view.history or view.public_state.assaults:
        return []
    public_state, board = view.public_state, view.board
    base, port = board.get_name(board.bases[view.side]), board.get_name(board.port)
    tips = []
    # The supply warning states the same rule.
    has_supply_warning = supply.list_unsupplied_locations(public_state, view.side)
    if public_state.turn == 1 and public_state.turn_log.moves and not has_supply_warning:
        tips.append(f"Keep a path to {base} open: a stack that stays cut off is lost.")
    if not public_state.turn_log.moves:
        if _is_first_isolation(view):
            tips.append("A stack that is cut off cannot move: another must clear its path.")
        if _is_first_siege(view):
            tips.append(
                f"Allied blocks in or next to {port} are supplied by sea unless the Axis holds "
                f"it. Cut off by land, they can only step into or out of {port}."
            )
        if len(public_state.scenario.turns) - public_state.turn < _PORT_TIP_TURN_COUNT:
            tips.append(
                f"If {port} ends empty, or with its holder's enemy in "
                f"{board.format_names(board.links[board.port], 'and')}, the side with more "
                "blocks wins."
            )
    return [TIP_PREFIX + tip for tip in tips]


def _list_isolated_locations(view: View, side: Side) -> list[tuple[str, ...]]:
    """Return the isolated locations at the start of each turn of `side` so far."""
    return [
        event.isolated
        for event in view.history
        if type(event) is e.TurnBegan and event.side is side
    ]


def _is_first_isolation(view: View) -> bool:
    port_supply = supply.compute_port_supply(view.board, view.side, frozenset())
    earlier_turns = _list_isolated_locations(view, view.side)[:-1]
    return bool(supply.list_immobile_locations(view.public_state)) and all(
        port_supply.issuperset(isolated) for isolated in earlier_turns
    )


def _is_first_siege(view: View) -> bool:
    """Return whether the latest Allied turn is the first that began cut off at the port."""
    port_supply = supply.compute_port_supply(view.board, Side.ALLIED, frozenset())
    sieges = [
        not port_supply.isdisjoint(isolated)
        for isolated in _list_isolated_locations(view, Side.ALLIED)
    ]
    return sieges[-1:] == [True] and sieges.count(True) == 1


def format_move_tips(view: View, group: Sequence[Block]) -> list[str]:
    """Return the rules that limit where `group` can go."""
    if not group:
        return []
    tips, kinds = [], {block.face.kind for block in group}
    if supply.is_isolated(view.public_state, group[0].at):
        tips.append(
            f"Supplied only by sea, blocks can just step into or out of "
            f"{view.board.get_name(view.board.port)}, and at most two ground blocks may attack."
        )
    elif are_all_aircraft(group):
        tips.append(
            f"Aircraft fly {routes.AIR_RANGE} steps, even over the enemy. Alone they scout; sent "
            "into a ground attack they add their strength."
        )
    elif view.history and view.public_state.turn == 1 and not view.public_state.turn_log.moves:
        tracks = "one dotted track" if get_min_speed(group) == 1 else "two dotted tracks"
        tips.append(f"Roads are fast, but this group stops after {tracks}.")
    if any(block.disorganized for block in group):
        tips.append("Blocks disorganized by a retreat sit out one turn's attacks, but can move.")
    elif BlockKind.FORT in kinds and not has_troops(group):
        tips.append("A fort cannot lead an attack.")
    elif BlockKind.AIR in kinds and has_troops(group) and _is_before_first_attack(view):
        tips.append("Aircraft attack only by a move of their own.")
    return [TIP_PREFIX + tip for tip in tips]


def _is_before_first_attack(view: View) -> bool:
    return bool(view.history) and not any(
        type(event) is e.Attacked and event.side is view.side and not event.reconnaissance
        for event in view.history
    )


def format_attack_tips(view: View) -> list[str]:
    if not _is_before_first_attack(view):
        return []
    return [f"{TIP_PREFIX}Defenders faster than your slowest revealed block can withdraw unhurt."]


def format_defence_tips(view: View) -> list[str]:
    # A lone defender is revealed without a decision.
    is_first_decision = not any(
        type(event) is e.Revealed and event.side is view.side and len(event.defenders) > 1
        for event in view.history
    )
    if not (view.history and is_first_decision):
        return []
    return [f"{TIP_PREFIX}The higher revealed total wins, and you win a tie."]
