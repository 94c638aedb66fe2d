"""Resolving the names that users type, and formatting lists and counts."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain

from engine.core.bidi import isolate_text, strip_bidi_controls
from engine.core.errors import InvalidInputError

MAX_QUOTED_LENGTH = 40
COUNT_BY_WORD = {
    word: count
    for count, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"), 1
    )
}
_MIN_SUGGESTION_SIMILARITY = 0.72
"""Accepts one wrong letter in four, but not one in three."""
_MAX_SUGGESTION_COUNT = 3
_SINGLE_WORD_WEIGHT = 0.99
"""Ranks "tank" above "anti-tank" as a suggestion for "tnak"."""


def _fold_text(text: str) -> str:
    """Return `text` without case or accents, and with single spaces."""
    decomposed = unicodedata.normalize("NFKD", strip_bidi_controls(text))
    letters = (c for c in decomposed if not unicodedata.combining(c))
    return " ".join("".join(letters).casefold().split())


@lru_cache(maxsize=1024)
def _compact_text(text: str) -> str:
    return _fold_text(text).replace(" ", "")


@lru_cache(maxsize=1024)
def to_slug(text: str) -> str:
    """Return `text` without case, accents or punctuation: "Ft. Maddalône " is "ft-maddalone"."""
    return "-".join(re.findall(r"[^\W_]+", _fold_text(text)))


def join_words(words: Iterable[str], conjunction: str = "and") -> str:
    """Return `words` as in a sentence: "a, b and c"."""
    *leading, last = list(words) or ["nothing"]
    return f"{', '.join(leading)} {conjunction} {last}" if leading else last


def format_count(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def quote_input(typed: str) -> str:
    """Return `typed` in quotation marks, truncated and without any character of markup."""
    words = re.findall(r"[^\W_]+", typed[:MAX_QUOTED_LENGTH])
    return f"“{isolate_text(' '.join(words))}”"


def find_candidates[Key](typed: str, names: Mapping[Key, Sequence[str]]) -> list[Key]:
    """Return the keys that `typed` matches: exactly, else as a prefix, else from a later word."""
    query = to_slug(typed).replace("-", "")
    exact_matches, prefix_matches, infix_matches = [], [], []
    for key, spellings in names.items():
        words = [to_slug(spelling).split("-") for spelling in spellings]
        if any("".join(name) == query for name in words):
            exact_matches.append(key)
        elif any("".join(name).startswith(query) for name in words):
            prefix_matches.append(key)
        elif any("".join(name[n:]).startswith(query) for name in words for n in range(len(name))):
            infix_matches.append(key)
    return exact_matches or prefix_matches or infix_matches


def find_exact_names[Key](typed: str, names: Mapping[Key, Sequence[str]]) -> list[Key]:
    """Return the keys with the name `typed`, ignoring case, accents and spacing.

    If several fit, only those with the closest spelling are returned.
    """
    compact = _compact_text(typed)
    found = [key for key in names if compact in map(_compact_text, names[key])]
    for normalize in (str.strip, _fold_text):
        if closer := [key for key in found if normalize(typed) in map(normalize, names[key])]:
            return closer
    return found


def resolve_name[Key](
    typed: str, *groups: Mapping[Key, Sequence[str]], by_id: Sequence[Key] | None = None
) -> list[Key]:
    """Return the keys that `typed` could mean. More than one is an ambiguity to ask about.

    An exact name in any group beats a partial one, and otherwise an earlier group wins. If `typed`
    has the form of an id, `by_id` holds the key with that id, if any. It ties with an exact name,
    and excludes partial names.
    """
    exact = next(filter(None, (find_exact_names(typed, names) for names in groups)), [])
    if exact or by_id is not None or not (typed_slug := to_slug(typed)):
        return list(dict.fromkeys([*(by_id or ()), *exact]))
    same_words = ([key for key in it if typed_slug in map(to_slug, it[key])] for it in groups)
    partial = (find_candidates(typed, names) for names in groups)
    return next(filter(None, chain(same_words, partial)), [])


def suggest_names[Key](
    typed: str, names: Mapping[Key, Sequence[str]], by_id: Sequence[Key] | None = None
) -> list[Key]:
    """Return the keys that `typed` resolves to, then others that it could be the start of."""
    return list(
        dict.fromkeys(resolve_name(typed, names, by_id=by_id) + find_candidates(typed, names))
    )


def format_name_suggestion[Key](typed: str, names: Mapping[Key, Sequence[str]]) -> str:
    """Return "Did you mean …?" with the `names` nearest to `typed`, or "" if none is near.

    The first of a key's `names` is the one shown. Equally near names are all offered.
    """
    query = to_slug(typed[:MAX_QUOTED_LENGTH]).replace("-", "")
    similarities = {
        key: max(_compute_similarity(query, spelling) for spelling in spellings)
        for key, spellings in names.items()
    }
    threshold = max([_MIN_SUGGESTION_SIMILARITY, *similarities.values()])
    nearest = list(dict.fromkeys(names[key][0] for key in names if similarities[key] >= threshold))
    return f"Did you mean {join_words(nearest[:_MAX_SUGGESTION_COUNT], 'or')}?" if nearest else ""


def _compute_similarity(query: str, name: str) -> float:
    """Return the best similarity, from 0 to 1, of `query` to `name` or to one of its words."""
    words = to_slug(name).split("-")
    weights = dict.fromkeys(words, _SINGLE_WORD_WEIGHT) | {"".join(words): 1}
    return max(SequenceMatcher(None, query, part).ratio() * weights[part] for part in weights)


def build_references(
    prefix: str, ids: Iterable[int], names: Mapping[int, Sequence[str]]
) -> dict[int, str]:
    """Return `prefix` and each id, with leading zeros where that would be one of `names`."""
    taken = {_compact_text(name) for spellings in names.values() for name in spellings}
    references = {}
    for id in ids:
        digits = str(id)
        while _compact_text(prefix + digits) in taken:
            digits = f"0{digits}"
        references[id] = prefix + digits
    return references


def resolve_unique_name(typed: str, names: Mapping[str, Sequence[str]], kind: str) -> str:
    """Return the one key that `typed` matches, or raise an `InvalidInputError` naming `kind`.

    The first of a key's `names` is the one shown.
    """
    matches = resolve_name(typed, names) if to_slug(typed) else []
    if len(matches) == 1:
        return matches[0]
    choices = join_words((names[key][0] for key in matches or names), "or")
    if matches:
        raise InvalidInputError(f"{quote_input(typed)} could be {choices}. Type a little more.")
    hint = format_name_suggestion(typed, names) or f"Choose {choices}."
    raise InvalidInputError(f"There is no {kind} called {quote_input(typed)}. {hint}")
