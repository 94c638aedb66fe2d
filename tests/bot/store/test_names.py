import pytest

from bot.models.user import User
from bot.store.names import label_people
from bot.store.users import FORGOTTEN_NAME


def get_labels(*names):
    """None stands for a forgotten person."""
    group = [
        User(id, name and id, name or FORGOTTEN_NAME, None, False, "dm", None, None, None, 0)
        for id, name in enumerate(names, 1)
    ]
    return [person.name for person in label_people(group).values()]


@pytest.mark.parametrize("other", ["Alex", "ALEX", "Al\u200bex", "Alex\u3164", "\uff21lex"])
def test_equal_looking_names_are_numbered(other):
    assert get_labels("Alex", other, "Bob") == ["Alex (1)", f"{other} (2)", "Bob"]


def test_a_name_cannot_imitate_a_label():
    assert get_labels("Alex", "Alex", "Alex (1)")[2] == "Alex (1) (3)"
    assert get_labels(None, FORGOTTEN_NAME) == [FORGOTTEN_NAME, f"{FORGOTTEN_NAME} (2)"]


def test_forgotten_people_are_numbered_without_their_ids():
    assert get_labels("Bob", None, None) == ["Bob", f"{FORGOTTEN_NAME} 1", f"{FORGOTTEN_NAME} 2"]
