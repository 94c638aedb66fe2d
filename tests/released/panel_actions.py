"""Observes what panel actions do. Posted buttons hold these strings, so they must keep working.

A probe is one action, pressed at one position of a match in `events.sqlite`.
"""

import json
import re
from contextlib import suppress

from bot.presentation.components import HOME_STEP, Modal, Navigate, SelectMenu, SubmitOrder
from bot.presentation.games.features import HasStandingOrders
from bot.presentation.games.registry import PRESENTERS
from bot.services.matches import match_view
from engine.core.errors import UserError
from engine.core.features import HasTeams
from tests.bot.store.releases.fixtures import fetch_rows, open_services

MAX_PRESS_COUNT = 100


def get_verb(action):
    return action.partition(".")[0]


def list_controls(rows):
    """Return `(action, values)` for each enabled button and each menu's first and last choice."""
    controls = []
    for row in rows:
        if isinstance(row, SelectMenu):
            values, count = [option.value for option in row.options], max(row.min_values, 1)
            controls += [(row.action, values[:count]), (row.action, values[-count:])]
        else:
            controls += [(button.action, []) for button in row if button.enabled]
    return controls


def press_control(presenter, view, panel_name, action, values):
    """Return a description of what the action does, and the controls that it leads to."""
    if panel_name == "standing":
        orders, step = presenter.adjutant.amend((), action, values)
        result = {"orders": json.loads(presenter.game.standing_orders.encode_items(orders))}
        return result, list_controls(presenter.adjutant.panel(view, orders, step).rows)
    match presenter.handle_action(view, action, values):
        case SubmitOrder(order):
            return {"orders": json.loads(presenter.game.orders.encode_items([order]))}, []
        case Navigate(step):
            controls = list_controls(presenter.build_panel(view, step, can_undo=False).rows)
            return {"offers": sorted({get_verb(action) for action, _ in controls})}, controls
        case Modal() as modal:
            values = [field.default or field.placeholder for field in modal.inputs]
            return {"form": modal.action}, [(modal.action, values)]
    return {"lines": True}, []


def _discover_actions(presenter, view, panel_name, visited):
    """Yield `(action, values, result)` for each kind of action that is not yet in `visited`."""
    if panel_name == "standing":
        pending = list_controls(presenter.adjutant.panel(view, (), HOME_STEP).rows)
    else:
        pending = list_controls(presenter.build_panel(view, HOME_STEP, can_undo=False).rows)
    pressed = set()
    while pending:
        action, values = pending.pop(0)
        kind = (panel_name, get_verb(action), action.count("."))
        if (action, *values) in pressed or len(pressed) > MAX_PRESS_COUNT:
            continue
        pressed.add((action, *values))
        with suppress(UserError):
            result, controls = press_control(presenter, view, panel_name, action, values)
            pending += controls
            # Tags and booleans tell apart actions such as `mulligan.yes` and `mulligan.no`.
            variants = re.findall(r'[\w-]+/\d+|true|false|"plan": \[', json.dumps(result))
            signature = (presenter.game.key, *kind, *result, *variants)
            if signature not in visited:
                visited.add(signature)
                yield action, values, result


async def discover_probes():
    """Crawl the panels of every recorded position, and return one probe per kind of action."""
    probes, visited = [], set()
    async with open_services("events.sqlite") as services:
        for [match_id] in await fetch_rows(services, "SELECT id FROM matches"):
            match = await services.match_repository.load_match(match_id)
            presenter = PRESENTERS[match.game.key]
            for length in range(1, len(match.history.entries)):
                awaited = match_view.build_past_view(match, None, length, length).awaited_seats
                for seat in (
                    range(len(match.record.seats)) if isinstance(match.game, HasTeams) else awaited
                ):
                    view = match_view.build_past_view(match, seat, length, length).view
                    has_standing = isinstance(
                        presenter, HasStandingOrders
                    ) and presenter.get_side_name(view, seat)
                    for panel_name in ("order", "standing") if has_standing else ("order",):
                        for probe in _discover_actions(presenter, view, panel_name, visited):
                            probes.append([[match_id, length, seat], panel_name, *probe])
    return probes
