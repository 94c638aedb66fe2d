from engine.games.rommels_war.march_paths import find_march_path
from tests.engine.games.rommels_war.rules.test_retreat import build_lost_battle
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position


def list_paths(game):
    public_state = game.state.public_state
    contexts = public_state.previous_turn_log.contexts + public_state.turn_log.contexts
    return [" ".join(find_march_path(public_state, context)) for context in contexts]


def test_move_keeps_its_path_after_the_enemy_enters_it():
    game = build_position(axis={"benghazi": "inf2"}, allied={"mechili": "tank3"})
    game.move_blocks("inf2", "tobruk")
    game.end_turn()
    game.move_blocks("tank3", "gazala")
    assert list_paths(game) == ["benghazi derna gazala tobruk", "mechili gazala"]


def test_infantry_takes_the_road_rather_than_two_tracks():
    game = build_position(axis={"agedabia": "inf2"}, allied={"alexandria": "inf1"})
    game.move_blocks("inf2", "el-adem")
    assert list_paths(game) == ["agedabia benghazi derna gazala el-adem"]


def test_move_avoids_the_enemy():
    game = build_position(axis={"gazala": "inf2"}, allied={"el-adem": "inf1"})
    game.move_blocks("inf2", "bardia")
    assert list_paths(game) == ["gazala tobruk bardia"]


def test_attack_enters_from_its_via():
    game = build_position(axis={"gazala": "inf2"}, allied={"tobruk": "inf1"})
    game.move_blocks("inf2", "tobruk", via="el-adem")
    assert list_paths(game) == ["gazala el-adem tobruk"]


def test_overflight_crosses_the_enemy_after_its_via():
    game = build_position(axis={"derna": "air2"}, allied={"gazala": "inf1", "tobruk": "inf2"})
    game.move_blocks("air2", "tobruk", via="derna")
    assert list_paths(game) == ["derna gazala tobruk"]


def test_retreat_avoids_the_link_that_the_attackers_used():
    for via, open_location in (("tobruk", "el-adem"), ("el-adem", "tobruk")):
        game = build_lost_battle(AXIS, "tank3", "bardia", via)
        game.retreat_to("gazala")
        assert list_paths(game)[-1] == f"bardia {open_location} gazala"


def test_allied_retreat_stops_at_the_port():
    game = build_lost_battle(ALLIED, "tank3", "gazala", "derna")
    game.retreat_to("tobruk")
    assert list_paths(game)[-1] == "gazala tobruk"


def test_repulsed_attackers_fall_back_one_link():
    game = build_position(axis={"benghazi": "inf2 inf3"}, allied={"gazala": "fort9"})
    game.move_blocks("inf2 inf3", "gazala", via="derna")
    game.declare_attack("gazala")
    game.defend_and_fight()
    game.lose_block("inf2")
    assert list_paths(game) == ["benghazi derna gazala", "gazala derna"]
