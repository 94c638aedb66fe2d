"""Compares a released snapshot with the current one, and reports incompatible changes.

A snapshot is a JSON tree. A scalar must stay equal, a list is a set that may grow, and an object
may gain members. An object's keys have this syntax:

    name            an optional member
    name*           a required member; adding one breaks old data and old callers
    name=DEFAULT    an optional member with a default, written as a Python literal
    2:name          an array element, which also takes `*` or `=DEFAULT`

An array element is identified by its index. Its name is the Python field's, which may be renamed
but may not appear at another index.
"""

import re
from ast import literal_eval
from itertools import starmap
from typing import NamedTuple

NO_DEFAULT = object()
KEY_PATTERN = re.compile(r"(?:(\d+):)?([^*=]*)(?:(\*)|=(.*))?")


class Member(NamedTuple):
    name: str
    required: bool
    default: str | None
    value: object


def format_key(name, *, required=False, default=NO_DEFAULT):
    if required:
        return f"{name}*"
    return name if default is NO_DEFAULT else f"{name}={default!r}"


def is_preserved(released, current):
    """Return whether the JSON value `current` is `released`, apart from appended members."""
    if isinstance(released, dict) and isinstance(current, dict):
        return all(key in current and is_preserved(released[key], current[key]) for key in released)
    if isinstance(released, list) and isinstance(current, list):
        pairs = zip(released, current, strict=False)
        return len(current) >= len(released) and all(starmap(is_preserved, pairs))
    return released == current


def find_breaking_changes(released, current, path=""):
    """Return a message for each incompatible difference between two snapshots."""
    if isinstance(released, dict) and isinstance(current, dict):
        return list(_compare_members(_parse_members(released), _parse_members(current), path))
    if isinstance(released, list) and isinstance(current, list):
        return [f"{path}: {item!r} was removed" for item in released if item not in current]
    return [] if released == current else [f"{path}: {released!r} changed to {current!r}"]


def _parse_members(node):
    members = {}
    for key, value in node.items():
        index, name, required, default = KEY_PATTERN.fullmatch(key).groups()
        members[index or name] = Member(name, bool(required), default, value)
    return members


def _compare_members(released, current, path):
    keys_by_name = {member.name: key for key, member in current.items()}
    for key, member in current.items():
        if member.required and not (key in released and released[key].required):
            yield f"{path} > {key}: it is now required"
    for key, old in released.items():
        location, new = f"{path} > {key}", current.get(key)
        if new is None:
            yield f"{location}: it was removed or renamed"
        elif keys_by_name.get(old.name, key) != key:
            yield f"{location}: {old.name} moved to index {keys_by_name[old.name]}"
        elif not _is_default_preserved(old.default, new.default):
            yield f"{location}: the default {old.default} changed to {new.default}"
        else:
            yield from find_breaking_changes(old.value, new.value, location)


def _is_default_preserved(released, current):
    if released in (None, current):
        return True
    # A default that is itself a struct gains a key when that struct gains an optional field.
    both_are_structs = released.startswith("{'") and current is not None
    return both_are_structs and is_preserved(literal_eval(released), literal_eval(current))
