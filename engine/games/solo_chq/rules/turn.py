"""The turn sequence: both sides' command dice, the initiative, and the end of the turn."""

from engine.core.errors import IllegalOrderError
from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.event_recorder import SoloChqRecorder
from engine.games.solo_chq.rules import chains, morale
from engine.games.solo_chq.value_types import PLAYER_SEAT, WILD_FACE, CommandRoll, DiceChain, Side
from engine.games.solo_chq.views import get_view


def roll_for_player(recorder: SoloChqRecorder, order: o.RollForMe) -> None:
    _begin_turn(recorder, _roll_command_dice(recorder, Side.ALLIED))


def report_dice(recorder: SoloChqRecorder, order: o.ReportDice) -> None:
    _begin_turn(recorder, _validate_reported_dice(recorder, order.ones, order.sixes))


def correct_dice(recorder: SoloChqRecorder, order: o.CorrectDice) -> None:
    if not get_view(recorder.state, PLAYER_SEAT).can_correct_dice:
        raise IllegalOrderError(
            "Only dice that you rolled can be corrected, and only before you ask for a German "
            "chain. Play this turn out as it stands."
        )
    _resolve_initiative(
        recorder, _validate_reported_dice(recorder, order.ones, order.sixes), corrected=True
    )


def play_next_chain(recorder: SoloChqRecorder, order: o.NextChain) -> None:
    if not recorder.command.dice_left:
        raise IllegalOrderError(
            "The Germans have no dice left. Play any of your own, then end the turn."
        )
    chains.play_pulse(recorder)


def end_turn(recorder: SoloChqRecorder, order: o.EndTurn) -> None:
    public_state = recorder.public_state
    if public_state.command and public_state.command.dice_left:
        raise IllegalOrderError("The Germans still have dice. Ask for their next chain first.")
    if not (public_state.command or public_state.broke_last_turn):
        raise IllegalOrderError("No turn is under way. Roll the command dice to begin the next.")
    recorder.record_event(
        e.TurnEnded(public_state.turn, public_state.germans.morale, public_state.own.morale)
    )
    morale.end_battle_if_broken(recorder)


def _roll_command_dice(recorder: SoloChqRecorder, side: Side) -> CommandRoll:
    rolls = (
        recorder.roll_die(f"{side}-command")
        for _ in range(recorder.public_state.get_army(side).dice_count)
    )
    dice = tuple(sorted(roll.die for roll in rolls))
    return CommandRoll(dice.count(1), dice.count(WILD_FACE), dice)


def _validate_reported_dice(recorder: SoloChqRecorder, ones: int, sixes: int) -> CommandRoll:
    dice_count = recorder.public_state.own.dice_count
    if min(ones, sixes) < 0 or ones + sixes > dice_count:
        raise IllegalOrderError(
            f"Your 1s and 6s must add up to between 0 and {dice_count}, your command dice."
        )
    return CommandRoll(ones, sixes)


def _begin_turn(recorder: SoloChqRecorder, player_roll: CommandRoll) -> None:
    if recorder.public_state.broke_last_turn:
        raise IllegalOrderError(
            "A side's morale is at zero. End the battle, or take back a mistaken loss."
        )
    german_roll = _roll_command_dice(recorder, Side.AXIS)
    faces = sorted(set(german_roll.dice) - {1, WILD_FACE})
    dice_chains = tuple(DiceChain(face, german_roll.dice.count(face)) for face in faces)
    recorder.record_event(e.TurnBegan(recorder.public_state.turn + 1, german_roll, dice_chains))
    _resolve_initiative(recorder, player_roll, corrected=False)


def _resolve_initiative(
    recorder: SoloChqRecorder, player_roll: CommandRoll, corrected: bool
) -> None:
    german_roll = recorder.command.german_roll
    first_side = _get_first_side(german_roll, player_roll)
    to_germans = player_roll.ones if player_roll.is_failure and first_side else 0
    to_player = german_roll.ones if german_roll.is_failure and first_side else 0
    recorder.record_event(
        e.InitiativeSettled(player_roll, first_side, to_germans, to_player, corrected)
    )
    if first_side is Side.AXIS and not recorder.command.played_count:
        chains.play_pulse(recorder)


def _get_first_side(german_roll: CommandRoll, player_roll: CommandRoll) -> Side | None:
    """Return the side that plays the first chain, or None if both commands failed."""
    if german_roll.is_failure:
        return None if player_roll.is_failure else Side.ALLIED
    # The rules resolve any ambiguity in the Germans' favour, so they win a tie.
    return (
        Side.AXIS
        if player_roll.is_failure or german_roll.sixes >= player_roll.sixes
        else Side.ALLIED
    )
