from random import Random

import pytest

from engine.games.rommels_war import orders as o
from engine.games.rommels_war.ai.adjutant import find_cheapest_block
from engine.games.rommels_war.blocks import BlockKind
from engine.games.rommels_war.events import Advised, Planned
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.rules import combat, retreat, strength
from engine.games.rommels_war.standing_orders import (
    AdviceReason,
    BattlePlan,
    RetreatLine,
    Stance,
    StandingOrder,
    WithdrawalPolicy,
)
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, start_new_game


def run_adjutant(game, *standing_orders):
    """Return the adjutant's reasons for a whole battle. The attacker never withdraws."""
    reasons = []
    while game.pending_decision in [(AXIS, "withdraw")] or game.pending_decision[0] is ALLIED:
        if game.pending_decision[0] is AXIS:
            game.answer_withdrawal(accept=False)
            continue
        order, note = ROMMELS_WAR.get_adjutant_advice(game.get_side_view(ALLIED), standing_orders)
        reasons.append(note.reason)
        game.submit_order(order)
    return reasons


def start_attack(defenders, attackers="tank4 inf4", location="el-adem"):
    game = build_position(axis={"gazala": attackers}, allied={location: defenders})
    game.attack_location("gazala", location)
    return game


@pytest.mark.parametrize(
    ("stance", "defenders", "expected_revealed"),
    [
        (Stance.HOLD, "inf2 inf3 fort6", "fort6 inf2 inf3"),
        (Stance.CONCEAL, "inf2 inf3 fort6", "inf2 inf3"),
        (Stance.CONCEAL, "fort6 fort2", "fort2"),
        (Stance.DELAY, "inf2 inf3 fort6", "inf2"),
        (Stance.DELAY, "tank3 recon1", "recon1 tank3"),
        (Stance.JUDGE, "inf2 inf3 fort6", "fort6 inf2 inf3"),
        (Stance.JUDGE, "inf4 at2/4 fort6", "at2/4 inf4"),
        (Stance.JUDGE, "inf2 recon1", "recon1"),
    ],
)
def test_the_stance_decides_what_is_revealed(stance, defenders, expected_revealed):
    game = start_attack(defenders)
    advice = ROMMELS_WAR.get_adjutant_advice(
        game.get_side_view(ALLIED), (StandingOrder(stance=stance),)
    )
    assert sorted(advice.order.reveal) == list(game.get_ids(expected_revealed))


def test_by_default_tobruk_is_held_with_everything_and_the_fort_is_kept():
    game = start_attack("inf2 fort6", "tank4 inf4 inf3 tank3", location="tobruk")
    assert run_adjutant(game) == [AdviceReason.VITAL_GROUND, AdviceReason.CHEAPEST]
    assert game.format_stacks(ALLIED) == {"tobruk": "fort6^"}


def test_location_order_overrides_army_order():
    orders = StandingOrder(stance=Stance.DELAY), StandingOrder("el-adem", Stance.HOLD)
    assert run_adjutant(start_attack("inf3 inf2"), *orders)[0] is AdviceReason.ORDERED_TO_HOLD
    elsewhere = start_attack("inf3 inf2", location="mechili")
    assert run_adjutant(elsewhere, *orders)[0] is AdviceReason.ORDERED_TO_DELAY


def test_adjutant_withdraws_only_when_it_would_lose():
    assert AdviceReason.WOULD_LOSE in run_adjutant(start_attack("tank3"))
    assert AdviceReason.WOULD_WIN in run_adjutant(start_attack("tank4", "inf4"))


@pytest.mark.parametrize(
    ("line", "expected_destination"),
    [
        (RetreatLine.SAFEST, "tobruk"),
        (RetreatLine.PORT, "tobruk"),
        (RetreatLine.BASE, "ft-maddalone"),
        (RetreatLine.DESERT, "ft-maddalone"),
        (RetreatLine.ROAD, "tobruk"),
    ],
)
def test_the_line_of_retreat_is_followed(line, expected_destination):
    game = start_attack("inf3 inf2")
    run_adjutant(game, StandingOrder(line=line))
    assert list(game.format_stacks(ALLIED)) == [expected_destination]


@pytest.mark.parametrize(
    ("stance", "defenders", "intercepts"),
    [
        (Stance.JUDGE, "inf2 air3", True),
        (Stance.JUDGE, "fort6 air2", False),
        (Stance.CONCEAL, "fort6 air2", True),
        (Stance.CONCEAL, "fort6 inf2", False),
        (Stance.DELAY, "air2", True),
    ],
)
def test_interception_depends_on_stance_and_aircraft(stance, defenders, intercepts):
    view = start_attack(defenders, "air2").get_side_view(ALLIED)
    assert (
        ROMMELS_WAR.get_adjutant_advice(view, (StandingOrder(stance=stance),)).order.accept
        is intercepts
    )


def is_reason_true(view, standing_order, order, reason):
    """Return whether `order` is what the text of `reason` tells the player."""
    defenders = combat.list_defenders(view)
    shown = [b for b in defenders if b.face_up or b.id in getattr(order, "reveal", ())]
    hidden_kinds = {b.face.kind for b in defenders if b not in shown}
    shows_all = isinstance(order, o.Defend) and shown == defenders
    kinds, stance = {b.face.kind for b in defenders}, standing_order.stance
    can_outrun = all(b.face.speed > 1 for b in defenders)
    match reason:
        case AdviceReason.ORDERED_TO_HOLD:
            return shows_all and stance is Stance.HOLD
        case AdviceReason.ORDERED_TO_CONCEAL:
            return hidden_kinds == {BlockKind.FORT} and stance is Stance.CONCEAL
        case AdviceReason.NOTHING_TO_CONCEAL:
            return shows_all and stance is Stance.CONCEAL
        case AdviceReason.ORDERED_TO_DELAY | AdviceReason.OUTMATCHED:
            is_ordered = reason is AdviceReason.ORDERED_TO_DELAY
            return shown == [find_cheapest_block(defenders)] and is_ordered == (
                stance is Stance.DELAY
            )
        case AdviceReason.VITAL_GROUND:
            return shows_all and view.battle.at in ("tobruk", view.board.bases[view.side])
        case AdviceReason.NO_WAY_OUT:
            has_exit = retreat.find_retreat_destinations(view.public_state, view.battle.at, 1)
            return bool(defenders) and (not has_exit or any(b.face_up for b in defenders))
        case AdviceReason.NO_DEFENDERS:
            return not defenders
        case AdviceReason.FORT_NOT_NEEDED:
            return hidden_kinds == {BlockKind.FORT}
        case AdviceReason.FAIR_CHANCE:
            return shows_all and not can_outrun
        case AdviceReason.FIGHT_OR_WITHDRAW | AdviceReason.FAST_ENOUGH:
            return shows_all and can_outrun
        case AdviceReason.WOULD_WIN | AdviceReason.WOULD_LOSE:
            attack, defence = strength.compute_totals(view.public_state, view.battle)
            return order.accept == (attack > defence) == (reason is AdviceReason.WOULD_LOSE)
        case AdviceReason.CHEAPEST:
            return order.block == find_cheapest_block(view.army.get_blocks(view.army.revealed)).id
        case AdviceReason.NO_AIRCRAFT:
            return not order.accept and BlockKind.AIR not in kinds
        case AdviceReason.ONLY_AIRCRAFT:
            return order.accept and kinds == {BlockKind.AIR}
        case AdviceReason.INTERCEPTED_TO_CONCEAL:
            return order.accept and BlockKind.FORT in kinds and stance is Stance.CONCEAL
        case AdviceReason.AIR_SUPERIORITY | AdviceReason.AIRCRAFT_TOO_WEAK:
            is_superior = reason is AdviceReason.AIR_SUPERIORITY
            return BlockKind.AIR in kinds and order.accept == is_superior
        case AdviceReason.ONLY_RETREAT:
            return retreat.list_retreat_options(view) == (order.to,)
        case _:
            is_safest = standing_order.line is RetreatLine.SAFEST
            has_choice = len(retreat.list_retreat_options(view)) > 1
            return has_choice and is_safest == (reason is AdviceReason.SAFEST_PLACE)


def test_adjutant_gives_legal_orders_with_true_reasons_only_for_the_defender():
    rng, reasons, reasons_before_withdrawal = Random(5), [], set()
    for seed in range(150):
        game = start_new_game("mulligan", seed=seed)
        standing_order = StandingOrder(
            None, rng.choice(list(Stance)), rng.choice(list(RetreatLine))
        )
        while game.public_state.pending_decisions:
            view = ROMMELS_WAR.get_view(game.state, game.public_state.pending_decisions[0].seat)
            advice = ROMMELS_WAR.get_adjutant_advice(view, (standing_order,))
            defending = (
                game.public_state.battle is not None and view.side is not game.public_state.mover
            )
            assert (advice is not None) == defending
            if advice is None:
                game.submit_order(ROMMELS_WAR.choose_random_order(view, rng))
                continue
            assert is_reason_true(view, standing_order, advice.order, advice.note.reason), advice
            if advice.order == o.Withdraw(True):
                reasons_before_withdrawal.add(reasons[-1])
            reasons.append(advice.note.reason)
            game.submit_order(advice.order)
    assert set(reasons) >= set(AdviceReason) - {AdviceReason.INTERCEPTED_TO_CONCEAL}
    assert reasons_before_withdrawal.isdisjoint({AdviceReason.FAIR_CHANCE, AdviceReason.NO_WAY_OUT})


def test_interception_to_conceal_a_fort_has_its_own_reason():
    reasons = run_adjutant(start_attack("fort6 air2", "air2"), StandingOrder(stance=Stance.CONCEAL))
    assert reasons[0] is AdviceReason.INTERCEPTED_TO_CONCEAL


def test_fast_defenders_announce_that_they_may_withdraw():
    reasons = run_adjutant(start_attack("tank3 recon1"))
    assert reasons[:2] == [AdviceReason.FIGHT_OR_WITHDRAW, AdviceReason.WOULD_LOSE]


@pytest.mark.parametrize(
    ("plan", "expected_stacks"),
    [
        (BattlePlan(towards="salum"), {"salum": "recon1~ tank3~"}),
        (BattlePlan(towards="el-alamein"), {"mersa-matruh": "recon1~ tank3~"}),
        (BattlePlan(WithdrawalPolicy.NEVER), {"tobruk": "tank3~"}),
        (BattlePlan(WithdrawalPolicy.NEVER, lose="allied:tank3"), {"tobruk": "recon1~"}),
        (
            BattlePlan(WithdrawalPolicy.NEVER, lose="axis:tank4", towards="atlantis"),
            {"tobruk": "tank3~"},
        ),
    ],
)
def test_a_plan_answers_the_rest_of_one_battle(plan, expected_stacks):
    game = start_attack("tank3 recon1")
    game.submit_order(o.Defend(game.get_ids("tank3 recon1"), plan))
    while game.pending_decision[0] is ALLIED:
        game.submit_order(ROMMELS_WAR.get_forced_order(game.get_side_view(ALLIED)))
    assert game.format_stacks(ALLIED) == expected_stacks
    assert game.get_side_view(ALLIED).army.plan is None


def test_plans_and_reasons_are_visible_only_to_their_owner():
    game = start_attack("inf3 inf2")
    for event in (Planned(ALLIED, BattlePlan()), Advised(ALLIED, AdviceReason.CHEAPEST)):
        visible_events = [
            ROMMELS_WAR.redact_event(event, game.get_side_view(side))
            for side in (ALLIED, AXIS, None)
        ]
        assert visible_events == [event, None, None]
