"""Applies events to the state, using no randomness and making no decision."""

from collections.abc import Mapping
from typing import Any

from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika.board import MP
from engine.games.afrika.rules.zones import get_zones
from engine.games.afrika.scenario import Dump
from engine.games.afrika.state import Battle, OwedLoss, PhaseLog, PublicState, TurnLog
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex

TRUCK_POINT_COST = 10 * MP
"""How far one truck point carries one supply point."""


def apply_event(state: PublicState, event: e.Event) -> PublicState:
    phase_log, turn_log = state.phase_log, state.turn_log
    match event:
        case e.Asked():
            return state._replace(pending_decision=event)
        case e.TurnBegan():
            return _begin_turn(state, event)
        case e.PhaseBegan(e.Phase.COUNTERATTACK):
            state = state._replace(phase=event.phase)
            return _update_phase(state, is_over=False, is_counterattack_offered=True)
        case e.PhaseBegan(phase, engaged_ids):
            return state._replace(phase=phase, phase_log=PhaseLog(engaged_ids=engaged_ids))
        case e.PhaseEnded(ends_turn):
            state = _update_turn(state, is_passing=turn_log.is_passing or ends_turn)
            return _update_phase(state, is_over=True)
        case e.Arrived(_, location, steps, cause):
            state = _update_turn(state, replacements=turn_log.replacements - (cause == "rebuilt"))
            if cause in ("early", "rebuilt") and location in get_zones(state, event.side.enemy):
                # It is ordered during movement, but belongs to the reinforcement phase before.
                state = _update_phase(state, engaged_ids=(*phase_log.engaged_ids, *dict(steps)))
            return state._replace(
                positions={**state.positions, **{unit: location for unit, _ in steps}},
                steps={**state.steps, **dict(steps)},
            )
        case e.SupplyArrived(side, location, points):
            return _add_supply(state, side, location, points)
        case e.MaltaRaided(air, points, has_half_point):
            state = _spend_air(state, Side.AXIS, air)._replace(has_half_point=has_half_point)
            return _add_supply(state, Side.AXIS, state.scenario.bases[Side.AXIS], points)
        case e.Replaced(_, unit):
            state = _update_turn(state, replacements=turn_log.replacements - 1)
            return state._replace(steps={**state.steps, unit: state.steps[unit] + 1})
        case e.LeaderAssigned(leader, escort, cause):
            if cause == "jumped":
                state = _update_phase(state, jumped_leaders=(*phase_log.jumped_leaders, leader))
            return state._replace(escorts={**state.escorts, leader: escort})
        case e.LeaderRolled(leader, _, is_absent):
            others = tuple(other for other in state.absent_leaders if other != leader)
            return state._replace(absent_leaders=(*others, leader) if is_absent else others)
        case e.Moved(_, units, path, _, cost):
            spent = {unit: phase_log.spent.get(unit, 0) + cost for unit in units}
            state = _update_phase(state, spent={**phase_log.spent, **spent})
            return _relocate_units(state, event, path[-1])
        case e.Trucked(side, path, points, cost):
            state = _update_turn(
                state, trucks=turn_log.trucks - cost, truck_runs=(*turn_log.truck_runs, event)
            )
            return _add_supply(_add_supply(state, side, path[0], -points), side, path[-1], points)
        case e.Shipped():
            return _apply_shipment(state, event)
        case e.Took(side, location):
            # A port that changes hands is closed for the rest of the turn.
            state = _update_turn(state, port_capacities=_omit(turn_log.port_capacities, location))
            return state._replace(control={**state.control, location: side})
        case e.DumpEntered(side, location, _, _, captured_points):
            state = state._replace(
                dumps=_omit(state.dumps, location), roll_count=state.roll_count + 1
            )
            return _add_supply(state, side, location, captured_points)
        case e.Barraged():
            return _apply_barrage(state, event)
        case e.BattleBegan():
            return _begin_battle(state, event)
        case e.AirCommitted(side, air):
            field = "attacker_air" if side is get_battle(state).declaration.side else "defender_air"
            return _update_battle(_spend_air(state, side, air), **{field: air})
        case e.Fought():
            return _apply_roll(state, event)
        case e.StepsLost():
            return _apply_losses(state, event)
        case e.RetreatChosen(side, units, unretreated_count, zone_count):
            state = _owe_steps(state, side, units, unretreated_count + zone_count, "retreat")
            return _update_battle(state, retreated_ids=get_battle(state).retreated_ids + units)
        case e.BattleEnded():
            return state._replace(battle=None)
        case e.CounterattackCommitted():
            return _update_phase(state, commitments=(*phase_log.commitments, event))
        case e.CommitmentLapsed(_, at):
            return _remove_commitments(state, at)
        case e.CounterattacksDeclined():
            return _update_phase(state, is_counterattack_offered=False)
        case e.SupplyPlanned():
            return _update_turn(state, supply_instructions=event)
        case e.BoxBuilt(side, location, dump):
            state = state._replace(boxes={**state.boxes, location: side})
            return _add_supply(state, side, dump, -1)
        case e.BoxAbandoned(_, location):
            return state._replace(boxes=_omit(state.boxes, location))
        case e.Fed(side, feedings, _, unfed_ids):
            for feeding in feedings:
                state = _add_supply(state, side, feeding.dump, -1)
            roster = state.scenario.units
            enemy_ids = [unit for unit in state.unsupplied_ids if roster[unit].side is not side]
            return state._replace(unsupplied_ids=(*enemy_ids, *unfed_ids))
        case e.ExtensionAnswered(side, is_accepted):
            if is_accepted:
                return state._replace(extenders=(*state.extenders, side))
            return _update_turn(state, extension_refusals=(*turn_log.extension_refusals, side))
        case e.Ended():
            return state._replace(ending=event, pending_decision=None, battle=None)
        case e.BaseBlocked() | e.LengthRolled() | e.Advised():
            return state


def get_battle(state: PublicState) -> Battle:
    """Return the battle in progress, which must exist."""
    assert state.battle is not None
    return state.battle


def _omit[Value](mapping: Mapping[Hex, Value], location: Hex) -> dict[Hex, Value]:
    return {key: value for key, value in mapping.items() if key != location}


def _update_phase(state: PublicState, **changes: Any) -> PublicState:
    return state._replace(phase_log=state.phase_log._replace(**changes))


def _update_turn(state: PublicState, **changes: Any) -> PublicState:
    return state._replace(turn_log=state.turn_log._replace(**changes))


def _update_battle(state: PublicState, **changes: Any) -> PublicState:
    return state._replace(battle=get_battle(state)._replace(**changes))


def _spend_air(state: PublicState, side: Side, air: int) -> PublicState:
    return state._replace(air={**state.air, side: state.air[side] - air})


def _add_supply(state: PublicState, side: Side, location: Hex, points: int) -> PublicState:
    total = points + (state.dumps[location].points if location in state.dumps else 0)
    if not total:
        return state._replace(dumps=_omit(state.dumps, location))
    return state._replace(dumps={**state.dumps, location: Dump(side, total)})


def _begin_turn(state: PublicState, event: e.TurnBegan) -> PublicState:
    side, damage = event.side, state.port_damage
    allowances = state.scenario.allowances[side][event.turn]
    capacities = {
        port: None if capacity is None else max(0, capacity - damage.get(port, 0))
        for port, capacity in state.scenario.ports.items()
        if state.control[port] is side
    }
    return state._replace(
        turn=event.turn,
        active_side=side,
        air={**state.air, side: allowances.air},
        port_damage={port: hits for port, hits in damage.items() if port not in capacities},
        turn_log=TurnLog(
            allowances.trucks * TRUCK_POINT_COST,
            allowances.shipping,
            allowances.replacements,
            capacities,
        ),
        previous_turn_log=state.turn_log,
    )


def _relocate_units(state: PublicState, event: e.Moved | e.Shipped, to: Hex) -> PublicState:
    origins = {unit: state.positions[unit] for unit in event.units}
    state = _update_phase(state, origins={**origins, **state.phase_log.origins})
    state = _update_turn(state, moves=(*state.turn_log.moves, event))
    return state._replace(positions={**state.positions, **dict.fromkeys(event.units, to)})


def _apply_shipment(state: PublicState, event: e.Shipped) -> PublicState:
    def deduct_load(limit: int | None) -> int | None:
        return None if limit is None else limit - event.points - len(event.units)

    capacities = state.turn_log.port_capacities
    state = _update_turn(
        state,
        shipping=deduct_load(state.turn_log.shipping),
        port_capacities={**capacities, event.to: deduct_load(capacities[event.to])},
    )
    state = _add_supply(state, event.side, event.origin, -event.points)
    return _relocate_units(_add_supply(state, event.side, event.to, event.points), event, event.to)


def _apply_barrage(state: PublicState, event: e.Barraged) -> PublicState:
    if event.artillery:
        state = _update_phase(state, finished_ids=(*state.phase_log.finished_ids, event.artillery))
    else:
        state = _spend_air(state, event.side, 1)
    if event.is_hit:
        hit_count = state.port_damage.get(event.port, 0) + 1
        state = state._replace(port_damage={**state.port_damage, event.port: hit_count})
    return state._replace(roll_count=state.roll_count + 1)


def _remove_commitments(state: PublicState, at: Hex) -> PublicState:
    commitments = tuple(it for it in state.phase_log.commitments if it.at != at)
    return _update_phase(state, commitments=commitments)


def _begin_battle(state: PublicState, event: e.BattleBegan) -> PublicState:
    if event.battle_type is e.BattleType.COUNTERATTACK:
        state = _remove_commitments(state, event.at)
    return _update_phase(
        state._replace(battle=Battle(event)),
        battles=(*state.phase_log.battles, event),
        finished_ids=state.phase_log.finished_ids + event.attackers,
        is_counterattack_offered=event.battle_type is not e.BattleType.OVERRUN,
    )


def _owe_steps(
    state: PublicState, side: Side, units: UnitIds, steps: int, cause: e.LossCause
) -> PublicState:
    if not (steps and units):
        return state
    owed = OwedLoss(side, units, steps, cause)
    return _update_battle(state, owed_losses=(*get_battle(state).owed_losses, owed))


def _apply_roll(state: PublicState, event: e.Fought) -> PublicState:
    side, result, declaration = event.side, event.result, get_battle(state).declaration
    state = _owe_steps(state, side, declaration.attackers, result.attacker_steps, "combat")
    state = _owe_steps(state, side.enemy, declaration.defenders, result.defender_steps, "combat")
    state = _update_turn(state, rolls=(*state.turn_log.rolls, event))
    return _update_battle(state, roll=event)._replace(roll_count=state.roll_count + 1)


def _apply_losses(state: PublicState, event: e.StepsLost) -> PublicState:
    if event.cause in ("combat", "retreat"):
        battle = get_battle(state)
        state = _update_battle(
            state, owed_losses=battle.owed_losses[1:], lost_steps=battle.lost_steps + event.units
        )
    eliminated_ids = event.eliminated_ids
    return state._replace(
        steps={unit: steps - event.units.count(unit) for unit, steps in state.steps.items()},
        positions={unit: at for unit, at in state.positions.items() if unit not in eliminated_ids},
        unsupplied_ids=tuple(unit for unit in state.unsupplied_ids if unit not in eliminated_ids),
    )
