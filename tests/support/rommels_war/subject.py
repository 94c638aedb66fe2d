"""Rommel's War for the contract tests. See `tests.support.playthroughs.GameTestAdapter`."""

from collections import Counter
from random import Random

from engine.core.game import Seat, Transition
from engine.games.rommels_war import events as e
from engine.games.rommels_war import orders as o
from engine.games.rommels_war.blocks import TROOP_KINDS, Block, BlockKind, Face, Side, get_block_ids
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.position import create_position
from engine.games.rommels_war.state import (
    Army,
    Assault,
    Question,
    Reserve,
    SideBid,
    State,
    with_stacks,
)
from engine.games.rommels_war.views import View
from tests.support.rommels_war.positions import PACK

GAME = ROMMELS_WAR
WHOLE_GAMES, SET_POSITIONS = 24, 300
HAS_SECRETS = True
_LOCATIONS = list(PACK.map.locations)
_GROUND_KINDS = [kind for kind in BlockKind if kind is not BlockKind.AIR]


def create_random_position(rng: Random) -> Transition:
    kinds = [*BlockKind, *[BlockKind.AIR] * rng.choice([0, 4])]
    blocks: dict[Side, list[Block]] = {side: [] for side in Side}
    for location, side in _create_random_front(rng).items():
        for _ in range(rng.randint(1, 3)):
            face = _create_random_face(rng.choice(kinds), rng)
            face_up = face.kind is BlockKind.FORT and rng.random() < 0.3
            block_id = f"{side}:{len(blocks[side])}"
            blocks[side].append(Block(block_id, face, location, rng.random() < 0.1, face_up))
    cards = {side: rng.choices(range(3), k=2) for side in Side}
    return create_position(PACK, rng.choice([9, 10]), rng.choice(list(Side)), blocks, cards)


def _create_random_front(rng: Random) -> dict[str, Side]:
    """Return the side in each location: an uneven front, sometimes with Tobruk besieged."""
    line, distance = rng.randint(2, 6), PACK.map.distance[Side.AXIS]
    holders = {
        location: Side.AXIS if distance[location] + rng.uniform(-2, 2) < line else Side.ALLIED
        for location in rng.sample(_LOCATIONS, 10)
    }
    if rng.random() < 0.3:
        holders |= {"tobruk": Side.ALLIED, "el-adem": Side.AXIS, "bardia": Side.AXIS}
    return holders | {
        location: side for side, location in PACK.map.bases.items() if location in holders
    }


def _create_random_face(kind: BlockKind, rng: Random) -> Face:
    strength = rng.randint(2, 5)
    defence = strength + 2 if kind is BlockKind.ANTI_TANK else 0
    return Face(kind, strength, defence, reduced=rng.randint(0, 1) if kind is BlockKind.TANK else 0)


def count_pieces(state: State) -> Counter:
    counts: Counter = Counter()
    for side in Side:
        army, reserve = state.armies[side], state.reserves[side]
        alive = [*army.blocks.values(), *army.hand, *reserve.pool, *(b for b, _ in reserve.due)]
        for face in [*(block.face for block in alive), *state.public_state.losses[side]]:
            counts[side, "panzer" if face.is_panzer else face] += 1
    return counts


def resample_hidden_state(state: State, seat: Seat, rng: Random) -> State:
    if not state.public_state.sides:
        offer = SideBid(rng.choice(list(Side)), rng.randint(0, 5))
        sealed = {bidder: offer if bidder == seat else own for bidder, own in state.offers.items()}
        return state._replace(offers=sealed)
    side = state.public_state.sides[seat]
    army, reserve = _resample_army(state, side, rng), state.reserves[side]
    reserve = Reserve(
        pool=tuple(
            _resample_block(block, rng) for block in rng.sample(reserve.pool, len(reserve.pool))
        ),
        due=reserve.due,
        deck=tuple(rng.choices(range(3), k=len(reserve.deck))),
    )
    # The public state is rebuilt from the new blocks, so that any leak from them is detected.
    public_state = with_stacks(state.public_state, side, army.blocks.values())
    return State(public_state, {**state.armies, side: army}, {**state.reserves, side: reserve}, {})


def _resample_army(state: State, side: Side, rng: Random) -> Army:
    public_state, army = state.public_state, state.armies[side]
    old_ids = {*army.blocks, *army.moved, *army.newly_disorganized, *army.revealed, *army.arrivals}
    numbers = rng.sample(range(1000), len(old_ids))
    new_id = {
        block_id: f"new:{number}" for block_id, number in zip(sorted(old_ids), numbers, strict=True)
    }

    def rename_ids(ids):
        return tuple(new_id[block_id] for block_id in ids)

    blocks = {}
    for block in rng.sample(list(army.blocks.values()), len(army.blocks)):
        kinds = _list_possible_kinds(state, side, block)
        face = _create_random_face(rng.choice(kinds), rng) if kinds else block.face
        blocks[new_id[block.id]] = block._replace(id=new_id[block.id], face=face)
    card_is_secret = army.card is not None and public_state.card is None
    army = Army(
        blocks,
        hand=tuple(_resample_block(block, rng) for block in army.hand),
        mulligan=rng.random() < 0.5,
        arrivals=rename_ids(army.arrivals),
        card=rng.randrange(3) if card_is_secret else army.card,
        moved=frozenset(rename_ids(army.moved)),
        newly_disorganized=frozenset(rename_ids(army.newly_disorganized)),
        assaults=tuple(Assault(march, rename_ids(ids)) for march, ids in army.assaults),
        revealed=rename_ids(army.revealed),
    )
    if side is public_state.mover and public_state.pending_decisions[0].question == Question.DEFEND:
        troops = [
            block
            for block in army.get_blocks_at(public_state.battle.at)
            if block.face.kind in TROOP_KINDS
        ]
        army = army._replace(
            revealed=get_block_ids(rng.sample(troops, rng.randint(1, len(troops))))
        )
    return army


def _list_possible_kinds(state: State, side: Side, block: Block) -> list[BlockKind]:
    """Return the kinds that the opponent cannot rule out, or none if the face is visible."""
    army, battle, kind = state.armies[side], state.public_state.battle, block.face.kind
    in_battle = battle is not None and block.at == battle.at
    if block.face_up or (in_battle and battle.attackers and block.id in army.revealed):
        return []
    if any(block.id in ids for _, ids in army.assaults):
        return sorted(TROOP_KINDS) if kind in TROOP_KINDS else [kind]
    if in_battle and battle.reconnaissance and battle.attackers and not block.fled:
        return _GROUND_KINDS
    return list(BlockKind)


def _resample_block(block: Block, rng: Random) -> Block:
    return Block(f"{block.id}'", _create_random_face(rng.choice(list(BlockKind)), rng))


def choose_plausible_order(view: View, rng: Random) -> o.Order:
    blocks = list(view.army.blocks.values())
    battles = view.public_state.unresolved_battles
    location = rng.choice(battles or [block.at for block in blocks] or _LOCATIONS)
    candidate_ids = [
        *get_block_ids(view.army.get_blocks_at(location)),
        rng.choice(["axis:0", "allied:0", "x1", "a1"]),
    ]
    ids = tuple(rng.sample(candidate_ids, min(len(candidate_ids), rng.randint(1, 2))))
    destination, accept = (
        rng.choice([*PACK.map.links[location], rng.choice(_LOCATIONS)]),
        rng.random() < 0.5,
    )
    candidates = {
        Question.TURN: [
            o.Move(ids, destination, rng.choice([None, location])),
            o.Attack(location, ids, accept) if battles else o.Ship(ids[0]),
        ],
        Question.DEFEND: [o.Defend(ids), o.Defend(())],
        Question.INTERCEPT: [o.Intercept(accept)],
        Question.LOSE: [o.Lose(ids[0])],
        Question.RETREAT: [o.Retreat(destination)],
        Question.PLACE: [o.Place(ids)],
        Question.BID: [o.Bid(Side.AXIS, rng.randint(4, 7))],
    }
    out_of_turn_order = rng.choice([o.EndTurn(), o.Withdraw(accept), o.Mulligan(accept)])
    return rng.choice([*candidates.get(view.question, []), out_of_turn_order])


def is_revealing_event(event: e.Event) -> bool:
    return isinstance(event, e.BidsOpened | e.CardDrawn | e.Revealed | e.Scouted | e.Eliminated)
