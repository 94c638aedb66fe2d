"""The advance after combat: one tap for the usual choice, or a destination for each unit."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator, Mapping, Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import ActionResult, Button, ButtonStyle, Navigate, Panel
from bot.presentation.games.afrika.panels.common import (
    BACK_BUTTON,
    build_board_panel,
    build_group_editor,
    encode_group,
    format_labels,
    format_short_labels,
)
from bot.presentation.games.afrika.panels.move_picker import MovePicker
from bot.presentation.games.afrika.panels.picker import HexPicker, Suggestion, measure_distance
from bot.presentation.games.afrika.panels.position_warnings import format_departure_warnings
from bot.presentation.games.afrika.phrases import format_location
from bot.presentation.hexmap.destination_picker import Risk
from bot.presentation.hexmap.highlights import Highlights
from engine.games.afrika.ai.adjutant import choose_advance
from engine.games.afrika.orders import Advance
from engine.games.afrika.reducer import get_battle
from engine.games.afrika.rules.retreats import list_advance_options
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex

Assignments = Mapping[str, Hex]
"""The destination of each unit that advances."""


def encode_assignments(state: PublicState, assignments: Assignments) -> str:
    """Return one byte for each attacker: its destination's number, or 0 to stay.

    In hexadecimal, the bytes of 24 attackers and a group's code would not fit in a `custom_id`.
    """
    numbers = bytes(
        sorted(paths).index(assignments[unit]) + 1 if unit in assignments else 0
        for unit, paths in list_advance_options(state).items()
    )
    return urlsafe_b64encode(numbers).decode()


def decode_assignments(state: PublicState, code: str) -> dict[str, Hex]:
    options = zip(list_advance_options(state).items(), urlsafe_b64decode(code), strict=True)
    return {unit: sorted(paths)[number - 1] for (unit, paths), number in options if number}


def decode_advance(state: PublicState, code: str) -> Advance:
    return Advance(tuple(decode_assignments(state, code).items()))


def _encode_step(state: PublicState, assignments: Assignments, group: UnitIds) -> str:
    code = encode_assignments(state, assignments)
    return encode_action("advance", code, encode_group(state, group))


def _select_next_group(state: PublicState, assignments: Assignments) -> UnitIds:
    """Return the unassigned attackers with the longest advance that fit in one hex."""
    options = {
        it: paths for it, paths in list_advance_options(state).items() if it not in assignments
    }
    longest = max(map(len, options.values()), default=0)
    return tuple(unit for unit, paths in options.items() if len(paths) == longest)[:STACKING_LIMIT]


class AdvancePicker(HexPicker):
    def __init__(self, view: View, assignments: Assignments, group: UnitIds) -> None:
        super().__init__(view, _encode_step(view.public_state, assignments, group))
        self.assignments, self.group = assignments, group
        advanced = self.state._replace(positions={**self.state.positions, **assignments})
        self._forecast = MovePicker(view._replace(public_state=advanced), group)

    def format_title(self) -> str:
        return f"**Advance {format_labels(self.state, self.group)}.**"

    def list_hexes(self) -> list[Hex]:
        options, state = list_advance_options(self.state), self._forecast.state
        return [
            location
            for location in (options[self.group[0]] if self.group else ())
            if all(location in options[unit] for unit in self.group)
            and len({*state.get_stack(location), *self.group}) <= STACKING_LIMIT
        ]

    def iterate_suggestions(self) -> Iterator[Suggestion]:
        state, declaration = self.state, get_battle(self.state).declaration
        enemy_base = state.scenario.bases[declaration.side.enemy]
        hexes = sorted(
            self.list_hexes(),
            key=lambda at: (
                at != declaration.at,
                at not in state.control,
                measure_distance(state, at, enemy_base),
            ),
        )
        return ((location, self.get_name(location)) for location in hexes)

    def list_notes(self, location: Hex) -> Sequence[str]:
        return self._forecast.list_notes(location)

    def assess_risk(self, location: Hex) -> Risk:
        return self._forecast.assess_risk(location)

    def build_highlights(self) -> Highlights:
        return Highlights(selected_ids=self.group, reachable=tuple(self.list_hexes()))

    def select_hex(self, location: Hex) -> ActionResult:
        assignments = {**self.assignments, **dict.fromkeys(self.group, location)}
        next_group = _select_next_group(self.state, assignments)
        return Navigate(_encode_step(self.state, assignments, next_group))


def build_panel(view: View) -> Panel:
    state, target = view.public_state, get_battle(view.public_state).declaration.at
    options, default = list_advance_options(state), dict(choose_advance(state).destinations)
    can_go_further = any(len(paths) > 1 for paths in options.values())
    lines = [
        f"**{format_location(state, target)} is empty.** Advance into it, or stay.",
        *MovePicker(view, tuple(default)).list_notes(target),
        *format_departure_warnings(state, default),
        "-# Armour and fast units may go as far as the retreat result, ignoring enemy zones."
        if can_go_further
        else None,
    ]
    buttons = [
        Button(
            f"Advance {format_short_labels(state, tuple(default))}",
            encode_action("advanced", encode_assignments(state, default)),
            ButtonStyle.PRIMARY,
        ),
        Button("Stay", encode_action("advanced", encode_assignments(state, {}))),
    ]
    if can_go_further or len(options) > 1:
        label = "Go further…" if can_go_further else "Choose units…"
        buttons.append(Button(label, _encode_step(state, {}, _select_next_group(state, {}))))
    highlights = Highlights(selected_ids=tuple(options), targets=(target,))
    return build_board_panel(view, lines, [buttons], highlights)


def build_assignment_panel(picker: AdvancePicker) -> Panel:
    state, assignments = picker.state, picker.assignments
    planned = state._replace(positions=assignments).group_by_location(assignments)
    lines = [
        f"- {format_labels(state, unit_ids)} → {picker.get_name(location)}"
        for location, unit_ids in planned.items()
    ]
    lines += format_departure_warnings(state, [*assignments, *picker.group])
    if picker.group:
        prompt = "Tap a letter." if picker.list_hexes() else "No hex has room for all of them."
        lines.append(f"{picker.format_title()} {prompt}")
    code, buttons = encode_assignments(state, assignments), [BACK_BUTTON]
    if assignments:
        lines.append("Press **Confirm advance** to send it. Any other unit stays.")
        confirmation = Button(
            "Confirm advance", encode_action("advanced", code), ButtonStyle.SUCCESS
        )
        buttons = [confirmation, BACK_BUTTON._replace(label="Start again")]
    candidates = tuple(unit for unit in list_advance_options(state) if unit not in assignments)
    editor = build_group_editor(state, candidates, picker.group, encode_action("advance", code))
    return picker.build_panel(lines, [], [editor, buttons])
