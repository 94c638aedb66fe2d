from engine.core.sides import Side
from engine.games.afrika.ai.move_planner import MovePlanner
from engine.games.afrika.ai.move_planning import choose_objective
from engine.games.afrika.ai.strategy_parameters import GENERAL_STRATEGY
from engine.games.afrika.game import AFRIKA
from tests.support.afrika.positions import build_position, resolve_location


def build_last_turn_raid():
    """Return a last British turn that is won only by taking Tobruk, beyond all supply."""
    return build_position(
        {"Benghazi": "sirte 3SP"},
        {"Bardia": "guards", "Sollum": "16-british", "Alexandria": "alexandria-garrison"},
        side="allied",
        turn=7,
    )


def test_general_gives_the_same_orders_for_the_same_seed():
    view = build_last_turn_raid().view
    first, second = (AFRIKA.choose_orders(view, "general", "seed", effort=12) for _ in range(2))
    assert first == second


def test_general_disregards_supply_for_a_win_on_the_last_turn():
    game = build_last_turn_raid()
    while game.decision:
        game.execute_orders(*AFRIKA.choose_orders(game.view, "general", "seed", effort=12))
    assert game.state.outcome.winner == Side.ALLIED.seat


def test_side_that_holds_its_lead_defends_its_foremost_deciding_place():
    state = build_position({"Gambut": "sirte 3SP"}, {"Matruh": "hussars"}).state
    objectives = [
        choose_objective(MovePlanner(state, GENERAL_STRATEGY._replace(holds_lead=holds_lead)))
        for holds_lead in (False, True)
    ]
    assert objectives == [resolve_location("Matruh"), resolve_location("Bardia")]
