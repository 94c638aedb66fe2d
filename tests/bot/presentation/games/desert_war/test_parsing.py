import tomllib

import pytest

from bot.presentation.games.desert_war import parsing
from bot.presentation.games.registry import PRESENTERS
from engine.core.errors import UserError
from engine.core.random_source import SeededRandomSource
from engine.games.desert_war.game import DESERT_WAR
from tests.bot.presentation.games.desert_war.test_panels import STANDARD_PACK
from tests.support.desert_war.positions import PACK_SOURCE

PRESENTER = PRESENTERS["desert-war"]
PACK_REPLACEMENTS = {
    '"Staff", label = "Staf"': '"Afrika Korps HQ", label = "DAK", aliases = ["Rommel"]',
    '"Panzer", label = "Panz"': '"5th Panzer Regiment", label = "5Pz"',
    '"Savona", label = "Savo"': '"200th Regiment", label = "200"',
    '"Ariete", label = "Arie"': '"Ariete Division", label = "Ari"',
}


@pytest.fixture(scope="module")
def view():
    source = PACK_SOURCE
    for old, new in PACK_REPLACEMENTS.items():
        source = source.replace(old, new)
    initial_state = DESERT_WAR.create_initial_state(
        DESERT_WAR.parse_pack(tomllib.loads(source)), frozenset()
    )
    public_state = DESERT_WAR.start_game(initial_state, SeededRandomSource(b"")).state
    return DESERT_WAR.get_view(
        public_state._replace(positions={**public_state.positions, "axis-dump-2": 102}), 0
    )


def summarise_move(view, move):
    return " ".join(view.public_state.scenario.units[unit].label for unit in move.units), move.to


@pytest.mark.parametrize(
    "line",
    [
        "5Pz to Bengasi",
        "  MOVE the 5th panzer regiment TO  béngasi. ",
        "5 pz -> 0602",
        "5pz→602",
        "5 Panzer: hex 06 02",
        "panzer-beng",
        "5pz advance to 6,02",
        "5pz back towards Bengasi (0602) by road",
        "5pz to 0602 (1 SE of Agheila)",
        "3) 5Pz from 0302 to Bengasi",
        "- 5pz 0302 0602",
        "5Pz at 0302 moves into Bengasi",
        "５Ｐｚ　０６０２",  # noqa: RUF001
    ],
)
def test_move_is_parsed_from_each_supported_syntax(view, line):
    assert summarise_move(view, parsing.parse_move(view, line)) == ("5Pz", 602)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("5Pz, Rommel & dump 1 to Tobruk", ("5Pz DAK D1", 1402)),
        ("5pz+hq el alamein", ("5Pz DAK", 2502)),
        ("dumps at 0302 to 0402", ("D1", 402)),
        ("panzers to 0402", ("5Pz", 402)),
        ("all at 0302 to 0402", ("DAK 5Pz D1", 402)),
        ("Agheila > 0202", ("200 D2", 202)),
        ("200 202", ("200", 202)),
        ("dump 1 402", ("D1", 402)),
        ("dump at Agheila to 0202", ("D2", 202)),
        ("5pz and dump to 0402", ("5Pz D1", 402)),
        ("a dump with 200 to 0202", ("D2 200", 202)),
        ("200. Regiment to 0202", ("200", 202)),
    ],
)
def test_counters_are_selected_by_name_list_or_hex(view, line, expected):
    assert summarise_move(view, parsing.parse_move(view, line)) == expected


@pytest.mark.parametrize(
    ("line", "expected_error"),
    [
        ("5Pz", "Say who moves and where to"),
        ("to Bengasi", "Say who moves and where to"),
        ("5Pz from Bengasi", "Say who moves and where to"),
        ("???", "Say who moves and where to"),
        ("5Pz to Tobrok", "Did you mean Tobruch?"),
        ("5Pz to 12345", "no place called “12345”"),
        ("Camels to 0402", "no counter called “camels”. Yours are DAK, 5Pz"),
        ("dump to 0402", "could be Dump 1 or Dump 2"),
        ("regiment to 0402", "could be 5th Panzer Regiment or 200th Regiment"),
        ("5Pz from Agheila to 0402", "5th Panzer Regiment is at 0302, not Agheila"),
        ("Bengasi to 0402", "no counter at Bengasi"),
        ("0302 0303 to 0402", "two hexes to start from"),
        ("5Pz to 0402; Ari to 0403", "one move on each line"),
        ("5Pz 0402, Ari 0403", "one move on each line"),
        ("5Pz to 0402, Ari 0403", "one move on each line"),
        ("0302 0402 0102 0202", "one move on each line"),
        ("5Pz at 0302 and 200 to 0402", "200th Regiment is at Agheila, not 0302"),
        ("Arite and 5Pz to 0402", "no counter called “arite”. Did you mean Ariete Division"),
        ("Aghiela to 0402", "Did you mean Agheila"),
        ("5Pz el alamien", "no place called “el alamien”. Did you mean El Alamein"),
        ("5Pz to O402", "Did you mean 0402"),
        ("5Pz to Ariete", "Ariete Division is a counter, not a place"),
        ("5Pz to 0402 and 0403", "names two hexes"),
        ("5Pz to Bengasi via 0402", "only the hex where the move ends"),
        ("5Pz 3 hexes east", "not a direction"),
        ("0302 except 5Pz to 0402", "not those that stay"),
        ("5Pz holds", "needs no order"),
        ("two dumps at 0302 to 0402", "not have that many unmoved dumps"),
        ("5Pz attacks Tobruk", "shows its odds first"),
        ("end turn", "Press \\*\\*End turn"),
        ("5Pz " * 51, "at most 200 characters"),
    ],
)
def test_parse_error_states_reason(view, line, expected_error):
    with pytest.raises(UserError, match=expected_error):
        parsing.parse_move(view, line)


def test_every_autocompleted_move_is_legal(view):
    executed_count = 0
    for origin in PRESENTER.suggest_values(view, "move", "from", {}):
        for blocks in PRESENTER.suggest_values(view, "move", "blocks", {"from": origin}):
            fields = {"from": origin, "blocks": blocks}
            for destination in PRESENTER.suggest_values(view, "move", "to", fields):
                move = PRESENTER.parse_command(view, "move", {**fields, "to": destination}).order
                DESERT_WAR.execute_order(view.public_state, 0, move, None)
                executed_count += 1
    assert executed_count > 100


@pytest.mark.parametrize(("text", "expected"), [("BENG", ["0602"]), ("0406", ["0406"]), ("x", [])])
def test_destination_completions_are_filtered_by_input(view, text, expected):
    assert (
        list(PRESENTER.suggest_values(view, "move", "to", {"from": "5pz", "to": text})) == expected
    )


def test_a_destination_is_completed_from_an_alias(view):
    axis_positions = {
        unit: hex_id
        for unit, hex_id in view.public_state.positions.items()
        if unit.startswith("axis")
    }
    view = view._replace(public_state=view.public_state._replace(positions=axis_positions))
    assert list(PRESENTER.suggest_values(view, "move", "to", {"from": "5pz", "to": "tobruk"})) == [
        "1402"
    ]


def test_mismatched_place_name_and_hex_number_are_rejected(view):
    with pytest.raises(UserError, match="Bengasi is hex 0602, not 0502"):
        parsing.parse_move(view, "5pz to Bengasi (0502)")


def test_ambiguous_counter_name_is_rejected():
    source = PACK_SOURCE.replace('"Staff", label', '"Panzergruppe HQ", label')
    source = source.replace('"Panzer", label = "Panz"', '"5th Panzer Regiment", label = "5Pz"')
    initial_state = DESERT_WAR.create_initial_state(
        DESERT_WAR.parse_pack(tomllib.loads(source)), frozenset()
    )
    view = DESERT_WAR.get_view(
        DESERT_WAR.start_game(initial_state, SeededRandomSource(b"")).state, 0
    )
    with pytest.raises(UserError, match="could be Panzergruppe HQ or 5th Panzer"):
        parsing.parse_move(view, "panzer to 0402")


@pytest.mark.parametrize(
    ("units_text", "expected_labels"),
    [("dump", "D1"), ("dump and dump", "D1 D2"), ("two dumps", "D1 D2"), ("D1 dump", "D1")],
)
def test_only_a_repeated_name_means_another_counter(view, units_text, expected_labels):
    view = view._replace(
        public_state=view.public_state._replace(
            positions={**view.public_state.positions, "axis-dump-2": 302}
        )
    )
    assert summarise_move(view, parsing.parse_move(view, f"{units_text} to 0402")) == (
        expected_labels,
        402,
    )


@pytest.fixture(scope="module")
def standard_view():
    initial_state = DESERT_WAR.create_initial_state(STANDARD_PACK, frozenset())
    return DESERT_WAR.get_view(
        DESERT_WAR.start_game(initial_state, SeededRandomSource(b"")).state, 0
    )


@pytest.mark.parametrize(
    ("line", "expected_error"),
    [
        ("Brescia to Alexandria", "Alexandria is too far"),
        ("5Pz to Agedabia", "The enemy holds Agedabia"),
        ("9Aus to Msus", "9th Australian Division is an enemy counter"),
        ("Sav to Bre", "Brescia Division is a counter, not a place"),
    ],
)
def test_illegal_line_gets_its_true_reason(standard_view, line, expected_error):
    with pytest.raises(UserError, match=expected_error):
        DESERT_WAR.execute_order(
            standard_view.public_state, 0, parsing.parse_move(standard_view, line), None
        )


def test_misspelt_attack_target_suggests_the_enemy_counter(standard_view):
    public_state = standard_view.public_state
    move = parsing.parse_move(standard_view, "5Pz to 0816")
    view = DESERT_WAR.get_view(DESERT_WAR.execute_order(public_state, 0, move, None).state, 0)
    with pytest.raises(UserError, match="Did you mean 2nd Support Group"):
        PRESENTER.parse_command(view, "attack", {"at": "suport"})


def test_german_ordinal_is_not_parsed_as_list_number(standard_view):
    view = standard_view
    assert summarise_move(view, parsing.parse_move(view, "8. Panzer to 0617")) == ("8Pz", 617)
    assert summarise_move(view, parsing.parse_move(view, "8. Ariete to 0617")) == ("Ari", 617)


@pytest.mark.parametrize("text", ["5th panzer", "rommel", "302"])
def test_origin_is_completed_from_a_counter_name_or_an_unpadded_hex(view, text):
    assert list(PRESENTER.suggest_values(view, "move", "from", {"from": text})) == ["0302"]


def test_destination_is_completed_from_an_unpadded_hex(view):
    assert list(PRESENTER.suggest_values(view, "move", "to", {"from": "5pz", "to": "406"})) == [
        "0406"
    ]
