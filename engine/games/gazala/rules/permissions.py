"""Which order types a seat may give now, and the error if not. It uses only public state."""

from engine.core.errors import AuthorizationError, IllegalOrderError, InvalidStateError, UserError
from engine.core.game import Seat
from engine.core.teams import ORGANISER
from engine.games.gazala import orders as o
from engine.games.gazala.battles import Battle, BattleStage
from engine.games.gazala.forces import REORGANIZATION_COST, Side
from engine.games.gazala.rules import movement, supply
from engine.games.gazala.state import Phase, PublicState
from engine.games.gazala.views import View

CAMPAIGN_ORDERS: tuple[type, ...] = (
    *(o.Enlist, o.Register, o.Withdraw, o.Deploy, o.March, o.Hold, o.Send, o.Reorganize),
    *(o.Close, o.Retire, o.Start, o.TimeUp, o.SetLimit, o.Link, o.Appoint),
)
_COMBATANT_ORDERS = (o.Adjust, o.Elect, o.Report, o.Confirm, o.Dispute, o.OfferDie)
BATTLE_ORDERS: tuple[type, ...] = (*_COMBATANT_ORDERS, o.Hurry, o.Settle, o.Correct)

_PHASE_MESSAGES = {
    Phase.MUSTER: "The campaign has not started. The organiser starts it once both sides can play.",
    Phase.ORDERS: "The campaign is waiting for this turn's orders.",
    Phase.BATTLES: "This turn's orders have resolved. The next turn opens after its battles.",
    Phase.CLOSING: "The fighting is over, and the campaign is waiting to be closed.",
}
_STAGE_MESSAGES = {
    BattleStage.ADJUST: (
        "Its briefing is not final: each side must first adjust the mission or pass."
    ),
    BattleStage.ELECT: "Its briefing is not final: the attacker must first choose the mission.",
    BattleStage.REPORT: "Its briefing is final. Play it, and then report the result.",
    BattleStage.CONFIRM: (
        "Its result has been reported, for the other player to confirm or dispute."
    ),
    BattleStage.DISPUTED: "Its result is disputed. Report it afresh, or let an official settle it.",
    BattleStage.SETTLED: "It is settled. An official can correct it until the next turn resolves.",
}
_ALLOWED_STAGES: dict[type, tuple[BattleStage, ...]] = {
    o.Adjust: (BattleStage.ADJUST,),
    o.Elect: (BattleStage.ELECT,),
    o.Hurry: (BattleStage.ADJUST, BattleStage.ELECT),
    o.Report: (BattleStage.REPORT, BattleStage.CONFIRM, BattleStage.DISPUTED),
    o.Confirm: (BattleStage.CONFIRM, BattleStage.DISPUTED),
    o.Dispute: (BattleStage.CONFIRM,),
    o.Correct: (BattleStage.SETTLED,),
}


def list_allowed_order_types(view: View, battle: Battle | None = None) -> list[type]:
    """Return the order types that the viewer may give now: for `battle`, or else the campaign."""
    if view.seat is None:
        return []
    order_types = BATTLE_ORDERS if battle else CAMPAIGN_ORDERS
    return [
        order_type
        for order_type in order_types
        if get_permission_error(view.public_state, view.seat, order_type, battle) is None
    ]


def get_permission_error(
    public_state: PublicState, seat: Seat, order_type: type, battle: Battle | None = None
) -> UserError | None:
    """Return the error that refuses `seat` an order of `order_type` now, or None if allowed."""
    if public_state.phase is Phase.OVER:
        return InvalidStateError("The campaign is over.")
    if order_type is o.Retire:
        return None
    # The deadline order is given for the first organiser's seat, even after that seat has retired.
    if order_type is o.TimeUp and seat in (ORGANISER, *public_state.officials):
        return _get_phase_error(public_state, Phase.ORDERS)
    if public_state.get_participant(seat).retired and order_type is not o.Enlist:
        return AuthorizationError("You have left this campaign. The organiser can admit you again.")
    if battle is not None:
        return _get_battle_order_error(public_state, seat, order_type, battle)
    if order_type is o.Enlist:
        return _get_enlist_error(public_state, seat)
    if order_type is o.HandOver:
        return (
            None
            if seat == public_state.organiser
            else AuthorizationError("Only the organiser can hand over.")
        )
    if order_type is o.Close:
        return _get_phase_error(public_state, Phase.CLOSING) or _get_close_error(public_state, seat)
    if order_type in (o.Start, o.TimeUp, o.SetLimit, o.Link, o.Appoint):
        if seat not in public_state.officials:
            return AuthorizationError(
                "Only the organiser or the deputy can do that. Ask one of them."
            )
        if order_type is o.Start and (message := get_start_error(public_state)):
            return IllegalOrderError(message)
        return None
    return _get_player_order_error(public_state, seat, order_type)


def get_start_error(public_state: PublicState) -> str | None:
    if public_state.phase is not Phase.MUSTER:
        return "The campaign has already started."
    for side in Side:
        if not any(public_state.get_force(seat).at for seat in public_state.list_commanders(side)):
            missing_step = (
                "deploy" if public_state.list_commanders(side) else "register a company and deploy"
            )
            join_step = "" if public_state.list_players(side) else "join it, "
            return f"The {side.label} cannot play yet. Someone must {join_step}{missing_step}."
    return None


def _get_phase_error(public_state: PublicState, required_phase: Phase) -> UserError | None:
    return (
        None
        if public_state.phase is required_phase
        else IllegalOrderError(f"That cannot be done now. {_PHASE_MESSAGES[public_state.phase]}")
    )


def _get_enlist_error(public_state: PublicState, seat: Seat) -> UserError | None:
    if not 0 <= seat <= len(public_state.participants):
        return InvalidStateError("That seat is not the next free one. Join again.")
    side = public_state.get_side(seat)
    if side is not None and public_state.phase is not Phase.MUSTER:
        return IllegalOrderError(
            f"You play for the {side.label}, and nobody changes sides after the start."
        )
    return None


def _get_close_error(public_state: PublicState, seat: Seat) -> UserError | None:
    side = public_state.get_side(seat)
    if seat in public_state.officials or (
        side is not None and side not in public_state.accepted_sides
    ):
        return None
    return AuthorizationError(
        "It is for an official, or a side that has not yet accepted, to close the campaign."
    )


def _get_player_order_error(
    public_state: PublicState, seat: Seat, order_type: type
) -> UserError | None:
    side = public_state.get_side(seat)
    if side is None:
        return AuthorizationError("You play for neither side. Join one first.")
    if order_type is o.Register:
        return None
    if not public_state.participants[seat].companies:
        return IllegalOrderError("You have no company to field. Register one first.")
    if order_type in (o.Withdraw, o.Deploy):
        if public_state.phase is Phase.MUSTER:
            return None
        hint = (
            "Your orders move your force." if order_type is o.Deploy else "Reorganize it instead."
        )
        return IllegalOrderError(f"That can be done only before the campaign starts. {hint}")
    if error := _get_phase_error(public_state, Phase.ORDERS):
        return error
    if order_type is not o.Reorganize:
        fixed_message = (
            f"The Commonwealth does not move until turn {movement.FIXED_TURN_COUNT + 1}."
        )
        return (
            IllegalOrderError(f"{fixed_message} You have no orders to give.")
            if movement.is_fixed(public_state, side)
            else None
        )
    if not supply.is_in_supply(public_state, seat):
        return IllegalOrderError(
            "A force that is out of supply cannot reorganize. Reopen its supply line first."
        )
    if public_state.compute_vp(side) < REORGANIZATION_COST:
        return IllegalOrderError(
            f"Reorganizing costs {REORGANIZATION_COST} VP, and your side has "
            f"{public_state.compute_vp(side)}."
        )
    return None


def _get_battle_order_error(
    public_state: PublicState, seat: Seat, order_type: type, battle: Battle
) -> UserError | None:
    side, battle_name = battle.get_side(seat), f"battle {battle.number}"
    if order_type in _COMBATANT_ORDERS and side is None:
        return AuthorizationError(
            f"You do not fight in {battle_name}. Only its two players can do that."
        )
    if order_type not in _COMBATANT_ORDERS and seat not in public_state.list_neutral_officials(
        battle
    ):
        if seat not in public_state.officials:
            return AuthorizationError(
                f"Only the organiser or the deputy can rule on {battle_name}. Ask one of them."
            )
        if public_state.list_neutral_officials(battle):
            return AuthorizationError(
                f"You fight in {battle_name}, so the other official must rule on it."
            )
        return AuthorizationError(
            f"You fight in {battle_name}. Appoint a deputy who does not, to rule on it."
        )
    if battle.turn != len(public_state.history):
        return IllegalOrderError(
            f"A later turn has resolved, so the result of {battle_name} is final."
        )
    unsettled_stages = tuple(stage for stage in BattleStage if stage is not BattleStage.SETTLED)
    if battle.stage not in _ALLOWED_STAGES.get(order_type, unsettled_stages):
        return IllegalOrderError(
            f"That cannot be done now in {battle_name}. {_STAGE_MESSAGES[battle.stage]}"
        )
    if order_type is o.Adjust and all(
        combatant.seat != seat for combatant in battle.pending_adjusters
    ):
        return IllegalOrderError("Your side has had its one adjustment. Wait for your opponent's.")
    if order_type is o.Elect and battle.attacker.seat != seat:
        return IllegalOrderError("Only the attacker chooses the mission. Wait for their choice.")
    if order_type in (o.Confirm, o.Dispute) and battle.reporter is side:
        return IllegalOrderError(
            "That report is your side's, so your opponent answers it. You can report afresh."
        )
    return None
