"""Builds a position of Rommel's War in one line, and gives orders in the rulebook's terms.

    game = build_position(axis={"gazala": "panzer5 inf3"}, allied={"el-adem": "at2/5 fort6^ inf2~"})
    game.attack_location("gazala", "el-adem", reveal="inf3")

A block is written as its kind and strength, then `^` if it is face up or `~` if it is
disorganized. Orders name it without the suffix. A side's second `inf3` is `inf3#2`.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import pytest

from engine.core.errors import UserError
from engine.core.game import PUBLIC, Transition
from engine.core.random_source import RandomSource, SeededRandomSource
from engine.games.rommels_war import orders as o
from engine.games.rommels_war.blocks import Block, BlockKind, Face, Side
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.position import FirstOptionRandomSource, create_position
from engine.games.rommels_war.rules import movement, retreat
from engine.games.rommels_war.views import View

AXIS, ALLIED = Side.AXIS, Side.ALLIED
FROZEN_PACK_PATH = Path(__file__).with_name("frozen.toml")
PACK = ROMMELS_WAR.parse_pack(tomllib.loads(FROZEN_PACK_PATH.read_text(encoding="utf-8")))

_KINDS_BY_ABBREVIATION = {
    "inf": BlockKind.INFANTRY,
    "tank": BlockKind.TANK,
    "panzer": BlockKind.TANK,
    "at": BlockKind.ANTI_TANK,
    "recon": BlockKind.RECON,
    "air": BlockKind.AIR,
    "fort": BlockKind.FORT,
}
_BLOCK_PATTERN = re.compile(r"(?P<name>(?P<kind>[a-z]+)(?P<strength>\d)(/(?P<defence>\d))?)[~^]*")
_PANZER_SECOND_STEP = 3


def build_position(
    axis: Mapping[str, str] | None = None,
    allied: Mapping[str, str] | None = None,
    *,
    side: Side = AXIS,
    turn: int = 1,
    card: int = 0,
    options: Sequence[str] = (),
) -> RommelsWarDriver:
    """Return the start of the turn of `side`, holding `card`. Every later card is 0."""
    blocks = {AXIS: _parse_blocks(AXIS, axis or {}), ALLIED: _parse_blocks(ALLIED, allied or {})}
    opening = create_position(PACK, turn, side, blocks, {side: [card]}, frozenset(options))
    return RommelsWarDriver(opening, FirstOptionRandomSource())


def start_new_game(*options: str, seed: int = 0) -> RommelsWarDriver:
    """Return a full game with the frozen pack, at its first decision."""
    random_source = SeededRandomSource(str(seed).encode())
    return RommelsWarDriver(
        ROMMELS_WAR.start_game(
            ROMMELS_WAR.create_initial_state(PACK, frozenset(options)), random_source
        ),
        random_source,
    )


def capture_user_error(action, *args, **kwargs) -> str:
    """Return the message of the `UserError` that `action` must raise."""
    with pytest.raises(UserError) as error_info:
        action(*args, **kwargs)
    return str(error_info.value)


def _parse_blocks(side: Side, stacks: Mapping[str, str]) -> list[Block]:
    blocks, name_counts = [], Counter[str]()
    for location, stack in stacks.items():
        assert location in PACK.map.locations, f"location {location} is not on the board"
        for token in stack.split():
            parts = _BLOCK_PATTERN.fullmatch(token)
            assert parts, f"{token} is not a block"
            name, kind = parts["name"], parts["kind"]
            name_counts[name] += 1
            block_id = f"{side}:{name}" + (f"#{name_counts[name]}" if name_counts[name] > 1 else "")
            reduced = _PANZER_SECOND_STEP if kind == "panzer" else 0
            face = Face(
                _KINDS_BY_ABBREVIATION[kind],
                int(parts["strength"]),
                int(parts["defence"] or 0),
                reduced,
            )
            blocks.append(
                Block(block_id, face, location, disorganized="~" in token, face_up="^" in token)
            )
    return blocks


def _get_block_name(block: Block) -> str:
    return block.id.rpartition(":")[2]


class RommelsWarDriver:
    """A running game, with its `state` and `events`. Orders are given for the awaited seat."""

    def __init__(self, opening: Transition, random_source: RandomSource) -> None:
        self.state = opening.state
        self.events = list(opening.events)
        self.random_source = random_source

    @property
    def public_state(self):
        return self.state.public_state

    @property
    def pending_decision(self):
        """The one open decision as (side, question), or None once the game is over."""
        if not self.public_state.pending_decisions:
            return None
        [(seat, question)] = self.public_state.pending_decisions
        return self.public_state.sides[seat], question

    @property
    def result(self):
        """The winning side and the level of its victory, or None."""
        outcome = ROMMELS_WAR.get_outcome(self.state)
        return outcome and (self.public_state.sides[outcome.winner], outcome.level)

    def get_side_view(self, side: Side | None = None) -> View:
        """Return the view of `side`, or the public view if it is None."""
        return ROMMELS_WAR.get_view(
            self.state, self.public_state.get_seat(side) if side else PUBLIC
        )

    def get_visible_events(self, side: Side | None = None) -> list:
        """Return the events so far, redacted for `side` or the public."""
        view = self.get_side_view(side)
        return [
            redacted for event in self.events if (redacted := ROMMELS_WAR.redact_event(event, view))
        ]

    def get_last_event(self, event_type: type):
        """Return the latest unredacted event of `event_type`."""
        return next(event for event in reversed(self.events) if isinstance(event, event_type))

    def format_stacks(self, side: Side) -> dict[str, str]:
        """Return the blocks of `side` in `build_position`'s notation, each stack sorted."""
        tokens_by_location: dict[str, list[str]] = {}
        for block in self.state.armies[side].blocks.values():
            suffix = "^" * block.face_up + "~" * block.disorganized
            tokens_by_location.setdefault(block.at, []).append(_get_block_name(block) + suffix)
        return {
            location: " ".join(sorted(tokens)) for location, tokens in tokens_by_location.items()
        }

    def get_ids(self, names: str, side: Side | None = None) -> tuple[str, ...]:
        """Return the engine's ids for the blocks `names` of `side`, by default the awaited side."""
        return tuple(f"{side or self._awaited_side}:{name}" for name in names.split())

    def get_routes(self, blocks: str) -> dict[str, tuple[str, ...]]:
        """Return the legal destinations of `blocks`, with the `via` options of each."""
        view = self.get_side_view(self._awaited_side)
        return dict(movement.find_legal_routes(view, view.army.get_blocks(self.get_ids(blocks))))

    @property
    def retreat_options(self) -> set[str]:
        """Where the retreat being awaited may end."""
        assert self.pending_decision[1] == "retreat"
        return set(retreat.list_retreat_options(self.get_side_view(self._awaited_side)))

    def submit_order(self, order: o.Order, seat: int | None = None) -> None:
        if seat is None:
            seat = (
                self.public_state.pending_decisions[0].seat
                if self.public_state.pending_decisions
                else 0
            )
        events, self.state = ROMMELS_WAR.execute_order(self.state, seat, order, self.random_source)
        self.events += events

    def move_blocks(self, blocks: str, destination: str, via: str | None = None) -> None:
        self.submit_order(o.Move(self.get_ids(blocks), destination, via))

    def ship_block(self, block: str) -> None:
        self.submit_order(o.Ship(*self.get_ids(block)))

    def enter_battle(self, origin: str, destination: str) -> None:
        """Move every block in `origin` into the adjacent enemy location `destination`."""
        self.move_blocks(self._get_names_at(origin), destination, via=origin)

    def declare_attack(self, location: str, reveal: str | None = None, card: bool = False) -> None:
        """Attack with blocks that have already entered, by default revealing them all."""
        names = self._get_names_at(location) if reveal is None else reveal
        self.submit_order(o.Attack(location, self.get_ids(names), card))

    def attack_location(
        self, origin: str, destination: str, reveal: str | None = None, card: bool = False
    ) -> None:
        self.enter_battle(origin, destination)
        self.declare_attack(destination, reveal, card)

    def reveal_defenders(self, reveal: str | None = None) -> None:
        """Answer an attack, by default revealing everything that takes part."""
        names = self._get_names_at(self.public_state.battle.at) if reveal is None else reveal
        self.submit_order(o.Defend(self.get_ids(names)))

    def defend_and_fight(self, reveal: str | None = None) -> None:
        """Reveal the defenders, and decline any withdrawal that either side is offered."""
        self.reveal_defenders(reveal)
        if self.pending_decision and self.pending_decision[1] == "withdraw":
            self.answer_withdrawal(accept=False)

    def answer_interception(self, accept: bool = True) -> None:
        self.submit_order(o.Intercept(accept))

    def answer_withdrawal(self, accept: bool = True) -> None:
        self.submit_order(o.Withdraw(accept))

    def lose_block(self, block: str) -> None:
        self.submit_order(o.Lose(*self.get_ids(block)))

    def retreat_to(self, destination: str) -> None:
        self.submit_order(o.Retreat(destination))

    def end_turn(self) -> None:
        self.submit_order(o.EndTurn())

    @property
    def _awaited_side(self) -> Side:
        return (
            self.public_state.sides[self.public_state.pending_decisions[0].seat]
            if self.public_state.pending_decisions
            else AXIS
        )

    def _get_names_at(self, location: str) -> str:
        return " ".join(
            _get_block_name(b)
            for b in self.state.armies[self._awaited_side].get_blocks_at(location)
            if not b.fled
        )
