"""The panels that resolve a battle: losses in an exchange, the retreat and the advance."""

from collections.abc import Sequence
from functools import partial
from itertools import batched

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    MAX_MENU_OPTIONS,
    ActionResult,
    Button,
    ButtonStyle,
    Panel,
    Row,
    SelectMenu,
    SubmitOrder,
)
from bot.presentation.games.desert_war.formatting import (
    format_group,
    format_labels,
    format_location,
    format_unit_factors,
)
from bot.presentation.games.desert_war.panels.common import (
    build_board_panel,
    build_select_option,
    decode_group,
    encode_group,
)
from bot.presentation.games.desert_war.panels.destinations import DestinationOptions
from bot.presentation.games.desert_war.panels.turn_warnings import (
    describe_cost,
    relocate_units,
    remove_units,
)
from bot.presentation.games.desert_war.panels.zoom_panel import build_reach_highlights
from bot.presentation.hexmap.destination_picker import (
    BUTTONS_PER_ROW,
    Destination,
    build_destination_rows,
    format_hex_notes,
)
from bot.presentation.hexmap.highlights import Highlights
from engine.games.desert_war.ai import adjutant
from engine.games.desert_war.events import DecisionType
from engine.games.desert_war.orders import Advance, Lose, Retreat
from engine.games.desert_war.rules import battle_resolution
from engine.games.desert_war.scenario import STACKING_LIMIT
from engine.games.desert_war.units import UnitIds
from engine.games.desert_war.views import View

MAX_LOSS_MENUS = 4
MAX_RETREAT_BUTTONS = 4


def build_panel(view: View) -> Panel:
    if view.decision_type is DecisionType.LOSE:
        return _build_losses_panel(view)
    return (
        _build_retreat_panel(view)
        if view.decision_type is DecisionType.RETREAT
        else _build_advance_panel(view)
    )


def _build_losses_panel(view: View) -> Panel:
    public_state, units = view.public_state, view.public_state.scenario.units
    strengths, required_loss = battle_resolution.get_exchange_requirement(public_state)
    loss_options = sorted(
        battle_resolution.list_loss_options(public_state),
        key=lambda unit_ids: sum(units[unit].attack + units[unit].defence for unit in unit_ids),
    )
    side = units[loss_options[0][0]].side

    def describe_loss(unit_ids: UnitIds) -> str:
        cost = describe_cost(public_state, remove_units(public_state, unit_ids), side)
        return " · ".join(filter(None, [_format_group_factors(view, unit_ids), cost]))

    shown_options, other_options = loss_options[:BUTTONS_PER_ROW], loss_options[BUTTONS_PER_ROW:]
    buttons = [
        Button(
            f"Lose {format_labels(public_state, unit_ids)}",
            encode_action("loss", encode_group(public_state, unit_ids)),
        )
        for unit_ids in shown_options
    ]
    buttons[0] = buttons[0]._replace(style=ButtonStyle.PRIMARY)
    menu_options = [
        build_select_option(
            f"Lose {format_group(public_state, unit_ids)}",
            encode_group(public_state, unit_ids),
            describe_loss(unit_ids),
        )
        for unit_ids in other_options[: MAX_LOSS_MENUS * MAX_MENU_OPTIONS]
    ]
    menus = [
        SelectMenu("Dearer losses…", encode_action("lose", index), page)
        for index, page in enumerate(batched(menu_options, MAX_MENU_OPTIONS, strict=False))
    ]
    strengths_text = ", ".join(
        f"{units[unit].label} {strength:g}" for unit, strength in strengths.items()
    )
    lines = [
        f"**Exchange.** The enemy lost {required_loss:g} in factors, so you must lose at least as "
        f"many. Yours fought at: {strengths_text}. Tap what to lose. The cheapest is first.",
        *(f"- {describe_loss(unit_ids)}" for unit_ids in shown_options),
    ]
    return build_board_panel(view, lines, [buttons, *menus], Highlights(tuple(strengths)))


def _build_retreat_panel(view: View) -> Panel:
    public_state = view.public_state
    group = battle_resolution.list_retreating_units(public_state)
    group += battle_resolution.list_retreating_support(public_state)
    destinations = DestinationOptions(
        public_state, group, battle_resolution.list_retreat_options(public_state)
    )
    recommended_hex = adjutant.choose_retreat_hex(public_state, destinations.side)
    hexes = sorted(
        destinations.hexes,
        key=lambda hex_id: (
            hex_id != recommended_hex,
            len(destinations.predict_unsupplied(hex_id)),
        ),
    )
    shown_hexes, other_hexes = hexes[:MAX_RETREAT_BUTTONS], hexes[MAX_RETREAT_BUTTONS:]
    get_name = destinations.terrain.get_hex_name
    origin = format_location(destinations.terrain, public_state.positions[group[0]])
    lines = [
        f"**Retreat {format_group(public_state, group)}** two hexes from {origin}, clear of "
        "enemy zones. Tap a letter. I suggest **A**.",
        *format_hex_notes(shown_hexes, lambda hex_id: [destinations.describe_hex(hex_id)]),
    ]
    rows: list[Row] = [
        *build_destination_rows(
            (
                Destination(hex_id, get_name(hex_id), destinations.assess_risk(hex_id))
                for hex_id in shown_hexes
            ),
            partial(encode_action, "retreat"),
        )
    ]
    if other_hexes:
        rows.append(
            SelectMenu("Retreat elsewhere…", "retreat", destinations.build_options(other_hexes))
        )
    highlights = build_reach_highlights(destinations)._replace(lettered=tuple(shown_hexes))
    return build_board_panel(view, lines, rows, highlights)


def _build_advance_panel(view: View) -> Panel:
    public_state, battle = view.public_state, view.public_state.battle
    assert battle is not None
    eligible_ids = battle_resolution.list_advance_candidates(public_state)
    strongest = eligible_ids[:STACKING_LIMIT]
    location = format_location(public_state.scenario.terrain, battle.at)
    singles = [(unit,) for unit in eligible_ids] if len(eligible_ids) > 1 else []
    groups = [strongest, *singles[:STACKING_LIMIT]]
    costs = {
        group: describe_cost(
            public_state, relocate_units(public_state, group, battle.at), battle.side
        )
        for group in [strongest, *singles]
    }
    is_capture = public_state.control.get(battle.at) is battle.side.enemy
    wins_game = battle.at == public_state.scenario.bases[battle.side.enemy]
    lines = [
        f"**{location} is clear.** Who advances into it?",
        f"🚩 Advancing {'wins the game' if wins_game else 'captures it'}." if is_capture else None,
        *(
            f"- {format_labels(public_state, group)}: {costs[group]}"
            for group in groups
            if costs[group] and not wins_game
        ),
    ]
    buttons = [
        Button(
            f"Advance {format_labels(public_state, group)}",
            encode_action("advance", encode_group(public_state, group)),
            ButtonStyle.PRIMARY
            if group == strongest and (wins_game or not costs[group])
            else ButtonStyle.SECONDARY,
        )
        for group in groups
    ]
    if not battle_resolution.must_advance(public_state):
        buttons.append(Button("Stay put", encode_action("advance", encode_group(public_state, ()))))
    rows: list[Row] = [buttons]
    if len(eligible_ids) > 2:
        unit_options = [
            build_select_option(
                format_group(public_state, group),
                encode_group(public_state, group),
                costs[group] or _format_group_factors(view, group),
            )
            for group in singles
        ]
        rows.append(SelectMenu("Advance with…", "advance", unit_options, max_values=len(strongest)))
    return build_board_panel(view, lines, rows, Highlights(eligible_ids, (battle.at,)))


def _format_group_factors(view: View, group: Sequence[str]) -> str:
    return ", ".join(format_unit_factors(view.public_state.scenario.units[unit]) for unit in group)


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult | None:
    """Return the effect of `action`, or None if it is not one of these panels'."""
    match action:
        case ["lose", _]:
            return SubmitOrder(Lose(decode_group(view.public_state, *values)))
        case ["loss", group_code]:
            return SubmitOrder(Lose(decode_group(view.public_state, group_code)))
        case ["retreat", *hex_ids]:
            return SubmitOrder(Retreat(int((hex_ids or values)[0])))
        case ["advance", *group_codes]:
            return SubmitOrder(Advance(decode_group(view.public_state, *group_codes, *values)))
        case _:
            return None
