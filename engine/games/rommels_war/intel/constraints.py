"""The constraints that a move or retreat places on the blocks that made it."""

from collections.abc import Sequence

from engine.games.rommels_war.blocks import SPEED_BY_KIND, TROOP_KINDS, BlockKind
from engine.games.rommels_war.intel.ledger import BlockLedger, InconsistentHistoryError
from engine.games.rommels_war.rules import retreat, routes, supply
from engine.games.rommels_war.rules.movement import MAX_SORTIE_SIZE
from engine.games.rommels_war.state import March, PublicState

AIR_KINDS = frozenset({BlockKind.AIR})
GROUND_KINDS = frozenset(BlockKind) - AIR_KINDS
_SPEEDS = sorted(set(SPEED_BY_KIND.values()))
_KINDS_BY_MIN_SPEED = {
    min_speed: [kind for kind, speed in SPEED_BY_KIND.items() if speed >= min_speed]
    for min_speed in _SPEEDS
}


def infer_move_speeds(public_state: PublicState, march: March) -> list[int]:
    """Return the possible speeds of the slowest block. `public_state` precedes `march`."""
    if march.by_sea or supply.is_isolated(public_state, march.origin):
        return _SPEEDS
    return [speed for speed in _SPEEDS if _is_move_possible(public_state, march, speed)]


def _is_move_possible(public_state: PublicState, march: March, speed: int) -> bool:
    friendly, enemy = public_state.occupied[march.side], public_state.occupied[march.side.enemy]
    if speed == routes.AIR_RANGE:
        reachable = routes.find_air_routes(public_state.board, march.origin, friendly, enemy)
    else:
        reachable = routes.find_land_routes(
            public_state.board, march.origin, speed, routes.ROAD_BONUS, enemy
        )
    return march.to in reachable and (march.via is None or march.via in reachable[march.to])


def infer_retreat_speeds(public_state: PublicState, march: March) -> list[int]:
    """Return the possible speeds of the slowest defender, which set the retreat's length."""
    return [
        speed
        for speed in _SPEEDS
        if march.to in retreat.find_retreat_destinations(public_state, march.origin, speed)
    ]


def get_speed_mask(ledger: BlockLedger, speeds: Sequence[int]) -> int:
    """Return the mask of blocks that could belong to a group with one of `speeds`."""
    if not speeds:
        raise InconsistentHistoryError
    return ledger.get_kind_mask(_KINDS_BY_MIN_SPEED[speeds[0]])


def constrain_speed(ledger: BlockLedger, group: Sequence[int], speeds: Sequence[int]) -> None:
    ledger.constrain_all(group, get_speed_mask(ledger, speeds))
    slowest_kinds = [kind for kind, speed in SPEED_BY_KIND.items() if speed in speeds]
    ledger.constrain_some(group, 1, ledger.get_kind_mask(slowest_kinds))


def constrain_battle_entry(
    ledger: BlockLedger, group: Sequence[int], earlier_slots: Sequence[int]
) -> None:
    """Require that `group` is an air mission, contains troops, or follows troops."""
    troops, air = ledger.get_kind_mask(TROOP_KINDS), ledger.get_kind_mask(AIR_KINDS)
    if not ledger.get_candidate_mask(earlier_slots) & troops:
        if not ledger.get_candidate_mask(group) & troops:
            ledger.constrain_all(group, air)
        ledger.constrain_some(group, 1, troops | air if ledger.could_all_be(group, air) else troops)


def constrain_sortie(
    ledger: BlockLedger, group: Sequence[int], earlier_slots: Sequence[int]
) -> None:
    """Limit a sortie to one small ground group and one air mission."""
    air = ledger.get_kind_mask(AIR_KINDS)
    ledger.constrain_some(group, max(0, len(group) - MAX_SORTIE_SIZE), air)
    if earlier_slots:
        constrain_air_mission(ledger, [group, earlier_slots])


def constrain_air_mission(ledger: BlockLedger, groups: Sequence[Sequence[int]]) -> None:
    """Require that one of `groups` contains only aircraft."""
    air = ledger.get_kind_mask(AIR_KINDS)
    candidates = [group for group in groups if ledger.could_all_be(group, air)]
    if len(candidates) == 1:
        ledger.constrain_all(candidates[0], air)
