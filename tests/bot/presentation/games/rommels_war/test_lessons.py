import pytest

from bot.presentation.games.rommels_war.event_formatting import format_events
from bot.presentation.games.rommels_war.lessons import LESSONS
from bot.services.tutorial import TutorialService
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.orders import Attack, Defend, EndTurn, Lose, Move, Retreat, Withdraw
from tests.support.rommels_war.positions import PACK

# A lesson numbers each side's blocks in the order of its position.
X0, X1, BOTH = ("x0",), ("x1",), ("x0", "x1")


def play_lesson(title, orders):
    service = TutorialService()
    [lesson] = [lesson for lesson in LESSONS if lesson.title == title]
    page = service.start_lesson(1, ROMMELS_WAR, PACK, lesson, 0)
    for order in orders:
        assert page.verdict is None
        page = service.undo_order(1) if order == "undo" else service.submit_order(1, order)
    return page


def list_attack_orders(blocks, location):
    return [Move(blocks, location, "gazala"), Attack(location, blocks)]


@pytest.mark.parametrize(
    ("title", "orders", "expected_reason"),
    [
        (
            "Moving",
            [Move(X0, "mechili"), Move(X1, "tobruk"), EndTurn()],
            "The tank ended in Mechili, not Tobruk. The infantry ended in Tobruk, not Mechili.",
        ),
        ("Battle", [Move(X0, "el-adem", "gazala"), "undo", EndTurn()], "without attacking El Adem"),
        ("Battle", [*list_attack_orders(X1, "el-adem"), EndTurn()], "was 3 against 5"),
        ("Battle", [*list_attack_orders(X0, "el-adem"), Withdraw(True), EndTurn()], "You withdrew"),
        (
            "Battle",
            [Move(X0, "alexandria", "el-alamein"), Attack("alexandria", X0), Withdraw(False)],
            "game ended",
        ),
        ("Hiding a block", list_attack_orders(BOTH, "el-adem"), "you revealed a slower block"),
        ("Withdrawing", [Defend(("l0",)), Retreat("tobruk")], "You hid a block"),
        (
            "Withdrawing",
            [Defend(("l0", "l1")), Withdraw(False), Lose("l1"), Retreat("tobruk")],
            "you stayed",
        ),
        ("Forts", [*list_attack_orders(BOTH, "tobruk"), Withdraw(False), EndTurn()], "fort stood"),
        ("Supply", [EndTurn()], "way home: Benghazi → Derna → Gazala → "),
        ("Tobruk", [EndTurn()], "The Allies win a standard victory by holding Tobruk."),
    ],
)
def test_failed_lesson_states_what_went_wrong(title, orders, expected_reason):
    page = play_lesson(title, orders)
    assert not page.verdict.passed
    assert expected_reason in page.verdict.reason


def test_last_lesson_reports_the_victory_that_was_won():
    orders = [Move(X0, "alexandria", "el-alamein"), Attack("alexandria", X0), Withdraw(False)]
    assert play_lesson("Tobruk", orders).verdict == (
        True,
        "You win a decisive victory by taking Alexandria.",
    )


def test_battle_that_takes_several_orders_is_reported_whole():
    page = play_lesson("Forts", [*list_attack_orders(BOTH, "tobruk"), Withdraw(False)])
    [lines] = format_events(page.view, page.new_events, [])
    assert "attacked Tobruk" in lines[0]
    assert "> **Axis 9** against **Allies 8**: Axis won." in lines
