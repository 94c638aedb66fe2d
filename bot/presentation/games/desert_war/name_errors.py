"""Explains why typed tokens are not the name of a counter or a place."""

from collections.abc import Iterable

from bot.presentation.games.desert_war.tokenising import Tokens
from bot.presentation.hexmap.hex_parsing import parse_hex_number
from engine.core.text import (
    COUNT_BY_WORD,
    find_candidates,
    find_exact_names,
    format_name_suggestion,
    join_words,
    quote_input,
)
from engine.games.desert_war.state import PublicState
from engine.games.desert_war.units import Side, Unit

ATTACK_HINT = "An attack shows its odds first. Choose it under **Attack**, or use `/attack`."
_HINT_BY_WORD = {
    word: hint
    for words, hint in (
        ("via through around", "Give only the hex where the move ends. I find the route."),
        ("except without but", "Name the counters that move, not those that stay."),
        ("stay stays hold holds wait waits don", "A counter that stays needs no order."),
        ("take takes capture captures assault assaults atack", ATTACK_HINT),
        (
            "north south east west ne nw se sw left right forward hexes",
            "Give a place or a hex like 0916, not a direction.",
        ),
    )
    for word in words.split()
}


def get_unit_spellings(units: Iterable[Unit]) -> dict[str, tuple[str, ...]]:
    return {unit.id: (unit.name, unit.label, *unit.aliases) for unit in units}


def explain_unknown_counter(public_state: PublicState, tokens: Tokens) -> str:
    """Return why `tokens` do not begin with one of the active side's counters, or a hex."""
    word, side = tokens[0], public_state.active_side
    own_counters = public_state.list_counters(side)
    place_names = public_state.scenario.terrain.place_names
    enemy_names = get_unit_spellings(public_state.scenario.forces[side.enemy])
    if word in _HINT_BY_WORD and not find_candidates(" ".join(tokens[:2]), enemy_names):
        return _HINT_BY_WORD[word]
    if places := find_candidates(word, place_names):
        choices = join_words((place_names[place][0] for place in places), "or")
        return f"{quote_input(word)} could be {choices}. Type a little more."
    labels = f"Yours are {', '.join(unit.label for unit in own_counters)}."
    if word in COUNT_BY_WORD:
        return f"Name each counter, not how many. {labels}"
    for length in range(min(len(tokens), 4), 0, -1):
        if enemy_ids := find_exact_names(" ".join(tokens[:length]), enemy_names):
            return f"{enemy_names[enemy_ids[0]][0]} is an enemy counter. {labels}"
    suggestion = format_name_suggestion(word, {**get_unit_spellings(own_counters), **place_names})
    return f"You have no counter called {quote_input(word)}. {suggestion or labels}"


def explain_counter_as_place(public_state: PublicState, tokens: Tokens) -> str | None:
    """Return where the counter is, if `tokens` name one on the map better than a place."""
    names = get_unit_spellings(unit for side in Side for unit in public_state.list_counters(side))
    text = " ".join(tokens)
    matches = find_exact_names(text, names)
    if not matches and not find_candidates(text, public_state.scenario.terrain.place_names):
        matches = find_candidates(text, names)
    if len(matches) != 1:
        return None
    location = public_state.scenario.terrain.get_hex_name(public_state.positions[matches[0]])
    return f"{names[matches[0]][0]} is a counter, not a place. It is at {location}."


def explain_unknown_place(public_state: PublicState, tokens: Tokens) -> str:
    if hint := next((_HINT_BY_WORD[token] for token in tokens if token in _HINT_BY_WORD), None):
        return hint
    text = " ".join(tokens)
    digits = text.replace("o", "0")
    hint = (
        f"Did you mean {digits}?"
        if parse_hex_number([digits])
        else format_name_suggestion(text, public_state.scenario.terrain.place_names)
    )
    hint = hint or "Give a name, or a hex like 0916."
    return f"There is no place called {quote_input(text)}. {hint}"
