"""The tutorial's lessons."""

from collections.abc import Callable, Mapping
from functools import partial

from bot.presentation.games.rommels_war import lesson_verdicts
from bot.services.tutorial import Lesson
from engine.games.rommels_war import orders as o
from engine.games.rommels_war.ai.adjutant import get_adjutant_advice
from engine.games.rommels_war.blocks import Block, BlockKind, Face, Side, get_block_ids
from engine.games.rommels_war.pack import Pack
from engine.games.rommels_war.position import create_position
from engine.games.rommels_war.standing_orders import Stance, StandingOrder
from engine.games.rommels_war.state import State
from engine.games.rommels_war.views import View

FacesByLocation = Mapping[str, list[Face]]
AXIS, ALLIED = Side.AXIS, Side.ALLIED
PANZER, RECON, FORT = (
    Face(BlockKind.TANK, 5, reduced=3),
    Face(BlockKind.RECON, 1),
    Face(BlockKind.FORT, 6),
)


def _create_tank(strength: int) -> Face:
    return Face(BlockKind.TANK, strength)


def _create_infantry(strength: int) -> Face:
    return Face(BlockKind.INFANTRY, strength)


def _create_position_factory(
    axis: FacesByLocation, allied: FacesByLocation, turn: int = 1
) -> Callable[[Pack], State]:
    """Return a function that builds the start of an Axis turn, with a 0 card, from a pack."""
    blocks = {}
    for side, forces in ((AXIS, axis), (ALLIED, allied)):
        placements = [(location, face) for location, faces in forces.items() for face in faces]
        blocks[side] = [
            Block(f"{side[1]}{index}", face, location)
            for index, (location, face) in enumerate(placements)
        ]
    return lambda pack: create_position(pack, turn, AXIS, blocks, {}).state


def _choose_hold_order(view: View) -> o.Order:
    advice = get_adjutant_advice(view, (StandingOrder(stance=Stance.HOLD),))
    return advice.order if advice else o.EndTurn()


def _choose_el_adem_attack_order(view: View) -> o.Order:
    if view.public_state.battle:
        return o.Lose(view.army.revealed[0])
    if view.public_state.assaults:
        return o.Attack("el-adem", get_block_ids(view.army.get_blocks_at("el-adem")))
    if view.public_state.turn_log.moves:
        return o.EndTurn()
    return o.Move(get_block_ids(view.army.get_blocks_at("gazala")), "el-adem", "gazala")


LESSONS = (
    Lesson(
        "Moving",
        "You are the Axis, in grey, and see only the backs of the tan Allied blocks. Whoever holds "
        "Tobruk after ten turns usually wins.\n"
        "You have two moves a turn. A block gets four free steps on roads, and then its speed on "
        "roads or dotted tracks: 1 for infantry, 2 for tanks.\n"
        "**Move the tank to Tobruk and the infantry to Mechili, then end your turn.**",
        "A group moves at the speed of its slowest block. Until you attack or end your turn, you "
        "can undo a move and nobody sees it.",
        "Press El Agheila, tap the infantry to leave it behind, then Tobruk. Then move the rest.",
        0,
        _create_position_factory(
            {"el-agheila": [_create_tank(4), _create_infantry(3)]},
            {"alexandria": [_create_infantry(2)]},
        ),
        _choose_hold_order,
        lesson_verdicts.check_destinations,
    ),
    Lesson(
        "Battle",
        "Move into the enemy, then attack. Each side reveals blocks, the higher total wins, and "
        "the defender wins a tie.\n**Take El Adem.**",
        "The loser gives up one revealed block and retreats. Retreating blocks are disorganized, "
        "and cannot attack until they have recovered.",
        "The two defenders add up to 5. Move both your blocks in, and reveal both.",
        0,
        _create_position_factory(
            {"gazala": [PANZER, _create_infantry(3)]},
            {"el-adem": [_create_infantry(3), _create_infantry(2)]},
        ),
        _choose_hold_order,
        partial(lesson_verdicts.check_capture, "el-adem"),
    ),
    Lesson(
        "Hiding a block",
        "The block in El Adem is a Tank 3. A defender that is faster than your slowest *revealed* "
        "block can slip away unhurt.\n**Destroy it.**",
        "Hidden blocks add nothing, but they do not slow you down, and they stay a secret.",
        "Press Hide blocks and tap the infantry. If it shows, the enemy is faster and withdraws.",
        0,
        _create_position_factory(
            {"gazala": [_create_tank(4), _create_infantry(2)]}, {"el-adem": [_create_tank(3)]}
        ),
        lambda view: o.Withdraw(True) if view.question == "withdraw" else _choose_hold_order(view),
        lesson_verdicts.check_defender_destroyed,
    ),
    Lesson(
        "Withdrawing",
        "Now you are the Allies, and three slow blocks are attacking you. You may withdraw before "
        "combat if you are faster and *hide nothing*.\n**Get away without a loss.**",
        "Fast blocks can screen a much stronger enemy. Recon outruns even tanks.",
        "Hide nothing, and press Withdraw.",
        1,
        _create_position_factory(
            {"gazala": [_create_infantry(4), _create_infantry(3), _create_infantry(3)]},
            {"el-adem": [_create_tank(3), RECON]},
        ),
        _choose_el_adem_attack_order,
        lesson_verdicts.check_withdrawal,
    ),
    Lesson(
        "Forts",
        "Tobruk holds a Fort 6 and an Infantry 2. While a fort stands, even a winning attacker has "
        "to go back. Each of your moves can be an attack of its own.\n**Take Tobruk this turn.**",
        "The first attack strips the garrison, and the second breaks the fort.",
        "Attack with both tanks, 9 against 8. Only then move the infantry in, 7 against 6.",
        0,
        _create_position_factory(
            {
                "gazala": [PANZER, _create_tank(4)],
                "el-adem": [_create_infantry(4), _create_infantry(3)],
            },
            {"tobruk": [FORT, _create_infantry(2)]},
        ),
        _choose_hold_order,
        partial(lesson_verdicts.check_capture, "tobruk"),
    ),
    Lesson(
        "Supply",
        "A block with no path to its base at the end of its own turn is lost, and it cannot move "
        "to save itself. The Allied base is Alexandria.\n"
        "**Starve the three blocks in Benghazi, then end your turn.**",
        "One weak block in the right place can destroy an army. Watch your own line just as well.",
        "They have two ways home. Leave the infantry in Agedabia, and send the recon through "
        "Mechili to Gazala.",
        0,
        _create_position_factory(
            {"agedabia": [RECON, _create_infantry(2)]},
            {"benghazi": [_create_tank(4), _create_infantry(4), _create_infantry(3)]},
        ),
        _choose_hold_order,
        lesson_verdicts.check_starvation,
    ),
    Lesson(
        "Tobruk",
        "It is the last turn. Whoever holds Tobruk wins, unless the enemy is in all three "
        "locations next to it: then the side with more blocks wins. The garrison is supplied by "
        "sea, and is too strong to attack.\n**Win the game.**",
        "That is the whole contest: take Tobruk, or ring it and outnumber the enemy. Taking the "
        "enemy's base wins at once.",
        "Leave a block in Gazala, and move one each to El Adem and Bardia. Then end your turn.",
        0,
        _create_position_factory(
            {
                "gazala": [_create_tank(3), _create_infantry(3), _create_infantry(2), RECON],
                "el-agheila": [PANZER],
            },
            {"tobruk": [FORT, FORT, _create_infantry(3)]},
            turn=10,
        ),
        _choose_hold_order,
        lesson_verdicts.check_victory,
    ),
)
