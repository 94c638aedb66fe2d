"""What a search knows in solitaire, where the player sees both armies."""

from random import Random

from engine.games.rommels_war.blocks import Block
from engine.games.rommels_war.intel.knowledge import Intel
from engine.games.rommels_war.intel.reserves import list_unaccounted_faces
from engine.games.rommels_war.state import Army, GameOption


def sample_solitaire_forces(intel: Intel, rng: Random) -> tuple[Army, list[Block]] | None:
    """Return the enemy's real army and its shuffled pool, or None outside solitaire.

    A finished game's view also has both armies, which its player could not see at the time.
    """
    public_state, armies = intel.view.public_state, intel.view.revealed_armies
    if not armies or GameOption.SOLITAIRE not in public_state.scenario.options:
        return None
    army = armies[intel.enemy]
    # Before its placement, the enemy's hand is sampled from the pool.
    if not public_state.turn and not army.blocks:
        return None
    held = [block.face for block in army.blocks.values()]
    faces = [] if intel.is_set_position else list_unaccounted_faces(public_state, intel.enemy, held)
    pool = [Block(f"{intel.enemy}?{index}", face) for index, face in enumerate(faces)]
    rng.shuffle(pool)
    return army, pool
