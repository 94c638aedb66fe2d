"""Parses a typed list of blocks: "panzer, inf 3 x2", "two tanks and A-T", "all but the fort"."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from engine.core.errors import InvalidInputError
from engine.core.text import (
    COUNT_BY_WORD,
    find_candidates,
    join_words,
    quote_input,
    resolve_unique_name,
    to_slug,
)
from engine.games.rommels_war.blocks import Block, BlockKind, format_blocks, sort_blocks

_PANZER = "panzer"
_KIND_NAMES = {
    _PANZER: ("panzer", "pz"),
    BlockKind.TANK: ("tank", "armour", "armor"),
    BlockKind.INFANTRY: ("infantry",),
    BlockKind.ANTI_TANK: ("anti-tank", "at", "gun"),
    BlockKind.RECON: ("recon", "reconnaissance", "recce", "scout"),
    BlockKind.AIR: ("air", "aircraft", "plane", "bomber", "luftwaffe"),
    BlockKind.FORT: ("fort", "fortification"),
}
_SEPARATORS = re.compile(r"[,;+&]|\b(?:and|with|plus)\b|/(?=\s*[^\W\d])")
_EXCEPTION_WORD = re.compile(r"\b(?:but|except(?: for)?|without)\b")
_WHOLE_STACK_WORDS = ("all", "everything", "everyone", "whole", "stack", "all-stack", "whole-stack")
_COUNT_BY_WORD = {**COUNT_BY_WORD, "a": 1, "an": 1, "both": 2, "pair": 2}
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\ba[-./ ]t(?=s\b|\d|\b)\.?", "at"),
        (r"\b(at|anti[\W_]*tank)[\s-]*gun", "at"),
        (r"\barmou?red[\s-]*car", "recon"),
        (r"\bair[\s-]*force\b", "air"),
        (r"\b(?:the|my|of|them|blocks?|units?|a(?= pair))\b", " "),
    )
]
_TERM_PATTERN = re.compile(
    r"""\s*(?P<all>all\s+(?=\w))?(?:(?P<before>\d+)\s*(?:[x×*]\s*)?)?
    (?P<tipped>(?:disorgani[sz]ed|tipped)\s+)?
    (?P<kind>anti[\W_]*tanks?|[^\W\d_]+)\.?[\s-]*
    (?P<strength>\d+)?(?:\s*/\s*(?P<defence>\d+))?(?P<plural>(?<=\d)'?s\b)?
    (?:\s*[x×*]\s*(?P<after>\d+))?\s*""",
    re.VERBOSE,
)


class _BlockTerm(NamedTuple):
    text: str
    kind: str
    strength: int | None
    defence: int | None
    quantity: int | None
    is_plural: bool
    is_disorganized: bool

    def matches_block(self, block: Block) -> bool:
        face = block.face
        return (
            (face.is_panzer if self.kind == _PANZER else face.kind == self.kind)
            and self.strength in (None, face.strength)
            and self.defence in (None, face.defence or face.reduced)
            and (block.disorganized or not self.is_disorganized)
        )


def parse_blocks(text: str, usable: Sequence[Block], unusable: Sequence[Block]) -> list[Block]:
    """Return the blocks that `text` names.

    Blocks in `unusable` are matched last, so that the engine can explain why they are illegal.
    """
    text = unicodedata.normalize("NFKC", text).casefold()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    included_text, *excluded_texts = _EXCEPTION_WORD.split(text)
    if not excluded_texts:
        return _select_blocks(text, usable, unusable)
    excluded = _select_blocks(",".join(excluded_texts), usable, unusable)
    included = _select_blocks(included_text.strip() or "all", usable, unusable)
    return [block for block in included if block not in excluded]


def _select_blocks(text: str, usable: Sequence[Block], unusable: Sequence[Block]) -> list[Block]:
    if to_slug(text) in _WHOLE_STACK_WORDS or (to_slug(text) == "both" and len(usable) == 2):
        return list(usable or unusable)
    selected: list[Block] = []
    # Terms with a strength match first, so that "infantry, infantry 4" leaves the 4 for the second.
    for term in sorted(_parse_terms(text), key=lambda term: term.strength is None):
        matches = [
            block
            for block in sort_blocks(usable)
            if block not in selected and term.matches_block(block)
        ]
        if len(matches) < (term.quantity or 1):
            matches += [
                other_block
                for other_block in sort_blocks(unusable)
                if other_block not in selected and term.matches_block(other_block)
            ]
        if len(matches) < (term.quantity or 1):
            stack_text = format_blocks([*usable, *unusable])
            problem = (
                f"That asks for {term.quantity} of a kind, and you have {len(matches)} there. A "
                "strength comes after the kind, as in “tank 4”."
                if matches
                else f"You have no {quote_input(term.text)} left to name there."
            )
            raise InvalidInputError(f"{problem} You have {stack_text}.")
        selected += _select_matches(term, matches)
    return selected


def _select_matches(term: _BlockTerm, matches: list[Block]) -> list[Block]:
    if term.quantity is None and term.is_plural:
        return matches
    count = term.quantity or 1
    plain_tanks = [block for block in matches if not block.face.is_panzer]
    if term.kind == BlockKind.TANK and term.strength and len(plain_tanks) >= count:
        matches = plain_tanks
    are_identical = len({block.face for block in matches}) == 1
    if len(matches) > count and are_identical and not (term.strength or term.quantity):
        raise InvalidInputError(
            f"You have {format_blocks(matches)} there. Say how many, as in “1 {term.text.strip()}”."
        )
    if len(matches) > count and not are_identical:
        raise InvalidInputError(
            f"{quote_input(term.text)} could be any of {format_blocks(matches)}. "
            f"Name each with its strength, as in “{matches[0].face.label}”."
        )
    return matches[:count]


def _parse_terms(text: str) -> list[_BlockTerm]:
    terms = []
    if re.search(r"[(\[]", text):
        raise InvalidInputError(
            "Leave out the brackets. Write a strength as “tank 4”, and a count as “2 tanks”."
        )
    for chunk in _SEPARATORS.split(_replace_number_words(text)):
        offset = 0
        while chunk[offset:].strip(" ."):
            term_match = _TERM_PATTERN.match(chunk, offset)
            if term_match is None:
                kinds = join_words(names[0] for names in _KIND_NAMES.values())
                raise InvalidInputError(
                    f"{quote_input(chunk)} is not a block. Name blocks as in “tank 4, infantry 3 "
                    f"x2”. The kinds are {kinds}."
                )
            terms.append(_parse_term(term_match))
            offset = term_match.end()
    return terms


def _replace_number_words(text: str) -> str:
    """Return `text` with digits: a count before a kind, as in "two tanks", and else a strength."""
    counts = "|".join(_COUNT_BY_WORD)
    text = re.sub(
        rf"(\ball\s+)?\b({counts})\s+(?:x\s+)?(?!{_SEPARATORS.pattern}|x\d)(?=[^\W\d])",
        lambda match: f", {_COUNT_BY_WORD[match[2]]} ",
        text,
    )
    return re.sub(rf"\b({'|'.join(COUNT_BY_WORD)})\b", lambda it: str(COUNT_BY_WORD[it[1]]), text)


def _parse_term(term_match: re.Match[str]) -> _BlockTerm:
    word, count = term_match["kind"], term_match["before"] or term_match["after"]
    if count and int(count) == 0:
        raise InvalidInputError("A count of 0 names no block. Leave that block out.")
    singular = word.removesuffix("s")
    kind_name = singular if singular and find_candidates(singular, _KIND_NAMES) else word
    return _BlockTerm(
        text=term_match[0],
        kind=resolve_unique_name(kind_name, _KIND_NAMES, "kind of block"),
        strength=int(term_match["strength"]) if term_match["strength"] else None,
        defence=int(term_match["defence"]) if term_match["defence"] else None,
        quantity=int(count) if count else None,
        is_plural=kind_name != word or bool(term_match["all"] or term_match["plural"]),
        is_disorganized=bool(term_match["tipped"]),
    )
