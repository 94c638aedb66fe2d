"""Balancing may change the standard pack, but not what the rulebook fixes."""

import tomllib
from collections import Counter

from assets import ASSETS_DIRECTORY
from engine.games.rommels_war.blocks import BlockKind, Face, Side
from engine.games.rommels_war.game import ROMMELS_WAR

PACK = ROMMELS_WAR.parse_pack(
    tomllib.loads((ASSETS_DIRECTORY / "packs" / "rommels-war.toml").read_text("utf-8"))
)
AXIS, ALLIED = ([block.face for block, _ in PACK.list_blocks(side)] for side in Side)
PANZER = Face(BlockKind.TANK, 5, reduced=3)
STRENGTH_RANGES = {
    BlockKind.INFANTRY: range(2, 5),
    BlockKind.TANK: range(3, 6),
    BlockKind.ANTI_TANK: range(2, 6),
    BlockKind.RECON: range(1, 2),
    BlockKind.AIR: range(2, 4),
}


def test_the_blocks_that_the_rulebook_names_are_there():
    assert (len(AXIS), len(ALLIED)) == (17, 19)
    due = [(block.face, turn) for block, turn in PACK.list_blocks(Side.AXIS) if turn is not None]
    assert due == [(PANZER, 0), (PANZER, 6)]
    assert {Face(BlockKind.TANK, 4), Face(BlockKind.FORT, 2), Face(BlockKind.AIR, 2)} <= set(AXIS)
    assert {Face(BlockKind.INFANTRY, 3), Face(BlockKind.AIR, 3)} <= set(ALLIED)
    for faces, forts in ((AXIS, 1), (ALLIED, 2)):
        kinds = Counter(face.kind for face in faces)
        assert (kinds[BlockKind.FORT], kinds[BlockKind.AIR]) == (forts, 2)


def test_strengths_are_within_the_rulebooks_ranges():
    for face in AXIS + ALLIED:
        if face.kind is not BlockKind.FORT:
            assert {face.strength, face.defence or face.strength} <= set(STRENGTH_RANGES[face.kind])


def test_the_allies_are_a_few_points_stronger_and_their_forts_are_the_strongest_blocks():
    assert 0 < sum(face.strength for face in ALLIED) - sum(face.strength for face in AXIS) <= 10
    forts = [face.strength for face in ALLIED if face.kind is BlockKind.FORT]
    others = AXIS + [face for face in ALLIED if face.kind is not BlockKind.FORT]
    assert min(forts) > max(face.defence or face.strength for face in others)


def test_the_set_up_draws_and_decks_follow_the_rulebook():
    assert len(PACK.turns) == 10
    assert PACK.axis.start == ("el-agheila",) * 3
    assert PACK.allied.start == ("benghazi", "mechili", "tobruk", "alexandria")
    assert PACK.axis.draws == (0, 2, 2, 2, 2, 1, 2, 1, 0, 0)
    assert PACK.allied.draws == (2, 2, 2, 2, 2, 2, 2, 1, 0, 0)
    assert PACK.axis.base_fort == PACK.allied.base_fort == 2
    assert len(PACK.axis.cards) == len(PACK.allied.cards) == 10
    assert sum(PACK.axis.cards) > sum(PACK.allied.cards)
