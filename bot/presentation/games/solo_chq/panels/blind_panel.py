"""The panel for one blind or group, with a control for each possible report."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import ActionResult, Button, ButtonStyle, Panel, Row, SubmitOrder
from bot.presentation.games.solo_chq import formatting
from bot.presentation.games.solo_chq.panels.common import BACK_BUTTON, build_board_panel
from engine.core.bidi import isolate_text
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.rules.reports import reveals_on_provocation
from engine.games.solo_chq.state import Blind
from engine.games.solo_chq.value_types import LOST_POINTS, Provocation, RangeBand, Sector
from engine.games.solo_chq.views import View

CONFIRM_ARGUMENT = "ask"
"""The last argument of an action that asks for confirmation instead of submitting its order."""

_BAND_LABELS = {
    RangeBand.SHORT: "Short",
    RangeBand.MEDIUM: "Medium",
    RangeBand.LONG: "Long",
    RangeBand.OUT: "Out",
}
_PROVOCATION_LABELS = {
    Provocation.MOVED: "I moved in its sight",
    Provocation.FIRED: "I fired on it",
}
_DISRUPTION_LABELS = (
    {1: "Hit {}", 2: "Twice", LOST_POINTS: "Kill"},
    {2: "Hit {}", 0: "Rally", LOST_POINTS: "Kill"},
    {1: "Rally {}", 0: "Fully", LOST_POINTS: "Kill"},
    {0: "Restore {}", 1: "At 1", 2: "At 2"},
)
"""Indexed by a unit's disruption points: the button label for each other value."""


def build_blind_rows(view: View) -> list[Row]:
    """Return rows with a button for each blind or group that accepts a report."""
    blinds = (
        candidate
        for candidate in view.public_state.blinds
        if candidate in view.reportable_blinds or candidate in view.disruptable_groups
    )
    all_buttons = [
        Button(_format_blind_label(blind), encode_action("blind", blind.number)) for blind in blinds
    ]
    return [all_buttons[start : start + 3] for start in range(0, len(all_buttons), 3)]


def _format_blind_label(blind: Blind) -> str:
    """Return a label without the group's name, so that three buttons fit a phone's width."""
    kind = "Blind" if blind.hidden else "Group" if blind.is_on_table else "Lost"
    return f"{kind} {blind.number}"


def build_panel(view: View, blind: Blind) -> Panel:
    name = formatting.format_blind_name(blind)
    if not blind.is_on_table:
        lines = [
            f"{name} has lost every unit.",
            "**Next:** if that was a mistake, **Restore** a unit. Otherwise go **Back**.",
        ]
        return build_board_panel(view, lines, [*_build_disruption_rows(blind), [BACK_BUTTON]])
    activation_text = " It has been activated this turn." if blind.activated else ""
    lines = [
        f"{name} is {formatting.format_location(blind)}.{activation_text}",
        *(formatting.format_unit_lines(blind) if blind.group else []),
        *_format_hints(view, blind),
        "**Next:** tap what changed, or go **Back**.",
    ]
    number = blind.number
    band_buttons = [
        Button(label, encode_action("range", number, band), ButtonStyle.PRIMARY)
        for band, label in _BAND_LABELS.items()
        if band is not blind.band
    ]
    sector_buttons = [
        Button(f"To {sector}", encode_action("sector", number, sector))
        for sector in reversed(Sector)
        if sector is not blind.sector
    ]
    confirm_arguments = [CONFIRM_ARGUMENT] if reveals_on_provocation(blind) else []
    provocation_buttons = [
        Button(label, encode_action("provoke", number, by, *confirm_arguments))
        for by, label in _PROVOCATION_LABELS.items()
    ]
    spot_button = Button("I spotted it…", encode_action("spot", number, CONFIRM_ARGUMENT))
    rows = [
        band_buttons,
        sector_buttons,
        *([] if blind.hidden else _build_disruption_rows(blind)),
        provocation_buttons if blind in view.provokable_blinds else [],
        [spot_button, BACK_BUTTON] if blind.hidden else [BACK_BUTTON],
    ]
    return build_board_panel(view, lines, rows)


def _format_hints(view: View, blind: Blind) -> list[str]:
    hints = ["The blue buttons set its range to your nearest unit."]
    if blind.group:
        hints.append(
            f"A hit adds 1 disruption point, a rally removes 1, and {LOST_POINTS} kill the unit, "
            "which costs a D3 of morale."
        )
    if blind in view.provokable_blinds:
        hints.append("If you move in its sight or fire on it, it may take opportunity fire.")
    return [f"-# {' '.join(hints)}"]


def build_reveal_panel(view: View, blind: Blind, action: Sequence[str]) -> Panel:
    """Return the confirmation of `action`, a report that reveals `blind`."""
    is_spotted = action[0] == "spot"
    cause = (
        "Do this only if you have spotted it on the table."
        if is_spotted
        else f"It is {formatting.RANGE_TEXT[blind.band]}, so it opens fire, which reveals it."
    )
    lines = [
        f"**Reveal Blind {blind.number}?** {cause} This cannot be undone.",
        "**Next:** tap **Reveal it** to learn whether it is a group or a dummy, or go **Back**.",
    ]
    buttons = [
        Button("Reveal it", encode_action(*action), ButtonStyle.DANGER),
        Button("Back", encode_action("blind", blind.number)),
    ]
    return build_board_panel(view, lines, [buttons])


def _build_disruption_rows(blind: Blind) -> list[Row]:
    """Return a row for each unit, so that any hit, rally, loss or correction takes one click."""
    assert blind.group is not None
    return [
        [
            Button(
                label.format(isolate_text(formatting.get_unit_name(blind.group, unit))),
                encode_action("disrupt", blind.number, unit, points),
                ButtonStyle.DANGER if points == LOST_POINTS else ButtonStyle.SECONDARY,
            )
            for points, label in _DISRUPTION_LABELS[current_points].items()
        ]
        for unit, current_points in enumerate(blind.points)
    ]


def handle_action(action: Sequence[str]) -> ActionResult | None:
    match action:
        case ["range", blind, band]:
            return SubmitOrder(o.ReportRange(int(blind), RangeBand(band)))
        case ["sector", blind, sector]:
            return SubmitOrder(o.ReportSector(int(blind), Sector(sector)))
        case ["spot", blind]:
            return SubmitOrder(o.Spot(int(blind)))
        case ["provoke", blind, by]:
            return SubmitOrder(o.Provoke(int(blind), Provocation(by)))
        case ["disrupt", blind, unit, points]:
            return SubmitOrder(o.Disrupt(int(blind), int(unit), int(points)))
    return None
