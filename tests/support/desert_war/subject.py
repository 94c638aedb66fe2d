"""The Desert War's `GameTestAdapter`, for the contract tests that every game shares."""

from engine.core.game import Transition
from engine.games.desert_war import events as e
from engine.games.desert_war import orders as o
from engine.games.desert_war.game import DESERT_WAR
from engine.games.desert_war.units import Side, UnitKind
from tests.support.desert_war import positions

GAME = DESERT_WAR
PACK = positions.PACK
WHOLE_GAMES, SET_POSITIONS = 4, 40
HAS_SECRETS = False

_UNIT_SPECS = ["1-1-6", "2-3-4", "4-4-7", "7-7-10", "3-5-6"]
_HEXES_NEAR_TOBRUCH = [column * 100 + row for column in range(12, 19) for row in range(2, 6)]


def create_random_position(rng):
    stacks = {side: {} for side in Side}
    for hex_id in rng.sample(_HEXES_NEAR_TOBRUCH, 8):
        specs = rng.choices(_UNIT_SPECS, k=rng.randint(1, 3))
        specs += rng.sample(["hq", "dump"], rng.randint(0, 2))
        stacks[rng.choice(list(Side))][hex_id] = " ".join(specs)
    game = positions.build_position(
        *stacks.values(), turn=rng.choice([37, 38]), unlimited_supply=False
    )
    return Transition([], game.public_state)


def count_pieces(public_state):
    """Return every unit id except those of dumps, which are created and removed during play."""
    initial_ids = public_state.scenario.initial_positions if public_state.turn == 0 else ()
    all_ids = (
        *initial_ids,
        *public_state.positions,
        *public_state.pending_arrivals,
        *public_state.eliminated,
    )
    return sorted(
        unit for unit in all_ids if public_state.scenario.units[unit].kind is not UnitKind.DUMP
    )


def choose_plausible_order(view, rng):
    public_state = view.public_state
    unit_ids = [*public_state.scenario.units, "nobody"]
    units = tuple(rng.choices(unit_ids, k=rng.randint(0, 2)))
    hex_id = rng.choice([*public_state.positions.values(), *_HEXES_NEAR_TOBRUCH, -1, 0, 101, 10**9])
    return rng.choice(
        [
            o.Move(units, hex_id),
            o.Attack(hex_id, units, rng.choice([None, rng.choice(unit_ids)])),
            o.Lose(units),
            o.Retreat(hex_id),
            o.Advance(units),
            o.EndTurn(),
        ]
    )


def is_revealing_event(event):
    return isinstance(event, e.Fought | e.ConvoySailed)
