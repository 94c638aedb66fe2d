import re

import pytest

from bot.presentation.games.registry import PRESENTERS
from bot.presentation.games.rommels_war.rules_topics import TOPICS
from bot.presentation.games.topic_lookup import TOPIC_NAMES, resolve_topic
from engine.core.errors import UserError
from tests.support.rommels_war.positions import start_new_game


@pytest.mark.parametrize("game", PRESENTERS)
def test_every_title_key_and_alias_resolves_to_its_own_page(game):
    for key, names in TOPIC_NAMES[game].items():
        for name in names:
            assert resolve_topic(name, [game, *PRESENTERS]) == (game, key)


def test_every_cross_reference_names_a_page():
    references = re.findall(r"`/rules (\w+)`", " ".join(topic.text for topic in TOPICS.values()))
    assert references
    assert [resolve_topic(name, ["rommels-war"])[1] for name in references] == references


@pytest.mark.parametrize(
    ("query", "expected_key"),
    [
        ("recon", "blocks"),
        ("reconnaissance", "aircraft"),
        ("A-T", "blocks"),
        ("Tanks", "blocks"),
        ("air", "aircraft"),
        ("fort", "forts"),
        ("move", "movement"),
        ("withdraw", "withdrawing"),
        ("retreat", "retreats"),
        ("decks", "forces"),
        ("terrain", "map"),
        ("", "overview"),
    ],
)
def test_common_word_resolves_to_the_page_that_explains_it(query, expected_key):
    assert resolve_topic(query, list(PRESENTERS)) == ("rommels-war", expected_key)


@pytest.mark.parametrize(
    ("query", "expected_error"),
    [
        ("for", "could be Forces and decks or Forts"),
        ("suply", "Did you mean Supply"),
        ("marginal", "mentioned under Victory"),
        ("zoc", "Rommel's War has no topic called “zoc”.* in The Desert War or Afrika, fill in"),
    ],
)
def test_unknown_topic_error_says_where_to_look(query, expected_error):
    with pytest.raises(UserError, match=expected_error):
        resolve_topic(query, ["rommels-war"])


def test_map_page_lists_each_location_with_its_roads_and_tracks():
    view = start_new_game().get_side_view()
    lines = TOPICS["map"].figures(view).splitlines()
    assert len(lines) == len(view.board.locations)
    assert lines[:2] == [
        "- **El Agheila** (Axis base): road to Agedabia.",
        "- **Agedabia**: road to El Agheila and Benghazi; track to Mechili.",
    ]


def test_forces_page_lists_fixed_arrivals_and_decks():
    page = TOPICS["forces"].figures(start_new_game().get_side_view())
    assert "- At the start: Panzer 5.\n- Arrives on turn 6: Panzer 5.\n" in page
    assert "Deck: 7 cards worth 0, 2 cards worth 1 and 1 card worth 2." in page


@pytest.mark.parametrize("game", PRESENTERS)
def test_every_game_has_a_map_page(game):
    assert resolve_topic("map", [game])[0] == game
