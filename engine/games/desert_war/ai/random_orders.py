"""Random legal orders. Every one is possible, but most stay in supply and approach the enemy."""

from collections.abc import Sequence
from random import Random

from engine.games.desert_war.events import DecisionType
from engine.games.desert_war.orders import Advance, Attack, EndTurn, Lose, Move, Order, Retreat
from engine.games.desert_war.rules import attacks, battle_resolution, movement, supply
from engine.games.desert_war.rules.zones import get_occupied_region
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import UnitIds, UnitKind
from engine.games.desert_war.views import View
from engine.hexgrid.coordinates import compute_distance
from engine.hexgrid.terrain import GRID

_MOVE_PROBABILITY = 0.95
_ATTACK_PROBABILITY = 0.7
_INCLUSION_PROBABILITY = 0.75
_SUPPLY_PROBABILITY = 0.9
_CONTACT_PROBABILITY = 0.4
_HEX_SAMPLE_SIZE = 6


def choose_random_order(view: View, rng: Random) -> Order:
    public_state = view.public_state
    match view.decision_type:
        case DecisionType.LOSE:
            return Lose(rng.choice(battle_resolution.list_loss_options(public_state)))
        case DecisionType.RETREAT:
            return Retreat(rng.choice(battle_resolution.list_retreat_options(public_state)))
        case DecisionType.ADVANCE:
            eligible_ids = battle_resolution.list_advance_candidates(public_state)
            count = rng.randint(
                int(battle_resolution.must_advance(public_state)),
                min(STACKING_LIMIT, len(eligible_ids)),
            )
            return Advance(tuple(rng.sample(eligible_ids, count)))
        case _:
            return (
                _choose_random_move(public_state, rng)
                or _choose_random_attack(public_state, rng)
                or EndTurn()
            )


def _choose_random_move(public_state: PublicState, rng: Random) -> Move | None:
    movable_units = movement.list_movable_units(public_state)
    if not movable_units or rng.random() > _MOVE_PROBABILITY:
        return None
    start = public_state.positions[rng.choice(movable_units).id]
    unit_ids = _sample_units(
        [unit.id for unit in movable_units if public_state.positions[unit.id] == start], rng
    )
    reach = movement.compute_destinations(public_state, unit_ids)
    if not reach:
        return None
    if rng.random() < _SUPPLY_PROBABILITY and not _has_dump(public_state, unit_ids):
        reach = reach & supply.compute_supply_net(public_state, public_state.active_side) or reach
    if rng.random() < _CONTACT_PROBABILITY:
        reach = (
            reach
            & GRID.compute_zone(get_occupied_region(public_state, public_state.active_side.enemy))
            or reach
        )
    enemy_hex = public_state.positions[
        rng.choice(public_state.list_formations(public_state.active_side.enemy)).id
    ]
    hexes = rng.choices(GRID.list_hexes(reach), k=_HEX_SAMPLE_SIZE)
    return Move(unit_ids, min(hexes, key=lambda hex_id: compute_distance(hex_id, enemy_hex)))


def _has_dump(public_state: PublicState, units: UnitIds) -> bool:
    return any(public_state.scenario.units[unit].kind is UnitKind.DUMP for unit in units)


def _choose_random_attack(public_state: PublicState, rng: Random) -> Attack | None:
    targets = attacks.find_attack_targets(public_state)
    if not targets or rng.random() > _ATTACK_PROBABILITY:
        return None
    hex_id = rng.choice(list(targets))
    unit_ids = _sample_units(targets[hex_id], rng)
    return Attack(
        hex_id,
        unit_ids,
        rng.choice([None, *attacks.preview_attack(public_state, hex_id, unit_ids).spendable_dumps]),
    )


def _sample_units(unit_ids: Sequence[str], rng: Random) -> UnitIds:
    return tuple(unit_id for unit_id in unit_ids if rng.random() < _INCLUSION_PROBABILITY) or (
        rng.choice(unit_ids),
    )
