import pytest

from engine.core.bidi import FSI, PDI, isolate_text, truncate_text
from engine.core.text import find_exact_names, quote_input


@pytest.mark.parametrize("text", ["Ann", "Zoë", "李明", "🎲"])
def test_left_to_right_text_is_unchanged(text):
    assert isolate_text(text) == text


@pytest.mark.parametrize("text", ["דנה", "علي", "Ann דנה", "١٢٣"])
def test_right_to_left_text_is_isolated_once(text):
    assert isolate_text(isolate_text(text)) == f"{FSI}{text}{PDI}"


def test_text_cannot_close_its_isolate():
    assert isolate_text(f"{PDI}\u202eדנה") == f"{FSI}דנה{PDI}"


@pytest.mark.parametrize("max_length", range(1, 14))
def test_truncation_closes_isolates_within_the_limit(max_length):
    text = truncate_text(f"{FSI}דנה{PDI} v {FSI}علي{PDI}", max_length)
    assert len(text) <= max_length
    assert text.count(FSI) == text.count(PDI)


def test_an_isolated_name_resolves_and_is_quoted_isolated():
    assert find_exact_names(isolate_text("דנה"), {1: ["דנה"], 2: ["דנהל"]}) == [1]
    assert quote_input("דנה") == f"“{FSI}דנה{PDI}”"
