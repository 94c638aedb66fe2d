from random import Random

import pytest

from engine.core.errors import UserError
from engine.core.game import PUBLIC
from engine.games.gazala import events as e
from engine.games.gazala import orders as o
from engine.games.gazala.forces import HOLD_PLAN, MarchPlan
from engine.games.gazala.game import GAZALA
from engine.games.gazala.rules import movement
from tests.support.gazala.positions import ALLIED, AXIS, ORGANISER, build_position
from tests.support.gazala.subject import choose_plausible_order

DEPUTY = 5
MARCHES = {
    AXIS: [(1, "acroma", None), (1, None, None), (2, "retma", None), (2, "bir-el-harmat", None)],
    ALLIED: [
        (3, "acroma", "tobruk"),
        (3, None, None),
        (4, "gazala", "alem-hamza"),
        (4, "retma", None),
    ],
}


def collect_visible_output(game, audience):
    """Return the view, visible events, pending decisions and errors that `audience` can get."""
    view, rng = game.get_view(audience), Random(0)
    visible_events = [event for event in game.events if GAZALA.redact_event(event, view)]
    announced_events = [event for event in game.events if GAZALA.teams.is_announced(event)]
    responses = []
    for order in [
        choose_plausible_order(view, rng) for _ in range(0 if audience is PUBLIC else 100)
    ]:
        try:
            events = GAZALA.execute_order(game.state, audience, order, game.dice).events
        except UserError as error:
            responses.append(str(error))
        else:
            responses.append("resolved" if isinstance(events[0], e.Resolved) else events)
    return repr(
        (
            view,
            visible_events,
            announced_events,
            game.pending_decisions,
            movement.list_march_options(view),
            responses,
        )
    )


def build_with_sent_orders(*marches):
    game = build_position(["gazala", "bir-hacheim"], ["tobruk", "el-adem"], vp=(6, 6))
    game.execute_orders(ORGANISER, o.Appoint(DEPUTY))
    events = []
    for seat, destination, start in marches:
        for order in (o.March(3, destination, start) if destination else o.Hold(3), o.Send(3)):
            game.execute_orders(seat, order)
            events += game.events
    game.events = events
    return game


@pytest.mark.parametrize(("side", "enemies"), [(AXIS, (3, 4)), (ALLIED, (1, 2))])
def test_team_orders_are_hidden_from_others_until_resolved(side, enemies):
    first, hold, second, changed = MARCHES[side]
    first_game, second_game = (
        build_with_sent_orders(first, second),
        build_with_sent_orders(hold, second, changed),
    )
    for audience in (PUBLIC, ORGANISER, DEPUTY, *enemies):
        assert collect_visible_output(first_game, audience) == collect_visible_output(
            second_game, audience
        )
    assert collect_visible_output(first_game, first[0]) != collect_visible_output(
        second_game, first[0]
    )


def test_teammate_sees_sent_orders_but_not_drafts():
    game = build_with_sent_orders((1, "acroma", None))
    game.execute_orders(1, o.Hold(3))
    assert (game.get_view(1).draft, game.get_view(2).draft) == (HOLD_PLAN, None)
    assert game.get_view(2).orders == {1: MarchPlan("gazala", "acroma")}
    assert GAZALA.redact_event(game.events[0], game.get_view(2)) is None


def test_retired_player_cannot_see_team_orders():
    game = build_with_sent_orders((1, "acroma", None))
    game.execute_orders(2, o.Retire())
    assert not game.get_view(2).orders
