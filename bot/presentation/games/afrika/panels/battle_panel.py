"""The decisions of a battle that has begun: air, losses and retreats."""

from collections.abc import Iterator, Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    ActionResult,
    Button,
    ButtonStyle,
    Panel,
    SubmitOrder,
)
from bot.presentation.games.afrika.battle_formatting import format_hex_count, format_odds
from bot.presentation.games.afrika.panels import odds_formatting, supply_forecast
from bot.presentation.games.afrika.panels.common import (
    BACK_BUTTON,
    build_board_panel,
    build_choice_rows,
    decode_group,
    encode_group,
    format_factors,
    format_labels,
)
from bot.presentation.games.afrika.panels.picker import HexPicker, Suggestion
from bot.presentation.games.afrika.panels.position_warnings import format_departure_warnings
from bot.presentation.games.afrika.phrases import format_location
from bot.presentation.hexmap.destination_picker import Risk
from bot.presentation.hexmap.highlights import Highlights
from engine.core.text import format_count
from engine.games.afrika.ai import adjutant
from engine.games.afrika.combat_table import COLUMN_NAMES
from engine.games.afrika.orders import Retreat
from engine.games.afrika.reducer import get_battle
from engine.games.afrika.rules import battles, losses, retreats
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.standing_orders import RetreatPolicy
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.games.afrika.views import View
from engine.hexgrid.coordinates import Hex

MAX_LOSS_BUTTONS = 10


def _build_highlights(state: PublicState) -> Highlights:
    declaration = get_battle(state).declaration
    attackers = state.list_survivors(declaration.attackers)
    return Highlights(selected_ids=attackers, targets=(declaration.at,))


def build_air_panel(view: View) -> Panel:
    state, side = view.public_state, view.side
    assert side is not None
    battle = get_battle(state)
    is_attacker = battle.declaration.side is side
    odds_by_air = [battles.compute_battle_odds(state, air) for air in range(state.air[side] + 1)]
    # A point beyond the last one that changes the column would be wasted.
    columns = [odds.column for odds in odds_by_air]
    choices = list(enumerate(odds_by_air[: columns.index(columns[-1]) + 1]))
    enemy_air = (
        f"The defender adds {battle.defender_air or 'none'}."
        if is_attacker
        else f"The attacker may then add up to {state.air[side.enemy]}."
    )
    lines = [
        f"✈️ **Choose your air support** at {format_location(state, battle.declaration.at)}. You "
        f"have {format_count(state.air[side], 'air point')}. {enemy_air}",
        *format_odds(state, battle.declaration.side, odds_by_air[0]),
        *(
            f"- **{air or 'No'} air:** {odds_formatting.format_expectation(state, odds)}"
            for air, odds in choices
        ),
        "-# Air points refill as your turn begins, so any that you keep can defend.",
    ]
    buttons = [
        Button(
            f"{air or 'No'} air{', roll' if is_attacker else ''} at {COLUMN_NAMES[odds.column]}",
            encode_action("air", air),
            ButtonStyle.PRIMARY if air else ButtonStyle.SECONDARY,
        )
        for air, odds in choices
    ]
    rows = build_choice_rows("Air points…", buttons)
    return build_board_panel(view, lines, rows, _build_highlights(state))


def _split_loss_options(state: PublicState) -> tuple[list[str], dict[frozenset[str], UnitIds]]:
    """Return the steps that every option loses, and each option by the units that it adds."""
    options = losses.list_loss_options(state)
    shared_counts = {unit: min(it.count(unit) for it in options) for unit in options[0]}
    by_choice = {
        frozenset(
            unit for unit in option if option.count(unit) > shared_counts.get(unit, 0)
        ): option
        for option in options
    }
    return [unit for unit, count in shared_counts.items() for _ in range(count)], by_choice


def find_loss_option(state: PublicState, code: str) -> UnitIds | None:
    """Return the losses that the chosen units in `code` complete, or None if more are needed."""
    return _split_loss_options(state)[1].get(frozenset(decode_group(state, code)))


def build_loss_panel(view: View, chosen_ids: UnitIds = ()) -> Panel:
    """Return a button for each unit that can lose the next step after `chosen_ids`."""
    state, units = view.public_state, view.public_state.scenario.units
    forced_ids, by_choice = _split_loss_options(state)
    remaining = [choice - set(chosen_ids) for choice in by_choice if choice.issuperset(chosen_ids)]
    default_ids, buttons = adjutant.choose_losses(state).units, []
    for unit in filter(frozenset().union(*remaining).__contains__, units):
        is_fatal = state.steps[unit] - forced_ids.count(unit) == 1
        is_default = default_ids.count(unit) > forced_ids.count(unit)
        buttons.append(
            Button(
                f"{'☠️ ' if is_fatal else ''}{units[unit].name} {format_factors(state, unit)}",
                encode_action("lose", encode_group(state, (*chosen_ids, unit))),
                ButtonStyle.PRIMARY if is_default else ButtonStyle.SECONDARY,
            )
        )
    taken_ids = (*forced_ids, *chosen_ids)
    lines = [
        f"**Lose {format_count(len(default_ids), 'step')}.** Tap the unit that loses "
        f"{'the next' if len(default_ids) > 1 else 'it'}.",
        f"Already losing a step: {format_labels(state, taken_ids)}." if taken_ids else None,
        "-# A first loss halves a unit's strength, and ☠️ eliminates it. In each battle the "
        "strongest unit loses first, and every unit loses one step before any loses two.",
    ]
    if not buttons:
        buttons.append(Button("Take the losses", encode_action("lose", 0), ButtonStyle.PRIMARY))
    rows = [
        *build_choice_rows("Lose a step…", buttons, MAX_LOSS_BUTTONS),
        [BACK_BUTTON] if chosen_ids else [],
    ]
    return build_board_panel(view, lines, rows, _build_highlights(state))


class RetreatPicker(HexPicker):
    def __init__(self, view: View) -> None:
        super().__init__(view, "retreat")
        retreat = retreats.find_pending_retreat(self.state)
        assert retreat is not None
        self.retreat, self.options = retreat, retreats.list_retreat_options(self.state)
        self._covered = supply_forecast.compute_covered_locations(self.state, retreat.side)
        units = self.state.scenario.units
        self._garrison_ids = tuple(unit for unit in retreat.units if not units[unit].movement)

    def format_title(self) -> str:
        _, origin, unit_ids, hex_count = self.retreat
        return (
            f"**Retreat {format_labels(self.state, unit_ids)}** "
            f"{format_hex_count(hex_count)} from {format_location(self.state, origin)}."
        )

    def list_hexes(self) -> list[Hex]:
        return list(self.options)

    def iterate_suggestions(self) -> Iterator[Suggestion]:
        advised = [adjutant.choose_retreat(self.state, policy).to for policy in RetreatPolicy]
        others = sorted(
            (at for at in self.options if not self._is_destroyed(at)),
            key=lambda at: (self.assess_risk(at), self.options[at].steps),
        )
        for location in (*advised, *others):
            steps = self.options[location].steps
            name = "Stand" if location == self.retreat.origin else self.get_name(location)
            yield location, f"{name}, lose {steps}" if steps else name

    def _is_destroyed(self, location: Hex) -> bool:
        left_ids = () if location == self.retreat.origin else self._garrison_ids
        step_count = sum(self.state.steps[it] for it in self.retreat.units if it not in left_ids)
        return self.options[location].steps >= step_count

    def _is_overstacked(self, location: Hex) -> bool:
        unit_ids = {*self.state.get_stack(location), *self.retreat.units} - {*self._garrison_ids}
        return len(unit_ids) > STACKING_LIMIT

    def assess_risk(self, location: Hex) -> Risk:
        if self._is_destroyed(location) or self._is_overstacked(location):
            return Risk.FATAL
        return Risk.HARMFUL if self.list_notes(location) else Risk.NONE

    def list_notes(self, location: Hex) -> Sequence[str]:
        notes = {
            f"⚠️ Costs {format_count(self.options[location].steps, 'step')}.": (
                self.options[location].steps
            ),
            "☠️ The whole stack is eliminated.": self._is_destroyed(location),
            f"☠️ Over {STACKING_LIMIT} units: the excess dies.": self._is_overstacked(location),
            "☠️ The garrison cannot retreat, and is eliminated.": (
                self._garrison_ids and location != self.retreat.origin
            ),
            "⚠️ No dump is in range.": location not in self._covered,
        }
        return [note for note, applies in notes.items() if applies]

    def build_highlights(self) -> Highlights:
        return Highlights(selected_ids=self.retreat.units, reachable=tuple(self.options))

    def select_hex(self, location: Hex) -> ActionResult:
        return SubmitOrder(Retreat(location))


def build_retreat_panel(picker: RetreatPicker) -> Panel:
    rule = (
        "-# Each hex not retreated, and each hex entered next to the enemy, costs a step. Only a "
        "fort, box or city lets a stack stand."
    )
    lines = [
        f"{picker.format_title()} Tap a letter.",
        *format_departure_warnings(picker.state, picker.retreat.units),
    ]
    return picker.build_panel(lines, [rule], [])
