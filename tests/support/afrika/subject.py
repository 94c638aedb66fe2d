"""Afrika's `GameTestAdapter`, for the contract tests that every game shares."""

from engine.core.game import Transition
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika import orders as o
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.options import CounterattackRule
from tests.support.afrika import positions

GAME = AFRIKA
PACK = positions.PACK
WHOLE_GAMES, SET_POSITIONS = 1, 8
HAS_SECRETS = False

_HEXES_NEAR_BARDIA = [4009, 4010, 4011, 4109, 4110, 4111, 4112, 4209, 4210, 4211, 4311, 4312]


def create_random_position(rng):
    stacks, hexes = [], rng.sample(_HEXES_NEAR_BARDIA, 10)
    for side in Side:
        unit_ids = [unit.id for unit in positions.UNITS.values() if unit.side is side]
        rng.shuffle(unit_ids)
        stacks.append({hexes.pop(): "2SP"})
        for _ in range(4):
            words = [unit_ids.pop() for _ in range(rng.randint(1, 4))]
            stacks[-1][hexes.pop()] = " ".join(
                words + rng.sample(["box", "1SP"], rng.randint(0, 1))
            )
    options = (rng.choice(list(CounterattackRule)), *rng.choice([(), ("interactive", "malta")]))
    game = positions.build_position(*stacks, options=options, turn=7, air=(2, 2))
    return Transition([], game.state)


def count_pieces(state):
    """Return the units that are in play, eliminated or yet to arrive."""
    eliminated = [unit for unit, steps in state.steps.items() if steps == 0]
    waiting = [unit for unit in state.scenario.units if unit not in state.steps]
    return sorted([*state.positions, *eliminated, *waiting])


def choose_plausible_order(view, rng):
    state = view.public_state
    unit_ids = [*state.positions, "nobody", "polish", "recam"]
    locations = [*state.positions.values(), *state.dumps, *_HEXES_NEAR_BARDIA, -1, 0, 101, 10**9]
    units, unit = tuple(rng.choices(unit_ids, k=rng.randint(0, 2))), rng.choice(unit_ids)
    at, to, count = rng.choice(locations), rng.choice(locations), rng.randint(-1, 3)
    return rng.choice(
        [
            o.Move(units, to, count == 0),
            o.Truck(at, to, count),
            o.Ship(at, to, count, units),
            o.AssignLeader(rng.choice(["rommel", "oconnor", "nobody"]), unit),
            o.Replace(unit),
            o.CallUp(unit),
            o.RaidMalta(count),
            o.PlanSupply((at,), units, (to,)),
            o.Overrun(at, units, to, count),
            o.Attack(at, units, count),
            o.Barrage(at, unit),
            o.CommitAir(count),
            o.Lose(units),
            o.Retreat(to),
            o.Advance(((unit, to),)),
            o.Extend(is_accepted=True),
            o.EndPhase(),
        ]
    )


def is_revealing_event(event):
    return isinstance(
        event, e.Fought | e.DumpEntered | e.Barraged | e.LeaderRolled | e.LengthRolled
    )
