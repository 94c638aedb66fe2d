"""Reporting, settling and scoring a battle's result (rules B.2 and E.6)."""

from engine.core.errors import IllegalOrderError, InvalidInputError, InvalidStateError
from engine.core.game import Seat
from engine.games.gazala import events as e
from engine.games.gazala import orders as o
from engine.games.gazala.battles import (
    MAX_EXTRA_VP,
    BattleResult,
    BattleStage,
    Combatant,
    SettlementMethod,
    SettlementRoll,
)
from engine.games.gazala.event_recorder import GazalaRecorder
from engine.games.gazala.forces import Fortification, Side
from engine.games.gazala.pack import Pack
from engine.games.gazala.rules import aftermath
from engine.games.gazala.state import Phase


def compute_vp(pack: Pack, result: BattleResult) -> tuple[int, int]:
    """Return the VP that `result` gives the Axis and the Commonwealth."""
    if result.winner is None:
        axis_vp = allied_vp = pack.scores.draw
    else:
        winner_vp, loser_vp = pack.scores.wins[result.platoons_lost]
        axis_vp, allied_vp = (
            (winner_vp, loser_vp) if result.winner is Side.AXIS else (loser_vp, winner_vp)
        )
    return axis_vp + result.axis_extra, allied_vp + result.allied_extra


def compute_die_modifier(combatant: Combatant) -> int:
    """Return the settlement roll's modifier: +1 if fortified, and -1 if under strength."""
    is_fortified = combatant.fortification is not Fortification.NONE
    return is_fortified - bool(combatant.losses or combatant.worn)


def report_result(recorder: GazalaRecorder, seat: Seat, order: o.Report) -> None:
    battle, result = (
        recorder.public_state.get_battle(order.battle),
        _normalise_result(recorder.public_state.pack, order.result),
    )
    side = _require_side(recorder, seat)
    if battle.reporter is side.enemy and battle.report == result:
        _record_settlement(recorder, seat, battle.number, SettlementMethod.CONFIRMED, result)
    elif battle.reporter is side.enemy and battle.stage is BattleStage.CONFIRM:
        raise IllegalOrderError(
            "Your opponent has reported another result. Confirm it or dispute it."
        )
    else:
        recorder.record_event(e.Reported(battle.number, side, result))


def confirm_result(recorder: GazalaRecorder, seat: Seat, order: o.Confirm) -> None:
    result = _normalise_result(recorder.public_state.pack, order.result)
    if recorder.public_state.get_battle(order.battle).report != result:
        raise InvalidStateError(
            "The report has changed. Read the new one, then confirm it or dispute it."
        )
    _record_settlement(recorder, seat, order.battle, SettlementMethod.CONFIRMED, result)


def dispute_result(recorder: GazalaRecorder, seat: Seat, order: o.Dispute) -> None:
    recorder.record_event(e.Disputed(order.battle, _require_side(recorder, seat)))


def offer_die_roll(recorder: GazalaRecorder, seat: Seat, order: o.OfferDie) -> None:
    side = _require_side(recorder, seat)
    if (side in recorder.public_state.get_battle(order.battle).die_offers) == order.willing:
        raise IllegalOrderError(
            "You have already offered a die roll. It is for your opponent to agree."
            if order.willing
            else "You have offered no die roll, so there is none to take back."
        )
    recorder.record_event(e.DieOffered(order.battle, side, order.willing))
    if len(recorder.public_state.get_battle(order.battle).die_offers) == len(Side):
        _settle_by_dice(recorder, seat, order.battle)


def settle_battle(recorder: GazalaRecorder, seat: Seat, order: o.Settle) -> None:
    if order.result is None:
        _settle_by_dice(recorder, seat, order.battle)
    else:
        _record_settlement(
            recorder,
            seat,
            order.battle,
            SettlementMethod.RULED,
            _normalise_result(recorder.public_state.pack, order.result),
        )


def correct_result(recorder: GazalaRecorder, seat: Seat, order: o.Correct) -> None:
    public_state, result = (
        recorder.public_state,
        _normalise_result(recorder.public_state.pack, order.result),
    )
    battle = public_state.get_battle(order.battle)
    assert battle.result is not None
    if result == battle.result:
        raise IllegalOrderError(
            "That is the result as it stands. Give the one that should replace it."
        )
    recorder.record_event(
        e.Settled(
            battle.number,
            seat,
            SettlementMethod.CORRECTED,
            result,
            compute_vp(public_state.pack, result),
        )
    )
    changes_zone_holder = (battle.attacker.side is result.winner) != aftermath.has_attacker_won(
        battle
    )
    if public_state.phase is Phase.CLOSING or (
        public_state.phase is Phase.ORDERS and changes_zone_holder
    ):
        recorder.record_event(e.Reopened(battle.turn))
        aftermath.end_turn_if_settled(recorder)


def _settle_by_dice(recorder: GazalaRecorder, seat: Seat, battle_number: int) -> None:
    battle = recorder.public_state.get_battle(battle_number)
    rolls = tuple(
        SettlementRoll(
            combatant.side,
            recorder.roll_die(f"settle/{battle.zone}/{combatant.side}"),
            compute_die_modifier(combatant),
        )
        for combatant in battle.combatants
    )
    attack_total, defence_total = (roll.die + roll.modifier for roll in rolls)
    winner = battle.attacker if attack_total > defence_total else battle.defender
    narrowest_win = BattleResult(winner.side, len(recorder.public_state.pack.scores.wins) - 1)
    result = BattleResult(None) if attack_total == defence_total else narrowest_win
    _record_settlement(recorder, seat, battle_number, SettlementMethod.ROLLED, result, rolls)


def _record_settlement(
    recorder: GazalaRecorder,
    seat: Seat,
    battle_number: int,
    method: SettlementMethod,
    result: BattleResult,
    rolls: tuple[SettlementRoll, ...] = (),
) -> None:
    recorder.record_event(
        e.Settled(
            battle_number,
            seat,
            method,
            result,
            compute_vp(recorder.public_state.pack, result),
            rolls,
        )
    )
    aftermath.end_turn_if_settled(recorder)


def _require_side(recorder: GazalaRecorder, seat: Seat) -> Side:
    side = recorder.public_state.get_side(seat)
    assert side is not None
    return side


def _normalise_result(pack: Pack, result: BattleResult) -> BattleResult:
    """Validate `result` and return its canonical form, so that equivalent reports are equal."""
    if result.winner not in (None, *Side):
        raise InvalidInputError("The winner is the Axis or the Commonwealth, or nobody in a draw.")
    if result.platoons_lost < 0:
        raise InvalidInputError("Give the number of platoons that the winner lost: 0 or more.")
    if not all(0 <= vp <= MAX_EXTRA_VP for vp in (result.axis_extra, result.allied_extra)):
        raise InvalidInputError(f"A mission's own VP run from 0 to {MAX_EXTRA_VP} for each side.")
    if result.winner is None:
        return result._replace(platoons_lost=0)
    platoons_lost = min(result.platoons_lost, len(pack.scores.wins) - 1)
    return result._replace(winner=Side(result.winner), platoons_lost=platoons_lost)
