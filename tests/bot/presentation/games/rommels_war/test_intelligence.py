"""How intelligence is shown: in the report, in the panel and on the private board."""

from bot.presentation.games.rommels_war import intelligence
from bot.presentation.games.rommels_war.intelligence import format_intelligence
from bot.presentation.games.rommels_war.panels import turn_panel
from bot.presentation.games.rommels_war.panels.block_selector import BlockSelector
from bot.presentation.games.rommels_war.panels.common import describe_destination
from bot.presentation.games.rommels_war.rendering.board import render_board
from bot.presentation.games.rommels_war.rendering.intel_tiles import (
    build_intel_row,
    build_intel_tiles,
    list_suspected_faces,
)
from bot.presentation.games.rommels_war.rendering.tiles import BlockTile, FaceCertainty
from engine.games.rommels_war.blocks import BlockKind, Face
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.intel.knowledge import BlockTrait
from engine.games.rommels_war.views import View
from tests.engine.games.rommels_war.intel.test_deductions import (
    build_scouted_position,
    build_tracked_position,
    get_intel,
    get_view_with_history,
)
from tests.support.rommels_war.positions import ALLIED, AXIS, RommelsWarDriver, build_position


def get_attack_panel_text(view: View, location: str) -> str:
    selector = BlockSelector(view, view.army.get_blocks_at(location))
    step = ["attack", location, selector.encode_mask(selector.blocks)]
    return turn_panel.build_step(view, step, can_undo=True).text


def build_attack_after_scouting(defenders: str) -> RommelsWarDriver:
    """Return a game in which an Axis Tank 3 has entered Tobruk, a turn after scouting it."""
    game = build_scouted_position(defenders)
    game.end_turn()
    game.move_blocks("tank3", "tobruk", via="gazala")
    return game


def test_report_lists_intelligence_for_each_stack() -> None:
    game = build_scouted_position("inf4 tank4 fort6", salum="inf2")
    game.move_blocks("tank4", "agedabia")
    game.move_blocks("inf4", "salum")
    assert format_intelligence(get_view_with_history(game, AXIS))[1:-1] == [
        "**Agedabia** · 1 block · defence 4",
        "> Known: Tank 4",
        "**Tobruk** · 1 block · defence 4–6",
        "> 1 from among Infantry 4 and Fort 6",
        "**Salum** · 2 blocks · defence 5–12",
        "> At least 1 is slow (infantry or fort). Maybe Infantry 4 or Fort 6",
        "**Never seen** · 16 blocks, 15 yet to arrive",
        "> Tank 3 ×3, Infantry 3 ×3, Infantry 2 ×3, Anti-tank 2/4 ×2, Recon 1 ×2, Air 3, Air 2 "
        "and Fort 6",
        "**Initiative cards not yet seen, one of them in hand:** "
        "7 worth 0, 2 worth 1 and 1 worth 2",
    ]
    assert "**Arriving:** Panzer 5 on turn 6" in format_intelligence(
        get_view_with_history(game, ALLIED)
    )


def test_report_over_length_limit_drops_detail(monkeypatch) -> None:
    game = build_scouted_position("inf4 tank4 fort6")
    game.move_blocks("inf4", "bardia")
    full_report = "\n".join(format_intelligence(get_view_with_history(game, AXIS)))
    monkeypatch.setattr(intelligence, "MAX_REPORT_LENGTH", len(full_report) - 1)
    short_report = "\n".join(format_intelligence(get_view_with_history(game, AXIS)))
    assert len(short_report) < len(full_report)
    assert "**Bardia** · 1 block · defence 4–6" in short_report


def test_the_public_and_a_set_position_get_no_intelligence() -> None:
    game, preset_game = (
        build_scouted_position("inf4"),
        build_position({"gazala": "inf3"}, {"tobruk": "inf4"}),
    )
    for view in (get_view_with_history(game, None), get_view_with_history(preset_game, AXIS)):
        assert format_intelligence(view) == [
            "Nothing is known of the enemy beyond what the board shows."
        ]
        assert render_board(view) == render_board(view._replace(history=()))


def test_attack_panel_shows_defence_range() -> None:
    for defenders, expected_text in (
        ("inf2", "**2** if every block shows, so you win any fight."),
        ("inf3", "**3** if every block shows, so you cannot win a fight."),
        ("inf2 at2/4", "**6** if every block shows, so you win only if they keep some hidden."),
    ):
        assert expected_text in get_attack_panel_text(
            get_view_with_history(build_attack_after_scouting(defenders), AXIS), "tobruk"
        )


def test_attack_forecast_includes_card() -> None:
    game = build_tracked_position({"gazala": "tank4 inf2"}, {"tobruk": "inf2"}, card=1)
    game.enter_battle("gazala", "tobruk")
    expected_text = "**1–6** if every block shows, so with the card you win any fight."
    assert expected_text in get_attack_panel_text(get_view_with_history(game, AXIS), "tobruk")


def test_destination_shows_defence_range_against_group() -> None:
    view = get_view_with_history(
        build_tracked_position({"gazala": "air2 tank4"}, {"tobruk": "inf2 inf3"}), AXIS
    )
    air, tank = view.army.get_blocks_at("gazala")
    assert describe_destination(view, "tobruk", [tank]) == "2 enemy blocks · defence 2–12"
    assert describe_destination(view, "tobruk", [air]) == "2 enemy blocks · air defence 0–5"


def test_known_faces_come_first_then_hints_then_backs() -> None:
    game = build_scouted_position("inf4 inf2", salum="tank3 inf3", bardia="air3")
    game.move_blocks("inf4", "salum")
    game.move_blocks("air3", "agedabia")
    intel_state = get_intel(game)
    stack, suspected_faces = (
        intel_state.view.public_state.stacks[ALLIED]["salum"],
        list_suspected_faces(intel_state, "salum"),
    )
    assert build_intel_tiles(
        ALLIED, stack, intel_state.stacks["salum"], suspected_faces, max_hints=1
    ) == [
        BlockTile(ALLIED, Face(BlockKind.INFANTRY, 4), certainty=FaceCertainty.SUSPECTED),
        BlockTile(ALLIED),
        BlockTile(ALLIED),
    ]
    assert build_intel_row(get_intel(game), "agedabia", 6) == [
        BlockTile(ALLIED, trait=BlockTrait.FAST)
    ]


def test_known_disorganized_block_gets_tipped_tile() -> None:
    game = build_tracked_position({"gazala": "air2"}, {"tobruk": "inf4"})
    game.move_blocks("panzer5", "gazala")
    game.move_blocks("air2", "tobruk", via="gazala")
    game.declare_attack("tobruk")
    game.answer_interception(accept=False)
    row = build_intel_row(get_intel(game, ALLIED), "gazala", 3)
    assert [(tile.face.label, tile.tipped) for tile in row if tile.tipped] == [("Air 2", True)]


def test_private_board_shows_known_enemy_faces() -> None:
    view = get_view_with_history(build_scouted_position("inf4"), AXIS)
    with_history, without_history = render_board(view), render_board(view._replace(history=()))
    assert "Tobruk 1 (known Infantry 4)" in with_history.alt_text
    assert with_history.data != without_history.data


def test_enemy_hidden_state_does_not_change_report_or_board() -> None:
    outputs = []
    for mover, hidden in (("inf4", "fort6"), ("tank4", "recon1")):
        game = build_scouted_position("inf4 tank4", salum=hidden)
        game.move_blocks(mover, "bardia")
        outputs.append(
            (
                format_intelligence(get_view_with_history(game, AXIS)),
                render_board(get_view_with_history(game, AXIS)),
            )
        )
    assert outputs[0] == outputs[1]


def test_enemy_hidden_state_does_not_change_the_base_warning() -> None:
    texts = []
    for hidden in ("tank4", "recon1"):
        game = build_tracked_position({}, {"benghazi": hidden})
        game.move_blocks("panzer5", "mechili")
        view = get_view_with_history(game, AXIS)
        texts.append(
            [turn_panel.build_step(view, [step], can_undo=True).text for step in ("", "end")]
        )
    assert texts[0] == texts[1]
    assert all("could take El Agheila" in text for text in texts[0])


def test_full_view_has_exact_strengths_and_no_intel_tiles() -> None:
    game = build_attack_after_scouting("inf2 at2/4")
    view = ROMMELS_WAR.get_full_view(game.state, game.public_state.get_seat(AXIS))
    assert render_board(
        ROMMELS_WAR.attach_history(view, game.get_visible_events(AXIS))
    ) == render_board(view)
    assert "**6** if every block shows, before the die." in get_attack_panel_text(view, "tobruk")
