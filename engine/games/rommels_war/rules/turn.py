"""The sequence of play: reinforcements, the initiative card, the moves and the end phase."""

from engine.core.errors import IllegalOrderError
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.event_recorder import RommelsWarRecorder
from engine.games.rommels_war.orders import EndTurn
from engine.games.rommels_war.rules import supply, victory
from engine.games.rommels_war.state import PublicState, Question
from engine.games.rommels_war.views import View

MOVES_PER_TURN = 2
FIRST_BONUS_TURN = 2


def begin_turn(recorder: RommelsWarRecorder, turn: int, side: Side) -> None:
    isolated = tuple(supply.list_cut_off_locations(recorder.public_state, side))
    recorder.record_event(e.TurnBegan(turn, side, isolated))
    draw_count = count_draws(recorder.public_state, side, turn)
    recorder.deploy_blocks(side, recorder.draw_blocks(side, "blocks", draw_count))
    deck = recorder.reserves[side].deck
    card = deck[recorder.random_source.draw_index(f"{side}/cards", turn, len(deck))] if deck else 0
    recorder.record_event(e.CardDrawn(side, card))
    recorder.ask_question(Question.TURN, side)


def count_draws(public_state: PublicState, side: Side, turn: int) -> int:
    """Return how many blocks `side` draws on `turn`, if its pool has enough."""
    has_bonus_draw = FIRST_BONUS_TURN <= turn < FIRST_BONUS_TURN + public_state.bonus[side]
    return public_state.scenario.draws[side][turn - 1] + has_bonus_draw


def get_playable_card(view: View) -> int:
    """Return the value of the mover's card, or 0 if it is spent."""
    return 0 if view.public_state.card_spent else view.army.card or 0


def count_free_moves(public_state: PublicState) -> int:
    """Return how many moves remain that do not cost the card."""
    move_count = len(public_state.turn_log.moves)
    return MOVES_PER_TURN - move_count if move_count < MOVES_PER_TURN else 0


def can_move(view: View) -> bool:
    return count_free_moves(view.public_state) > 0 or get_playable_card(view) > 0


def pay_for_move(recorder: RommelsWarRecorder, view: View) -> None:
    """Spend the card if no free move remains, or raise `IllegalOrderError` if it buys none.

    If the move then proves illegal, the error discards `recorder` and the card is not spent.
    """
    if count_free_moves(view.public_state) == 0:
        require_remaining_move(view)
        recorder.record_event(e.CardSpent(view.side, get_playable_card(view), "move"))


def require_remaining_move(view: View) -> None:
    if can_move(view):
        return
    card = "your card is spent" if view.public_state.card_spent else "a 0 card buys no third"
    next_action = "Attack, then end" if view.public_state.assaults else "End"
    raise IllegalOrderError(f"You have made your moves, and {card}. {next_action} your turn.")


def execute_end_turn(recorder: RommelsWarRecorder, view: View, order: EndTurn) -> None:
    public_state, side, army = view.public_state, view.side, view.army
    if public_state.assaults:
        raise IllegalOrderError(
            "A turn cannot end with a battle unresolved. "
            f"Attack {view.board.format_names(public_state.unresolved_battles, 'and')} first."
        )
    for location in supply.list_unsupplied_locations(public_state, side):
        recorder.eliminate_blocks(side, army.get_blocks_at(location), "supply")
    survivors = recorder.armies[side].blocks.values()
    recovered = tuple(
        [b.id for b in survivors if b.disorganized and b.id not in army.newly_disorganized]
    )
    recorder.record_event(
        e.TurnEnded(side, None if public_state.card_spent else army.card, recovered)
    )
    if side is Side.AXIS:
        begin_turn(recorder, public_state.turn, Side.ALLIED)
    elif public_state.turn < len(public_state.scenario.turns):
        begin_turn(recorder, public_state.turn + 1, Side.AXIS)
    else:
        recorder.record_event(
            e.Ended(
                victory.build_outcome(
                    recorder.public_state, *victory.get_projected_result(recorder.public_state)
                )
            )
        )
