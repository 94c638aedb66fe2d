"""Gives orders through the order panel by its labels, as a player would, and counts the taps."""

from bot.presentation.components import HOME_STEP, Navigate, SelectMenu
from bot.presentation.games.rommels_war.panels.block_selector import build_move_selector
from bot.presentation.games.rommels_war.panels.move_steps import format_via
from bot.presentation.games.rommels_war.presenter import RommelsWarPresenter
from engine.games.rommels_war.blocks import get_block_ids
from engine.games.rommels_war.game import ROMMELS_WAR

PRESENTER = RommelsWarPresenter()
MENU_TAP_COUNT = 2
"""Opening a select menu, and choosing an option or confirming the selection."""


def get_view_with_history(game, side):
    return ROMMELS_WAR.attach_history(game.get_side_view(side), game.get_visible_events(side))


def list_buttons(panel):
    return [button for row in panel.rows if not isinstance(row, SelectMenu) for button in row]


class PanelDriver:
    """The panel of `side` in a `RommelsWarDriver`. Its orders are submitted to that game."""

    def __init__(self, game, side):
        self.game, self.side = game, side
        self.tap_count = 0
        self.orders = []
        self.used_panels = []
        """The panel of each control that was used."""
        self.show_step(HOME_STEP)

    @property
    def labels(self):
        return [button.label for button in list_buttons(self.panel) if button.enabled]

    def show_step(self, step):
        self.view = get_view_with_history(self.game, self.side)
        self.panel = None
        if self.view.question:
            self.panel = PRESENTER.build_panel(self.view, step, can_undo=bool(self.orders))

    def press_buttons(self, *labels):
        for label in labels:
            assert label in self.labels, f"{label!r} is not in {self.labels}"
            self._press(next(b for b in list_buttons(self.panel) if b.label == label))
        return self.panel

    def move_group(self, group, destination, via=None):
        """Move `group`, using a select menu wherever it has replaced the buttons."""
        board, origin = self.view.board, group[0].at
        name = board.get_name(destination)
        self._choose("Move from", origin, [board.get_name(origin)])
        self._select_group(group)
        via_text = via and format_via(self.view, origin, via)
        if via and not self._find_menu("Move to") and not self._shows_via(name, via_text):
            self.press_buttons("Another way in…")
            self._choose("Move to", destination, [f"{name} {via_text}"])
        else:
            self._choose("Move to", destination, [name, f"⚔️ {name}", f"⚠️ {name}"])
        if self.view.army.blocks[group[0].id].at == origin:
            self._choose("Go in via", via, [f"Via {board.get_name(via)}"])
        order = self.orders[-1]
        assert (set(order.blocks), order.to, order.via) == (
            set(get_block_ids(group)),
            destination,
            via,
        )

    def _shows_via(self, destination_name, via_text):
        """Return whether `via_text` is the destination button's default or its only way in."""
        notes = ("", f" {via_text}")
        return any(f"**{destination_name}**{note}:" in self.panel.text for note in notes)

    def _select_group(self, group):
        stack = build_move_selector(self.view, group[0].at).blocks
        for index, block in enumerate(stack if len(stack) > 1 else []):
            if menu := self._find_menu("Pick up to"):
                selected_ids = {option.value for option in menu.options if option.is_selected}
                if changes := selected_ids ^ set(get_block_ids(group)):
                    tap_count = MENU_TAP_COUNT + len(changes)
                    self._use_control(menu.action, get_block_ids(group), tap_count)
                return
            toggle = list_buttons(self.panel)[index]
            if toggle.label.startswith("✓") != (block in group):
                self._press(toggle)

    def _find_menu(self, placeholder):
        menus = (row for row in self.panel.rows if isinstance(row, SelectMenu))
        return next((menu for menu in menus if menu.placeholder.startswith(placeholder)), None)

    def _choose(self, placeholder, value, labels):
        if menu := self._find_menu(placeholder):
            self._use_control(menu.action, [value], MENU_TAP_COUNT)
        else:
            [label] = set(labels).intersection(self.labels)
            self.press_buttons(label)

    def _press(self, button):
        assert button.enabled, f"{button.label!r} is disabled"
        self._use_control(button.action, [], 1)

    def _use_control(self, action, values, tap_count):
        self.tap_count += tap_count
        self.used_panels.append(self.panel)
        result = PRESENTER.handle_action(self.view, action, values)
        if isinstance(result, Navigate):
            self.show_step(result.step)
            return
        self.game.submit_order(result.order, self.view.seat)
        self.orders.append(result.order)
        self.show_step(HOME_STEP)
