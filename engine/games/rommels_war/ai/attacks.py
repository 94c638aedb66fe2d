"""Candidate attacks on one location: the groups, the win probability and what to reveal."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from engine.games.rommels_war.ai.beliefs import StackBelief
from engine.games.rommels_war.ai.move_generation import CandidateMove, Group
from engine.games.rommels_war.ai.stack_stats import EMPTY_STACK_STATS, estimate_win_probability
from engine.games.rommels_war.blocks import (
    TROOP_KINDS,
    Block,
    BlockKind,
    are_all_aircraft,
    get_block_ids,
    has_troops,
)
from engine.games.rommels_war.orders import Attack
from engine.games.rommels_war.rules import combat, strength, supply, turn
from engine.games.rommels_war.views import View

MIN_WIN_PROBABILITY = 0.3
SAFE_WIN_PROBABILITY = 0.93
MIN_CARD_GAIN = 0.04
MAX_COMBINATION_COUNT = 3
EMPTY_STACK_BELIEF = StackBelief([()], EMPTY_STACK_STATS, [0], [0])


class CandidateAttack(NamedTuple):
    """One or more groups that enter a battle together."""

    moves: tuple[CandidateMove, ...]
    uses_card: bool
    win_probability: float
    beaten_sample: Group
    """The median of the sampled defences that this attack beats."""

    @property
    def move_cost(self) -> int:
        return len(self.moves) + self.uses_card


def list_candidate_attacks(
    view: View, moves: Sequence[CandidateMove], belief: StackBelief, moves_left: int
) -> list[CandidateAttack]:
    """Return the attacks likely enough to win. Groups are added only while fewer might fail."""
    card, candidates = turn.get_playable_card(view), list[CandidateAttack]()
    for group_count in range(1, moves_left + 1):
        for combination in _iter_combinations(
            view, moves, group_count, min(belief.against_infantry) - card
        ):
            without_card = _build_candidate_attack(view, combination, 0, belief)
            candidates.append(without_card)
            if (
                card
                and group_count < moves_left
                and without_card.win_probability < 1 - MIN_CARD_GAIN
            ):
                with_card = _build_candidate_attack(view, combination, card, belief)
                if with_card.win_probability > without_card.win_probability + MIN_CARD_GAIN:
                    candidates.append(with_card)
        if any(
            candidate.win_probability > SAFE_WIN_PROBABILITY and not candidate.uses_card
            for candidate in candidates
        ):
            break
    min_probability = 0 if _must_accept_any_odds(view) else MIN_WIN_PROBABILITY
    return [candidate for candidate in candidates if candidate.win_probability > min_probability]


def _must_accept_any_odds(view: View) -> bool:
    """Return whether any attack may beat waiting: in the last turn, or to restore supply."""
    public_state = view.public_state
    return public_state.turn == len(public_state.scenario.turns) or bool(
        supply.list_unsupplied_locations(public_state, view.side)
    )


def _iter_combinations(
    view: View, moves: Sequence[CandidateMove], group_count: int, min_defence: int
) -> Iterator[tuple[CandidateMove, ...]]:
    """Return every single group that could win, or the strongest few combinations."""
    strengths = [sum_attack_strength(move.group) for move in moves]
    totals = map(sum, combinations(strengths, group_count))
    ranked = sorted(
        zip(totals, combinations(moves, group_count), strict=True), key=lambda pair: -pair[0]
    )
    viable = (
        combination
        for total, combination in ranked
        if total > min_defence and _can_combine(view, combination)
    )
    return islice(viable, MAX_COMBINATION_COUNT if group_count > 1 else None)


def sum_attack_strength(group: Group) -> int:
    return sum([block.face.strength for block in group if block.face.kind is not BlockKind.FORT])


def _can_combine(view: View, combination: Sequence[CandidateMove]) -> bool:
    if len(combination) == 1:
        return has_troops(combination[0].group)
    blocks = [block for move in combination for block in move.group]
    if len(set(blocks)) < len(blocks) or not has_troops(
        combination[0].group + combination[1].group
    ):
        return False
    # Because of a sortie's limits, only one ground sortie is ever combined with other groups.
    sorties = [move for move in combination if move.group[0].at in view.public_state.isolated]
    if not sorties:
        return True
    return len(sorties) == 1 and not any(are_all_aircraft(move.group) for move in combination)


def _build_candidate_attack(
    view: View, combination: tuple[CandidateMove, ...], card: int, belief: StackBelief
) -> CandidateAttack:
    faces = [
        b.face for move in combination for b in move.group if b.face.kind is not BlockKind.FORT
    ]
    attack = strength.compute_attack(faces, card) - strength.get_printed_fort_strength(
        view.public_state, combination[0].to
    )
    force, samples = belief.stats, belief.samples
    armoured = strength.has_armour(faces)
    defences = belief.against_armour if armoured else belief.against_infantry
    beaten = [sample for sample, defence in zip(samples, defences, strict=True) if attack > defence]
    if not beaten:
        return CandidateAttack(combination, card > 0, 0, ())
    # There are few samples, so a smooth estimate accounts for those that were not drawn.
    smooth_probability = (
        estimate_win_probability(attack, force.defence, force.defence_stddev)
        if force.defence_stddev
        else 1
    )
    probability = (len(beaten) + 2 * smooth_probability) / (len(samples) + 2)
    return CandidateAttack(combination, card > 0, probability, beaten[len(beaten) // 2])


def build_reconnaissance(move: CandidateMove, belief: StackBelief) -> CandidateAttack:
    """Return a reconnaissance, which wins if it meets no fighters that could beat it."""
    scout_strength = sum_attack_strength(move.group)
    safe_samples = [
        sample
        for sample in belief.samples
        if sum(block.face.strength for block in sample if block.face.kind is BlockKind.AIR)
        < scout_strength
    ]
    median_sample = safe_samples[len(safe_samples) // 2] if safe_samples else ()
    return CandidateAttack((move,), False, len(safe_samples) / len(belief.samples), median_sample)


def build_attack_order(view: View, location: str, use_card: bool, belief: StackBelief) -> Attack:
    """Return the attack on `location` that reveals only enough blocks to be sure of winning."""
    revealed = combat.list_revealable_blocks(view, location)
    if combat.is_reconnaissance(view, location):
        return Attack(location, get_block_ids(revealed), use_card)
    force = belief.stats
    max_defence = max(*belief.against_armour, force.defence + 2.5 * force.defence_stddev)
    max_defence += strength.get_printed_fort_strength(view.public_state, location) - (
        turn.get_playable_card(view) if use_card else 0
    )
    # Hidden infantry cannot be outrun by tanks, so it is hidden first.
    for block in sorted(revealed, key=_get_hiding_priority):
        others = [other for other in revealed if other is not block]
        if has_troops(others) and sum_attack_strength(tuple(others)) > max_defence:
            revealed = others
    return Attack(location, get_block_ids(revealed), use_card)


def build_waiting_attack(view: View, stack_beliefs: Mapping[str, StackBelief]) -> Attack:
    """Return the attack on the first unresolved battle, with the card if it is playable."""
    location = view.public_state.unresolved_battles[0]
    belief = stack_beliefs.get(location, EMPTY_STACK_BELIEF)
    return build_attack_order(view, location, turn.get_playable_card(view) > 0, belief)


def _get_hiding_priority(block: Block) -> tuple[bool, bool, int]:
    face = block.face
    return face.speed > 1, face.kind in TROOP_KINDS and not face.defence, face.strength
