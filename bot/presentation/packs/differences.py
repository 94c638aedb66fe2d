"""Describes how a pack differs from its game's standard pack, in unescaped lines."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bot.presentation.games.pack_profile import get_pack_profile
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.messages.text import shorten_text
from bot.services.catalogue import PackFile, parse_pack
from engine.core.text import to_slug

MAX_VALUE_LENGTH = 120
_NAME_FIELD, _COUNT_FIELD = "name", "count"


def list_differences(file: PackFile, standard: PackFile) -> list[str]:
    """Compare the parsed values, so that layout, comments and spelling make no difference."""
    old, new = (
        parse_pack(it.game, it.source).model_dump(mode="json", exclude={"game", _NAME_FIELD})
        for it in (standard, file)
    )
    labels = get_pack_profile(PRESENTERS[file.game.key]).labels
    names = dict(_iter_names([old, new]))
    return list(_Comparison(labels, names).compare_values((), old, new))


class _Comparison:
    """`path` holds the words of a field's title. `old` is the standard pack's value."""

    def __init__(self, labels: Mapping[str, str], names: Mapping[str, str]) -> None:
        self._labels, self._names = labels, names

    def compare_values(self, path: tuple[str, ...], old: Any, new: Any) -> Iterator[str]:
        if old == new:
            return
        if isinstance(old, dict) and isinstance(new, dict):
            yield from self._compare_tables(path, old, new)
        elif not (isinstance(old, list) and isinstance(new, list)):
            yield self._format_change(path, old, new)
        elif (old_items := _index_by_name(old)) and (new_items := _index_by_name(new)):
            yield from self._compare_tables(path, old_items, new_items)
            if old_items == new_items:
                yield _format_line(path, "in another order")
        else:
            yield from self._compare_lists(path, old, new)

    def _compare_tables(
        self, path: tuple[str, ...], old: dict[str, Any], new: dict[str, Any]
    ) -> Iterator[str]:
        for key in new | old:
            if key not in old:
                yield _format_line(path, f"adds {self._format_entry(key, new[key])}")
            elif key not in new:
                yield _format_line(path, f"drops {self._get_label(key, old[key])}")
            else:
                label = self._get_label(key, old[key])
                yield from self.compare_values((*path, label), old[key], new[key])

    def _compare_lists(
        self, path: tuple[str, ...], old: list[Any], new: list[Any]
    ) -> Iterator[str]:
        has_records = any(isinstance(item, dict | list) for item in (*old, *new))
        is_long = any(len(self._join_values(items)) > MAX_VALUE_LENGTH for items in (old, new))
        if not (has_records or is_long):
            yield self._format_change(path, old, new)
        elif len(old) == len(new) and not has_records:
            for number, items in enumerate(zip(old, new, strict=True), 1):
                yield from self.compare_values((*path, f"no. {number}"), *items)
        else:
            old_counts, new_counts = self._count_items(old), self._count_items(new)
            changes = {"adds": new_counts - old_counts, "drops": old_counts - new_counts}
            for verb, counts in changes.items():
                for item, count in counts.items():
                    yield _format_line(path, f"{verb} {f'{count} × ' * (count > 1)}{item}")
            if old_counts == new_counts:
                yield _format_line(path, "in another order")

    def _count_items(self, items: Sequence[Any]) -> Counter[str]:
        counts = Counter[str]()
        for item in items:
            count = item.get(_COUNT_FIELD, 1) if isinstance(item, dict) else 1
            counts[self._format_value(item)] += count
        return counts

    def _get_label(self, key: str, value: Any) -> str:
        if isinstance(value, dict) and _NAME_FIELD in value:
            return str(value[_NAME_FIELD])
        return self._labels.get(key, key.replace("_", " "))

    def _format_change(self, path: tuple[str, ...], old: Any, new: Any) -> str:
        old_text, new_text = (
            shorten_text(self._format_value(value), MAX_VALUE_LENGTH) for value in (old, new)
        )
        return _format_line(path, f"{new_text} (standard: {old_text})")

    def _format_entry(self, key: str, value: Any) -> str:
        return f"{self._get_label(key, value)} ({self._format_value(value)})"

    def _format_value(self, value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(
                f"{self._get_label(key, None)} {self._format_value(item)}".strip()
                for key, item in value.items()
                if key not in (_NAME_FIELD, _COUNT_FIELD) and item not in (None, [])
            )
        if isinstance(value, list):
            return self._join_values(value) or "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "none" if value is None else str(value)

    def _join_values(self, values: Sequence[Any]) -> str:
        return ", ".join(self._names.get(text, text) for text in map(self._format_value, values))


def _iter_names(value: Any) -> Iterator[tuple[str, str]]:
    """Yield the key and the name of each named table in `value`, such as a location."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, dict) and _NAME_FIELD in item:
                yield key if isinstance(key, str) else to_slug(item[_NAME_FIELD]), item[_NAME_FIELD]
            yield from _iter_names(item)


def _index_by_name(items: Sequence[Any]) -> dict[str, Any] | None:
    """Return `items` by name, or None unless each is a table with a distinct name."""
    named = {it[_NAME_FIELD]: it for it in items if isinstance(it, dict) and _NAME_FIELD in it}
    return named if len(named) == len(items) else None


def _format_line(path: Sequence[str], change: str) -> str:
    title = " · ".join(filter(None, path))
    return f"{title[:1].upper()}{title[1:]}: {shorten_text(change, 3 * MAX_VALUE_LENGTH)}"
