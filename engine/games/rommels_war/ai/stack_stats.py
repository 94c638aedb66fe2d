"""The numeric features by which the computer evaluates a stack."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import sqrt, tanh
from typing import NamedTuple

from engine.games.rommels_war.ai import adjutant
from engine.games.rommels_war.blocks import TROOP_KINDS, Block, BlockKind, Face
from engine.games.rommels_war.rules import strength
from engine.games.rommels_war.rules.movement import MAX_GROUP_SIZE

# A block counts towards a marginal victory and holds ground, however weak it is.
BLOCK_BASE_VALUE = 2.0
DISORGANIZED_STRENGTH_FACTOR = 0.6


class StackStats(NamedTuple):
    """For an enemy stack, each field is a mean over its sampled contents."""

    size: float
    value: float
    loss_cost: float
    """The points that losing a battle costs."""
    defence: float
    front_strength: float
    """The strength that it adds to the front."""
    assault_strength: float
    """The strength of its strongest attacking group."""
    fast_strength: float
    """The strength of its strongest attacking group without infantry."""
    support_strength: float
    """The strength of its strongest second group: more troops, or aircraft."""
    fort_probability: float
    """1 if a fort would survive a lost battle and hold the location."""
    defence_stddev: float = 0.0
    """The standard deviation of its defence."""


EMPTY_STACK_STATS = StackStats(0, 0, 0, 0, 0, 0, 0, 0, 0)

StatsByLocation = dict[str, StackStats]
BlocksByLocation = Mapping[str, tuple[Block, ...]]


def compute_block_value(face: Face) -> float:
    """Return the value of a whole block with `face`, in evaluation points."""
    second_step = face.reduced / 2
    return BLOCK_BASE_VALUE + (face.strength + (face.defence or face.strength)) * 0.4 + second_step


def group_by_location(blocks: Iterable[Block]) -> dict[str, tuple[Block, ...]]:
    stacks: dict[str, tuple[Block, ...]] = {}
    for block in blocks:
        stacks[block.at] = (*stacks.get(block.at, ()), block)
    return stacks


def compute_stats_by_location(stacks: BlocksByLocation) -> StatsByLocation:
    return {location: compute_stack_stats(blocks) for location, blocks in stacks.items()}


@lru_cache(maxsize=8192)
def compute_stack_stats(blocks: tuple[Block, ...]) -> StackStats:
    faces = [block.face for block in blocks]
    ready = sorted(
        (b.face for b in blocks if not b.disorganized), key=lambda ready_face: -ready_face.strength
    )
    troops = [face.strength for face in ready if face.kind in TROOP_KINDS]
    fast = [face.strength for face in ready if face.kind in TROOP_KINDS and face.speed > 1]
    air = sum(face.strength for face in ready if face.kind is BlockKind.AIR)
    mobile = sum(face.strength for face in faces if face.kind is not BlockKind.FORT)
    return StackStats(
        size=len(blocks),
        value=sum(map(compute_block_value, faces)),
        loss_cost=_compute_loss_cost(faces),
        defence=strength.compute_defence_against_armour(faces),
        front_strength=sum(face.defence or face.strength for face in faces)
        - (1 - DISORGANIZED_STRENGTH_FACTOR) * (mobile - sum(troops) - air),
        assault_strength=sum(troops[:MAX_GROUP_SIZE]),
        fast_strength=sum(fast[:MAX_GROUP_SIZE]),
        support_strength=max(air, sum(troops[MAX_GROUP_SIZE : 2 * MAX_GROUP_SIZE])),
        fort_probability=len(faces) > 1 and any(face.kind is BlockKind.FORT for face in faces),
    )


def _compute_loss_cost(faces: Sequence[Face]) -> float:
    face = min(faces, key=adjutant.compute_loss_cost)
    cost = compute_block_value(face) - (
        compute_block_value(Face(face.kind, face.reduced)) if face.reduced else 0
    )
    min_speed = min(map(strength.get_withdrawal_speed, faces))
    # Recon and aircraft outrun any ground attack; tanks outrun one that shows infantry.
    return cost * (0.2 if min_speed > 2 else 0.85 if min_speed > 1 else 1)


def average_stats(samples: Sequence[StackStats]) -> StackStats:
    mean = StackStats(*(sum(values) / len(samples) for values in zip(*samples, strict=True)))
    variance = sum((sample.defence - mean.defence) ** 2 for sample in samples) / len(samples)
    return mean._replace(size=samples[0].size, defence_stddev=sqrt(variance))


def estimate_win_probability(attack: float, defence: float, stddev: float) -> float:
    """Return the probability that `attack` beats `defence`. The defender wins a tie."""
    return 0.5 + 0.5 * tanh((attack - defence - 0.5) / (0.8 + 1.1 * stddev))
