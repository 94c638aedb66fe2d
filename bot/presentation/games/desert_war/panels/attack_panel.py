"""The attack panel: the target, the attackers and the probability of each result."""

from collections.abc import Sequence
from itertools import batched

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    MAX_MENU_OPTIONS,
    ActionResult,
    Button,
    ButtonStyle,
    Navigate,
    Panel,
    Row,
    SelectMenu,
    SelectOption,
    SubmitOrder,
)
from bot.presentation.games.desert_war.event_formatting import DOUBLING_TEXT
from bot.presentation.games.desert_war.formatting import (
    RESULT_DESCRIPTIONS,
    format_group,
    format_labels,
    format_location,
    format_numbered_location,
)
from bot.presentation.games.desert_war.panels.common import (
    BACK_BUTTON,
    build_board_panel,
    build_select_option,
    decode_group,
    encode_group,
)
from bot.presentation.games.desert_war.panels.rule_hints import ODDS_HINT
from bot.presentation.games.desert_war.panels.turn_warnings import (
    describe_cost,
    format_turn_warnings,
    remove_units,
)
from bot.presentation.hexmap.destination_picker import BUTTONS_PER_ROW
from bot.presentation.hexmap.highlights import Highlights
from engine.core.text import format_count
from engine.games.desert_war.orders import Attack
from engine.games.desert_war.rules import attacks, battle_resolution, movement, supply
from engine.games.desert_war.rules.attacks import AttackPreview
from engine.games.desert_war.rules.odds import MIN_ODDS, CombatResult
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import UnitIds
from engine.games.desert_war.views import View
from engine.hexgrid.coordinates import Hex
from engine.hexgrid.terrain import GRID

DIE_FACE_COUNT = 6
_WINNING_RESULTS = (CombatResult.DEFENDER_ELIMINATED, CombatResult.DEFENDER_BACK)
_LOSING_RESULTS = frozenset(CombatResult).difference(_WINNING_RESULTS)


def list_attack_previews(public_state: PublicState) -> list[AttackPreview]:
    """Return each possible attack with all its eligible attackers, best odds first."""
    attack_previews = [
        attacks.preview_attack(public_state, hex_id, eligible_ids)
        for hex_id, eligible_ids in attacks.find_attack_targets(public_state).items()
    ]
    return sorted(
        attack_previews, key=lambda attack_preview: -attack_preview.attack / attack_preview.defence
    )


def find_favourable_attack(public_state: PublicState) -> AttackPreview | None:
    """Return the best attack, if its odds are at least 2-1."""
    return next(filter(_is_favourable, list_attack_previews(public_state)), None)


def _is_favourable(attack_preview: AttackPreview) -> bool:
    return attack_preview.attack >= 2 * attack_preview.defence


def build_target_rows(public_state: PublicState) -> list[Row]:
    """Return a button for each possible attack, or a menu if they do not fit in one row."""
    previews = list_attack_previews(public_state)
    if len(previews) <= BUTTONS_PER_ROW:
        return [[_build_target_button(public_state, preview) for preview in previews]]
    options = [_build_target_option(public_state, preview) for preview in previews]
    return [SelectMenu("⚔️ Attack…", "target", options[:MAX_MENU_OPTIONS])]


def build_attack_buttons(public_state: PublicState) -> list[Button]:
    """Return at most one button, which opens the only attack, or the overview of several."""
    previews = list_attack_previews(public_state)
    if len(previews) > 1:
        return [Button("Attack…", "targets")]
    return [_build_target_button(public_state, preview) for preview in previews]


def _build_target_button(public_state: PublicState, attack_preview: AttackPreview) -> Button:
    target_name = public_state.scenario.terrain.get_hex_name(attack_preview.target)
    step = navigate_to_attack(public_state, attack_preview.target, tuple(attack_preview.attackers))
    style = ButtonStyle.PRIMARY if _is_favourable(attack_preview) else ButtonStyle.SECONDARY
    return Button(f"Attack {target_name} at {attack_preview.odds}", step.step, style)


def _build_target_option(public_state: PublicState, attack_preview: AttackPreview) -> SelectOption:
    winning_faces = sum(attack_preview.result_counts.get(result, 0) for result in _WINNING_RESULTS)
    note = (
        f"{_format_probability(winning_faces)} to win outright · with "
        f"{format_labels(public_state, attack_preview.attackers)}"
    )
    location = format_location(public_state.scenario.terrain, attack_preview.target)
    return build_select_option(
        f"{attack_preview.odds} on {format_labels(public_state, attack_preview.defenders)} at "
        f"{location}",
        attack_preview.target,
        note,
    )


def navigate_to_attack(public_state: PublicState, hex_id: Hex, group: UnitIds) -> Navigate:
    return Navigate(encode_action("attack", hex_id, encode_group(public_state, group)))


def build_panel(view: View, hex_id: Hex, group: UnitIds) -> Panel:
    public_state, units = view.public_state, view.public_state.scenario.units
    attack_preview = attacks.preview_attack(public_state, hex_id, group)
    group_code = encode_group(public_state, group)
    label = f"Roll at {attack_preview.odds}" if attack_preview.column else "Attack and be destroyed"
    dump_ids = attack_preview.spendable_dumps[:BUTTONS_PER_ROW]
    spend_buttons = [
        Button(
            f"Spend {units[dump].label}",
            encode_action("spend", hex_id, group_code, encode_group(public_state, [dump])),
            ButtonStyle.DANGER,
        )
        for dump in dump_ids
    ]
    attacker_rows = _build_attacker_rows(public_state, hex_id, group)
    rows = [
        [Button(label, encode_action("roll", hex_id, group_code), ButtonStyle.DANGER), BACK_BUTTON],
        spend_buttons,
        *attacker_rows,
    ]
    lines = [
        *_format_preview(public_state, attack_preview),
        "Or **spend a dump** to win with no die. It is used up, and a formation must advance."
        if dump_ids
        else None,
        *(_format_dump_cost(public_state, attack_preview, dump) for dump in dump_ids),
        *_format_commitment(public_state, attack_preview),
        "-# Tap a formation to leave it out, or to put it back." if attacker_rows else None,
    ]
    # The attackers are not highlighted, so that changing them needs no new picture.
    return build_board_panel(view, lines, rows, Highlights(targets=(hex_id,)))


def _build_attacker_rows(public_state: PublicState, hex_id: Hex, group: UnitIds) -> list[Row]:
    """Return a toggle for each eligible attacker, unless there is only one."""
    eligible_ids = attacks.find_attack_targets(public_state)[hex_id]
    if len(eligible_ids) == 1:
        return []
    buttons = []
    for unit in eligible_ids:
        toggled = tuple(other for other in eligible_ids if (other in group) != (other == unit))
        buttons.append(
            Button(
                f"{'✓' if unit in group else '+'} {public_state.scenario.units[unit].label}",
                navigate_to_attack(public_state, hex_id, toggled).step,
                ButtonStyle.PRIMARY if unit in group else ButtonStyle.SECONDARY,
                enabled=bool(toggled),
            )
        )
    return list(batched(buttons, BUTTONS_PER_ROW, strict=False))


def _format_dump_cost(public_state: PublicState, attack_preview: AttackPreview, dump: str) -> str:
    """Return a list item that names whom spending `dump` leaves without supply."""
    side, target = public_state.active_side, attack_preview.target
    cleared_state = remove_units(public_state, attack_preview.defenders)
    next_state = remove_units(cleared_state, [dump])
    cost = describe_cost(cleared_state, next_state, side)
    if not (cost or GRID.to_mask(target) & supply.compute_supply_net(next_state, side)):
        cost = "⚠️ whoever advances is out of supply"
    return f"- **{public_state.scenario.units[dump].label}:** {cost or 'cuts nobody off'}."


def _format_commitment(public_state: PublicState, attack_preview: AttackPreview) -> list[str]:
    """Return what the attack puts at risk, apart from its attackers."""
    side = public_state.active_side
    lines = [] if public_state.attacks else format_turn_warnings(public_state)
    survivors_state = remove_units(public_state, attack_preview.attackers)
    if not _LOSING_RESULTS.isdisjoint(attack_preview.result_counts):
        if not survivors_state.list_formations(side):
            lines.append("🚨 This is your whole army. If it is destroyed, you lose.")
        elif cost := describe_cost(public_state, survivors_state, side):
            lines.append(f"**If the attack fails:** {cost}.")
    unmoved_count = len(movement.list_movable_units(public_state))
    movement_warning = (
        f" It ends movement, with {format_count(unmoved_count, 'counter')} unmoved."
        if unmoved_count and attack_preview.column
        else ""
    )
    return [*lines, f"An attack cannot be undone.{movement_warning}"]


def _format_preview(public_state: PublicState, attack_preview: AttackPreview) -> list[str | None]:
    doubling_text = (
        f", already doubled {DOUBLING_TEXT[attack_preview.doubling]}"
        if attack_preview.doubling
        else ""
    )
    lines: list[str | None] = [
        "**Attack "
        f"{format_numbered_location(public_state.scenario.terrain, attack_preview.target)} at "
        f"{attack_preview.odds}**",
        f"{format_group(public_state, attack_preview.attackers)}: **{attack_preview.attack:g}** "
        "against "
        f"{format_group(public_state, attack_preview.defenders)}: "
        f"**{attack_preview.defence:g}**{doubling_text}.",
        "⚠️ At half strength, out of supply: "
        f"{format_labels(public_state, attack_preview.halved_ids)}."
        if attack_preview.halved_ids
        else None,
    ]
    if attack_preview.column is None:
        return [*lines, f"☠️ Worse than {MIN_ODDS} is an automatic defeat: every attacker is lost."]
    lines += [
        f"- **{_format_probability(attack_preview.result_counts[result])}** "
        f"{description}{_format_result_detail(public_state, attack_preview, result)}"
        for result, description in RESULT_DESCRIPTIONS.items()
        if result in attack_preview.result_counts
    ]
    if attack_preview.column != attack_preview.odds:
        lines.append(f"-# The die is rolled on the {attack_preview.column} column.")
    if attack_preview.is_overwhelming and not attack_preview.spendable_dumps:
        lines.append(f"-# A dump within {attacks.DUMP_RANGE} hexes would take it without a die.")
    return [*lines, ODDS_HINT]


def _format_result_detail(
    public_state: PublicState, attack_preview: AttackPreview, result: CombatResult
) -> str:
    if result is CombatResult.DEFENDER_BACK and not battle_resolution.list_retreat_hexes(
        public_state, public_state.active_side.enemy, attack_preview.target
    ):
        return ": they have no way out, and are lost"
    if result is CombatResult.ATTACKER_BACK:
        trapped_ids = [
            unit
            for unit in attack_preview.attackers
            if not battle_resolution.list_retreat_hexes(
                public_state, public_state.active_side, public_state.positions[unit]
            )
        ]
        return f": no way out for {format_labels(public_state, trapped_ids)}" if trapped_ids else ""
    if result is not CombatResult.EXCHANGE:
        return ""
    if attack_preview.attack == attack_preview.defence:
        return ": both sides lose everything"
    if attack_preview.attack > attack_preview.defence:
        return f": they lose all, and you {attack_preview.defence:g} or more"
    return f": you lose all, and they {attack_preview.attack:g} or more"


def _format_probability(face_count: int) -> str:
    return f"{face_count / DIE_FACE_COUNT:.0%}"


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult | None:
    """Return the effect of `action`, or None if it is not one of this panel's."""
    public_state = view.public_state
    match action:
        case ["target"]:
            return navigate_to_attack(
                public_state,
                int(values[0]),
                attacks.find_attack_targets(public_state)[int(values[0])],
            )
        case ["with", hex_id]:
            return navigate_to_attack(
                public_state, int(hex_id), decode_group(public_state, *values)
            )
        case ["roll", hex_id, group_code]:
            return SubmitOrder(Attack(int(hex_id), decode_group(public_state, group_code)))
        case ["spend", hex_id, group_code, *dump_codes]:
            return SubmitOrder(
                Attack(
                    int(hex_id),
                    decode_group(public_state, group_code),
                    decode_group(public_state, *dump_codes, *values)[0],
                )
            )
        case _:
            return None
