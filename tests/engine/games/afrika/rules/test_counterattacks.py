"""The three forms of counterattack, and the interactive sequence."""

import pytest

from engine.core.errors import IllegalOrderError
from engine.core.sides import Side
from engine.games.afrika import events as e
from engine.games.afrika import orders as o
from engine.games.afrika.board import MP
from engine.games.afrika.rules import (
    attacks,
    movement,
)
from tests.support.afrika.positions import (
    build_position,
)

AT_END, COMMITTED, AT_ONCE = (f"counterattack-{it}" for it in ("at-end", "committed", "at-once"))
FIRST_ATTACK, SECOND_ATTACK = o.Attack(3315, ("pavia",)), o.Attack(3317, ("brescia",))


def attack_once(*options):
    """Return a game after an attack from 3314, which cost each side a step. 3316 can attack too."""
    axis = {3314: "pavia", 3316: "brescia", 3312: "sirte"}
    allied = {3315: "20-australian", 3317: "26-australian", 3313: "4-armoured", 3413: "kdg"}
    return build_position(axis, allied, phase="combat", options=options).execute_orders(
        FIRST_ATTACK, roll=7
    )


def test_no_counterattack_by_default():
    assert attack_once().execute_orders(o.EndPhase()).decision == ("axis", "exploit")


@pytest.mark.parametrize("sequence", [(), ("interactive",)])
def test_counterattack_ends_the_combat_phase_in_either_sequence(sequence):
    game = attack_once(AT_END, *sequence)
    assert game.decision == ("axis", "combat")
    assert game.execute_orders(o.EndPhase()).decision == ("allied", "counterattack")
    assert game.execute_orders(o.EndPhase()).decision == ("axis", "exploit")


def test_any_adjacent_unit_may_counterattack_only_units_that_attacked():
    game = attack_once(AT_END).execute_orders(o.EndPhase())
    assert attacks.list_counterattacks(game.state) == {3314: ("4-armoured", "20-australian", "kdg")}


def test_unit_that_advanced_is_a_target_in_its_new_hex():
    game = build_position(
        {3314: "pavia"}, {3315: "kdg*", 3316: "guards"}, phase="combat", options=[AT_END]
    )
    game.execute_orders(FIRST_ATTACK, o.Advance((("pavia", 3315),)), roll=7)
    assert attacks.list_counterattacks(game.state) == {3315: ("guards",)}


def test_counterattack_costs_nothing_later_in_the_turn():
    game = build_position(
        {3314: "pavia"},
        {3315: "20-australian", 3313: "4-armoured"},
        phase="combat",
        options=[AT_END, "interactive"],
    )
    game.execute_orders(FIRST_ATTACK, roll=7)
    game.execute_orders(o.Attack(3314, ("4-armoured",)), o.Advance(), roll=12)
    assert game.decision == ("allied", "react")
    assert movement.get_remaining_movement(game.state, ("4-armoured",)) == 4 * MP
    game.execute_orders(o.EndPhase(), o.EndTurn())
    assert movement.get_remaining_movement(game.state, ("4-armoured",)) == 8 * MP


def test_commitment_is_made_at_once_and_fought_after_every_attack():
    game = attack_once(COMMITTED)
    assert game.decision == ("allied", "commit")
    game.execute_orders(o.Attack(3314, ("kdg",)), o.EndPhase())
    assert (game.decision, len(game.list_events(e.Fought))) == (("axis", "combat"), 1)
    game.execute_orders(SECOND_ATTACK, roll=7)
    assert list(attacks.list_counterattacks(game.state)) == [3316]
    game.execute_orders(o.EndPhase(), o.EndPhase(), roll=3)
    assert game.list_events(e.BattleBegan)[-1].attackers == ("kdg",)
    assert (game.state.steps["kdg"], game.decision) == (0, ("axis", "exploit"))


def test_commitment_is_binding_after_the_committed_unit_is_weakened():
    game = attack_once(COMMITTED).execute_orders(o.Attack(3314, ("4-armoured",)), o.EndPhase())
    game.execute_orders(o.Attack(3313, ("sirte",)), roll=7).execute_orders(
        o.EndPhase(), o.EndPhase()
    )
    roll = game.list_events(e.Fought)[-1]
    assert (roll.side, roll.odds.attack) == ("allied", 5)


def test_commitment_lapses_without_adjacency():
    game = attack_once(COMMITTED).execute_orders(o.Attack(3314, ("kdg",)), o.EndPhase())
    game.update_state(positions={**game.state.positions, "kdg": 3010}).execute_orders(o.EndPhase())
    assert game.list_events(e.CommitmentLapsed) == [e.CommitmentLapsed(Side.ALLIED, 3314)]


def test_counterattacks_at_once_alternate_with_attacks_and_trigger_none():
    game = attack_once(AT_ONCE).execute_orders(o.Attack(3314, ("20-australian",)), roll=2)
    assert game.decision == ("axis", "combat")
    assert game.execute_orders(SECOND_ATTACK, roll=7).decision == ("allied", "counterattack")
    assert [it.side for it in game.list_events(e.Fought)] == ["axis", "allied", "axis"]


@pytest.mark.parametrize("rule", [AT_END, COMMITTED, AT_ONCE])
def test_unit_counterattacks_once_in_a_phase(rule):
    axis = {3314: "pavia", 3316: "brescia"}
    allied = {3313: "20-australian", 3317: "26-australian", 3315: "7-armoured"}
    game = build_position(axis, allied, phase="combat", options=[rule])
    game.execute_orders(o.Attack(3313, ("pavia",)), roll=7)
    counterattack = o.Attack(3314, ("7-armoured",))
    if rule == AT_END:
        game.execute_orders(SECOND_ATTACK, roll=7).execute_orders(
            counterattack, o.Advance(), roll=12
        )
    elif rule == COMMITTED:
        game.execute_orders(counterattack, o.EndPhase(), SECOND_ATTACK, roll=7)
    else:
        game.execute_orders(counterattack, o.Advance(), roll=12).execute_orders(
            SECOND_ATTACK, roll=7
        )
    assert attacks.list_counterattacks(game.state) == {3316: ("26-australian",)}


def test_overrun_triggers_no_counterattack():
    game = build_position({3313: "i-5-panzer"}, {3315: "20-australian"}, options=[AT_ONCE])
    assert game.execute_orders(o.Overrun(3315, ("i-5-panzer",), 3314), roll=7).decision == (
        "axis",
        "move",
    )


def test_interactive_sequence_has_five_phases_in_order():
    game = build_position({3010: "flak"}, {3315: "kdg"}, options=["interactive"])
    assert movement.get_remaining_movement(game.state, ("flak",)) == 8 * MP
    game.execute_orders(o.EndPhase(), o.EndPhase(), o.EndPhase())
    phases = [it.phase for it in game.list_events(e.PhaseBegan)]
    assert phases == ["combat", "reaction", "exploitation", "supply", "movement"]


def test_reaction_and_exploitation_each_give_half_of_the_allowance():
    game = build_position({3010: "i-5-panzer"}, {3315: "kdg guards"}, options=["interactive"])
    assert movement.list_movable_stacks(game.execute_orders(o.EndPhase()).state) == {3315: ("kdg",)}
    assert movement.get_remaining_movement(game.state, ("kdg",)) == 6 * MP
    assert (
        movement.get_remaining_movement(game.execute_orders(o.EndPhase()).state, ("i-5-panzer",))
        == 4.5 * MP
    )


def test_reacting_unit_may_overrun():
    game = build_position({3313: "pavia"}, {3315: "hussars"}, options=["interactive"])
    game.execute_orders(o.EndPhase(), o.Overrun(3313, ("hussars",), 3314), roll=7)
    assert game.list_events(e.BattleBegan)[0].side == "allied"


@pytest.mark.parametrize("rule", [AT_END, COMMITTED, AT_ONCE])
def test_ineligible_counterattack_is_refused(rule):
    game = attack_once(rule)
    if rule == AT_END:
        game.execute_orders(o.EndPhase())
    with pytest.raises(IllegalOrderError, match="must have just attacked"):
        game.execute_orders(o.Attack(3312, ("4-armoured",)))


def test_whole_hex_defends_against_a_counterattack():
    game = build_position(
        {3314: "pavia sirte"}, {3315: "20-australian"}, phase="combat", options=[AT_ONCE]
    )
    game.execute_orders(FIRST_ATTACK, roll=7).execute_orders(
        o.Attack(3314, ("20-australian",)), roll=7
    )
    assert game.list_events(e.BattleBegan)[-1].defenders == ("pavia", "sirte")


def test_ending_the_turn_skips_no_commitment():
    game = attack_once(COMMITTED).execute_orders(
        o.Attack(3314, ("kdg",)), o.EndPhase(), o.EndTurn(), roll=3
    )
    assert game.list_events(e.BattleBegan)[-1].attackers == ("kdg",)


def test_unsupplied_or_engaged_units_cannot_react():
    allied = {3315: "kdg", 2010: "hussars!", 2510: "4-armoured"}
    game = build_position({3314: "pavia"}, allied, options=["interactive"]).execute_orders(
        o.EndTurn()
    )
    assert movement.list_movable_stacks(game.state) == {2510: ("4-armoured",)}
