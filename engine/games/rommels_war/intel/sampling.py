"""Determinisation: samples a full state that is consistent with one player's knowledge."""

from collections.abc import Mapping, Sequence
from random import Random

from engine.core.game import Seat
from engine.games.rommels_war.blocks import (
    TROOP_KINDS,
    Block,
    BlockKind,
    Face,
    Side,
    are_all_aircraft,
    get_block_ids,
    has_troops,
)
from engine.games.rommels_war.intel.knowledge import Intel
from engine.games.rommels_war.intel.ledger import DISORGANIZED, DUE, LOST, POOL, Slot
from engine.games.rommels_war.intel.matching import find_perfect_matching
from engine.games.rommels_war.intel.solitaire import sample_solitaire_forces
from engine.games.rommels_war.rules import combat
from engine.games.rommels_war.rules.setup import MAX_BID
from engine.games.rommels_war.state import (
    Army,
    Assault,
    GameOption,
    PublicState,
    Reserve,
    SideBid,
    State,
)
from engine.games.rommels_war.views import View

_MAX_SAMPLE_ATTEMPTS = 200
_PLACEHOLDER_FACE = Face(BlockKind.INFANTRY, 2)


def sample_state(intel: Intel, rng: Random) -> State:
    """Return a playable state that gives the seat its current view. Enemy ids are synthetic."""
    view, enemy, public_state = intel.view, intel.enemy, intel.view.public_state
    army, pool = sample_solitaire_forces(intel, rng) or _sample_valid_forces(intel, rng)
    cards = _shuffle_cards(intel.cards[enemy].unseen, rng)
    if public_state.turn and enemy is public_state.mover:
        card = cards.pop() if public_state.card is None and cards else public_state.card or 0
        army = army._replace(card=card)
    elif public_state.sides and not public_state.turn and not army.blocks:
        hand_size = len(public_state.scenario.starts[enemy])
        redraws = GameOption.MULLIGAN in public_state.scenario.options and rng.random() < 0.5
        army, pool = Army({}, tuple(pool[:hand_size]), redraws), pool[hand_size:]
    own_reserve, own_cards = intel.own_reserve, intel.cards[enemy.enemy]
    reserves = {
        enemy: Reserve(tuple(pool), intel.due[enemy], tuple(cards[: intel.cards[enemy].in_deck])),
        enemy.enemy: Reserve(
            tuple(sorted(own_reserve.pool, key=lambda _: rng.random())),
            own_reserve.due,
            tuple(_shuffle_cards(own_cards.unseen, rng)[: own_cards.in_deck]),
        ),
    }
    return State(
        public_state, {enemy: army, enemy.enemy: view.army}, reserves, _sample_bids(view, rng)
    )


def _shuffle_cards(cards: Sequence[int], rng: Random) -> list[int]:
    return sorted(cards, key=lambda _: rng.random())


def _sample_bids(view: View, rng: Random) -> dict[Seat, SideBid]:
    if view.public_state.sides or view.seat is None:
        return {}
    offers = {view.seat: view.offer} if view.offer else {}
    if all(decision.seat == view.seat for decision in view.public_state.pending_decisions):
        offers[1 - view.seat] = SideBid(rng.choice(list(Side)), rng.randint(0, MAX_BID))
    return offers


def _sample_valid_forces(intel: Intel, rng: Random) -> tuple[Army, list[Block]]:
    """Return the enemy's army and pool."""
    public_state = intel.view.public_state
    if not public_state.assaults or intel.enemy is not public_state.mover:
        return _sample_forces(intel, rng)
    # Slots cannot express "aircraft alone or with troops", so samples that violate it are rejected.
    for _ in range(_MAX_SAMPLE_ATTEMPTS):
        army, pool = _sample_forces(intel, rng)
        if _are_assaults_legal(army, public_state):
            break
    else:
        army = _with_troops_in_every_battle(army, public_state)
    if public_state.battle and not public_state.battle.attackers:
        army = army._replace(
            revealed=_sample_revealed_attackers(army, public_state, public_state.battle.at, rng)
        )
    return army, pool


def _sample_forces(intel: Intel, rng: Random) -> tuple[Army, list[Block]]:
    public_state, enemy, faces = intel.view.public_state, intel.enemy, intel.ledger.faces
    blocks, pool, prefix = {}, [], f"{enemy}?"
    slots_by_id: dict[str, Slot] = {}
    for slot, block_index in zip(
        intel.ledger.slots, intel.sampler.sample_matching(rng), strict=True
    ):
        block_id = prefix + str(block_index)
        if slot.at == POOL:
            pool.append(Block(block_id, faces[block_index]))
        elif slot.at != LOST and slot.at != DUE:
            is_disorganized = slot.stance == DISORGANIZED
            blocks[block_id] = Block(
                block_id, faces[block_index], slot.at, is_disorganized, slot.face_up, slot.fled
            )
            slots_by_id[block_id] = slot
    for block_id in _sample_disorganized_ids(slots_by_id, public_state, enemy, rng):
        blocks[block_id] = blocks[block_id]._replace(disorganized=True)
    revealed_ids = (
        tuple(block_id for block_id, slot in slots_by_id.items() if slot.shown)
        if public_state.battle
        else ()
    )
    army = Army(blocks, revealed=revealed_ids)
    if enemy is public_state.mover:
        army = army._replace(
            moved=frozenset(block_id for block_id, slot in slots_by_id.items() if slot.moved),
            newly_disorganized=frozenset(
                block_id for block_id, slot in slots_by_id.items() if slot.shaken
            ),
            assaults=_build_assaults(slots_by_id, public_state),
        )
    return army, [] if intel.is_set_position else pool


def _sample_disorganized_ids(
    slots_by_id: Mapping[str, Slot], public_state: PublicState, enemy: Side, rng: Random
) -> list[str]:
    """Return enough possibly disorganized blocks to reach each stack's public count."""
    chosen: list[str] = []
    for location, stack in public_state.stacks[enemy].items():
        if stack.disorganized:
            stances = {
                block_id: s.stance
                for block_id, s in slots_by_id.items()
                if s.at == location and s.stance & DISORGANIZED
            }
            if uncertain_ids := [
                block_id for block_id, stance in stances.items() if stance != DISORGANIZED
            ]:
                chosen += rng.sample(
                    uncertain_ids, stack.disorganized - len(stances) + len(uncertain_ids)
                )
    return chosen


def _build_assaults(
    slots_by_id: Mapping[str, Slot], public_state: PublicState
) -> tuple[Assault, ...]:
    ids = [block_id for block_id, slot in slots_by_id.items() if slot.groups]
    if not ids:
        return ()
    moves = public_state.turn_log.moves
    # An earlier, identical move may have had its battle already, so count from the end.
    pending = [
        move_index
        for move_index, move in enumerate(moves)
        if moves[move_index:].count(move) <= public_state.assaults.count(move)
    ]
    move_indexes = [move_index for move_index in pending for _ in range(moves[move_index].size)]
    masks = [
        sum((slots_by_id[block_id].groups >> index & 1) << i for i, block_id in enumerate(ids))
        for index in move_indexes
    ]
    matching = find_perfect_matching(masks) if len(move_indexes) == len(ids) else None
    members = list(zip(ids, matching or (), strict=False))
    return tuple(
        Assault(
            moves[move_index],
            tuple(
                block_id
                for block_id, slot_index in members
                if move_indexes[slot_index] == move_index
            ),
        )
        for move_index in pending
    )


def _are_assaults_legal(army: Army, public_state: PublicState) -> bool:
    locations_with_troops: set[str] = set()
    sorties = []
    for march, ids in army.assaults:
        group = army.get_blocks(ids)
        if has_troops(group):
            locations_with_troops.add(march.to)
        elif march.to not in locations_with_troops and not are_all_aircraft(group):
            return False
        if march.sortie:
            sorties.append(are_all_aircraft(group))
    battle = public_state.battle
    lacks_troops = (
        battle is not None and not battle.reconnaissance and battle.at not in locations_with_troops
    )
    return not lacks_troops and len(set(sorties)) == len(sorties)


def _with_troops_in_every_battle(army: Army, public_state: PublicState) -> Army:
    """Return `army` with a placeholder block in each battle that lacks troops, as a fallback."""
    blocks = dict(army.blocks)
    for location in public_state.unresolved_battles:
        group = army.get_blocks_at(location)
        is_reconnaissance = (
            public_state.battle
            and public_state.battle.at == location
            and public_state.battle.reconnaissance
        )
        if not is_reconnaissance and not has_troops(group):
            blocks[group[0].id] = group[0]._replace(face=_PLACEHOLDER_FACE)
    return army._replace(blocks=blocks)


def _sample_revealed_attackers(
    army: Army, public_state: PublicState, location: str, rng: Random
) -> tuple[str, ...]:
    """Return the ids that the attacker chose to reveal: usually all, as players do."""
    allowed = combat.list_revealable_blocks(
        View(public_state, None, public_state.mover, army, None), location
    )
    troops = [block for block in allowed if block.face.kind in TROOP_KINDS]
    if not troops or rng.random() < 0.75:
        return get_block_ids(allowed)
    leader = rng.choice(troops)
    return get_block_ids(block for block in allowed if block is leader or rng.random() < 0.5)
