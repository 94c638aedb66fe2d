"""Operates Afrika's order panel without Discord, keeping a draft as the services do."""

from bot.presentation.components import (
    HOME_STEP,
    DraftOrders,
    DraftStatus,
    Navigate,
    RemoveOrders,
    SelectMenu,
    SubmitOrder,
)
from bot.presentation.games.afrika.presenter import AfrikaPresenter
from engine.games.afrika.game import AFRIKA

PRESENTER = AfrikaPresenter()


class AfrikaPanelDriver:
    def __init__(self, game):
        self.game, self.step = game, HOME_STEP
        self._start_draft()

    @property
    def panel(self):
        draft = DraftStatus(self.game.events[self._committed_event_count :])
        return PRESENTER.build_draft_panel(self.game.view, self.step, draft)

    @property
    def text(self):
        return self.panel.text

    @property
    def actions(self):
        """The action of each button, and of each option of a single select, by its label."""
        actions = {}
        for row in self.panel.rows:
            if not isinstance(row, SelectMenu):
                actions |= {button.label: (button.action, []) for button in row}
            elif row.max_values == 1:
                actions |= {option.label: (row.action, [option.value]) for option in row.options}
        return actions

    def click_controls(self, *fragments, **dice):
        """Use, in turn, the first control whose label contains each of `fragments`."""
        for fragment in fragments:
            actions = self.actions
            labels = [label for label in actions if fragment in label]
            assert labels, f"{fragment!r} is not in {list(actions)}"
            self.run_action(*actions[labels[0]], **dice)
        return self

    def run_action(self, action, values=(), **dice):
        self.apply_result(PRESENTER.handle_action(self.game.view, action, values), **dice)

    def apply_result(self, result, **dice):
        match result:
            case SubmitOrder(order):
                self.play_order(order, **dice)
            case DraftOrders(orders, _):
                assert not any(map(AFRIKA.commits_draft, orders))
                for order in orders:
                    self.play_order(order)
            case RemoveOrders(orders, _):
                assert set(orders) & set(self.draft)
                kept_orders = [order for order in self.draft if order not in orders]
                self.game.state, self.draft = self._committed_state, []
                del self.game.events[self._committed_event_count :]
                for order in kept_orders:
                    self.play_order(order)
            case _:
                assert isinstance(result, Navigate)
        self.step = getattr(result, "step", HOME_STEP)

    def play_order(self, order, **dice):
        self.game.execute_orders(order, **dice)
        self.draft.append(order)
        self.step = HOME_STEP
        if AFRIKA.commits_draft(order):
            self._start_draft()

    def _start_draft(self):
        self.draft = []
        self._committed_state, self._committed_event_count = self.game.state, len(self.game.events)
