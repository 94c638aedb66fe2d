"""Applies events to the state, using neither the rules nor randomness."""

from engine.games.desert_war import events as e
from engine.games.desert_war.state import PublicState, TurnLog
from engine.games.desert_war.units import UnitKind


def apply_event(public_state: PublicState, event: e.Event) -> PublicState:
    match event:
        case e.Moved():
            return public_state._replace(
                positions={**public_state.positions, **dict.fromkeys(event.units, event.to)},
                turn_log=TurnLog(
                    (*public_state.turn_log.moves, event), public_state.turn_log.battles
                ),
            )
        case e.Asked():
            return public_state._replace(pending_decision=event)
        case e.TurnBegan(turn, side):
            return public_state._replace(
                turn=turn,
                active_side=side,
                new_arrivals=(),
                turn_log=TurnLog(),
                previous_turn_log=public_state.turn_log,
            )
        case e.Arrived(_, units, hex_id):
            return public_state._replace(
                positions={**public_state.positions, **dict.fromkeys(units, hex_id)},
                pending_arrivals=tuple(
                    unit for unit in public_state.pending_arrivals if unit not in units
                ),
                new_arrivals=(*public_state.new_arrivals, *units),
            )
        case e.Took(side, hex_id):
            return public_state._replace(control={**public_state.control, hex_id: side})
        case e.Fought():
            return _apply_battle(public_state, event)
        case e.Eliminated():
            return _apply_elimination(public_state, event)
        case e.BattleEnded():
            return public_state._replace(battle=None)
        case e.SupplyJudged(side, unsupplied):
            enemy_unsupplied = [
                unit
                for unit in public_state.unsupplied_last_turn
                if public_state.scenario.units[unit].side is not side
            ]
            return public_state._replace(unsupplied_last_turn=(*enemy_unsupplied, *unsupplied))
        case e.Ended(outcome, end_reason):
            return public_state._replace(
                outcome=outcome, end_reason=end_reason, pending_decision=None, battle=None
            )
        case e.ConvoySailed() | e.Advised():
            return public_state


def _apply_battle(public_state: PublicState, battle: e.Fought) -> PublicState:
    roll_counts = list(public_state.roll_counts)
    roll_counts[battle.side.seat] += battle.die is not None
    return public_state._replace(
        battle=battle,
        roll_counts=(roll_counts[0], roll_counts[1]),
        turn_log=TurnLog(public_state.turn_log.moves, (*public_state.turn_log.battles, battle)),
    )


def _apply_elimination(public_state: PublicState, event: e.Eliminated) -> PublicState:
    permanent_losses = [
        unit for unit in event.units if public_state.scenario.units[unit].kind is not UnitKind.DUMP
    ]
    return public_state._replace(
        positions={
            unit: hex_id
            for unit, hex_id in public_state.positions.items()
            if unit not in event.units
        },
        eliminated=(*public_state.eliminated, *permanent_losses),
        unsupplied_last_turn=tuple(
            unit for unit in public_state.unsupplied_last_turn if unit not in event.units
        ),
    )
