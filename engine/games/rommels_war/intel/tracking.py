"""Tracks the enemy's blocks through a game's history, event by event."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import TROOP_KINDS, BlockKind, Face, Side
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.intel import constraints
from engine.games.rommels_war.intel.constraints import AIR_KINDS, GROUND_KINDS
from engine.games.rommels_war.intel.ledger import (
    DISORGANIZED,
    DUE,
    LOST,
    OFF_BOARD,
    ORGANIZED,
    POOL,
    BlockLedger,
    Slot,
)
from engine.games.rommels_war.state import March, PublicState, Scenario

_TRACKED_EVENT_TYPES = frozenset(
    {
        e.TurnBegan,
        e.Arrived,
        e.Moved,
        e.Attacked,
        e.Revealed,
        e.Scouted,
        e.Reduced,
        e.Eliminated,
        e.Retreated,
        e.BattleEnded,
        e.TurnEnded,
    }
)


@dataclass(frozen=True)
class _ScenarioKey:
    """A scenario as a cache key, made of the parts that tracking reads."""

    enemy: Side
    board: Board
    force: tuple[tuple[Face, int | None], ...]
    scenario: Scenario = field(compare=False)


def track_enemy(scenario: Scenario, enemy: Side, history: Sequence[e.Event]) -> BlockLedger:
    """Return the ledger after the complete `history`. It is cached, so it must not be mutated."""
    tracker = _create_tracker(_ScenarioKey(enemy, scenario.board, scenario.forces[enemy], scenario))
    for events in _split_by_turn(history):
        tracker = _advance_tracker(tracker, events)
    return tracker.ledger


def _split_by_turn(history: Sequence[e.Event]) -> Iterator[tuple[e.Event, ...]]:
    events: list[e.Event] = []
    for event in history:
        if type(event) in _TRACKED_EVENT_TYPES:
            events.append(event)
            if type(event) is e.TurnEnded:
                yield tuple(events)
                events = []
    yield tuple(events)


@lru_cache(maxsize=64)
def _create_tracker(key: _ScenarioKey) -> _Tracker:
    return _Tracker(key)


@lru_cache(maxsize=512)
def _advance_tracker(before: _Tracker, events: tuple[e.Event, ...]) -> _Tracker:
    """Return `before` after `events`. It is cached by turn, so only new events cost time."""
    tracker = before.copy_tracker()
    for event in events:
        tracker.process_event(event)
    return tracker


class _Tracker:
    def __init__(self, key: _ScenarioKey) -> None:
        self.enemy, self.force = key.enemy, key.force
        due = sum(1 << index for index, (_, turn) in enumerate(self.force) if turn is not None)
        pool = (1 << len(self.force)) - 1 - due
        slots = (
            Slot(1 << index, at=DUE) if due >> index & 1 else Slot(pool)
            for index in range(len(self.force))
        )
        self.ledger = BlockLedger((face for face, _ in self.force), slots, seen=due)
        self.own_counts = defaultdict[str, int](int)
        self.public_state = PublicState(key.scenario, stacks={}, occupied={}, losses={}, bonus={})
        """Only its turn, mover, isolated locations and assaults are maintained."""
        self.moves: tuple[March, ...] = ()
        self.battle_location, self.is_reconnaissance = "", False

    def copy_tracker(self) -> _Tracker:
        tracker = _Tracker.__new__(_Tracker)
        tracker.enemy, tracker.force = self.enemy, self.force
        tracker.ledger, tracker.own_counts = self.ledger.copy_ledger(), self.own_counts.copy()
        tracker.public_state, tracker.moves = self.public_state, self.moves
        tracker.battle_location = self.battle_location
        tracker.is_reconnaissance = self.is_reconnaissance
        return tracker

    def process_event(self, event: e.Event) -> None:
        """The most frequent events are tested first. A class pattern would be slower."""
        enemy = self.enemy
        if type(event) is e.Moved:
            if event.march.side is enemy:
                self._apply_deduction(self._handle_moved, event.march)
            self.moves += (event.march,)
            self._record_march(event.march)
        elif type(event) is e.TurnBegan:
            self.moves, self.public_state = (
                (),
                self.public_state._replace(
                    turn=event.turn, mover=event.side, isolated=event.isolated
                ),
            )
        elif type(event) is e.TurnEnded:
            if event.side is enemy:
                self._handle_turn_ended()
        elif type(event) is e.Arrived:
            if event.side is enemy:
                self._apply_deduction(self._handle_arrived, event.places)
            else:
                for location in event.places:
                    self.own_counts[location] += 1
        else:
            self._process_battle_event(event)

    def _process_battle_event(self, event: e.Event) -> None:
        enemy = self.enemy
        match event:
            case e.Attacked():
                if event.side is enemy:
                    self._apply_deduction(self._handle_attacked, event)
                self.battle_location, self.is_reconnaissance = event.at, event.reconnaissance
            case e.BattleEnded():
                self._handle_battle_ended(event.at)
            case e.Revealed() if event.side is enemy:
                self._apply_deduction(self._handle_defenders_revealed, event.defenders)
            case e.Revealed():
                self._apply_deduction(self._handle_attackers_revealed, event.attackers)
            case e.Retreated():
                if event.march.side is enemy:
                    self._apply_deduction(self._handle_retreated, event)
                self._record_march(event.march)
            case e.Eliminated() if event.side is enemy:
                self._apply_deduction(self._handle_eliminated, event)
            case e.Eliminated():
                self.own_counts[event.at] -= len(event.faces)
            case e.Reduced() if event.side is enemy:
                self._apply_deduction(self._handle_reduced, event)
            case e.Scouted():
                faces = event.seen if event.side is enemy else event.aircraft
                self._apply_deduction(self._handle_scouted, faces)

    def _apply_deduction[Fact](self, handler: Callable[[Fact], None], fact: Fact) -> None:
        """Call a `handler` that may narrow the masks of slots, and propagate the result."""
        earlier_masks = self.ledger.list_masks()
        handler(fact)
        self.ledger.propagate_constraints(earlier_masks)

    def _record_march(self, march: March) -> None:
        if march.side is not self.enemy:
            self.own_counts[march.origin] -= march.size
            self.own_counts[march.to] += march.size
        if march.via:
            assaults = (*self.public_state.assaults, march)
            self.public_state = self.public_state._replace(assaults=assaults)

    def _handle_turn_ended(self) -> None:
        slots = self.ledger.slots
        for index, slot in enumerate(slots):
            if slot.moved or slot.stance != ORGANIZED:
                stance = DISORGANIZED if slot.shaken else ORGANIZED
                slots[index] = slot._replace(stance=stance, moved=False, shaken=False)

    def _handle_battle_ended(self, location: str) -> None:
        ledger = self.ledger
        ledger.update_slots(ledger.find_slots_at(location), fled=False, groups=0)
        ledger.update_slots(self._find_revealed_slots(), shown=False)
        assaults = tuple([march for march in self.public_state.assaults if march.to != location])
        self.public_state = self.public_state._replace(assaults=assaults)

    def _handle_scouted(self, faces: Sequence[Face]) -> None:
        self.ledger.assign_faces(self._find_participating_slots(), faces)

    def _handle_reduced(self, event: e.Reduced) -> None:
        ledger = self.ledger
        ledger.merge_identical_slots(self._find_participating_slots(), [event.before])
        [index] = ledger.assign_faces(self._find_revealed_slots(), [event.before])
        ledger.faces[ledger.slots[index].blocks.bit_length() - 1] = event.after

    def _handle_eliminated(self, event: e.Eliminated) -> None:
        ledger = self.ledger
        indexes = ledger.find_slots_at(event.at)
        ledger.merge_identical_slots(indexes, event.faces)
        if event.cause == "battle":
            indexes = self._find_revealed_slots()
        lost_indexes = ledger.assign_faces(indexes, event.faces)
        ledger.update_slots(lost_indexes, at=LOST, shown=False, groups=0)

    def _build_public_state(self) -> PublicState:
        enemy, bases = self.enemy, self.public_state.board.bases
        enemy_locations = [slot.at for slot in self.ledger.slots if slot.at not in OFF_BOARD]
        own_locations = [location for location, count in self.own_counts.items() if count > 0]
        return self.public_state._replace(
            occupied={
                enemy: frozenset([*enemy_locations, bases[enemy]]),
                enemy.enemy: frozenset([*own_locations, bases[enemy.enemy]]),
            }
        )

    def _find_participating_slots(self) -> list[int]:
        return [
            index
            for index in self.ledger.find_slots_at(self.battle_location)
            if not self.ledger.slots[index].fled
        ]

    def _find_revealed_slots(self) -> list[int]:
        return [index for index, slot in enumerate(self.ledger.slots) if slot.shown]

    def _find_groups_at(self, location: str) -> dict[int, list[int]]:
        """Return the slots of each group in the battle in `location`, by the index of its move."""
        groups: dict[int, list[int]] = {}
        for index in self.ledger.find_slots_at(location):
            groups.setdefault(self.ledger.slots[index].groups.bit_length() - 1, []).append(index)
        return groups

    def _handle_arrived(self, locations: Sequence[str]) -> None:
        due = [
            index for index, (_, turn) in enumerate(self.force) if turn == self.public_state.turn
        ]
        drawn = self.ledger.split_slots(self.ledger.find_slots_at(POOL), len(locations) - len(due))
        for index, location in zip(drawn + due, locations, strict=True):
            self.ledger.update_slots([index], at=location)

    def _handle_moved(self, march: March) -> None:
        ledger, slots = self.ledger, self.ledger.slots
        movable = [
            index
            for index in ledger.find_slots_at(march.origin)
            if not (slots[index].moved or slots[index].face_up)
        ]
        if march.via:
            movable = [index for index in movable if slots[index].stance & ORGANIZED]
        speeds = constraints.infer_move_speeds(self._build_public_state(), march)
        group = ledger.split_slots(movable, march.size, constraints.get_speed_mask(ledger, speeds))
        constraints.constrain_speed(ledger, group, speeds)
        if march.via:
            constraints.constrain_battle_entry(ledger, group, ledger.find_slots_at(march.to))
            if march.sortie:
                groups = self._find_groups_at(march.to).items()
                earlier_slots = [
                    index
                    for move, group_slots in groups
                    if self.moves[move].sortie
                    for index in group_slots
                ]
                constraints.constrain_sortie(ledger, group, earlier_slots)
            ledger.update_slots(group, stance=ORGANIZED, groups=1 << len(self.moves))
        ledger.update_slots(group, at=march.to, moved=True)

    def _handle_attacked(self, event: e.Attacked) -> None:
        ledger = self.ledger
        if event.reconnaissance:
            ledger.constrain_all(ledger.find_slots_at(event.at), ledger.get_kind_mask(AIR_KINDS))
            return
        troops = ledger.get_kind_mask(TROOP_KINDS)
        candidates = [
            g
            for g in self._find_groups_at(event.at).values()
            if ledger.get_candidate_mask(g) & troops
        ]
        if len(candidates) == 1:
            ledger.constrain_some(candidates[0], 1, troops)

    def _handle_attackers_revealed(self, faces: Sequence[Face]) -> None:
        if any(face.kind is BlockKind.AIR for face in faces):
            constraints.constrain_air_mission(
                self.ledger, list(self._find_groups_at(self.battle_location).values())
            )
        self.ledger.update_slots(
            self.ledger.assign_faces(self._find_participating_slots(), faces), shown=True
        )

    def _handle_defenders_revealed(self, faces: Sequence[Face]) -> None:
        ledger = self.ledger
        # A fort that is already face up must not be matched to an identical hidden fort.
        defenders = sorted(
            self._find_participating_slots(), key=lambda index: not ledger.slots[index].face_up
        )
        ledger.merge_identical_slots(
            defenders, (face for face in faces if face.kind is BlockKind.FORT)
        )
        revealed = ledger.assign_faces(defenders, faces)
        for index, face in zip(revealed, faces, strict=True):
            ledger.update_slots([index], shown=True, face_up=face.kind is BlockKind.FORT)
        if self.is_reconnaissance:
            ledger.constrain_all(
                (index for index in defenders if index not in revealed),
                ledger.get_kind_mask(GROUND_KINDS),
            )

    def _handle_retreated(self, event: e.Retreated) -> None:
        ledger, march, public_state = self.ledger, event.march, self._build_public_state()
        group = ledger.find_slots_at(march.origin)
        ledger.update_slots(group, shown=False)
        if public_state.mover is self.enemy:
            blocked = public_state.occupied[self.enemy.enemy]
            vias = enumerate(move.via for move in self.moves)
            group_mask = sum(
                1 << move_index for move_index, via in vias if via == march.to or via in blocked
            )
            group = ledger.split_slots(
                [index for index in group if ledger.slots[index].groups & group_mask], march.size
            )
            ledger.update_slots(group, shaken=event.disorganized, groups=0)
        else:
            constraints.constrain_speed(
                ledger, group, constraints.infer_retreat_speeds(public_state, march)
            )
        stance = DISORGANIZED if event.disorganized else ORGANIZED
        ledger.update_slots(group, at=march.to, stance=stance, fled=event.into_battle)
