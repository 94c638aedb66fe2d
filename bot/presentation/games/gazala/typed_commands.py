"""Parsing and autocomplete for `/move` and `/end-turn`."""

from collections.abc import Mapping

from bot.presentation.components import ActionResult, SubmitOrder
from bot.presentation.games.gazala.panels import orders_panel
from bot.presentation.games.gazala.panels.common import is_order_allowed
from bot.presentation.games.presenter import Fields
from engine.core.text import find_candidates
from engine.games.gazala.orders import March
from engine.games.gazala.rules import movement
from engine.games.gazala.state import PublicState
from engine.games.gazala.views import View
from engine.games.gazala.zones import ZoneKind


def parse_command(view: View, command: str, fields: Fields) -> ActionResult:
    if command == "move":
        return SubmitOrder(March(view.public_state.turn, fields.get("to", ""), fields.get("from")))
    return orders_panel.handle_end_turn(view, view.public_state.turn)


def suggest_values(view: View, command: str, field: str, fields: Fields) -> Mapping[str, str]:
    public_state = view.public_state
    names = {zone.key: (zone.name, *zone.aliases) for zone in public_state.map.zones}
    options = movement.list_march_options(view) if is_order_allowed(view, March) else []
    notes_by_zone = {option.start: "" for option in options}
    if field == "to":
        start_zones = find_candidates(fields.get("from", ""), names)
        notes_by_zone = {
            march.destination: _format_note(public_state, march)
            for march in options
            if march.start in start_zones
        }
    matches = find_candidates(fields.get(field, ""), {zone: names[zone] for zone in notes_by_zone})
    return {public_state.map.get_zone_name(zone): notes_by_zone[zone] for zone in matches}


def _format_note(public_state: PublicState, option: movement.MarchOption) -> str:
    if option.is_attack:
        is_box = public_state.map.zones_by_key[option.destination].kind is ZoneKind.BOX
        return "⚔️ attack the box" if is_box else "⚔️ attack"
    return "redeploy" if option.destination == option.start else ""
