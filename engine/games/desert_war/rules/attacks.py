"""Declaring an attack: its eligible attackers, its odds and its result."""

from collections import Counter

from engine.core.errors import IllegalOrderError
from engine.core.record import Record
from engine.core.text import join_words
from engine.games.desert_war.event_recorder import DesertWarRecorder
from engine.games.desert_war.events import DefenceDoubling, Fought
from engine.games.desert_war.orders import Attack
from engine.games.desert_war.rules import battle_resolution, supply
from engine.games.desert_war.rules.odds import CombatResult, Odds, compute_odds, get_odds_column
from engine.games.desert_war.rules.unit_lookup import format_unit_names, require_own_units
from engine.games.desert_war.rules.zones import count_formations_by_hex, get_uncontrolled_region
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, UnitIds, UnitKind
from engine.hexgrid.coordinates import Hex, compute_distance, list_neighbours
from engine.hexgrid.terrain import GRID

OVERWHELMING_ODDS = 7
OVERWHELMING_ODDS_IF_SURROUNDED = 5
DUMP_RANGE = 5


class AttackPreview(Record, frozen=True):
    """An attack before the die roll. Factors include supply and terrain modifiers."""

    target: Hex
    attackers: dict[str, float]
    defenders: dict[str, float]
    halved_ids: UnitIds
    """The formations of both sides that are out of supply."""
    doubling: DefenceDoubling | None
    odds: Odds
    column: Odds | None
    """None for an automatic defeat."""
    result_counts: dict[CombatResult, int]
    """How many of the die's six faces give each result."""
    is_surrounded: bool
    is_overwhelming: bool
    """Whether the odds are enough to take the hex by spending a dump."""
    spendable_dumps: UnitIds
    """The dumps that may be spent to take the hex without a roll."""

    @property
    def attack(self) -> float:
        return sum(self.attackers.values())

    @property
    def defence(self) -> float:
        return sum(self.defenders.values())


def find_attack_targets(public_state: PublicState) -> dict[Hex, UnitIds]:
    """Return each hex that the active side may attack, with its eligible attackers."""
    previous_attacks = public_state.attacks
    used_ids = {unit for battle in previous_attacks for unit in battle.attackers}
    enemy_hexes = count_formations_by_hex(public_state, public_state.active_side.enemy).keys() - {
        battle.at for battle in previous_attacks
    }
    attackers_by_hex: dict[Hex, UnitIds] = {}
    for unit in public_state.list_formations(public_state.active_side):
        if unit.id not in used_ids:
            for hex_id in enemy_hexes.intersection(
                list_neighbours(public_state.positions[unit.id])
            ):
                attackers_by_hex[hex_id] = (*attackers_by_hex.get(hex_id, ()), unit.id)
    return dict(sorted(attackers_by_hex.items()))


def is_surrounded(public_state: PublicState, hex_id: Hex, defender: Side) -> bool:
    """Return whether every neighbour of `hex_id` is impassable, enemy-held or in an enemy zone."""
    return not GRID.compute_zone(GRID.to_mask(hex_id)) & get_uncontrolled_region(
        public_state, defender
    )


def preview_attack(public_state: PublicState, target: Hex, attackers: UnitIds) -> AttackPreview:
    """Return the preview of an attack by either side. `validate_attack` checks legality."""
    units = public_state.scenario.units
    side = units[attackers[0]].side
    unsupplied_ids = supply.list_unsupplied(public_state, side) + supply.list_unsupplied(
        public_state, side.enemy
    )
    doubling = _get_defence_doubling(public_state, target, attackers)

    def compute_strength(unit: str, factor: int) -> float:
        return factor / 2 if unit in unsupplied_ids else float(factor)

    attack_strengths = {unit: compute_strength(unit, units[unit].attack) for unit in attackers}
    defence_strengths = {
        unit.id: compute_strength(unit.id, unit.defence * (2 if doubling else 1))
        for unit in public_state.list_formations(side.enemy)
        if public_state.positions[unit.id] == target
    }
    odds = compute_odds(sum(attack_strengths.values()), sum(defence_strengths.values()))
    column, surrounded = get_odds_column(odds), is_surrounded(public_state, target, side.enemy)
    results = (
        public_state.scenario.combat_table[column]
        if column
        else (CombatResult.ATTACKER_ELIMINATED,) * 6
    )
    overwhelming = odds.attack >= (
        OVERWHELMING_ODDS_IF_SURROUNDED if surrounded else OVERWHELMING_ODDS
    )
    return AttackPreview(
        target=target,
        attackers=attack_strengths,
        defenders=defence_strengths,
        halved_ids=tuple(
            unit for unit in unsupplied_ids if unit in attack_strengths or unit in defence_strengths
        ),
        doubling=doubling,
        odds=odds,
        column=column,
        result_counts=dict(Counter(results)),
        is_surrounded=surrounded,
        is_overwhelming=overwhelming,
        spendable_dumps=_list_dumps_in_range(public_state, side, target) if overwhelming else (),
    )


def validate_attack(public_state: PublicState, order: Attack) -> AttackPreview:
    """Return the preview of `order`, or raise an `IllegalOrderError` if it is illegal."""
    units, attackers_by_hex = (
        require_own_units(public_state, order.units),
        find_attack_targets(public_state),
    )
    get_name = public_state.scenario.terrain.get_hex_name
    if order.at not in attackers_by_hex:
        alternatives = join_words(map(get_name, attackers_by_hex), "or")
        hint = (
            f"You can attack {alternatives}."
            if attackers_by_hex
            else "You have no attack to make now."
        )
        raise IllegalOrderError(f"{_explain_invalid_target(public_state, order.at)} {hint}")
    for unit in units:
        if unit.id not in attackers_by_hex[order.at]:
            attackers_hint = (
                f"{get_name(order.at)} can be attacked by "
                f"{format_unit_names(public_state, attackers_by_hex[order.at])}."
            )
            raise IllegalOrderError(
                f"{unit.name} {_explain_invalid_attacker(public_state, unit.id)}. {attackers_hint}"
            )
    attack_preview = preview_attack(public_state, order.at, order.units)
    if order.dump is not None and order.dump not in attack_preview.spendable_dumps:
        raise IllegalOrderError(_explain_invalid_dump(public_state, attack_preview))
    return attack_preview


def execute_attack(recorder: DesertWarRecorder, order: Attack) -> None:
    public_state, side = recorder.public_state, recorder.public_state.active_side
    attack_preview, die = validate_attack(public_state, order), None
    if order.dump is not None:
        result = CombatResult.DEFENDER_ELIMINATED
    elif attack_preview.column is None:
        result = CombatResult.ATTACKER_ELIMINATED
    else:
        die = recorder.roll_die(side, "battle", public_state.roll_counts[side.seat])
        result = public_state.scenario.combat_table[attack_preview.column][die - 1]
    battle = Fought(
        side=side,
        at=order.at,
        origins=tuple(sorted({public_state.positions[unit] for unit in order.units})),
        attackers=attack_preview.attackers,
        defenders=attack_preview.defenders,
        doubling=attack_preview.doubling,
        odds=attack_preview.odds,
        die=die,
        dump=order.dump,
        result=result,
    )
    recorder.record_event(battle)
    battle_resolution.apply_combat_result(recorder, battle)


def _get_defence_doubling(
    public_state: PublicState, hex_id: Hex, attackers: UnitIds
) -> DefenceDoubling | None:
    terrain = public_state.scenario.terrain
    if hex_id in terrain.fortresses:
        return "fortress"
    if all(
        terrain.has_escarpment_between(public_state.positions[unit], hex_id) for unit in attackers
    ):
        return "escarpment"
    return None


def _list_dumps_in_range(public_state: PublicState, side: Side, hex_id: Hex) -> UnitIds:
    dumps = (unit.id for unit in public_state.list_counters(side) if unit.kind is UnitKind.DUMP)
    return tuple(
        dump
        for dump in dumps
        if compute_distance(public_state.positions[dump], hex_id) <= DUMP_RANGE
    )


def _explain_invalid_target(public_state: PublicState, hex_id: Hex) -> str:
    name = public_state.scenario.terrain.get_hex_name(hex_id)
    if hex_id not in count_formations_by_hex(public_state, public_state.active_side.enemy):
        return f"There is no enemy formation at {name}."
    if any(battle.at == hex_id for battle in public_state.attacks):
        return f"{name} has been attacked once this turn, which is the limit."
    return f"No formation that can still attack is next to {name}."


def _explain_invalid_attacker(public_state: PublicState, unit_id: str) -> str:
    if not public_state.scenario.units[unit_id].is_formation:
        return "does not fight"
    if any(unit_id in battle.attackers for battle in public_state.attacks):
        return "has already attacked this turn"
    return "is not next to that hex"


def _explain_invalid_dump(public_state: PublicState, attack_preview: AttackPreview) -> str:
    if attack_preview.spendable_dumps:
        return (
            "That dump cannot be spent here. Spend "
            f"{format_unit_names(public_state, attack_preview.spendable_dumps, 'or')}."
        )
    if attack_preview.is_overwhelming:
        return f"You have no dump within {DUMP_RANGE} hexes. Attack with the die instead."
    return (
        f"A dump takes a hex at {OVERWHELMING_ODDS}-1, or {OVERWHELMING_ODDS_IF_SURROUNDED}-1 if "
        "it is "
        f"surrounded, and this is {attack_preview.odds}. Attack with the die instead."
    )
