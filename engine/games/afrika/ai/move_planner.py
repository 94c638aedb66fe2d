"""The destinations chosen so far for one phase's moves, and the estimates that guide them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from math import prod

from engine.games.afrika.ai.distances import get_distances
from engine.games.afrika.ai.drafting import apply_orders
from engine.games.afrika.ai.evaluation import compute_hex_values, estimate_battle_gain
from engine.games.afrika.ai.logistics import iter_routes
from engine.games.afrika.ai.strategy_parameters import StrategyParameters
from engine.games.afrika.board import MP, OFF_MAP, TRIPOLI, ZONE_COST
from engine.games.afrika.combat_table import COLUMN_NAMES, compute_column
from engine.games.afrika.events import Phase
from engine.games.afrika.orders import Order, Ship
from engine.games.afrika.rules import movement, odds, transport
from engine.games.afrika.rules.zones import get_impassable_locations, get_supply_barriers
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.weighted_paths import compute_path_tree

_ENEMY_SHIFT = 1
"""The net shift assumed for an enemy attack."""
_THREAT_SHARE = 0.7
"""The share of the enemy's strength in range that is assumed to join one attack."""


class MovePlanner:
    def __init__(self, state: PublicState, strategy: StrategyParameters) -> None:
        self.state, self.strategy, self.side = state, strategy, state.moving_side
        self.hex_values = compute_hex_values(state, self.side, strategy)
        self.reaches: dict[str, Collection[Hex]] = {
            unit: movement.compute_reach(state, (unit,)).costs
            for stack in movement.list_movable_stacks(state).values()
            for unit in stack
            if unit not in state.phase_log.origins and not movement.find_move_error(state, (unit,))
        }
        """The destinations of each unit that has not moved and can, including its own hex."""
        self.unassigned_ids = sorted(self.reaches, key=lambda it: -odds.get_attack(state, it))
        """Strongest first."""
        self.stacks: defaultdict[Hex, UnitIds] = defaultdict(tuple)
        """The units that end the phase in each location, so far."""
        for unit in state.list_units(self.side):
            if unit.id not in self.reaches:
                self.stacks[state.positions[unit.id]] += (unit.id,)
        self.suppliable = (
            frozenset(state.scenario.board.step_costs)
            if strategy.ignores_supply
            else _find_suppliable_locations(state)
        )
        self._has_shipped_unit = False
        self._threats: dict[Hex, float] = {}
        self._risks: dict[tuple[Hex, int, int], float] = {}
        self._enemies = [
            (
                get_distances(state.scenario.board, state.positions[unit.id]),
                unit.movement * MP - ZONE_COST + MP >> (unit.id in state.unsupplied_ids),
                odds.get_attack(state, unit.id),
            )
            for unit in state.list_units(self.side.enemy)
            if unit.attack
        ]

    def has_room(self, location: Hex, unit_count: int = 1) -> bool:
        """Return whether `unit_count` more units fit, beside those assigned to `location`."""
        stack_size = len(self.stacks[location]) + unit_count
        return location in OFF_MAP or stack_size <= self.strategy.max_stack_size

    def can_sail(self, unit_id: str, port: Hex) -> bool:
        """Return whether the unit may go by sea. One does a turn, to leave shipping for supply."""
        state, origin = self.state, self.state.positions[unit_id]
        return (
            state.phase is Phase.MOVEMENT
            and origin == state.scenario.bases[self.side]
            and not self._has_shipped_unit
            and port in state.get_dumps(self.side)
            and port in transport.list_ship_destinations(state, origin)
        )

    def assign_unit(self, unit_id: str, location: Hex) -> None:
        self._has_shipped_unit |= location not in self.reaches[unit_id]
        self.unassigned_ids.remove(unit_id)
        self.stacks[location] += (unit_id,)

    def unassign_unit(self, unit_id: str) -> None:
        for location, stack in self.stacks.items():
            self.stacks[location] = tuple(it for it in stack if it != unit_id)
        self.unassigned_ids.append(unit_id)

    def get_threat(self, location: Hex) -> float:
        """Return the enemy attack strength that could reach `location`, ignoring obstacles."""
        if location not in self._threats:
            self._threats[location] = sum(
                attack
                for distances, reach, attack in self._enemies
                if location not in OFF_MAP and distances.get(location, reach + 1) <= reach
            )
        return self._threats[location]

    def estimate_risk(self, location: Hex, unit_ids: UnitIds) -> float:
        """Return what the enemy could expect to gain against `unit_ids` alone at `location`."""
        state, threat = self.state, self.get_threat(location)
        hex_value = self.hex_values.get(location, 0)
        if not unit_ids:
            # An empty place is also open to units that exploit from further away.
            return hex_value * (1.5 if threat else 0.5)
        if not threat:
            return 0
        defence = sum(odds.get_defence(state, unit) for unit in unit_ids) * prod(
            factor for _, factor in odds.list_multipliers(state, location)
        )
        column = compute_column(round(100 * _THREAT_SHARE * threat), round(100 * defence))
        column = min(column + _ENEMY_SHIFT, len(COLUMN_NAMES) - 1)
        key = (location, column, sum(state.steps[unit] for unit in unit_ids))
        if key not in self._risks:
            gain = estimate_battle_gain(state, column, location, unit_ids, hex_value)
            self._risks[key] = max(0, gain)
        return self._risks[key]

    def build_planned_state(self) -> PublicState:
        """Return an estimate of the state after the moves, without captures or rolls."""
        state, positions = self.state, dict(self.state.positions)
        for location, stack in self.stacks.items():
            positions |= dict.fromkeys(stack, location)
        for order in self.build_orders():
            if isinstance(order, Ship):
                state = apply_orders(state, [order])
        return state._replace(positions=positions)

    def build_orders(self) -> list[Order]:
        """Return a move for each group of units that shares an origin and a new destination."""
        orders: list[Order] = []
        for to, stack in self.stacks.items():
            movers = (unit for unit in stack if self.state.positions[unit] != to)
            for origin, unit_ids in self.state.group_by_location(movers).items():
                sailing_ids = tuple(it for it in unit_ids if to not in self.reaches[it])
                if sailing_ids:
                    orders.append(Ship(origin, to, units=sailing_ids))
                if marching_ids := tuple(it for it in unit_ids if it not in sailing_ids):
                    orders.append(movement.build_move(self.state, marching_ids, to))
        return orders


def _find_suppliable_locations(state: PublicState) -> frozenset[Hex]:
    """Return where a unit could be fed this turn, if all the transport were used for it alone."""
    side = state.moving_side
    costs = dict.fromkeys(state.get_dumps(side), 0)
    if state.phase is Phase.MOVEMENT:
        # Half of the trucks are assumed to be needed elsewhere.
        budget = state.turn_log.trucks // 2
        for truck_costs in {port: it for _, port, it in iter_routes(state)}.values():
            costs |= {at: 0 for at, cost in truck_costs.items() if cost <= budget}
    step_costs, barriers = state.scenario.board.step_costs, get_supply_barriers(state, side)
    traced = _expand_area(step_costs, costs, barriers, state.get_allowances(side).supply_range * MP)
    return frozenset({*traced, TRIPOLI}) - get_impassable_locations(state, side)


def _expand_area(
    step_costs: Mapping[Hex, Mapping[Hex, int]],
    sources: Collection[Hex],
    barriers: frozenset[Hex],
    budget: int,
) -> Collection[Hex]:
    """Return the locations within `budget` of `sources`. A trace may end in a barrier."""
    virtual_source = 0
    graph = {**step_costs, virtual_source: dict.fromkeys(sources, 0)}
    costs = compute_path_tree(graph, virtual_source, budget, terminal=barriers).costs
    return costs.keys() - {virtual_source}
