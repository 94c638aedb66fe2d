"""Applies events to the state, without using the rules or randomness."""

from typing import Any

from engine.games.solo_chq import events as e
from engine.games.solo_chq.state import (
    ArmyStatus,
    BattlePhase,
    Blind,
    CommandDice,
    PublicState,
    State,
    create_german_army,
)
from engine.games.solo_chq.value_types import WILD_FACE, GermanAction, RangeBand, Side


def apply_event(state: State, event: e.Event) -> State:
    if isinstance(event, e.Shuffled):
        return state._replace(tokens=event.tokens)
    public_state = _apply_to_public_state(state.public_state, event)
    if public_state.command:
        public_state = public_state._replace(
            command=_apply_to_command_dice(public_state.command, event)
        )
    return state._replace(
        public_state=public_state._replace(chronicle=(*public_state.chronicle, event))
    )


def _apply_to_public_state(public_state: PublicState, event: e.Event) -> PublicState:
    match event:
        case e.Mustered(force, missions):
            return public_state._replace(
                force=force, fire_missions=missions, germans=create_german_army(force)
            )
        case e.Counted(units, dice):
            return public_state._replace(
                own=public_state.own._replace(units=units, dice_count=dice)
            )
        case e.Deployed(_, sectors):
            blinds = tuple(Blind(number, sector) for number, sector in enumerate(sectors, 1))
            return public_state._replace(phase=BattlePhase.ROLL, blinds=blinds)
        case e.TurnBegan(turn, german_roll, chains):
            command = CommandDice(german_roll, chains)
            return public_state._replace(
                phase=BattlePhase.TURN, turn=turn, command=command, chronicle=()
            )
        case e.StaffBought(_, orders):
            return public_state._replace(staff=public_state.staff + orders)
        case e.StaffWeighed(_, used):
            return public_state._replace(staff=public_state.staff - used)
        case e.Ordered(blind, action=GermanAction.DISENGAGE):
            return _replace_blind(public_state, blind, activated=True, band=RangeBand.LONG)
        case e.Ordered(blind):
            return _replace_blind(public_state, blind, activated=True)
        case e.Revealed(blind, _, group):
            initial_points = (0,) * len(group.units) if group else ()
            return _replace_blind(
                public_state, blind, hidden=False, group=group, points=initial_points
            )
        case e.RangeReported(blind, band):
            return _replace_blind(public_state, blind, band=band)
        case e.SectorReported(blind, sector):
            return _replace_blind(public_state, blind, sector=sector)
        case e.Disrupted(blind, unit, points):
            previous_points = public_state.get_blind(blind).points
            return _replace_blind(
                public_state,
                blind,
                points=(*previous_points[:unit], points, *previous_points[unit + 1 :]),
            )
        case e.UnitLost(side, cost):
            return _replace_army(public_state, side, public_state.get_army(side).add_loss(cost))
        case e.LossTakenBack(side):
            return _replace_army(public_state, side, public_state.get_army(side).retract_loss())
        case e.TurnEnded():
            reset_blinds = tuple(blind._replace(activated=False) for blind in public_state.blinds)
            return public_state._replace(phase=BattlePhase.ROLL, command=None, blinds=reset_blinds)
        case e.Ended(outcome, broken):
            return public_state._replace(
                phase=BattlePhase.OVER, command=None, outcome=outcome, broken_sides=broken
            )
    return public_state


def _apply_to_command_dice(command: CommandDice, event: e.Event) -> CommandDice:
    match event:
        case e.InitiativeSettled():
            return command._replace(initiative=event)
        case e.ChainDrawn(chain):
            return command._replace(
                chains=tuple(other for other in command.chains if other != chain),
                played_count=command.played_count + 1,
                wild_spent=command.wild_spent + (chain.length if chain.face == WILD_FACE else 0),
            )
        case e.WildWeighed(_, used):
            return command._replace(wild_spent=command.wild_spent + used)
        case e.Ordered(action=GermanAction.CALL_FOR_FIRE):
            return command._replace(fire_call_count=command.fire_call_count + 1)
    return command


def _replace_blind(public_state: PublicState, number: int, **changes: Any) -> PublicState:
    blinds = list(public_state.blinds)
    blinds[number - 1] = public_state.get_blind(number)._replace(**changes)
    return public_state._replace(blinds=tuple(blinds))


def _replace_army(public_state: PublicState, side: Side, army: ArmyStatus) -> PublicState:
    return (
        public_state._replace(germans=army)
        if side is Side.AXIS
        else public_state._replace(own=army)
    )
