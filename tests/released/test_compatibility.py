"""The comparison rejects each kind of breaking change, and accepts compatible ones."""

from typing import Literal

import pytest
from msgspec import defstruct, field
from pydantic import Field, create_model

from tests.released.compatibility import find_breaking_changes, is_preserved
from tests.released.type_schemas import describe_msgspec_type, describe_pydantic_model

SEAT, TURN = ("seat", int), ("turn", int)
PAUSED = ("paused", bool, False)
SIDE = ("side", Literal["axis", "allied"])


def describe_struct(*fields, **options):
    return describe_msgspec_type(defstruct("Example", fields, **options))


@pytest.mark.parametrize(
    ("released", "current", "message"),
    [
        ([PAUSED], [("is_paused", bool, False)], "removed or renamed"),
        ([SEAT, TURN], [SEAT], "removed or renamed"),
        ([PAUSED], [("paused", bool, True)], "default False changed to True"),
        ([("seats", tuple[int, ...], ())], [("seats", tuple[int, ...], (1,))], "default []"),
        ([SEAT], [SEAT, TURN], "now required"),
        ([PAUSED], [("paused", bool)], "now required"),
        ([SEAT], [("seat", str)], "'integer' changed to 'string'"),
        ([SIDE], [("side", Literal["axis", "allies"])], "'allied' was removed"),
    ],
)
def test_breaking_struct_change_is_reported(released, current, message):
    changes = find_breaking_changes(describe_struct(*released), describe_struct(*current))
    assert message in changes[0]


@pytest.mark.parametrize(
    ("released", "current"),
    [
        ([SEAT], [SEAT, PAUSED]),
        ([SEAT, TURN], [TURN, SEAT]),
        ([SEAT], [("seat", int, 0)]),
        ([PAUSED], [("is_paused", bool, field(default=False, name="paused"))]),
        ([SIDE], [("side", Literal["axis", "allied", "neutral"])]),
    ],
)
def test_compatible_struct_change_is_accepted(released, current):
    assert find_breaking_changes(describe_struct(*released), describe_struct(*current)) == []


def test_array_fields_can_be_renamed_but_not_reordered():
    released, renamed, reordered = (
        describe_struct(*fields, array_like=True)
        for fields in ([SEAT, TURN], [("seat_index", int), TURN], [TURN, SEAT])
    )
    assert find_breaking_changes(released, renamed) == []
    assert "seat moved to index 1" in find_breaking_changes(released, reordered)[0]


def test_struct_used_as_default_can_gain_a_field_but_not_change_a_value():
    def describe_parent(default_turn, *extra_fields):
        child = defstruct("Child", [TURN, *extra_fields], frozen=True)
        return describe_struct(("child", child, child(default_turn)))

    assert find_breaking_changes(describe_parent(1), describe_parent(1, PAUSED)) == []
    assert "default" in find_breaking_changes(describe_parent(1), describe_parent(2))[0]


def test_model_field_can_be_renamed_only_with_an_alias():
    released, aliased, renamed = (
        describe_pydantic_model(create_model("Example", **fields))
        for fields in ({"turn": int}, {"number": (int, Field(alias="turn"))}, {"number": int})
    )
    assert find_breaking_changes(released, aliased) == []
    assert len(find_breaking_changes(released, renamed)) == 2


def test_value_is_preserved_only_if_no_member_is_lost_or_changed():
    released = {"seat": 1, "path": [2, 3]}
    assert is_preserved(released, {**released, "paused": False})
    assert not is_preserved(released, {"path": [2, 3]})
    assert not is_preserved(released, {"seat": 1, "path": [3, 2]})
    assert not is_preserved(released, {"seat": 1, "path": [2]})
