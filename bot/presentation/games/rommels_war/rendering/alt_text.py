"""The board's alt text, which describes the position for screen readers."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from bot.presentation.games.rommels_war.intelligence import format_traits
from bot.presentation.games.rommels_war.rendering.captions import (
    format_activity,
    format_outcome,
    format_port_status,
    get_visible_armies,
    get_visible_card,
)
from bot.presentation.games.rommels_war.rendering.intel_tiles import (
    list_known_faces,
    list_suspected_faces,
)
from bot.presentation.games.rommels_war.rendering.supply_status import (
    SupplyStatus,
    get_supply_statuses,
)
from bot.presentation.identity_cache import cache_by_identity
from bot.presentation.rendering.picture import select_alt_text
from engine.core.text import format_count, join_words
from engine.games.rommels_war.blocks import Side, format_blocks, format_faces
from engine.games.rommels_war.intel.knowledge import Intel
from engine.games.rommels_war.state import March, PublicState
from engine.games.rommels_war.views import View


class AltTextDetail(IntEnum):
    COUNTS = 1
    STACKS = 2
    FACES = 3
    ENEMY_FACES = 4
    HINTS = 5
    MOVES = 6


def build_alt_text(view: View, highlights: Sequence[str], intel: Intel | None = None) -> str:
    return select_alt_text(
        " ".join(_generate_sentences(view, highlights, intel, detail))
        for detail in reversed(AltTextDetail)
    )


def _generate_sentences(
    view: View, highlights: Sequence[str], intel: Intel | None, detail: AltTextDetail
) -> Iterator[str]:
    yield _format_position(view, intel, detail)
    if highlights:
        yield f"Highlighted: {view.board.format_names(highlights, 'and')}."
    if detail >= AltTextDetail.MOVES:
        yield from _describe_recent_moves(view.public_state)


@cache_by_identity
def _format_position(view: View, intel: Intel | None, detail: AltTextDetail) -> str:
    return " ".join(_describe_position(view, intel, detail))


def _describe_position(view: View, intel: Intel | None, detail: AltTextDetail) -> Iterator[str]:
    public_state, board = view.public_state, view.board
    yield from _describe_status(view)
    if public_state.unresolved_battles:
        yield f"Unresolved battle at {board.format_names(public_state.unresolved_battles, 'and')}."
    for side, army in get_visible_armies(view).items():
        if army.hand:
            owner = side.adjective if view.revealed_armies else "Your"
            yield f"{owner} opening draw: {format_blocks(army.hand)}."
    for side in Side:
        if locations := board.sort_locations(public_state.stacks[side]):
            stacks = "; ".join(
                _format_stack(view, intel, side, location, detail) for location in locations
            )
            yield (
                f"{side.noun}, {format_count(public_state.count_blocks(side), 'block')}: {stacks}."
            )
        yield from _describe_supply(public_state, side)


def _describe_status(view: View) -> Iterator[str]:
    public_state, turns = view.public_state, view.public_state.scenario.turns
    if view.revealed_armies:
        yield "The board, with both sides face up."
    elif view.own_side:
        yield f"The board as the {view.side.adjective} player sees it."
    else:
        yield "The board."
    if public_state.outcome:
        yield f"{': '.join(format_outcome(public_state, public_state.outcome))}."
    elif public_state.turn:
        month = turns[public_state.turn - 1]
        yield f"Turn {public_state.turn} of {len(turns)}, {month}: {format_activity(public_state)}."
    else:
        yield "Set-up." if public_state.sides else "Bidding for sides."
    if public_state.turn:
        yield f"{view.board.get_name(view.board.port)}: {format_port_status(public_state)}."
    card = get_visible_card(view)
    if card is not None and not public_state.outcome:
        yield f"Initiative card {card}{', spent' if public_state.card_spent else ''}."


def _format_stack(
    view: View, intel: Intel | None, side: Side, location: str, detail: AltTextDetail
) -> str:
    stack = view.public_state.stacks[side][location]
    notes, army = [], get_visible_armies(view).get(side)
    if army and detail >= (
        AltTextDetail.FACES if side is view.own_side else AltTextDetail.ENEMY_FACES
    ):
        notes.append(format_blocks(army.get_blocks_at(location)))
    elif stack.forts and detail >= AltTextDetail.STACKS:
        notes.append(f"face-up {join_words(f'Fort {strength}' for strength in stack.forts)}")
    if intel and side is intel.enemy:
        notes += _describe_stack_intel(intel, location, detail)
    if stack.disorganized and detail >= AltTextDetail.STACKS:
        notes.append(f"{stack.disorganized} disorganized")
    return f"{view.board.get_name(location)} {stack.size}" + (
        f" ({', '.join(notes)})" if notes else ""
    )


def _describe_stack_intel(intel: Intel, location: str, detail: AltTextDetail) -> Iterator[str]:
    if detail >= AltTextDetail.ENEMY_FACES and (known_faces := list_known_faces(intel, location)):
        yield f"known {format_faces(known_faces)}"
    if detail >= AltTextDetail.HINTS and (suspected_faces := list_suspected_faces(intel, location)):
        yield f"maybe {format_faces(suspected_faces, 'or')}"
    if detail >= AltTextDetail.HINTS and (traits := intel.stacks[location].traits):
        yield format_traits(traits)


def _describe_supply(public_state: PublicState, side: Side) -> Iterator[str]:
    statuses = get_supply_statuses(public_state, side)
    for status, label in (
        (SupplyStatus.OUT_OF_SUPPLY, "Cut off"),
        (SupplyStatus.PORT_SUPPLY, "On port supply"),
    ):
        if locations := [location for location in statuses if statuses[location] is status]:
            yield f"{label}: {public_state.board.format_names(locations, 'and')}."


def _describe_recent_moves(public_state: PublicState) -> Iterator[str]:
    for label, trail in (
        ("Last turn", public_state.previous_turn_log),
        ("This turn", public_state.turn_log),
    ):
        phrases = [
            _format_march(public_state, move, "sailed" if move.by_sea else "moved")
            for move in trail.moves
        ]
        if trail.battles:
            phrases.append(f"battle at {public_state.board.format_names(trail.battles, 'and')}")
        phrases += [_format_march(public_state, retreat, "retreated") for retreat in trail.retreats]
        if phrases:
            yield f"{label}: {'; '.join(phrases)}."


def _format_march(public_state: PublicState, march: March, verb: str) -> str:
    origin, destination = (
        public_state.board.get_name(march.origin),
        public_state.board.get_name(march.to),
    )
    return f"{march.size} {march.side.adjective} {verb} from {origin} to {destination}"
