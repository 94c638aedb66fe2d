"""Describes and ranks the hexes that a group can reach."""

from collections.abc import Iterable
from functools import cache, cached_property, reduce
from operator import or_

from bot.presentation.components import MAX_MENU_OPTIONS, SelectOption
from bot.presentation.games.desert_war.formatting import format_labels, format_numbered_location
from bot.presentation.hexmap.destination_picker import RISK_SYMBOLS, Risk
from engine.games.desert_war.rules import attacks, movement, supply
from engine.games.desert_war.rules.zones import get_occupied_region
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import UnitIds
from engine.hexgrid.coordinates import Hex, compute_distance
from engine.hexgrid.regions import Region
from engine.hexgrid.terrain import GRID

MAX_CONTACT_OPTIONS = 9
"""Limits the hexes adjacent to the enemy, so that a long front does not fill the menu."""


class DestinationOptions:
    """The hexes offered to a group of counters that share a hex."""

    def __init__(
        self, public_state: PublicState, group: UnitIds, hexes: Iterable[Hex] | None = None
    ) -> None:
        units = [public_state.scenario.units[unit] for unit in group]
        self.public_state, self.group, self.side = public_state, group, units[0].side
        self.terrain, self.origin = public_state.scenario.terrain, public_state.positions[group[0]]
        self.hexes = (
            GRID.list_hexes(movement.compute_destinations(public_state, group))
            if hexes is None
            else list(hexes)
        )
        self.formation_ids = tuple(unit.id for unit in units if unit.is_formation)
        self._enemy_zone = GRID.compute_zone(get_occupied_region(public_state, self.side.enemy))
        self.predict_unsupplied = cache(supply.build_supply_predictor(public_state, group))
        """Returns the side's formations that would be unsupplied with the group in a given hex."""

    @cached_property
    def ranked_hexes(self) -> list[Hex]:
        """The safest hexes first, and among those the nearest to `goal`."""
        return sorted(
            self.hexes,
            key=lambda hex_id: (
                self.assess_risk(hex_id),
                len(self.predict_unsupplied(hex_id)),
                compute_distance(hex_id, self.goal),
            ),
        )

    @cached_property
    def goal(self) -> Hex:
        """The enemy's base, or for headquarters and dumps the friendly formation nearest to it."""
        base = self.public_state.scenario.bases[self.side.enemy]
        if self.formation_ids:
            return base
        return min(self.escort_ids, key=lambda hex_id: compute_distance(hex_id, base), default=base)

    @cached_property
    def escort_ids(self) -> dict[Hex, list[str]]:
        """The friendly formations outside the group, by hex."""
        ids_by_hex: dict[Hex, list[str]] = {}
        for unit in self.public_state.list_formations(self.side):
            if unit.id not in self.group:
                ids_by_hex.setdefault(self.public_state.positions[unit.id], []).append(unit.id)
        return ids_by_hex

    def list_best_hexes(self) -> list[Hex]:
        """Return one menu's hexes by priority: captures, enemy contact, places, friendly stacks,
        roads.
        """
        ranked = self.ranked_hexes
        uncontrolled = [hex_id for hex_id in ranked if not self.is_next_to_enemy(hex_id)]
        contacts = list(filter(self.is_next_to_enemy, ranked)) if self.formation_ids else []
        base = self.public_state.scenario.bases[self.side]
        candidates = [
            *filter(self.describe_capture, ranked),
            *contacts[:MAX_CONTACT_OPTIONS],
            *uncontrolled[:1],
            *(hex_id for hex_id in ranked if hex_id in self.terrain.places),
            *(hex_id for hex_id in ranked if hex_id in self.escort_ids),
            *sorted(uncontrolled, key=lambda hex_id: compute_distance(hex_id, base))[:1],
            *(hex_id for hex_id in uncontrolled if hex_id in self.terrain.roads),
            *ranked,
        ]
        return list(dict.fromkeys(candidates))[:MAX_MENU_OPTIONS]

    def build_options(self, hexes: Iterable[Hex]) -> list[SelectOption]:
        return [
            SelectOption(
                format_numbered_location(self.terrain, hex_id),
                str(hex_id),
                self.describe_hex(hex_id),
            )
            for hex_id in hexes
        ]

    def describe_hex(self, hex_id: Hex) -> str:
        """Return the cost of ending in `hex_id`, or that it is in supply, and then its features."""
        costs = self.list_costs(hex_id) or ["In supply" if self.formation_ids else "No risk"]
        return " · ".join([*costs, *self.list_features(hex_id)])

    def list_features(self, hex_id: Hex) -> list[str]:
        friendly_ids = [
            unit.id for unit in self.public_state.get_stack(hex_id) if unit.side is self.side
        ]
        features = [
            self.describe_capture(hex_id),
            self._describe_contact(hex_id),
            "fortress" if hex_id in self.terrain.fortresses else None,
            f"joins {format_labels(self.public_state, friendly_ids)}" if friendly_ids else None,
        ]
        return list(filter(None, features))

    def is_next_to_enemy(self, hex_id: Hex) -> bool:
        return bool(GRID.to_mask(hex_id) & self._enemy_zone)

    def list_unsupplied_by_move(self, hex_id: Hex) -> UnitIds:
        """Return the formations that are unsupplied with the group in `hex_id`, except those
        outside the group that are unsupplied wherever it goes.
        """
        unsupplied_ids = self.predict_unsupplied(hex_id)
        return tuple(unit for unit in unsupplied_ids if unit not in self._unaffected_ids)

    def assess_risk(self, hex_id: Hex) -> Risk:
        unsupplied_ids = self.list_unsupplied_by_move(hex_id)
        if self._filter_critical(unsupplied_ids):
            return Risk.FATAL
        return Risk.HARMFUL if unsupplied_ids or self._is_exposed(hex_id) else Risk.NONE

    def list_costs(self, hex_id: Hex) -> list[str]:
        """Return what ending in `hex_id` does to the side's counters, worst first."""
        unsupplied_ids, costs = self.list_unsupplied_by_move(hex_id), []
        fatal, harmful = RISK_SYMBOLS[Risk.FATAL], RISK_SYMBOLS[Risk.HARMFUL]
        if critical_ids := self._filter_critical(unsupplied_ids):
            labels = format_labels(self.public_state, critical_ids)
            costs.append(f"{fatal} {labels} out of supply again: eliminated when your turn ends")
        if weakened_ids := tuple(unit for unit in unsupplied_ids if unit not in critical_ids):
            labels = format_labels(self.public_state, weakened_ids)
            subject = "Out" if weakened_ids == self.formation_ids else f"{labels} out"
            costs.append(
                f"{harmful} {subject} of supply: half strength, eliminated after two turns"
            )
        if self._is_exposed(hex_id):
            costs.append(f"{harmful} No escort: the enemy can overrun it")
        return costs

    def describe_capture(self, hex_id: Hex) -> str | None:
        if not self.formation_ids:
            return None
        if self.public_state.control.get(hex_id) is self.side.enemy:
            wins_game = hex_id == self.public_state.scenario.bases[self.side.enemy]
            return "wins the game" if wins_game else "captures it"
        overrun_ids = self._enemy_stacks.get(hex_id)
        return f"overruns {format_labels(self.public_state, overrun_ids)}" if overrun_ids else None

    def preview_best_attack(self, hex_id: Hex) -> attacks.AttackPreview | None:
        """Return the best attack from `hex_id`, including every formation already in position."""
        if not (self.formation_ids and self.is_next_to_enemy(hex_id)):
            return None
        next_state = self.public_state._replace(
            positions={**self.public_state.positions, **dict.fromkeys(self.group, hex_id)}
        )
        previews = (
            attacks.preview_attack(next_state, target, eligible_ids)
            for target, eligible_ids in attacks.find_attack_targets(next_state).items()
            if self.formation_ids[0] in eligible_ids
        )
        return max(previews, key=lambda preview: preview.attack / preview.defence, default=None)

    def _describe_contact(self, hex_id: Hex) -> str | None:
        if preview := self.preview_best_attack(hex_id):
            return f"⚔️ {preview.odds} on {format_labels(self.public_state, preview.defenders)}"
        return "next to the enemy" if self.is_next_to_enemy(hex_id) else None

    def _filter_critical(self, unit_ids: UnitIds) -> UnitIds:
        return tuple(unit for unit in unit_ids if unit in self.public_state.unsupplied_last_turn)

    def _is_exposed(self, hex_id: Hex) -> bool:
        """Return whether the group has no formation, and an enemy could overrun it in `hex_id`."""
        return not (self.formation_ids or hex_id in self.escort_ids) and bool(
            GRID.to_mask(hex_id) & self._enemy_reach
        )

    @cached_property
    def _unaffected_ids(self) -> set[str]:
        unsupplied_ids = set(supply.list_unsupplied(self.public_state, self.side))
        return unsupplied_ids.difference(self.group).intersection(
            *map(self.predict_unsupplied, self.hexes)
        )

    @cached_property
    def _enemy_reach(self) -> Region:
        enemy = self.public_state.list_formations(self.side.enemy)
        return reduce(
            or_, (movement.compute_destinations(self.public_state, (unit.id,)) for unit in enemy), 0
        )

    @cached_property
    def _enemy_stacks(self) -> dict[Hex, list[str]]:
        stacks = self.public_state.get_stacks(self.side.enemy)
        return {hex_id: [unit.id for unit in stack] for hex_id, stack in stacks.items()}
