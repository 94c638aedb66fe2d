import pytest

from engine.core.errors import UserError
from engine.core.text import (
    build_references,
    find_candidates,
    format_count,
    join_words,
    quote_input,
    resolve_name,
    resolve_unique_name,
    to_slug,
)

NAMES = {
    "el-adem": ["El Adem"],
    "el-alamein": ["El Alamein"],
    "alexandria": ["Alexandria"],
    "salum": ["Salum", "Sollum"],
    "salum-pass": ["Salum Pass"],
}


@pytest.mark.parametrize("typed", ["Ft. Maddalône ", "FT_MADDALONE", "\uff46t--maddalone"])
def test_a_slug_drops_case_accents_and_punctuation(typed):
    assert to_slug(typed) == "ft-maddalone"


@pytest.mark.parametrize(
    ("words", "expected"), [("", "nothing"), ("a", "a"), ("ab", "a or b"), ("abc", "a, b or c")]
)
def test_join_words_uses_commas_and_conjunction(words, expected):
    assert join_words(iter(words), "or") == expected


def test_format_count_is_singular_only_for_one():
    assert [format_count(index, "block") for index in range(3)] == [
        "0 blocks",
        "1 block",
        "2 blocks",
    ]


def test_quote_input_truncates_and_strips_markup():
    assert quote_input("<@123> **hi** `x`\n@everyone") == "“123 hi x everyone”"
    assert quote_input("x" * 500) == f"“{'x' * 40}”"


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("ELADEM", "el-adem"),
        ("el ad", "el-adem"),
        ("adem", "el-adem"),
        ("sollum", "salum"),
        ("salum", "salum"),
        ("al", "alexandria"),
        ("pass", "salum-pass"),
    ],
)
def test_resolve_name_prefers_exact_then_prefix_then_later_word(typed, key):
    assert resolve_unique_name(typed, NAMES, "location") == key


def test_ambiguous_name_error_lists_the_matches():
    with pytest.raises(UserError, match="“el a” could be El Adem or El Alamein"):
        resolve_unique_name("el a", NAMES, "location")


@pytest.mark.parametrize("typed", ["cairo", "", "?!"])
def test_unknown_name_error_lists_every_choice(typed):
    with pytest.raises(UserError, match=r"no location called .* Choose El Adem, .* or Salum Pass"):
        resolve_unique_name(typed, NAMES, "location")


@pytest.mark.parametrize(
    ("typed", "expected_name"),
    [
        ("alexandira", "Alexandria"),
        ("SOLUM", "Salum"),
        ("dem", "El Adem"),
        ("alamien", "El Alamein"),
    ],
)
def test_misspelt_name_is_rejected_with_the_nearest_name(typed, expected_name):
    with pytest.raises(
        UserError, match=rf"no location called .*\. Did you mean {expected_name}\?$"
    ):
        resolve_unique_name(typed, NAMES, "location")


def test_equally_near_names_are_all_suggested():
    with pytest.raises(UserError, match="Did you mean Box A or Box B"):
        resolve_unique_name("box c", {"a": ["Box A"], "b": ["Box B"]}, "zone")


def test_empty_query_matches_every_key():
    assert find_candidates("", NAMES) == list(NAMES)


@pytest.mark.parametrize(
    ("typed", "by_id", "expected"),
    [
        ("88 flak", None, [1]),
        ("88FLAK", None, [2]),
        ("8 8 flak", None, [1, 2]),
        ("René", None, [3]),
        ("RENE", None, [3, 4]),
        ("#2", [2], [2, 5]),
        ("#2", [], [5]),
        ("88", [], []),
        ("?!", None, []),
    ],
)
def test_closest_spelling_wins_and_ties_with_an_id(typed, by_id, expected):
    names = {1: ["88 Flak"], 2: ["88Flak"], 3: ["René"], 4: ["Rene"], 5: ["#2"], 6: ["2"]}
    assert resolve_name(typed, names, by_id=by_id) == expected


def test_reference_is_padded_until_it_is_not_a_name():
    names = {1: ["# 2"], 2: ["#02"]}
    assert build_references("#", names, names) == {1: "#1", 2: "#002"}
