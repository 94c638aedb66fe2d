"""Builds a ledger from the public state alone, for sampling when there is no history."""

from collections.abc import Iterator, Set

from engine.games.rommels_war.blocks import TROOP_KINDS, BlockKind, Face, Side
from engine.games.rommels_war.intel.constraints import AIR_KINDS, GROUND_KINDS
from engine.games.rommels_war.intel.ledger import DISORGANIZED, ORGANIZED, BlockLedger, Slot
from engine.games.rommels_war.intel.reserves import list_unaccounted_faces, subtract_items
from engine.games.rommels_war.state import PublicState

_ANY_KIND = frozenset(BlockKind)
_PLACEHOLDER_STRENGTH = 2

SlotObservation = tuple[Slot, Face | Set[BlockKind]]
"""A slot, with its face or the kinds that it could be."""


def build_fallback_ledger(public_state: PublicState, enemy: Side) -> BlockLedger:
    """Return a ledger of the pack's force, with placeholders if it has too few blocks."""
    observations = [
        stack_observation
        for location in public_state.stacks[enemy]
        for stack_observation in _iter_stack_observations(public_state, enemy, location)
    ]
    known = [(slot, face) for slot, face in observations if isinstance(face, Face)]
    hidden = [(slot, kinds) for slot, kinds in observations if not isinstance(kinds, Face)]
    unassigned, used = list_unaccounted_faces(public_state, enemy, (face for _, face in known)), []
    for _, kinds in sorted(hidden, key=lambda observation: len(observation[1])):
        placeholder = Face(
            BlockKind.INFANTRY if BlockKind.INFANTRY in kinds else BlockKind.AIR,
            _PLACEHOLDER_STRENGTH,
        )
        used.append(next((face for face in unassigned if face.kind in kinds), placeholder))
        unassigned = subtract_items(unassigned, used[-1:])
    hidden_faces = used + unassigned
    ledger = BlockLedger([*hidden_faces, *(face for _, face in known)], [])
    hidden_mask = (1 << len(hidden_faces)) - 1
    ledger.slots += [
        slot._replace(blocks=ledger.get_kind_mask(kinds) & hidden_mask) for slot, kinds in hidden
    ]
    ledger.slots += [Slot(hidden_mask)] * len(unassigned)
    ledger.slots += [
        slot._replace(blocks=1 << block) for block, (slot, _) in enumerate(known, len(hidden_faces))
    ]
    return ledger


def _iter_stack_observations(
    public_state: PublicState, enemy: Side, location: str
) -> Iterator[SlotObservation]:
    if enemy is public_state.mover and location in public_state.unresolved_battles:
        yield from _iter_attacker_observations(public_state, location)
        return
    stack, battle = public_state.stacks[enemy][location], public_state.battle
    slot = Slot(0, ORGANIZED | DISORGANIZED, at=location)
    forts = [Face(BlockKind.FORT, strength) for strength in stack.forts]
    revealed, kinds = [], _ANY_KIND
    if battle and battle.at == location and battle.defenders:
        revealed = subtract_items(battle.defenders, [*battle.eliminated, *forts])
        kinds = GROUND_KINDS if battle.reconnaissance else _ANY_KIND
    fighting = bool(battle and battle.at == location and battle.defenders)
    yield from ((slot._replace(face_up=True, shown=fighting), face) for face in forts)
    yield from ((slot._replace(shown=True), face) for face in revealed)
    yield from [(slot._replace(fled=True), _ANY_KIND)] * stack.fled
    yield from [(slot, kinds)] * (stack.size - len(forts) - len(revealed) - stack.fled)


def _iter_attacker_observations(
    public_state: PublicState, location: str
) -> Iterator[SlotObservation]:
    battle = (
        public_state.battle if public_state.battle and public_state.battle.at == location else None
    )
    groups = sum(
        1 << index
        for index, move in enumerate(public_state.turn_log.moves)
        if move.via and move.to == location
    )
    slot = Slot(0, groups=groups, at=location, moved=True)
    revealed = battle.attackers if battle else ()
    yield from ((slot._replace(shown=True), face) for face in revealed)
    for index in range(len(revealed), public_state.stacks[public_state.mover][location].size):
        yield (
            slot,
            AIR_KINDS if battle and battle.reconnaissance else _ANY_KIND if index else TROOP_KINDS,
        )
