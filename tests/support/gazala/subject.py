"""Adapts the Gazala campaign to the contract tests that all games share."""

from engine.core.game import Transition
from engine.games.gazala import events as e
from engine.games.gazala import orders as o
from engine.games.gazala.battles import BattleResult, ChartShift
from engine.games.gazala.forces import HOLD_PLAN, Side
from engine.games.gazala.game import GAZALA
from engine.games.gazala.rules.movement import list_march_options
from engine.games.gazala.state import Phase
from tests.support.gazala import positions

GAME = GAZALA
PACK = positions.PACK
WHOLE_GAMES, SET_POSITIONS = 2, 6
HAS_SECRETS = True
PLAYERS = 4
UNAWAITED = (
    *(o.Register, o.Deploy, o.Reorganize, o.March, o.Hold, o.Send),
    *(o.Report, o.OfferDie, o.Close, o.Link, o.TimeUp, o.Hurry, o.Correct),
)

_AXIS_ADVANCE_ZONES = ["gazala", "acroma", "el-adem", "el-duda", "sidi-rezegh", "belhamed"]


def create_random_position(rng):
    axis = rng.sample(_AXIS_ADVANCE_ZONES[2:], 2)
    allied = rng.sample(["tobruk", "gambut", "knightsbridge", "hex-b", None], 2)
    game = positions.build_position(
        axis, allied, captured=_AXIS_ADVANCE_ZONES, turn=11, vp=(6, rng.choice([0, 6]))
    )
    return Transition([], game.state)


def count_pieces(state):
    """Return the zones, and any force whose seat has no side. Nothing is ever destroyed."""
    public_state = state.public_state
    orphaned_forces = [
        seat for seat in public_state.position.forces if public_state.get_side(seat) is None
    ]
    return sorted(public_state.position.held), orphaned_forces


def resample_hidden_state(state, seat, rng):
    if state.public_state.phase is not Phase.ORDERS or state.public_state.get_side(seat) is None:
        return state
    plans = [HOLD_PLAN, *(option.plan for option in list_march_options(GAME.get_view(state, seat)))]
    orders = {**state.orders, seat: rng.choice(plans)} if seat in state.orders else state.orders
    return state._replace(drafts={**state.drafts, seat: rng.choice(plans)}, orders=orders)


def choose_plausible_order(view, rng):
    public_state = view.public_state
    turn = public_state.turn - (rng.random() < 0.1)
    battle = len(public_state.battles) + rng.choice([1, 0, 0, 0, -1, -2, -99])
    zone, start = rng.choices([*public_state.map.zones_by_key, "Cairo", ""], k=2)
    result = BattleResult(rng.choice([*Side, None]), rng.randint(-1, 3), rng.choice([0, 0, 1, 99]))
    name, points = rng.choice(["First", "Company 1", " "]), rng.choice([0, 1500, 1500, 9000])
    return rng.choice(
        [
            o.Enlist(rng.choice(["axis", "allied", "neutral"])),
            o.Appoint(rng.randint(-1, len(public_state.participants) + 1)),
            o.SetLimit(points),
            o.Register(name, "recon", points, rng.choice(["Italian", "German", "Indian"])),
            o.Withdraw(name),
            o.Deploy(zone),
            o.Start(),
            o.March(turn, zone),
            o.March(turn, zone, start),
            o.Hold(turn),
            o.Send(turn),
            o.TimeUp(),
            o.Reorganize(turn, name, "armoured", points),
            o.Adjust(battle, rng.choice(list(ChartShift))),
            o.Elect(battle, accept=True),
            o.Report(battle, result),
            o.Confirm(battle, result),
            o.Dispute(battle),
            o.OfferDie(battle, rng.random() < 0.7),
            o.Hurry(battle),
            o.Settle(battle, rng.choice([result, None])),
            o.Correct(battle, result),
            o.Close(turn),
        ]
    )


def is_revealing_event(event):
    return isinstance(event, e.Resolved | e.Clashed | e.Settled)
