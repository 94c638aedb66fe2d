"""Parses `/move`, `/attack` and `/end-turn`, and autocompletes their options."""

from collections.abc import Iterable, Mapping, Sequence

from bot.presentation.components import ActionResult, Navigate, SubmitOrder
from bot.presentation.games.desert_war import parsing
from bot.presentation.games.desert_war.formatting import describe_location, format_labels
from bot.presentation.games.desert_war.name_errors import get_unit_spellings
from bot.presentation.games.desert_war.panels import attack_panel
from bot.presentation.games.desert_war.panels.common import OVERVIEW_STEP
from bot.presentation.games.desert_war.panels.destinations import DestinationOptions
from bot.presentation.games.desert_war.panels.end_turn_panel import request_end_turn
from bot.presentation.games.desert_war.panels.unmoved_stacks import get_unmoved_stacks
from bot.presentation.games.presenter import Fields
from engine.core.errors import IllegalOrderError, InvalidInputError, UserError
from engine.core.text import (
    find_candidates,
    format_name_suggestion,
    quote_input,
    resolve_unique_name,
    to_slug,
)
from engine.games.desert_war.events import DecisionType
from engine.games.desert_war.order_dispatch import require_decision
from engine.games.desert_war.orders import Attack, Move
from engine.games.desert_war.rules import attacks
from engine.games.desert_war.rules.unit_lookup import require_own_units
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import UnitIds
from engine.games.desert_war.views import View
from engine.hexgrid.coordinates import Hex, format_hex


def parse_command(view: View, command: str, fields: Fields) -> ActionResult:
    require_decision(view, DecisionType.TURN)
    public_state = view.public_state
    if command == "move":
        return SubmitOrder(
            Move(
                _parse_group(public_state, fields),
                parsing.parse_location(public_state, fields.get("to", "")),
            )
        )
    return (
        _parse_attack(public_state, fields)
        if command == "attack"
        else request_end_turn(public_state)
    )


def _parse_group(public_state: PublicState, fields: Fields) -> UnitIds:
    """Return the counters that `fields` selects. `from` may name a hex or a counter."""
    return parsing.parse_moving_units(
        public_state, f"{fields.get('blocks', '')} from {fields.get('from', '')}"
    )


def _parse_attack(public_state: PublicState, fields: Fields) -> ActionResult:
    """Validate the attack and navigate to its preview, from which it is submitted."""
    attackers_by_hex = attacks.find_attack_targets(public_state)
    if not attackers_by_hex:
        raise IllegalOrderError(
            "You have no attack to make now. Move a formation next to the enemy first."
        )
    if "at" not in fields and len(attackers_by_hex) > 1:
        if "with" in fields:
            raise InvalidInputError("You can attack several hexes. Say which with `at`.")
        return Navigate(OVERVIEW_STEP)
    hex_id = _parse_target(public_state, fields)
    eligible_ids = attackers_by_hex.get(hex_id) or tuple(
        unit.id for unit in public_state.list_formations(public_state.active_side)
    )
    group = parsing.parse_attackers(public_state, fields.get("with", ""), eligible_ids)
    attacks.validate_attack(public_state, Attack(hex_id, group))
    return attack_panel.navigate_to_attack(public_state, hex_id, group)


def _parse_target(public_state: PublicState, fields: Fields) -> Hex:
    """Return the hex for the `at` field, which names a hex or an enemy formation."""
    if "at" not in fields:
        return next(iter(attacks.find_attack_targets(public_state)))
    text, enemy = fields["at"], public_state.list_formations(public_state.active_side.enemy)
    # Labels have priority, because one such as 200 would also parse as a hex.
    if label_matches := [unit for unit in enemy if to_slug(unit.label) == to_slug(text)]:
        return public_state.positions[label_matches[0].id]
    try:
        return parsing.parse_location(public_state, text)
    except UserError:
        enemy_names = get_unit_spellings(enemy)
        place_names = public_state.scenario.terrain.place_names
        if to_slug(text) and find_candidates(text, enemy_names):
            return public_state.positions[resolve_unique_name(text, enemy_names, "enemy counter")]
        if format_name_suggestion(text, enemy_names) and not find_candidates(text, place_names):
            raise InvalidInputError(
                f"There is no enemy or place called {quote_input(text)}. "
                f"{format_name_suggestion(text, {**enemy_names, **place_names})}"
            ) from None
        raise


def suggest_values(view: View, command: str, field: str, fields: Fields) -> Mapping[str, str]:
    if view.decision_type is not DecisionType.TURN:
        return {}
    try:
        suggestions = _list_suggestions(view.public_state, field, fields)
    except UserError:
        return {}
    if field == "to":
        return suggestions
    search_terms = {value: [value, note] for value, note in suggestions.items()}
    if field in ("from", "at"):
        for value, spellings in search_terms.items():
            spellings += _get_hex_spellings(view.public_state, int(value))
            for unit in view.public_state.get_stack(int(value)):
                spellings += (unit.name, unit.label, *unit.aliases)
    return {
        value: suggestions[value] for value in find_candidates(fields.get(field, ""), search_terms)
    }


def _list_suggestions(public_state: PublicState, field: str, fields: Fields) -> Mapping[str, str]:
    terrain = public_state.scenario.terrain
    if field == "from":
        return {
            format_hex(
                hex_id
            ): f"{describe_location(terrain, hex_id)}: {format_labels(public_state, group)}"
            for hex_id, group in get_unmoved_stacks(public_state).items()
        }
    if field == "blocks":
        return _suggest_groups(
            public_state, parsing.parse_moving_units(public_state, fields.get("from", ""))
        )
    if field == "to":
        group = _parse_group(public_state, fields)
        if not set(group) <= set(
            get_unmoved_stacks(public_state).get(public_state.positions.get(group[0], 0), ())
        ):
            return {}
        destinations = DestinationOptions(public_state, group)
        hexes = (
            _filter_hexes(public_state, destinations.hexes, fields["to"])
            if "to" in fields
            else destinations.list_best_hexes()
        )
        return {
            format_hex(
                hex_id
            ): f"{describe_location(terrain, hex_id)} · {destinations.describe_hex(hex_id)}"
            for hex_id in hexes
        }
    if field == "at":
        return {
            format_hex(
                attack_preview.target
            ): f"{describe_location(terrain, attack_preview.target)}: {attack_preview.odds} on "
            f"{format_labels(public_state, attack_preview.defenders)}"
            for attack_preview in attack_panel.list_attack_previews(public_state)
        }
    attackers_by_hex = attacks.find_attack_targets(public_state)
    return (
        _suggest_groups(public_state, attackers_by_hex.get(_parse_target(public_state, fields), ()))
        if attackers_by_hex
        else {}
    )


def _filter_hexes(public_state: PublicState, hexes: Iterable[Hex], text: str) -> list[Hex]:
    """Return the `hexes` that `text` matches, including by aliases that their labels omit."""
    names_by_hex = {
        format_hex(hex_id): _get_hex_spellings(public_state, hex_id) for hex_id in hexes
    }
    return list(map(int, find_candidates(text, names_by_hex)))


def _get_hex_spellings(public_state: PublicState, hex_id: Hex) -> list[str]:
    """Return the hex number with and without its leading zero, and any place names."""
    return [
        format_hex(hex_id),
        str(hex_id),
        *public_state.scenario.terrain.place_names.get(format_hex(hex_id), ()),
    ]


def _suggest_groups(public_state: PublicState, group: Sequence[str]) -> dict[str, str]:
    units = require_own_units(public_state, tuple(group))
    whole_group = {format_labels(public_state, group): "all"} if len(group) > 1 else {}
    return whole_group | {
        unit.label: "" if unit.name == unit.label else unit.name for unit in units
    }
