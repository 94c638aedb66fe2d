import json
import re
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import asdict

from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.position import FirstOptionRandomSource
from engine.games.rommels_war.referee import CaseError, judge_case
from tests.support.rommels_war.positions import PACK
from tests.support.rommels_war.subject import create_random_position

TANK = {"id": "t", "side": "axis", "kind": "tank", "strength": 4, "at": "derna"}
ANTI_TANK = {
    "id": "g",
    "side": "allied",
    "kind": "anti-tank",
    "strength": 2,
    "defence": 5,
    "at": "gazala",
}
ENTER = {"side": "axis", "do": "move", "blocks": ["t"], "to": "gazala", "via": "derna"}
ATTACK = {"side": "axis", "do": "attack", "at": "gazala", "reveal": ["t"]}
END = {"side": "axis", "do": "end"}


def run_case(blocks=(TANK, ANTI_TANK), orders=(), tries=(), **position):
    position = {"turn": 1, "side": "axis", "blocks": blocks, **position}
    line = json.dumps({"position": position, "orders": orders, "try": tries})
    return json.loads(json.dumps(judge_case(PACK, line)))


def test_a_position_alone_is_a_case_and_other_keys_are_ignored():
    case = {
        "position": {"turn": 1, "side": "allied", "blocks": [ANTI_TANK]},
        "name": "x",
        "tries": 3,
    }
    reply = judge_case(PACK, json.dumps(case))
    assert list(reply.pop("views")) == ["axis", "allied", "public"]
    assert reply == {
        "refused": None,
        "why": None,
        "try": [],
        "awaiting": {"side": "allied", "for": "turn"},
        "blocks": {"g": {"at": "gazala", "strength": 2, "disorganized": False, "face_up": False}},
        "result": None,
    }


def test_the_answer_describes_the_state_before_the_first_illegal_order():
    reply = run_case(orders=[ENTER, END, ATTACK], tries=[ATTACK])
    assert (reply["refused"], reply["try"]) == (1, [True])
    assert "Attack Gazala first" in reply["why"]
    assert reply["views"] == run_case(orders=[ENTER])["views"]


def test_tried_orders_are_independent():
    reply = run_case(tries=[ENTER, ATTACK, ENTER, "nonsense"])
    assert reply["try"] == [True, False, True, False]
    assert reply["blocks"]["t"]["at"] == "derna"


def test_cards_come_in_order_and_then_are_zero():
    rounds = [END, {"side": "allied", "do": "end"}] * 3
    views = run_case(orders=rounds, cards={"axis": [1, 2], "allied": [2]})["views"]
    drawn = {
        side: [event["value"] for event in views[side]["events"] if event["type"] == "CardDrawn"]
        for side in ("axis", "allied")
    }
    assert drawn == {"axis": [1, 2, 0, 0], "allied": [2, 0, 0]}


def test_no_reinforcement_arrives_not_even_the_panzer():
    assert set(run_case(orders=[END], turn=6)["blocks"]) == {"t", "g"}


def test_the_card_is_left_out_of_an_attack_unless_named():
    def get_battle_card(attack):
        public = run_case(orders=[ENTER, attack], cards={"axis": [2]})["views"]["public"]
        return public["view"]["public_state"]["battle"]["card"]

    assert (get_battle_card(ATTACK), get_battle_card({**ATTACK, "card": True})) == (0, 2)


def test_a_decision_with_one_answer_is_still_awaited():
    defend = {"side": "allied", "do": "defend", "reveal": ["g"]}
    assert run_case(orders=[ENTER, ATTACK])["awaiting"] == {"side": "allied", "for": "defend"}
    assert run_case(orders=[ENTER, ATTACK, defend])["awaiting"] == {"side": "axis", "for": "lose"}


def test_nothing_is_legal_once_the_game_is_over():
    allied_end = {"side": "allied", "do": "end"}
    reply = run_case(orders=[allied_end, END], tries=[allied_end], turn=10, side="allied")
    assert reply["result"] == {"winner": "axis", "level": "marginal"}
    assert (reply["awaiting"], reply["refused"], reply["try"]) == (None, 1, [False])


@pytest.mark.parametrize(
    "block_id", ["", " ", "Tank One", "戦車", "a\nb", "x" * 5000], ids=range(6)
)
def test_an_id_is_any_text_and_is_matched_exactly(block_id):
    tries = [{**ENTER, "blocks": [name]} for name in (block_id, f"{block_id} ")]
    assert run_case([{**TANK, "id": block_id}, ANTI_TANK], tries=tries)["try"] == [True, False]


def test_keywords_and_locations_ignore_case_and_spacing():
    anti_tank = {**ANTI_TANK, "side": "Allied", "kind": "Anti Tank", "at": " Ft.  MADDALONE"}
    move = {**ENTER, "side": "AXIS", "do": " Move", "to": "ft_maddalone", "via": "El Adem"}
    assert run_case([TANK, anti_tank], [move])["blocks"]["t"]["at"] == "ft-maddalone"


def test_sixty_blocks_of_any_kind_and_strength_make_a_position():
    kinds = ["infantry", "tank", "anti-tank", "recon", "air", "fort"]
    blocks = [
        {**TANK, "id": str(index), "kind": kinds[index % 6], "strength": index % 9 + 1}
        for index in range(60)
    ]
    assert len(run_case(blocks)["blocks"]) == 60


@pytest.mark.parametrize(
    ("order", "expected_message"),
    [
        (None, "malformed"),
        ("end", "malformed"),
        ({"do": "end"}, "side"),
        ({**END, "side": "italy"}, "side"),
        ({**END, "do": "bid"}, "Use move, ship, attack, end"),
        ({**END, "now": True}, "now: there is no such field"),
        ({**ENTER, "blocks": "t"}, "blocks"),
        ({**ENTER, "blocks": [1]}, "blocks[1]"),
        ({**ENTER, "blocks": ["T"]}, "no such block"),
        ({**ENTER, "to": "cairo"}, "no such location"),
        ({**ENTER, "to": "x" * 500}, "to"),
        ({**ENTER, "via": "cairo"}, "Go via Derna"),
        ({**ATTACK, "card": "yes"}, "card"),
        ({"side": "axis", "do": "move", "blocks": ["t"]}, "to"),
        ({"side": "allied", "do": "end"}, "not your move"),
    ],
)
def test_a_bad_order_is_refused_with_a_reason(order, expected_message):
    reply = run_case(orders=[order])
    assert reply["refused"] == 0
    assert expected_message in reply["why"]


def test_an_enemy_id_is_refused_like_an_unknown_one():
    assert run_case(orders=[{**ENTER, "blocks": ["g"]}]) == run_case(
        orders=[{**ENTER, "blocks": ["?"]}]
    )


@pytest.mark.parametrize(
    "line", ["", "{", "[]", "null", "{}", '{"position": 1}', "[" * 5000, "\udc80"], ids=range(8)
)
def test_malformed_line_raises_case_error(line):
    with pytest.raises(CaseError, match=r"\w"):
        judge_case(PACK, line)


@pytest.mark.parametrize(
    ("position", "error"),
    [
        ({"blocks": [{**TANK, "at": "cairo"}]}, "no location cairo"),
        ({"blocks": [TANK, {**ANTI_TANK, "id": "t"}]}, "same id"),
        ({"blocks": [TANK, {**ANTI_TANK, "at": "derna"}]}, "other side occupies derna"),
        ({"blocks": [{**TANK, "at": "alexandria"}]}, "other side occupies alexandria"),
        ({"blocks": [{**TANK, "id": str(index)} for index in range(61)]}, "at most 60"),
        ({"blocks": [{**TANK, "strength": 0}]}, "strength"),
        ({"blocks": [{**TANK, "strength": 10}]}, "strength"),
        ({"blocks": [{**TANK, "kind": "cavalry"}]}, "kind"),
        ({"blocks": [{**TANK, "face_up": True}]}, "only a fort"),
        ({"turn": 0}, "turn"),
        ({"turn": 11}, "ends after turn 10"),
        ({"side": "italy"}, "side"),
        ({"cards": {"axis": [3]}}, "cards"),
    ],
)
def test_invalid_position_error_names_the_cause(position, error):
    with pytest.raises(CaseError, match=error):
        run_case(**position)


def create_random_case(rng):
    """Return the blocks, other position fields, orders and revealed ids of a random game."""
    state = create_random_position(rng).state
    public_state = state.public_state
    cards = {side: [*state.reserves[side].deck] for side in Side}
    cards[public_state.mover].insert(0, state.armies[public_state.mover].card)
    blocks = [
        {
            "id": block.id,
            "side": side,
            "at": block.at,
            "disorganized": block.disorganized,
            "face_up": block.face_up,
            **{field: value for field, value in block.face._asdict().items() if value},
        }
        for side in Side
        for block in state.armies[side].blocks.values()
    ]
    orders, revealed_ids = [], {block["id"] for block in blocks if block["face_up"]}
    while state.public_state.pending_decisions:
        view = ROMMELS_WAR.get_view(state, state.public_state.pending_decisions[0].seat)
        order = ROMMELS_WAR.choose_random_order(view, rng)
        verb = type(order).__name__.lower().removesuffix("turn")
        fields = {name: value for name, value in asdict(order).items() if name != "plan"}
        orders.append({"side": view.side, "do": verb, **fields})
        events, state = ROMMELS_WAR.execute_order(
            state, view.seat, order, FirstOptionRandomSource()
        )
        for event in events:
            if isinstance(event, e.Attacked | e.Revealed | e.Eliminated):
                revealed_ids.update(event.blocks)
            elif isinstance(event, e.Scouted):
                revealed_ids.update(block.id for block in view.army.get_blocks_at(event.at))
    return (
        blocks,
        {"turn": public_state.turn, "side": public_state.mover, "cards": cards},
        orders,
        revealed_ids,
    )


def with_other_face(block, rng):
    """Return `block` with another face of the same speed, so that the same orders stay legal."""
    kind = block["kind"]
    if kind in ("tank", "anti-tank", "recon"):
        kind = rng.choice(["tank", "anti-tank", "recon"])
    kept = {key: value for key, value in block.items() if key not in ("defence", "reduced")}
    return {**kept, "kind": kind, "strength": rng.randint(1, 9)}


@pytest.mark.parametrize("secret_owner", Side)
def test_views_do_not_depend_on_enemy_ids_order_or_hidden_faces(secret_owner):
    for seed in range(40):
        rng = Random(seed)
        blocks, position, orders, revealed_ids = create_random_case(rng)
        orders = orders[: rng.randint(1, len(orders))]
        resampled_blocks = [
            with_other_face(block, rng)
            if block["side"] is secret_owner and block["id"] not in revealed_ids
            else block
            for block in rng.sample(blocks, len(blocks))
        ]
        text = json.dumps([resampled_blocks, orders])
        for block in blocks:
            if block["side"] is secret_owner:
                text = text.replace(f'"{block["id"]}"', f'"{rng.random()}"')
        real, other = run_case(blocks, orders, **position), run_case(*json.loads(text), **position)
        assert real["refused"] is other["refused"] is None
        for audience in (secret_owner.enemy, "public"):
            assert json.dumps(real["views"][audience]) == json.dumps(other["views"][audience])


def test_the_documented_example_gives_the_documented_answer():
    document = (Path(__file__).parents[4] / "docs/contributors/referee.md").read_text("utf-8")
    case, expected = re.findall(r"```json\n(.*?)```", document, re.DOTALL)
    reply = judge_case(PACK, case)
    del reply["views"]
    assert reply == json.loads(expected)
