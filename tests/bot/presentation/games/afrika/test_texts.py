from random import Random

from bot.presentation.games.afrika import summary
from bot.presentation.games.afrika.event_formatting import format_events
from bot.presentation.games.afrika.move_summary import MAX_LISTED_DESTINATIONS
from bot.presentation.games.afrika.rules_topics import TOPICS
from engine.core.sides import Side
from engine.core.text import to_slug
from engine.games.afrika import events as e
from engine.games.afrika import orders as o
from engine.games.afrika.rules.victory import compute_result
from engine.games.afrika.views import View
from tests.support.afrika.positions import RACE, build_position, resolve_location, start_scenario
from tests.support.afrika.random_views import play_random_game


def format_account(game, events=None):
    sections = format_events(View(game.state, None), events or game.events, ["Ann", "Bob"])
    return [line for section in sections for line in section]


def test_a_battle_explains_each_strength_shift_and_loss():
    game = build_position(
        {"4109": "i-5-panzer rommel 104-rifle"},
        {"Bardia": "guards field-artillery"},
        phase="combat",
        air=(3, 0),
    )
    game.execute_orders(
        o.Attack(resolve_location("Bardia"), ("i-5-panzer", "104-rifle"), 3), roll=6
    )
    game.follow_standing_orders()
    assert format_account(game)[:4] == [
        "⚔️ **Axis attack at Bardia:** I/5, 104 against Gds, FArt.",
        "Axis 12 against British 12 (×2 for the fort) is 1:1.",
        "Shifts: Axis leader +1, Axis air +3, Axis whole division +1, "
        "Axis armour with infantry +1, British artillery -1 (at most 3 count) → **4:1**.",
        "🎲 6 gives A1D1r1: **Axis lose 1 step; British lose 1 step and retreat 1 hex.**",
    ]
    assert "💥 Axis: I/5 Panzer reduced." in format_account(game)
    assert "🛡️ British owe 1 more step: 1 hex not retreated." in format_account(game)


def test_the_supply_account_says_who_was_fed_and_why_the_rest_starved():
    game = build_position({"Tobruk": "sirte cirene 1SP", "Msus": "flak*"})
    game.execute_orders(o.PlanSupply((), ("cirene",), ()), o.EndTurn())
    assert format_account(game)[:4] == [
        "🍞 Axis feed 1 unit with 1 SP from Tobruk.",
        "⚠️ **Axis unfed** with no dump in range, and a step down: Flak.",
        "⚠️ **Axis unfed** as the SP in range ran out or were withheld, and a step down: Cirene.",
        "☠️ Axis: **Flak eliminated** by hunger.",
    ]


def test_a_march_in_legs_is_one_line_followed_by_its_captures():
    game = build_position({"Bardia": "flak"})
    game.execute_orders(
        o.Move(("flak",), resolve_location("Sollum")), o.Move(("flak",), resolve_location("Matruh"))
    )
    assert format_account(game) == [
        "- Flak → Matruh",
        "🚩 Axis take Sollum, Sidi Barrani and **Matruh**.",
    ]


def test_many_marches_are_cut_to_the_largest_groups():
    game = start_scenario()
    units = [unit.id for unit in game.state.list_units(Side.AXIS)]
    groups = [*((unit,) for unit in units[:9]), tuple(units[9:12])]
    moves = [e.Moved(Side.AXIS, it, (1510, 2010 + n), "march") for n, it in enumerate(groups)]
    lines = format_account(game, moves)
    assert len(lines) == MAX_LISTED_DESTINATIONS + 1
    assert "2019" in lines[0]
    assert lines[-1] == "- 4 other units moved"


def test_a_whole_game_has_a_heading_for_each_turn_and_names_the_reacting_side():
    options = ("counterattack-committed", "interactive", "malta", "length-by-die")
    *_, game = play_random_game(Random(4), *options)
    sections = format_events(View(game.state, None), game.events, ["Ann", "Bob"])
    assert len(sections) == len(game.list_events(e.TurnBegan))
    assert sections[0][0] == "**Turn 1, September 1940: Ann (Axis)**"
    assert any("*British reaction*" in section for section in sections[::2])
    assert not any("*British reaction*" in section for section in sections[1::2])


def test_the_result_names_the_level_and_the_places_behind_it():
    game = build_position(allied={"Bardia": "guards"})
    view = View(game.state._replace(ending=compute_result(game.state)), None)
    assert summary.format_result(view) == (
        "an Italian Symbolic Victory, holding Agheila, Benghazi and Tobruk"
    )
    assert "British hold Bardia and Matruh" in summary.format_summary(view)[1]


def test_a_draw_names_the_place_that_counts_for_nobody():
    game = build_position(allied={"Tobruk": "guards", "4109": "polish"})
    view = View(game.state._replace(ending=compute_result(game.state)), None)
    assert summary.format_result(view).endswith("nobody holds Bardia)")


def test_the_hand_shows_present_factors_and_who_would_starve():
    view = build_position({"Msus": "104-rifle*! rommel", "Tobruk": "sirte 2SP"}).view
    text = "\n".join(summary.format_hand(view))
    assert "**Msus:** 104 ½-1½-5 ●○ unfed, Rommel" in text
    assert "spends 1 of 2 SP" in text
    assert "so eliminated:** 104." in text


def test_the_stage_and_the_objectives_follow_the_options():
    view = start_scenario(RACE, "length-by-die").view
    assert summary.format_stage(view) == "turn 8 of 12–14"
    assert "2 of Bardia, Tobruk and Sidi Barrani" in summary.format_objectives(view)[0]


def test_rules_pages_print_the_match_own_figures():
    view = start_scenario(RACE, "malta").view
    scenario = view.public_state.scenario
    pages = {key: topic.figures(view) for key, topic in TOPICS.items() if topic.figures}
    assert all(place.name in pages["map"] for place in scenario.terrain.places.values())
    assert all(unit.name in pages["forces"] for unit in scenario.units.values())
    assert all(it.title in pages["victory"] for it in scenario.victory_conditions)
    assert "Malta" in pages["options"]
    assert "Interactive" not in pages["options"]
    sevens = [line.split()[1:] for line in pages["table"].splitlines() if line.startswith(" 7")]
    assert [cell for row in sevens for cell in row] == list(map(str, scenario.combat_table[5]))
    assert max(map(len, pages["table"].splitlines())) <= 30


def test_no_two_rules_pages_share_a_name():
    names = [
        name
        for key, topic in TOPICS.items()
        for name in {*map(to_slug, (key, topic.title, *topic.aliases))}
    ]
    assert len(names) == len(set(names))
