"""The orders that follow the moves: attacks, losses, retreats and advances."""

from collections.abc import Iterator
from itertools import combinations

from engine.games.desert_war.ai import adjutant
from engine.games.desert_war.ai.evaluation import (
    WIN_VALUE,
    compute_hex_values,
    estimate_attack_gain,
    evaluate_units,
)
from engine.games.desert_war.ai.garrisons import SAFE_ODDS, compute_base_threat
from engine.games.desert_war.ai.threats import ThreatMap
from engine.games.desert_war.events import DecisionType
from engine.games.desert_war.orders import Advance, Attack, EndTurn, Lose, Order, Retreat
from engine.games.desert_war.rules import attacks, battle_resolution, supply
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, UnitIds, UnitKind
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import GRID


def choose_battle_order(public_state: PublicState) -> Order:
    """Return the order for the pending decision, once movement is finished."""
    assert public_state.pending_decision is not None
    match public_state.pending_decision.question:
        case DecisionType.LOSE:
            return Lose(adjutant.choose_losses(public_state))
        case DecisionType.RETREAT:
            return Retreat(
                adjutant.choose_retreat_hex(public_state, public_state.pending_decision.side)
            )
        case DecisionType.ADVANCE:
            return _choose_advance(public_state)
        case DecisionType.TURN:
            gain, attack = max(
                _generate_scored_attacks(public_state),
                key=lambda option: option[0],
                default=(0, None),
            )
            return attack if attack and gain > 0 else EndTurn()


def _generate_scored_attacks(public_state: PublicState) -> Iterator[tuple[float, Attack]]:
    """Yield the score and order of attacks on each target by its strongest adjacent formations."""
    units, base = public_state.scenario.units, public_state.scenario.bases[public_state.active_side]
    targets = attacks.find_attack_targets(public_state)
    hex_values = compute_hex_values(public_state) if targets else {}
    for hex_id, eligible_ids in targets.items():
        # Prefer formations with no other target. The base's garrison must not risk a retreat.
        ids_with_other_targets = [
            unit
            for other_target, unit_ids in targets.items()
            if other_target != hex_id
            for unit in unit_ids
        ]
        ranked = sorted(
            eligible_ids,
            key=lambda unit_id: (
                public_state.positions[unit_id] == base,
                unit_id in ids_with_other_targets,
                -units[unit_id].attack,
            ),
        )
        is_trapped = not battle_resolution.list_retreat_hexes(
            public_state, public_state.active_side.enemy, hex_id
        )
        for size in range(len(ranked), 0, -1):
            attacker_ids = tuple(ranked[:size])
            attack_preview = attacks.preview_attack(public_state, hex_id, attacker_ids)
            attacker_value = evaluate_units(units[unit] for unit in attacker_ids)
            values = (
                attacker_value,
                evaluate_units(public_state.get_stack(hex_id)),
                hex_values.get(hex_id, 0),
            )
            gain = estimate_attack_gain(
                public_state, attack_preview.attack, attack_preview.defence, values, is_trapped
            )
            if attack_preview.odds.attack < 3 and any(
                public_state.positions[unit] == base for unit in attacker_ids
            ):
                gain -= WIN_VALUE / 3
            dump = _choose_dump_to_spend(
                public_state,
                attack_preview.spendable_dumps,
                hex_id == public_state.scenario.bases[public_state.active_side.enemy],
            )
            yield gain - size / 100, Attack(hex_id, attacker_ids, dump)
            if attack_preview.odds.attack < 3:
                break


def _choose_dump_to_spend(
    public_state: PublicState, dumps: UnitIds, is_decisive: bool
) -> str | None:
    """Return a dump to spend only if it is redundant or `is_decisive`: such odds nearly
    always win.
    """
    side = public_state.active_side
    has_all_dumps = all(
        counter.id in public_state.positions
        for counter in public_state.scenario.forces[side]
        if counter.kind is UnitKind.DUMP
    )
    for dump in dumps if has_all_dumps or is_decisive else ():
        state_without_dump = public_state._replace(
            positions={
                unit: hex_id for unit, hex_id in public_state.positions.items() if unit != dump
            }
        )
        reduces_supply = supply.list_unsupplied(state_without_dump, side) != supply.list_unsupplied(
            public_state, side
        )
        if is_decisive or not (
            reduces_supply or len(public_state.get_stack(public_state.positions[dump])) > 1
        ):
            return dump
    return None


def _choose_advance(public_state: PublicState) -> Advance:
    assert public_state.battle is not None
    hex_id, side, eligible_ids = (
        public_state.battle.at,
        public_state.active_side,
        battle_resolution.list_advance_candidates(public_state),
    )
    if hex_id == public_state.scenario.bases[side.enemy]:
        return Advance(eligible_ids[:1])
    threats = ThreatMap(public_state, side)
    hex_value = (
        compute_hex_values(public_state)[hex_id]
        if public_state.control.get(hex_id) is side.enemy
        else 0
    )
    capture_value = hex_value + evaluate_units(public_state.get_stack(hex_id))

    def score_advance(advancing_ids: UnitIds) -> float:
        next_state = public_state._replace(
            positions={**public_state.positions, **dict.fromkeys(advancing_ids, hex_id)}
        )
        expected_loss = (
            threats.estimate_loss(hex_id, _sum_defence(next_state, hex_id), 0, hex_value)
            if advancing_ids
            else 0
        )
        return (capture_value - expected_loss / 2 if advancing_ids else 0) - _estimate_total_loss(
            next_state, side, threats
        )

    sizes = range(battle_resolution.must_advance(public_state), STACKING_LIMIT + 1)
    options = [
        advancing_ids for size in sizes for advancing_ids in combinations(eligible_ids[:5], size)
    ]
    return Advance(max(options, key=score_advance))


def _sum_defence(public_state: PublicState, hex_id: Hex) -> int:
    return sum(unit.defence for unit in public_state.get_stack(hex_id))


def _estimate_total_loss(public_state: PublicState, side: Side, threats: ThreatMap) -> float:
    supplied, total = supply.compute_supply_net(public_state, side), 0.0
    for hex_id, stack in public_state.get_stacks(side).items():
        if not (defence := sum(unit.defence for unit in stack)):
            total += evaluate_units(stack) if GRID.to_mask(hex_id) & threats.reach else 0
        elif GRID.to_mask(hex_id) & supplied:
            total += threats.estimate_loss(hex_id, defence, evaluate_units(stack)) / 2
        else:
            total += (
                threats.estimate_loss(hex_id, defence / 2, evaluate_units(stack)) / 2
                + evaluate_units(stack) / 5
            )
            total += evaluate_units(
                unit for unit in stack if unit.id in public_state.unsupplied_last_turn
            )
    if (
        threats.get_max_attack(public_state.scenario.bases[side])
        and compute_base_threat(public_state, side) >= SAFE_ODDS
    ):
        total += WIN_VALUE / 3
    return total
