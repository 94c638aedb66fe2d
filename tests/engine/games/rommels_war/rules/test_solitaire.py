from collections import Counter
from random import Random

import pytest

from engine.games.rommels_war.events import Fought, Rolled
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, start_new_game


class FixedDieRandomSource:
    def __init__(self, face):
        self.face = face

    def draw_index(self, stream, counter, option_count):
        return self.face - 1


def attack_with_die(die):
    game = build_position(
        {"gazala": "inf4 inf2"}, {"tobruk": "inf3"}, card=1, options=["solitaire"]
    )
    game.random_source = FixedDieRandomSource(die)
    game.attack_location("gazala", "tobruk", card=True)
    return game


@pytest.mark.parametrize(("die", "defence"), [(1, 3), (2, 3), (3, 4), (4, 5), (5, 6)])
def test_the_die_adds_to_the_defence(die, defence):
    game = attack_with_die(die)
    game.reveal_defenders()
    assert (game.get_last_event(Fought).attack, game.get_last_event(Fought).defence) == (7, defence)


def test_a_six_cancels_the_attack_without_disorganization_but_spends_the_card():
    game = attack_with_die(6)
    assert game.format_stacks(AXIS) == {"gazala": "inf2 inf4"}
    assert game.pending_decision == (AXIS, "turn")
    assert game.public_state.card_spent


def test_both_sides_and_their_cards_are_face_up():
    game = build_position({"gazala": "inf4"}, {"tobruk": "inf3"}, card=2, options=["solitaire"])
    for side in (AXIS, ALLIED, None):
        assert (
            game.get_side_view(side).revealed_armies,
            game.get_side_view(side).public_state.card,
        ) == (game.state.armies, 2)
    assert build_position({"gazala": "inf4"}).get_side_view(AXIS).revealed_armies is None


def test_whole_games_roll_every_face_about_equally():
    rng, rolls = Random(1), Counter()
    for seed in range(60):
        game = start_new_game("solitaire", seed=seed)
        while game.pending_decision:
            game.submit_order(
                ROMMELS_WAR.choose_random_order(game.get_side_view(game.pending_decision[0]), rng)
            )
        rolls.update(event.die for event in game.events if isinstance(event, Rolled))
    assert sorted(rolls) == [1, 2, 3, 4, 5, 6]
    assert max(rolls.values()) < 2 * min(rolls.values())
