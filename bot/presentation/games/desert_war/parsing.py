"""Parses the counters, places and moves that users type."""

import re
from collections.abc import Sequence
from itertools import groupby

from bot.presentation.games.desert_war import name_errors
from bot.presentation.games.desert_war.name_matching import (
    MAX_NAME_TOKENS,
    get_own_unit_names,
    is_full_name,
    match_leading_name,
)
from bot.presentation.games.desert_war.tokenising import (
    DESTINATION_PREPOSITIONS,
    STOP_WORDS,
    Tokens,
    remove_stop_words,
    tokenise_text,
)
from bot.presentation.hexmap.hex_parsing import parse_hex_number
from engine.core.errors import InvalidInputError
from engine.core.text import (
    COUNT_BY_WORD,
    find_candidates,
    quote_input,
    resolve_unique_name,
)
from engine.games.desert_war.orders import Move
from engine.games.desert_war.rules import movement
from engine.games.desert_war.rules.unit_lookup import format_unit_names
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import UnitIds, UnitKind
from engine.games.desert_war.views import View
from engine.hexgrid.coordinates import Hex, format_hex

UnitMention = tuple[str, list[str]]
"""A typed name, and the ids of the counters that it matches."""

MAX_LINE_LENGTH = 200
_ONE_MOVE_HINT = "Put one move on each line, with only the hex where it ends."
_NON_MOVE_HINTS = {
    "attack": name_errors.ATTACK_HINT,
    "end": "Press **End turn** when you have checked your moves.",
    "undo": "Press **Undo** to take back a move.",
}


def parse_move(view: View, line: str) -> Move:
    """Parse a `line` such as "5Pz and 3Rec to Msus", "Brega > 0916" or "2. dump at Agheila,
    Agedabia".
    """
    if len(line) > MAX_LINE_LENGTH:
        raise InvalidInputError(
            f"An order has at most {MAX_LINE_LENGTH} characters. Put one on each line."
        )
    tokens = _strip_list_number(view.public_state, line)
    for verb, hint in _NON_MOVE_HINTS.items():
        if verb in tokens or f"{verb}s" in tokens:
            raise InvalidInputError(hint)
    if sum(token in DESTINATION_PREPOSITIONS for token in tokens) > 1:
        raise InvalidInputError(_ONE_MOVE_HINT)
    unit_tokens, destination_tokens = _split_units_and_destination(view.public_state, tokens)
    if not remove_stop_words(unit_tokens) or not remove_stop_words(destination_tokens):
        label = view.public_state.list_counters(view.public_state.active_side)[0].label
        raise InvalidInputError(
            f"Say who moves and where to, as in “{label} to” a place or a hex number."
        )
    try:
        return Move(
            parse_moving_units(view.public_state, " ".join(unit_tokens)),
            parse_location(view.public_state, " ".join(destination_tokens)),
        )
    except InvalidInputError:
        if _has_several_moves(view.public_state, tokens):
            raise InvalidInputError(_ONE_MOVE_HINT) from None
        raise


def _has_several_moves(public_state: PublicState, tokens: Tokens) -> bool:
    """Return whether `tokens` name a mover and a destination twice, as in "Sav 0319, D1 0418"."""
    # One letter for each name: "c" for a counter, "h" for a hex, and "o" for an explicit origin.
    shape, is_origin = "", False
    for is_separator, group in groupby(
        tokens, lambda token: token in STOP_WORDS or token in DESTINATION_PREPOSITIONS
    ):
        run = list(group)
        if is_separator:
            is_origin = "from" in run or "at" in run
        while run and not is_separator:
            length, matches = match_leading_name(public_state, run)
            if length:
                shape += "c" if isinstance(matches, list) else "o" if is_origin else "h"
            run, is_origin = run[length or 1 :], False
    return bool(re.search(r".h.+h", shape))


def parse_location(public_state: PublicState, text: str) -> Hex:
    place_names, tokens = (
        public_state.scenario.terrain.place_names,
        remove_stop_words(tokenise_text(text)),
    )
    if (hex_id := parse_hex_number(tokens)) is not None:
        return hex_id
    if len(tokens) > 1 and (hex_id := parse_hex_number(tokens[-1:])) is not None:
        if parse_hex_number(tokens[:-1]) not in (None, hex_id):
            raise InvalidInputError("That names two hexes. Give only one.")
        if (named_hex := parse_location(public_state, " ".join(tokens[:-1]))) != hex_id:
            name = public_state.scenario.terrain.get_hex_name(named_hex)
            raise InvalidInputError(
                f"{name} is hex {format_hex(named_hex)}, not {format_hex(hex_id)}. Give one of "
                "them."
            )
        return hex_id
    name = " ".join(tokens)
    # "Bre" is a counter's label, so it must not be completed to "Brega".
    if not is_full_name(name, place_names) and (
        explanation := name_errors.explain_counter_as_place(public_state, tokens)
    ):
        raise InvalidInputError(explanation)
    if tokens and find_candidates(name, place_names):
        return int(resolve_unique_name(name, place_names, "place"))
    raise InvalidInputError(name_errors.explain_unknown_place(public_state, tokens))


def parse_moving_units(public_state: PublicState, text: str) -> UnitIds:
    """Return the counters that `text` names, or else all unmoved counters in the hex that
    it names.
    """
    mentions, hexes = _parse_mentions(public_state, text)
    eligible_ids = [unit.id for unit in movement.list_movable_units(public_state)]
    if len(hexes) > 1:
        raise InvalidInputError("That names two hexes to start from. Give an order for each.")
    if not mentions and not hexes:
        raise InvalidInputError("Name a counter, or the hex that it is in.")
    if not mentions:
        return _select_stack(public_state, hexes[0], eligible_ids)
    return _resolve_mentions(
        public_state,
        mentions,
        eligible_ids,
        hexes[0] if hexes else _find_common_hex(public_state, mentions),
    )


def parse_attackers(public_state: PublicState, text: str, eligible_ids: UnitIds) -> UnitIds:
    """Return the counters and stacks that `text` names, in any hexes. "All" means
    `eligible_ids`.
    """
    mentions, hexes = _parse_mentions(public_state, text)
    selected = _resolve_mentions(public_state, mentions, eligible_ids, None)
    # In "5Pz at 0816" the hex only locates the counter, and does not select its stack.
    for hex_id in [
        hex_id for hex_id in hexes if hex_id not in map(public_state.positions.get, selected)
    ]:
        selected += _select_stack(public_state, hex_id, eligible_ids)
    return selected or eligible_ids


def _parse_mentions(public_state: PublicState, text: str) -> tuple[list[UnitMention], list[Hex]]:
    tokens, mentions, hexes = remove_stop_words(tokenise_text(_expand_dump_counts(text))), [], []
    while tokens:
        length, matches = match_leading_name(public_state, tokens)
        if not length:
            raise InvalidInputError(name_errors.explain_unknown_counter(public_state, tokens))
        if isinstance(matches, list):
            mentions.append((" ".join(tokens[:length]), matches))
        elif matches not in hexes:
            hexes.append(matches)
        tokens = tokens[length:]
    return mentions, hexes


def _expand_dump_counts(text: str) -> str:
    """Return `text` with "two dumps" as "dump dump". Only dumps are interchangeable."""
    return re.sub(
        rf"\b({'|'.join(COUNT_BY_WORD)}|[1-9](?=\W+dumps))\W+dumps?\b",
        lambda match: " dump " * (COUNT_BY_WORD.get(match[1]) or int(match[1])),
        text.lower(),
    )


def _find_common_hex(public_state: PublicState, mentions: Sequence[UnitMention]) -> Hex | None:
    """Return the only hex common to all `mentions`, so that "5Pz and dump" means the dump
    with 5Pz.
    """
    hex_sets = [
        {public_state.positions[unit] for unit in matches if unit in public_state.positions}
        for _, matches in mentions
    ]
    common = set.intersection(*hex_sets)
    return common.pop() if len(common) == 1 else None


def _resolve_mentions(
    public_state: PublicState,
    mentions: Sequence[UnitMention],
    eligible_ids: Sequence[str],
    origin: Hex | None,
) -> UnitIds:
    """Resolve `mentions`, narrowing an ambiguous one to `origin` and then to `eligible_ids`."""
    selected: dict[str, str] = {}
    for text, matches in mentions:
        # A repeated name, as in "dump and dump", selects another counter.
        remaining_ids = [unit for unit in eligible_ids if selected.get(unit) != text]
        unit_ids = _resolve_mention(public_state, text, matches, remaining_ids, origin)
        if text == "dump" and selected.get(unit_ids[0]) == text:
            raise InvalidInputError("You do not have that many unmoved dumps there.")
        selected |= dict.fromkeys(unit_ids, text)
    return tuple(selected)


def _select_stack(public_state: PublicState, hex_id: Hex, eligible_ids: Sequence[str]) -> UnitIds:
    stack = [unit.id for unit in public_state.get_stacks(public_state.active_side).get(hex_id, ())]
    if not stack:
        raise InvalidInputError(
            f"You have no counter at {public_state.scenario.terrain.get_hex_name(hex_id)}."
        )
    # If none is eligible, return them all, so that the rules report the reason.
    return tuple(unit for unit in stack if unit in eligible_ids) or tuple(stack)


def _resolve_mention(
    public_state: PublicState,
    text: str,
    matches: list[str],
    eligible_ids: Sequence[str],
    origin: Hex | None,
) -> list[str]:
    matches = [unit for unit in matches if unit in public_state.positions] or matches
    if origin is not None:
        matches_at_origin = [unit for unit in matches if public_state.positions.get(unit) == origin]
        if not matches_at_origin:
            get_name = public_state.scenario.terrain.get_hex_name
            if len(matches) == 1 and matches[0] in public_state.positions:
                raise InvalidInputError(
                    f"{format_unit_names(public_state, matches)} is at "
                    f"{get_name(public_state.positions[matches[0]])}, not {get_name(origin)}. "
                    "Give only the hex where its move ends."
                )
            raise InvalidInputError(f"You have no {quote_input(text)} at {get_name(origin)}.")
        matches = matches_at_origin
    matches = [unit for unit in matches if unit in eligible_ids] or matches
    if _is_plural(public_state, text):
        return matches
    kinds_and_hexes = {
        (public_state.scenario.units[unit].kind, public_state.positions.get(unit))
        for unit in matches
    }
    if len(matches) > 1 and kinds_and_hexes != {
        (UnitKind.DUMP, public_state.positions.get(matches[0]))
    }:
        raise InvalidInputError(
            f"{quote_input(text)} could be {format_unit_names(public_state, matches, 'or')}. Type "
            "a little more."
        )
    return matches[:1]


def _is_plural(public_state: PublicState, name: str) -> bool:
    """Return whether `name` is a plural, such as "dumps", and not a unit's name, such as
    "Guards".
    """
    return name.endswith("s") and not find_candidates(name, get_own_unit_names(public_state))


def _strip_list_number(public_state: PublicState, line: str) -> Tokens:
    """Return the tokens of `line` without a list number. The 8 of "8. Panzer" is part of a name."""
    tokens = tokenise_text(line)
    if not re.match(r"\s*\d{1,2}[.)]\s", line):
        return tokens
    own_names = get_own_unit_names(public_state)
    prefixes = (" ".join(tokens[:length]) for length in range(2, MAX_NAME_TOKENS + 1))
    is_ordinal = re.match(r"\s*\d+\.", line) and any(
        is_full_name(name, own_names) for name in prefixes
    )
    return tokens if is_ordinal else tokens[1:]


def _split_units_and_destination(
    public_state: PublicState, tokens: Tokens
) -> tuple[Tokens, Tokens]:
    """Split `tokens` at "to", or else before the longest suffix that names a hex."""
    for index, token in enumerate(tokens):
        if token in DESTINATION_PREPOSITIONS:
            return tokens[:index], tokens[index + 1 :]
    content_tokens = remove_stop_words(tokens)
    for index in range(1, len(content_tokens)):
        suffix = content_tokens[index:]
        if parse_hex_number(suffix) or find_candidates(
            " ".join(suffix), public_state.scenario.terrain.place_names
        ):
            is_origin = (
                "from" in tokens and remove_stop_words(tokens[tokens.index("from") :]) == suffix
            )
            return content_tokens[:index], [] if is_origin else suffix
    # The destination is misspelt or absent, so it is whatever follows the leading names.
    index = 0
    while True:
        length, matches = match_leading_name(public_state, content_tokens[index:])
        is_place_prefix = not isinstance(matches, list) and content_tokens[index].isalpha()
        if not length or (
            index and is_place_prefix and "from" not in tokens and "at" not in tokens
        ):
            break
        index += length
    return content_tokens[: index or -1], content_tokens[index or -1 :]
