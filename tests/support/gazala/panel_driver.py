"""Operates the panel of one seat in a campaign."""

from bot.presentation.components import HOME_STEP, Modal, Navigate, SelectMenu, SubmitOrder
from bot.presentation.games.registry import PRESENTERS

PRESENTER = PRESENTERS["gazala"]


class GazalaPanelDriver:
    def __init__(self, game, seat):
        self.game, self.seat, self.step = game, seat, HOME_STEP
        self.refresh_panel()

    def refresh_panel(self):
        """Rebuild the panel and return its text. Other seats' orders do not refresh it."""
        self.panel = PRESENTER.build_panel(self.game.get_view(self.seat), self.step, can_undo=False)
        return self.panel.text

    @property
    def buttons(self):
        rows = (row for row in self.panel.rows if not isinstance(row, SelectMenu))
        buttons = [button for row in rows for button in row if button.enabled]
        # Of buttons with the same label, the first takes precedence.
        return {button.label: button for button in reversed(buttons)}

    def find_menu(self, placeholder):
        return next(
            row
            for row in self.panel.rows
            if isinstance(row, SelectMenu) and placeholder in row.placeholder
        )

    def select_option(self, placeholder, label, *modal_values):
        menu = self.find_menu(placeholder)
        value = next(option.value for option in menu.options if label in option.label)
        return self.perform_action(menu.action, [value], modal_values)

    def press_button(self, label, *modal_values):
        action = next(
            button.action
            for button_label, button in self.buttons.items()
            if button_label.startswith(label)
        )
        return self.perform_action(action, [], modal_values)

    def perform_action(self, action, values, modal_values=()):
        result = PRESENTER.handle_action(self.game.get_view(self.seat), action, values)
        if isinstance(result, Modal):
            return self.perform_action(result.action, modal_values)
        if isinstance(result, SubmitOrder):
            self.game.execute_orders(self.seat, result.order)
        self.step = result.step if isinstance(result, Navigate) else HOME_STEP
        return self.refresh_panel()
