"""Builds Afrika positions with the frozen pack, and plays orders in them with scripted dice."""

import json
import tomllib
from functools import cache
from pathlib import Path

from assets import ASSETS_DIRECTORY
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika import orders as o
from engine.games.afrika.board import OFF_MAP_NAMES
from engine.games.afrika.event_recorder import AfrikaRecorder
from engine.games.afrika.game import AFRIKA
from engine.games.afrika.rules import turn_sequence
from engine.games.afrika.scenario import Dump
from engine.games.afrika.state import create_initial_state

STANDARD_SOURCE = (ASSETS_DIRECTORY / "packs" / "afrika.toml").read_text("utf-8")
STANDARD_PACK = AFRIKA.parse_pack(tomllib.loads(STANDARD_SOURCE))
PACK_SOURCE = (
    f"combat = {json.dumps(STANDARD_PACK.combat)}\n"
    + Path(__file__).with_name("frozen.toml").read_text("utf-8")
    + STANDARD_SOURCE[STANDARD_SOURCE.index("\n[map]") :]
)
PACK = AFRIKA.parse_pack(tomllib.loads(PACK_SOURCE))
UNITS = {unit.id: unit for unit in PACK.list_units()}
RACE = "race-for-tobruk"

_OFF_MAP_BY_NAME = {name: location for location, name in OFF_MAP_NAMES.items()}


def resolve_location(location):
    """Return the location with the name or number `location`."""
    if isinstance(location, int):
        return location
    return _OFF_MAP_BY_NAME.get(location) or PACK.board.terrain.resolve_location(location, "test")


@cache
def get_scenario(*options):
    return PACK.build_scenario(frozenset(options))


class ScriptedDice:
    """Returns the queued dice in order, and then fours."""

    def __init__(self):
        self.queue = []

    def draw_index(self, stream, counter, option_count):
        return (self.queue.pop(0) if self.queue else 4) - 1


class GameDriver:
    """Holds a state, and plays orders for whichever side is asked."""

    def __init__(self, state):
        self.state, self.dice, self.events = state, ScriptedDice(), []

    @property
    def decision(self):
        pending = self.state.pending_decision
        return pending and (pending.side.value, pending.question.value)

    @property
    def view(self):
        return AFRIKA.get_view(self.state, self.state.pending_decision.side.seat)

    def execute_orders(self, *orders, dice=(), roll=None):
        """Play `orders`, each followed by any forced answers. `roll` is a total of two dice."""
        self.dice.queue += [roll // 2, roll - roll // 2] if roll else dice
        for order in orders:
            while order:
                seat = self.state.pending_decision.side.seat
                events, self.state = AFRIKA.execute_order(self.state, seat, order, self.dice)
                self.events += events
                order = self.decision and AFRIKA.get_forced_order(self.view)
        return self

    def follow_standing_orders(self, *standing_orders):
        while self.decision and (advice := AFRIKA.get_adjutant_advice(self.view, standing_orders)):
            self.execute_orders(advice.order)
        return self

    def pass_turns(self, count):
        """End `count` player turns, declining every reaction."""
        for _ in range(count):
            self.execute_orders(o.EndTurn())
            if self.decision and self.decision[1] == "react":
                self.execute_orders(o.EndPhase())
        return self

    def update_state(self, **changes):
        self.state = self.state._replace(**changes)
        return self

    def list_events(self, event_type):
        return [event for event in self.events if isinstance(event, event_type)]


def start_scenario(*options):
    game = GameDriver(create_initial_state(get_scenario(*options)))
    game.events, game.state = AFRIKA.start_game(game.state, game.dice)
    return game


def build_position(
    axis=None, allied=None, *, options=(), side="axis", phase="movement", turn=None, air=(0, 0)
):
    """Return a game at the start of a phase, with no reinforcement to come.

    `axis` and `allied` map locations to words: a unit id, with "*" if it is one step down and "!"
    if it is unsupplied; a leader, who joins the unit before him; "box"; or supply such as "2SP".
    """
    scenario = _get_open_scenario(*options)
    state = create_initial_state(scenario)
    positions, steps, dumps, boxes, escorts, unsupplied = {}, {}, {}, {}, {}, []
    control = dict(state.control)
    for owner, stacks in zip(Side, (axis or {}, allied or {}), strict=True):
        for name, words in stacks.items():
            at = resolve_location(name)
            if at in control:
                control[at] = owner
            for word in words.split():
                if word == "box":
                    boxes[at] = owner
                elif word.endswith("SP"):
                    dumps[at] = Dump(owner, int(word[:-2]))
                elif word in scenario.leaders:
                    escorts[word] = list(positions)[-1]
                else:
                    unit = word.rstrip("*!")
                    positions[unit], steps[unit] = at, UNITS[unit].max_steps - word.count("*")
                    unsupplied += [unit] * word.count("!")
    state = state._replace(
        positions=positions,
        steps=steps,
        dumps=dumps,
        boxes=boxes,
        escorts=escorts,
        control=control,
        unsupplied_ids=tuple(unsupplied),
    )
    state = AFRIKA.apply_event(state, e.TurnBegan(turn or scenario.first_turn, Side(side)))
    recorder = AfrikaRecorder(state._replace(air=dict(zip(Side, air, strict=True))), ScriptedDice())
    turn_sequence.begin_phase(recorder, e.Phase(phase))
    turn_sequence.continue_play(recorder)
    return GameDriver(recorder.state)


@cache
def _get_open_scenario(*options):
    """Return the scenario with the counters of both scenarios, none of which is ever due."""
    scenario, opening = get_scenario(*options), get_scenario()
    never = next(iter(scenario.deployments.values()))._replace(turn=99)
    deployments = dict.fromkeys([*UNITS, *opening.leaders], never)
    return scenario.__replace__(units=UNITS, leaders=opening.leaders, deployments=deployments)
