"""Battle arithmetic: the strength and speed of the revealed blocks."""

from collections.abc import Sequence

from engine.games.rommels_war.blocks import SPEED_BY_KIND, BlockKind, Face
from engine.games.rommels_war.state import Battle, PublicState

_ANTI_TANK_TARGETS = frozenset({BlockKind.TANK, BlockKind.RECON, BlockKind.AIR})
_RECON_WITHDRAWAL_SPEED = 2.5


def get_printed_fort_strength(public_state: PublicState, location: str) -> int:
    """Return the strength of the defender's printed fort in `location`, or 0 outside its base."""
    side, scenario = public_state.mover.enemy, public_state.scenario
    return scenario.base_forts[side] if location == scenario.board.bases[side] else 0


def compute_attack(attackers: Sequence[Face], card: int) -> int:
    return sum([face.strength for face in attackers]) + card


def has_armour(attackers: Sequence[Face]) -> bool:
    """Return whether anti-tank blocks use their higher value against `attackers`."""
    return not _ANTI_TANK_TARGETS.isdisjoint([face.kind for face in attackers])


def compute_defence(defenders: Sequence[Face], attackers: Sequence[Face]) -> int:
    if has_armour(attackers):
        return compute_defence_against_armour(defenders)
    return sum([face.strength for face in defenders])


def compute_defence_against_armour(defenders: Sequence[Face]) -> int:
    return sum([face.defence or face.strength for face in defenders])


def compute_totals(public_state: PublicState, battle: Battle) -> tuple[int, int]:
    """Return the attack and defence totals. Both sides must have revealed."""
    defence = compute_defence(battle.defenders, battle.attackers) + battle.die_bonus
    return compute_attack(battle.attackers, battle.card), defence + get_printed_fort_bonus(
        public_state, battle
    )


def get_printed_fort_bonus(public_state: PublicState, battle: Battle) -> int:
    """Return what a printed fort adds to the defence, which is 0 in air combat."""
    return 0 if battle.reconnaissance else get_printed_fort_strength(public_state, battle.at)


def get_withdrawal_speed(face: Face) -> float:
    return _RECON_WITHDRAWAL_SPEED if face.kind is BlockKind.RECON else SPEED_BY_KIND[face.kind]
