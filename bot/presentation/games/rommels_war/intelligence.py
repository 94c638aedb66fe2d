"""Formats what a player knows about the enemy."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum

from engine.core.text import format_count, join_words
from engine.games.rommels_war.blocks import BlockKind, Face, format_faces
from engine.games.rommels_war.intel.defence import (
    StrengthRange,
    compute_defence_range,
    compute_interception_range,
)
from engine.games.rommels_war.intel.knowledge import BlockTrait, Intel, StackIntel, build_intel
from engine.games.rommels_war.rules.combat import count_participants
from engine.games.rommels_war.rules.strength import compute_attack
from engine.games.rommels_war.views import View

MAX_REPORT_LENGTH = 3000
MAX_LISTED_CANDIDATES = 4
TRAIT_LABELS = {
    BlockTrait.AIR: "air",
    BlockTrait.FAST: "speed 2+",
    BlockTrait.SLOW: "speed 1",
    BlockTrait.GROUND: "not air",
}
_TRAIT_DESCRIPTIONS = {
    BlockTrait.AIR: "air",
    BlockTrait.FAST: "fast (speed 2 or more)",
    BlockTrait.SLOW: "slow (infantry or fort)",
    BlockTrait.GROUND: "not air",
}
_ARMOURED_ATTACKERS = (Face(BlockKind.TANK, 1),)


class _ReportDetail(IntEnum):
    RANGES = 1
    CERTAINTIES = 2
    TRAITS = 3
    POSSIBILITIES = 4


def format_intelligence(view: View) -> list[str]:
    """Return the most detailed report that fits in one message."""
    if view.revealed_armies:
        return ["Nothing is hidden: the board shows both sides' blocks."]
    intel = build_intel(view)
    if not intel.tracked:
        return ["Nothing is known of the enemy beyond what the board shows."]
    for detail in reversed(_ReportDetail):
        lines = list(_generate_report_lines(intel, detail))
        if len("\n".join(lines)) <= MAX_REPORT_LENGTH:
            break
    return lines


def format_defence_note(view: View, location: str, attackers: Sequence[Face]) -> str | None:
    """Return the defence range of `location` against `attackers`, as a short note."""
    intel = build_intel(view)
    if all(face.kind is BlockKind.AIR for face in attackers):
        air_range = compute_interception_range(intel, location)
        return air_range and (
            f"air defence {_format_range(air_range)}" if air_range.highest else "no aircraft"
        )
    defence = compute_defence_range(intel, location, attackers)
    return defence and f"defence {_format_range(defence)}"


def format_attack_forecast(
    view: View, location: str, attackers: Sequence[Face], card: int
) -> str | None:
    """Return the likely result of a ground attack on `location`, with `card` still playable."""
    defence = compute_defence_range(build_intel(view), location, attackers)
    if defence is None:
        return None
    attack_total = compute_attack(attackers, 0)
    line = f"Their defence is **{_format_range(defence)}** if every block shows"
    if view.revealed_armies:
        return f"{line}, before the die."
    if attack_total > defence.highest:
        return f"{line}, so you win any fight."
    if attack_total + card > defence.highest:
        return f"{line}, so with the card you win any fight."
    if attack_total + card <= defence.lowest:
        can_hide = count_participants(view.public_state, view.side.enemy, location) > 1
        outlook = "win only if they keep some hidden" if can_hide else "cannot win a fight"
        return f"{line}, so you {outlook}."
    return f"{line}. They win a tie."


def format_scouting_forecast(view: View, location: str) -> str:
    """Return the likely result of a reconnaissance of `location`."""
    air_range = compute_interception_range(build_intel(view), location)
    if air_range and not air_range.highest:
        return "You see every defender: they have no aircraft there to intercept with."
    strength_note = ""
    if air_range:
        strength_note = (
            " with strength "
            f"**{_format_range(air_range) if air_range.lowest else f'up to {air_range.highest}'}**"
        )
    return f"You see every defender, unless their aircraft intercept{strength_note}."


def format_traits(traits: Sequence[BlockTrait]) -> str:
    return join_words(f"{count} {TRAIT_LABELS[trait]}" for trait, count in Counter(traits).items())


def _format_range(strength: StrengthRange) -> str:
    minimum, maximum = strength
    return str(minimum) if minimum == maximum else f"{minimum}–{maximum}"


def _generate_report_lines(intel: Intel, detail: _ReportDetail) -> Iterator[str]:
    yield f"**What you know of the {intel.enemy.noun}**"
    for location, stack in intel.stacks.items():
        yield _format_stack_heading(intel, location)
        if stack.certain and detail >= _ReportDetail.CERTAINTIES:
            yield f"> Known: {format_faces(stack.certain)}"
        if detail >= _ReportDetail.TRAITS and (
            unknown_text := _format_unknown_blocks(stack, detail)
        ):
            yield f"> {unknown_text}"
    yield from _format_off_board_lines(intel)
    if intel.stacks:
        yield (
            "-# A block that is not named is one of those never seen. Defence is the stack's "
            "strength if all its blocks fight."
        )


def _format_stack_heading(intel: Intel, location: str) -> str:
    base_range, armoured_range = (
        compute_defence_range(intel, location, ()),
        compute_defence_range(intel, location, _ARMOURED_ATTACKERS),
    )
    assert base_range is not None
    assert armoured_range is not None
    size = format_count(intel.view.public_state.stacks[intel.enemy][location].size, "block")
    defence = _format_range(StrengthRange(base_range.lowest, armoured_range.highest))
    return f"**{intel.view.board.get_name(location)}** · {size} · defence {defence}"


def _format_unknown_blocks(stack: StackIntel, detail: _ReportDetail) -> str | None:
    if not stack.unknown:
        return None
    traits = join_words(
        f"{count} {'is' if count == 1 else 'are'} {_TRAIT_DESCRIPTIONS[trait]}"
        for trait, count in Counter(stack.traits).items()
    )
    notes = [f"At least {traits}"] if traits else []
    if detail >= _ReportDetail.POSSIBILITIES:
        if len(set(stack.possible)) <= MAX_LISTED_CANDIDATES:
            count_text = f"{stack.unknown} more" if stack.certain else str(stack.unknown)
            return f"{count_text} from among {format_faces(stack.possible)}"
        if stack.suspected:
            notes.append(f"Maybe {format_faces(stack.suspected, 'or')}")
    return ". ".join(notes) or None


def _format_off_board_lines(intel: Intel) -> Iterator[str]:
    public_state, enemy = intel.view.public_state, intel.enemy
    if intel.unseen:
        pool_note = f"{intel.in_pool} yet to arrive" if intel.in_pool else "all on the board"
        yield f"**Never seen** · {format_count(len(intel.unseen), 'block')}, {pool_note}"
        yield f"> {format_faces(intel.unseen)}"
    if intel.due[enemy]:
        arrivals = Counter((block.face.label, turn) for block, turn in intel.due[enemy])
        yield "**Arriving:** " + join_words(
            f"{_format_multiple(label, count)} {f'on turn {turn}' if turn else 'at the start'}"
            for (label, turn), count in arrivals.items()
        )
    if public_state.losses[enemy]:
        yield (
            "**Lost:** "
            f"{format_faces(sorted(public_state.losses[enemy], key=lambda face: face.sort_key))}"
        )
    if cards := Counter(intel.cards[enemy].unseen):
        hand_note = (
            ", one of them in hand"
            if public_state.turn and public_state.mover is enemy and public_state.card is None
            else ""
        )
        values = join_words(f"{count} worth {value}" for value, count in cards.items())
        yield f"**Initiative cards not yet seen{hand_note}:** {values}"


def _format_multiple(name: str, count: int) -> str:
    return name if count == 1 else f"{name} ×{count}"
