"""Formats a player's status: the stage, the task, the blocks, the card and the current leader."""

from engine.core.game import Seat
from engine.core.text import format_count
from engine.games.rommels_war.blocks import Block, Side, format_blocks, format_faces
from engine.games.rommels_war.order_dispatch import TASK_DESCRIPTIONS
from engine.games.rommels_war.rules import supply, turn, victory
from engine.games.rommels_war.state import PublicState
from engine.games.rommels_war.views import View


def format_stage(view: View) -> str:
    public_state = view.public_state
    return (
        f"turn {public_state.turn} of {len(public_state.scenario.turns)}"
        if public_state.turn
        else "set-up"
    )


def format_task(view: View, seat: Seat) -> str:
    battle = view.public_state.battle
    task_text = TASK_DESCRIPTIONS[dict(view.public_state.pending_decisions)[seat]]
    return f"{task_text} at {view.board.get_name(battle.at)}" if battle else task_text


def format_result(view: View) -> str:
    public_state = view.public_state
    assert public_state.outcome is not None
    assert public_state.outcome.winner is not None
    winner, level = public_state.sides[public_state.outcome.winner], public_state.outcome.level
    if level == victory.VictoryLevel.DECISIVE:
        return f"a decisive victory by taking {view.board.get_name(view.board.bases[winner.enemy])}"
    return f"a {level} victory {_format_victory_reason(public_state, winner, level)}"


def format_current_leader(public_state: PublicState) -> str:
    winner, level = victory.get_projected_result(public_state)
    verb = "wins" if winner is Side.AXIS else "win"
    return (
        f"If it ended now, the {winner.noun} {verb} "
        f"{_format_victory_reason(public_state, winner, level)}."
    )


def _format_victory_reason(public_state: PublicState, winner: Side, level: str) -> str:
    port = public_state.board.get_name(public_state.board.port)
    if level == victory.VictoryLevel.STANDARD:
        return f"by holding {port}"
    port_state = "surrounded" if victory.get_port_holder(public_state) else "empty"
    winner_count, loser_count = (
        public_state.count_blocks(winner),
        public_state.count_blocks(winner.enemy),
    )
    tie_note = ", and a tie goes to the Axis" if winner_count == loser_count else ""
    return f"on blocks, {winner_count} to {loser_count} ({port} is {port_state}{tie_note})"


def format_card(view: View) -> str:
    card = view.army.card
    if view.public_state.card_spent:
        return "Your initiative card is spent."
    if not card:
        return "Your initiative card is **0**: no bonus this turn."
    return f"Your initiative card is **{card}**: use it for a third move or +{card} in an attack."


def format_moves_left(view: View) -> str:
    move_count = turn.count_free_moves(view.public_state)
    if move_count:
        return f"**{format_count(move_count, 'move')} left.**"
    return "**Both moves are made.**" if turn.can_move(view) else "**No moves left.**"


def format_supply_warning(view: View) -> str | None:
    locations = view.board.sort_locations(
        supply.list_unsupplied_locations(view.public_state, view.side)
    )
    unsupplied_stacks = [
        f"{format_blocks(view.army.get_blocks_at(location))} in {view.board.get_name(location)}"
        for location in locations
    ]
    if not unsupplied_stacks:
        return None
    return (
        f"⚠️ **Out of supply:** {'; '.join(unsupplied_stacks)}. Blocks with no open path to "
        f"{view.board.get_name(view.board.bases[view.side])} are lost when your turn ends."
    )


def format_new_blocks(view: View) -> str | None:
    army = view.army
    arrived = [army.blocks[block_id] for block_id in army.arrivals if block_id in army.blocks]
    return f"New this turn: **{format_blocks(arrived)}**." if arrived else None


def format_briefing(view: View) -> list[str]:
    army = view.army
    if army.hand:
        return [f"Your opening blocks: **{format_blocks(army.hand)}**."]
    if army.card is None or view.public_state.outcome:
        return []
    return [
        line
        for line in (format_new_blocks(view), format_card(view), format_supply_warning(view))
        if line
    ]


def format_hand(view: View) -> list[str]:
    if view.own_side is None:
        bid_text = view.offer and f"You bid {view.offer.blocks} for the {view.offer.side.noun}."
        return [bid_text or "You have no blocks until the bidding is over."]
    lines = [
        f"**{view.board.get_name(location)}:** {_format_stack(view.army.get_blocks_at(location))}"
        for location in view.board.sort_locations(view.public_state.stacks[view.side])
    ]
    for side in (view.side, view.side.enemy):
        losses = sorted(view.public_state.losses[side], key=lambda face: face.sort_key)
        if losses:
            lines.append(
                f"{side.adjective} losses, {format_count(len(losses), 'block')}: "
                f"{format_faces(losses)}."
            )
    return [*format_briefing(view), *lines]


def _format_stack(blocks: list[Block]) -> str:
    groups_by_prefix = {
        "": [block for block in blocks if not block.face_up and not block.disorganized],
        "face up ": [block for block in blocks if block.face_up],
        "disorganized ": [block for block in blocks if block.disorganized and not block.face_up],
    }
    return "; ".join(
        prefix + format_blocks(group) for prefix, group in groups_by_prefix.items() if group
    )
