import pytest

from bot.presentation.games.rommels_war.block_parsing import parse_blocks
from bot.presentation.games.rommels_war.parsing import parse_command, suggest_values
from engine.games.rommels_war.blocks import format_blocks, sort_blocks
from engine.games.rommels_war.orders import Attack, Move
from tests.support.rommels_war.positions import ALLIED, AXIS, build_position, capture_user_error

STACK = "panzer5 tank4 inf3 inf3 inf2 inf2~ at2/4 at2/5 recon1 air2 fort2"
BLOCKS = sort_blocks(
    build_position(axis={"gazala": STACK}).get_side_view(AXIS).army.blocks.values()
)


def parse_move(game, side=AXIS, **fields):
    fields = {name.removesuffix("_"): value for name, value in fields.items()}
    return parse_command(game.get_side_view(side), "move", fields).order


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("panzer", "Panzer 5"),
        ("  PZ5 + Tank 4 ", "Panzer 5 and Tank 4"),
        ("tanks", "Panzer 5 and Tank 4"),
        ("inf3 inf3 recon", "Infantry 3 ×2 and Recon 1"),
        ("2 inf 3, fort", "Infantry 3 ×2 and Fort 2"),
        ("2x infantry3", "Infantry 3 ×2"),
        ("Infantry 3 ×2 and Air 2.", "Infantry 3 ×2 and Air 2"),
        ("anti tank 2/5; at2/4", "Anti-tank 2/5 and Anti-tank 2/4"),
        ("A-T 2/4, a.t. 2/5", "Anti-tank 2/5 and Anti-tank 2/4"),
        ("both AT guns", "Anti-tank 2/5 and Anti-tank 2/4"),
        ("two tanks", "Panzer 5 and Tank 4"),
        ("an air with a recce", "Recon 1 and Air 2"),
        ("tank four plus my panzer 5/3", "Panzer 5 and Tank 4"),
        ("all the infantry except inf 2s", "Infantry 3 ×2"),
        ("all but infantry 3s, inf 2 x2, tanks, A-Ts and the fort", "Recon 1 and Air 2"),
        ("r1 f2", "Recon 1 and Fort 2"),
        ("tank, tank 5", "Panzer 5 and Tank 4"),
        ("ａｉｒ\u00a02", "Air 2"),  # noqa: RUF001
    ],
)
def test_parse_blocks_accepts_informal_spellings(text, expected):
    assert format_blocks(parse_blocks(text, BLOCKS, [])) == expected


def test_parse_blocks_prefers_block_that_is_not_disorganized():
    assert [block.disorganized for block in parse_blocks("inf 2", BLOCKS, [])] == [False]
    assert [block.disorganized for block in parse_blocks("disorganised inf 2", BLOCKS, [])] == [
        True
    ]


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("infantry", "could be any of Infantry 3 ×2 and Infantry 2 ×2"),
        ("anti-tank 2", "could be any of Anti-tank 2/5 and Anti-tank 2/4"),
        ("inf3 x3", "You have Panzer 5"),
        ("three tanks", "asks for 3 of a kind, and you have 2"),
        ("tnak 4", "Did you mean tank?"),
        ("inf (2)", "Leave out the brackets"),
        ("cavalry", "no kind of block called “cavalry”"),
        ("a", "could be tank, anti-tank or air"),
        ("3", "is not a block"),
    ],
)
def test_ambiguous_or_unknown_block_raises_descriptive_error(text, expected_error):
    assert expected_error in capture_user_error(parse_blocks, text, BLOCKS, [])


@pytest.mark.parametrize(
    ("name", "expected_location"),
    [
        ("ft maddalone", "ft-maddalone"),
        ("Fort Maddaléna", "ft-maddalone"),
        ("Sollum", "salum"),
        (" BARD ", "bardia"),
        ("matruh", "mersa-matruh"),
        ("eladem", "el-adem"),
        ("to Bardia by road", "bardia"),
    ],
)
def test_location_resolves_from_alias_prefix_or_variant_spelling(name, expected_location):
    game = build_position(axis={"tobruk": "tank4"})
    assert parse_move(game, from_="tob", to=name) == Move(game.get_ids("tank4"), expected_location)


def test_misspelt_location_is_suggested_but_not_used():
    game = build_position(axis={"tobruk": "tank4"})
    assert "Did you mean Benghazi?" in capture_user_error(
        parse_move, game, from_="tobruk", to="bengazi"
    )


def test_destination_may_include_the_way_in():
    game = build_position(axis={"gazala": "tank4"}, allied={"tobruk": "inf2"})
    assert parse_move(game, from_="gazala", to="Tobruk via El Adem").via == "el-adem"


def test_ambiguous_location_error_lists_matches():
    game = build_position(axis={"tobruk": "tank4"})
    assert "El Agheila, El Adem or El Alamein" in capture_user_error(
        parse_move, game, from_="tobruk", to="el a"
    )


def test_move_from_oversized_stack_requires_blocks_field():
    game = build_position(axis={"gazala": STACK})
    assert "Fill in `blocks`" in capture_user_error(parse_move, game, from_="gazala", to="derna")


def test_blocks_field_defaults_to_movable_blocks():
    game = build_position(allied={"tobruk": "fort6^ inf2"}, side=ALLIED)
    assert parse_move(game, ALLIED, from_="tobruk", to="bardia").blocks == game.get_ids("inf2")


def test_sea_move_requires_one_block_and_the_other_port():
    game = build_position(allied={"tobruk": "inf3 inf2"}, side=ALLIED)
    assert "one block" in capture_user_error(
        parse_move, game, ALLIED, from_="tobruk", to="alexandria by sea"
    )
    assert "only to Alexandria" in capture_user_error(
        parse_move, game, ALLIED, from_="tobruk", to="derna by sea"
    )


def test_reveal_field_defaults_to_all_revealable_blocks():
    game = build_position(axis={"gazala": "tank4 inf2 fort2"}, allied={"tobruk": "inf2"})
    assert "no battle waiting" in capture_user_error(
        parse_command, game.get_side_view(AXIS), "attack", {}
    )
    game.enter_battle("gazala", "tobruk")
    assert parse_command(game.get_side_view(AXIS), "attack", {}).order == Attack(
        "tobruk", game.get_ids("inf2 tank4")
    )


def test_suggested_block_lists_round_trip():
    view = build_position(axis={"gazala": STACK}).get_side_view(AXIS)
    suggestions = suggest_values(view, "move", "blocks", {"from": "gazala", "blocks": "inf3,"})
    assert "Infantry 3, disorganized Infantry 2" in suggestions
    for suggestion in suggestions:
        assert (
            next(
                iter(
                    suggest_values(view, "move", "blocks", {"from": "gazala", "blocks": suggestion})
                )
            )
            == suggestion
        )
