"""The game state, partitioned by visibility.

`PublicState` is public, each `Army` is visible only to its owner, and a `Reserve` is hidden from
everyone.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from engine.core.game import SOLITAIRE, Decision, Outcome, Seat
from engine.core.record import Record
from engine.games.rommels_war.blocks import Block, Face, Side
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.standing_orders import BattlePlan
lazy from engine.games.rommels_war.pack import Pack


class GameOption(StrEnum):
    MULLIGAN = "mulligan"
    BIDDING = "bidding"
    FACE_UP_CARDS = "face-up-cards"
    SOLITAIRE = SOLITAIRE


class Question(StrEnum):
    BID = "bid"
    MULLIGAN = "mulligan"
    PLACE = "place"
    TURN = "turn"
    DEFEND = "defend"
    INTERCEPT = "intercept"
    WITHDRAW = "withdraw"
    LOSE = "lose"
    RETREAT = "retreat"


class Scenario(Record, frozen=True):
    """The pack's data and the match's options, which are constant during a game."""

    board: Board
    turns: tuple[str, ...]
    base_forts: Mapping[Side, int]
    starts: Mapping[Side, tuple[str, ...]]
    draws: Mapping[Side, tuple[int, ...]]
    options: frozenset[str]
    forces: Mapping[Side, tuple[tuple[Face, int | None], ...]]
    """Every block's face with its fixed arrival turn, or None if it is drawn."""
    decks: Mapping[Side, tuple[int, ...]]
    solo_die: tuple[int, ...]

    @property
    def shows_cards(self) -> bool:
        return GameOption.FACE_UP_CARDS in self.options or GameOption.SOLITAIRE in self.options


class Stack(Record, frozen=True):
    """One side's blocks in one location, as the other side sees them."""

    size: int
    disorganized: int = 0
    forts: tuple[int, ...] = ()
    """The strengths of its face-up forts."""
    fled: int = 0


_EMPTY_STACK = Stack(0)


class March(Record, frozen=True, array_like=True):
    """The public part of a move or retreat."""

    side: Side
    size: int
    origin: str
    to: str
    via: str | None = None
    by_sea: bool = False
    sortie: bool = False


class MarchContext(Record, frozen=True):
    """A march, with the fields of the preceding `PublicState` that determine its path."""

    march: March
    is_retreat: bool
    mover: Side
    occupied: Mapping[Side, frozenset[str]]
    assaults: tuple[March, ...]


class TurnLog(Record, frozen=True):
    """The public moves, retreats and battles of one side's turn."""

    moves: tuple[March, ...] = ()
    retreats: tuple[March, ...] = ()
    battles: tuple[str, ...] = ()
    contexts: tuple[MarchContext, ...] = ()
    """One for each move and retreat, oldest first."""


class Battle(Record, frozen=True):
    """The battle being resolved. The faces are empty until both sides have revealed."""

    at: str
    reconnaissance: bool
    card: int = 0
    attackers: tuple[Face, ...] = ()
    defenders: tuple[Face, ...] = ()
    totals: tuple[int, int] | None = None
    eliminated: tuple[Face, ...] = ()
    die_bonus: int = 0
    """What the solitaire die adds to the defence."""


class PublicState(Record, frozen=True):
    """Everything that a spectator may know."""

    scenario: Scenario
    stacks: Mapping[Side, Mapping[str, Stack]]
    occupied: Mapping[Side, frozenset[str]]
    """Where each side has blocks, and its base."""
    losses: Mapping[Side, tuple[Face, ...]]
    bonus: Mapping[Side, int]
    """How many early draws the bidding gave each side."""
    sides: tuple[Side, ...] = ()
    """Each seat's side. Empty while they bid."""
    bids_tied: bool = False
    pending_decisions: tuple[Decision, ...] = ()
    turn: int = 0
    """0 during the set-up."""
    mover: Side = Side.AXIS
    isolated: tuple[str, ...] = ()
    """The mover's locations that had no land line when the turn began."""
    card: int | None = None
    """The mover's initiative card, once it is shown."""
    card_spent: bool = False
    turn_log: TurnLog = TurnLog()
    previous_turn_log: TurnLog = TurnLog()
    assaults: tuple[March, ...] = ()
    """The moves into battles that are still unresolved."""
    battle: Battle | None = None
    outcome: Outcome | None = None

    @property
    def board(self) -> Board:
        return self.scenario.board

    @property
    def unresolved_battles(self) -> list[str]:
        if len(self.assaults) == 1:
            return [self.assaults[0].to]
        locations = [march.to for march in self.assaults]
        return self.board.sort_locations(locations) if locations else []

    def get_seat(self, side: Side) -> Seat:
        return self.sides.index(side)

    def count_blocks(self, side: Side) -> int:
        return sum(stack.size for stack in self.stacks[side].values())


class Assault(NamedTuple):
    """A group that has entered an unresolved battle."""

    march: March
    blocks: tuple[str, ...]


class Army(Record, frozen=True):
    """The state that only one side may know."""

    blocks: Mapping[str, Block]
    """Its blocks on the board, by id."""
    hand: tuple[Block, ...] = ()
    """The opening draw, until it is placed."""
    mulligan: bool = False
    arrivals: tuple[str, ...] = ()
    card: int | None = None
    moved: frozenset[str] = frozenset()
    newly_disorganized: frozenset[str] = frozenset()
    """The ids of the blocks that were disorganized during the side's own current turn."""
    assaults: tuple[Assault, ...] = ()
    revealed: tuple[str, ...] = ()
    """The ids of the blocks selected for the battle being resolved."""
    plan: BattlePlan | None = None

    def get_blocks_at(self, location: str) -> list[Block]:
        return [block for block in self.blocks.values() if block.at == location]

    def get_blocks(self, ids: Iterable[str]) -> list[Block]:
        return [self.blocks[block_id] for block_id in ids]


class Reserve(Record, frozen=True):
    """The blocks and cards that a side has not yet drawn."""

    pool: tuple[Block, ...]
    due: tuple[tuple[Block, int], ...]
    """The blocks that arrive on a set turn, with that turn."""
    deck: tuple[int, ...]


class SideBid(NamedTuple):
    """A bid for a side."""

    side: Side
    blocks: int


class State(Record, frozen=True):
    public_state: PublicState
    armies: Mapping[Side, Army]
    reserves: Mapping[Side, Reserve]
    offers: Mapping[Seat, SideBid]
    """The sealed bids."""


def create_initial_state(pack: Pack, options: frozenset[str]) -> State:
    forces = {side: pack.get_force(side) for side in Side}
    scenario = Scenario(
        board=pack.map,
        turns=pack.turns,
        base_forts={side: force.base_fort for side, force in forces.items()},
        starts={side: force.start for side, force in forces.items()},
        draws={side: force.draws for side, force in forces.items()},
        options=options,
        solo_die=pack.solo_die,
        forces={side: tuple((b.face, turn) for b, turn in pack.list_blocks(side)) for side in Side},
        decks={side: force.cards for side, force in forces.items()},
    )
    public_state = PublicState(
        scenario,
        stacks={side: {} for side in Side},
        occupied={side: frozenset({force.base}) for side, force in forces.items()},
        losses=dict.fromkeys(Side, ()),
        bonus=dict.fromkeys(Side, 0),
    )
    reserves = {side: _create_reserve(pack, side) for side in Side}
    return State(public_state, {side: Army({}) for side in Side}, reserves, {})


def _create_reserve(pack: Pack, side: Side) -> Reserve:
    blocks = pack.list_blocks(side)
    return Reserve(
        pool=tuple(block for block, turn in blocks if turn is None),
        due=tuple((block, turn) for block, turn in blocks if turn is not None),
        deck=pack.get_force(side).cards,
    )


def with_stacks(public_state: PublicState, side: Side, blocks: Iterable[Block]) -> PublicState:
    """Return `public_state` with the stacks of `side` rebuilt from `blocks`."""
    cleared = public_state._replace(
        stacks={**public_state.stacks, side: {}},
        occupied={**public_state.occupied, side: frozenset({public_state.board.bases[side]})},
    )
    stacks, occupied = compute_stacks(cleared, side, (), blocks)
    return public_state._replace(stacks=stacks, occupied=occupied)


def compute_stacks(
    public_state: PublicState, side: Side, removed: Iterable[Block], added: Iterable[Block]
) -> tuple[Mapping[Side, Mapping[str, Stack]], Mapping[Side, frozenset[str]]]:
    """Return `stacks` and `occupied` after `side` loses `removed` and gains `added`."""
    stacks_by_side, occupied = {**public_state.stacks}, public_state.occupied
    stacks = {**stacks_by_side[side]}
    has_new_location = has_empty_location = False
    for block in added:
        if block.at in stacks:
            stacks[block.at] = _adjust_stack(stacks[block.at], block, 1)
        else:
            stacks[block.at] = _adjust_stack(_EMPTY_STACK, block, 1)
            has_new_location = True
    for block in removed:
        stack = stacks[block.at]
        if stack.size > 1:
            stacks[block.at] = _adjust_stack(stack, block, -1)
        else:
            del stacks[block.at]
            has_empty_location = True
    if has_new_location:
        # Sorted, because the blocks' own order is a secret.
        stacks = {location: stacks[location] for location in sorted(stacks)}
    if has_new_location or has_empty_location:
        occupied = {**occupied}
        occupied[side] = frozenset([*stacks, public_state.scenario.board.bases[side]])
    stacks_by_side[side] = stacks
    return stacks_by_side, occupied


def _adjust_stack(stack: Stack, block: Block, delta: int) -> Stack:
    """Return `stack` with `block` added (`delta` is 1) or removed (`delta` is -1)."""
    forts = stack.forts
    if block.face_up:
        strengths = [*forts]
        if delta > 0:
            strengths.append(block.face.strength)
        else:
            strengths.remove(block.face.strength)
        forts = tuple(sorted(strengths, reverse=True))
    return Stack(
        stack.size + delta,
        stack.disorganized + delta if block.disorganized else stack.disorganized,
        forts,
        stack.fled + delta if block.fled else stack.fled,
    )
