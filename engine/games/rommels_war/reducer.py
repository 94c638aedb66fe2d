"""Applies events to the state. It contains no rules and no randomness."""

from collections.abc import Callable
from typing import Any

from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import SIDES, Block, Side
from engine.games.rommels_war.state import (
    Army,
    Assault,
    Battle,
    March,
    MarchContext,
    PublicState,
    Reserve,
    State,
    TurnLog,
    compute_stacks,
)

_EMPTY_TURN_LOG = TurnLog()


class StateBuilder:
    """The fields of a `State`, which reducers reassign. The values themselves are immutable.

    One builder serves all the events of an order, so only the final `State` is created.
    """

    __slots__ = ("armies", "offers", "public_state", "reserves")

    def __init__(self, state: State) -> None:
        self.public_state = state.public_state
        self.armies = state.armies
        self.reserves = state.reserves
        self.offers = state.offers

    @property
    def state(self) -> State:
        return State(self.public_state, self.armies, self.reserves, self.offers)

    def set_army(self, side: Side, army: Army) -> None:
        self.armies = armies = {**self.armies}
        armies[side] = army

    def set_reserve(self, side: Side, reserve: Reserve) -> None:
        self.reserves = reserves = {**self.reserves}
        reserves[side] = reserve


def apply_event(state: State, event: e.Event) -> State:
    builder = StateBuilder(state)
    REDUCERS[type(event)](builder, event)
    return builder.state


def _put_blocks(builder: StateBuilder, side: Side, army: Army, changed: list[Block]) -> None:
    """Set the army of `side` to `army` with `changed` added or replaced, and update its stacks."""
    if changed:
        blocks, replaced = {**army.blocks}, []
        for block in changed:
            if block.id in blocks:
                replaced.append(blocks[block.id])
            blocks[block.id] = block
        army = army._replace(blocks=blocks)
        stacks, occupied = compute_stacks(builder.public_state, side, replaced, changed)
        builder.public_state = builder.public_state._replace(stacks=stacks, occupied=occupied)
    builder.set_army(side, army)


def _apply_asked(builder: StateBuilder, event: e.Asked) -> None:
    builder.public_state = builder.public_state._replace(pending_decisions=event.decisions)


def _apply_bid_sealed(builder: StateBuilder, event: e.BidSealed) -> None:
    builder.offers = {**builder.offers, event.seat: event.offer}


def _apply_bids_opened(builder: StateBuilder, event: e.BidsOpened) -> None:
    builder.public_state = builder.public_state._replace(bids_tied=event.tied)
    builder.offers = {}


def _apply_sides_taken(builder: StateBuilder, event: e.SidesTaken) -> None:
    bonus = {side: event.bonuses[event.sides.index(side)] for side in SIDES}
    builder.public_state = builder.public_state._replace(sides=event.sides, bonus=bonus)


def _apply_hand_drawn(builder: StateBuilder, event: e.HandDrawn) -> None:
    army, reserve = builder.armies[event.side], builder.reserves[event.side]
    pool = {block.id: block for block in reserve.pool}
    hand = tuple([pool.pop(block_id) for block_id in event.blocks])
    builder.set_reserve(event.side, reserve._replace(pool=(*pool.values(), *army.hand)))
    builder.set_army(event.side, army._replace(hand=hand))


def _apply_mulligan_chosen(builder: StateBuilder, event: e.MulliganChosen) -> None:
    builder.set_army(event.side, builder.armies[event.side]._replace(mulligan=event.accept))


def _apply_arrived(builder: StateBuilder, event: e.Arrived) -> None:
    side, ids = event.side, event.blocks
    reserve = builder.reserves[side]
    pool = tuple([block for block in reserve.pool if block.id not in ids])
    due = reserve.due and tuple([due for due in reserve.due if due[0].id not in ids])
    builder.set_reserve(side, Reserve(pool, due, reserve.deck))
    arrived = list(map(Block, ids, event.faces, event.places, strict=True))
    _put_blocks(builder, side, builder.armies[side]._replace(hand=(), arrivals=ids), arrived)


def _apply_turn_began(builder: StateBuilder, event: e.TurnBegan) -> None:
    builder.public_state = builder.public_state._replace(
        turn=event.turn,
        mover=event.side,
        isolated=event.isolated,
        card=None,
        card_spent=False,
        turn_log=_EMPTY_TURN_LOG,
        previous_turn_log=builder.public_state.turn_log,
    )


def _apply_card_drawn(builder: StateBuilder, event: e.CardDrawn) -> None:
    side = event.side
    reserve = builder.reserves[side]
    if deck := [*reserve.deck]:
        deck.remove(event.value)
        builder.set_reserve(side, Reserve(reserve.pool, reserve.due, tuple(deck)))
    if builder.public_state.scenario.shows_cards:
        builder.public_state = builder.public_state._replace(card=event.value)
    builder.set_army(side, builder.armies[side]._replace(card=event.value))


def _apply_card_spent(builder: StateBuilder, event: e.CardSpent) -> None:
    builder.public_state = builder.public_state._replace(card=event.value, card_spent=True)


def _log_march(public_state: PublicState, march: March, is_retreat: bool) -> TurnLog:
    log = public_state.turn_log
    context = MarchContext(
        march, is_retreat, public_state.mover, public_state.occupied, public_state.assaults
    )
    contexts = (*log.contexts, context)
    if is_retreat:
        return TurnLog(log.moves, (*log.retreats, march), log.battles, contexts)
    return TurnLog((*log.moves, march), log.retreats, log.battles, contexts)


def _apply_moved(builder: StateBuilder, event: e.Moved) -> None:
    public_state, march, ids = builder.public_state, event.march, event.blocks
    side, army = march.side, builder.armies[march.side]
    blocks, before, after = {**army.blocks}, [], []
    for block_id in ids:
        before.append(block := blocks[block_id])
        blocks[block_id] = block = block._replace(at=march.to)
        after.append(block)
    stacks, occupied = compute_stacks(public_state, side, before, after)
    public_state = public_state._replace(
        stacks=stacks, occupied=occupied, turn_log=_log_march(public_state, march, False)
    )
    army = army._replace(blocks=blocks, moved=army.moved.union(ids))
    if march.via is not None:
        public_state = public_state._replace(assaults=(*public_state.assaults, march))
        army = army._replace(assaults=(*army.assaults, Assault(march, ids)))
    builder.public_state = public_state
    builder.set_army(side, army)


def _apply_attacked(builder: StateBuilder, event: e.Attacked) -> None:
    turn_log = builder.public_state.turn_log
    builder.public_state = builder.public_state._replace(
        battle=Battle(event.at, event.reconnaissance, event.card),
        turn_log=turn_log._replace(battles=(*turn_log.battles, event.at)),
    )
    builder.set_army(event.side, builder.armies[event.side]._replace(revealed=event.blocks))


def _apply_rolled(builder: StateBuilder, event: e.Rolled) -> None:
    if battle := builder.public_state.battle:
        battle = battle._replace(die_bonus=event.adds or 0)
        builder.public_state = builder.public_state._replace(battle=battle)


def _apply_planned(builder: StateBuilder, event: e.Planned) -> None:
    builder.set_army(event.side, builder.armies[event.side]._replace(plan=event.plan))


def _apply_revealed(builder: StateBuilder, event: e.Revealed) -> None:
    if battle := builder.public_state.battle:
        battle = battle._replace(attackers=event.attackers, defenders=event.defenders)
        builder.public_state = builder.public_state._replace(battle=battle)
    army = builder.armies[event.side]._replace(revealed=event.blocks)
    forts = [army.blocks[block_id]._replace(face_up=True) for block_id in event.fixed]
    _put_blocks(builder, event.side, army, forts)


def _apply_fought(builder: StateBuilder, event: e.Fought) -> None:
    if battle := builder.public_state.battle:
        battle = battle._replace(totals=(event.attack, event.defence))
        builder.public_state = builder.public_state._replace(battle=battle)


def _apply_reduced(builder: StateBuilder, event: e.Reduced) -> None:
    army = builder.armies[event.side]
    _put_blocks(builder, event.side, army, [army.blocks[event.block]._replace(face=event.after)])


def _apply_eliminated(builder: StateBuilder, event: e.Eliminated) -> None:
    public_state, side = builder.public_state, event.side
    army, battle = builder.armies[side], public_state.battle
    blocks, losses = {**army.blocks}, {**public_state.losses}
    losses[side] += event.faces
    eliminated = [blocks.pop(block_id) for block_id in event.blocks]
    stacks, occupied = compute_stacks(public_state, side, eliminated, ())
    builder.public_state = public_state._replace(
        stacks=stacks,
        occupied=occupied,
        losses=losses,
        battle=battle and battle._replace(eliminated=event.faces),
    )
    builder.set_army(side, army._replace(blocks=blocks))


def _apply_retreated(builder: StateBuilder, event: e.Retreated) -> None:
    public_state, march = builder.public_state, event.march
    army = builder.armies[march.side]
    group = [
        block._replace(at=march.to, disorganized=event.disorganized, fled=event.into_battle)
        for block in army.get_blocks(event.blocks)
    ]
    if event.disorganized and march.side is public_state.mover:
        army = army._replace(newly_disorganized=army.newly_disorganized.union(event.blocks))
    builder.public_state = public_state._replace(turn_log=_log_march(public_state, march, True))
    _put_blocks(builder, march.side, army, group)


def _apply_battle_ended(builder: StateBuilder, event: e.BattleEnded) -> None:
    public_state, location = builder.public_state, event.at
    side = public_state.mover
    attacker, defender = builder.armies[side], builder.armies[side.enemy]
    builder.public_state = public_state._replace(
        battle=None,
        assaults=tuple([march for march in public_state.assaults if march.to != location]),
    )
    assaults = tuple([assault for assault in attacker.assaults if assault.march.to != location])
    builder.set_army(side, attacker._replace(revealed=(), assaults=assaults))
    rallied = [
        block._replace(fled=False)
        for block in defender.blocks.values()
        if block.fled and block.at == location
    ]
    _put_blocks(builder, side.enemy, defender._replace(revealed=(), plan=None), rallied)


def _apply_turn_ended(builder: StateBuilder, event: e.TurnEnded) -> None:
    blocks = builder.armies[event.side].blocks
    recovered = [blocks[block_id]._replace(disorganized=False) for block_id in event.recovered]
    _put_blocks(builder, event.side, Army(blocks), recovered)


def _apply_ended(builder: StateBuilder, event: e.Ended) -> None:
    builder.public_state = builder.public_state._replace(
        outcome=event.outcome, pending_decisions=()
    )


def _apply_no_change(builder: StateBuilder, event: e.Event) -> None:
    pass


REDUCERS: dict[type, Callable[[StateBuilder, Any], None]] = {
    e.Asked: _apply_asked,
    e.BidSealed: _apply_bid_sealed,
    e.BidsOpened: _apply_bids_opened,
    e.SidesTaken: _apply_sides_taken,
    e.HandDrawn: _apply_hand_drawn,
    e.MulliganChosen: _apply_mulligan_chosen,
    e.Arrived: _apply_arrived,
    e.TurnBegan: _apply_turn_began,
    e.CardDrawn: _apply_card_drawn,
    e.CardSpent: _apply_card_spent,
    e.Moved: _apply_moved,
    e.Attacked: _apply_attacked,
    e.Rolled: _apply_rolled,
    e.Planned: _apply_planned,
    e.Advised: _apply_no_change,
    e.Revealed: _apply_revealed,
    e.Scouted: _apply_no_change,
    e.Withdrew: _apply_no_change,
    e.Fought: _apply_fought,
    e.Reduced: _apply_reduced,
    e.Eliminated: _apply_eliminated,
    e.FortHeld: _apply_no_change,
    e.Retreated: _apply_retreated,
    e.BattleEnded: _apply_battle_ended,
    e.TurnEnded: _apply_turn_ended,
    e.Ended: _apply_ended,
}
