"""The pages of `/rules`. Values that a pack can change are read from the pack."""

from collections.abc import Mapping

from bot.presentation.games.desert_war.formatting import (
    RESULT_DESCRIPTIONS,
    SIDE_NAMES,
    format_outcome,
)
from bot.presentation.games.presenter import Topic
from engine.core.text import join_words
from engine.games.desert_war.grid import ROAD_BONUS
from engine.games.desert_war.rules import victory
from engine.games.desert_war.rules.attacks import (
    DUMP_RANGE,
    OVERWHELMING_ODDS,
    OVERWHELMING_ODDS_IF_SURROUNDED,
)
from engine.games.desert_war.rules.odds import MAX_ODDS, MIN_ODDS, ODDS_COLUMNS
from engine.games.desert_war.scenario import MAX_FORMATIONS, STACKING_LIMIT, format_turn_date
from engine.games.desert_war.units import Side
from engine.games.desert_war.views import View

COLUMNS_PER_BLOCK = 6
"""Twelve would wrap on a phone."""


def _format_combat_table(view: View) -> str:
    results, blocks = view.public_state.scenario.combat_table, []
    for start in range(0, len(ODDS_COLUMNS), COLUMNS_PER_BLOCK):
        columns = ODDS_COLUMNS[start : start + COLUMNS_PER_BLOCK]
        faces = enumerate(zip(*(results[column] for column in columns), strict=True), 1)
        rows = [("Die", *columns), *((die, *row) for die, row in faces)]
        blocks.append("\n".join(" ".join(f"{cell!s:>3}" for cell in row) for row in rows))
    legend = "\n".join(
        f"**{result}** {description}" for result, description in RESULT_DESCRIPTIONS.items()
    )
    return "```\n{}\n```\n{}".format("\n\n".join(blocks), legend)


def _format_supply_ranges(view: View) -> str:
    ranges = view.public_state.scenario.supply_range
    return "\n".join(f"- The {SIDE_NAMES[side]}: up to {ranges[side]} hexes" for side in Side)


def _format_convoy_risks(view: View) -> str:
    return "\n".join(
        f"- From {format_turn_date(convoy.first_turn)}: {convoy.max_sinking_roll} in 6 are sunk"
        for convoy in view.public_state.scenario.convoys
    )


def _format_victory_lines(view: View) -> str:
    scenario = view.public_state.scenario
    get_name = scenario.terrain.get_hex_name
    condition = (
        "A town counts only if a supplied Axis formation stands in it or further east."
        if victory.requires_support(view.public_state)
        else "This match began under rules version 1, so a town counts whatever the supply."
    )
    return "\n".join(
        [
            condition,
            f"The bases are {join_words(get_name(scenario.bases[side]) for side in Side)}. "
            f"After turn {scenario.turn_count}, {format_turn_date(scenario.turn_count)}:",
            *(
                f"- {get_name(line.hex_id)}: {format_outcome(line.outcome)}"
                for line in scenario.victory_lines
            ),
            "- None of them: a clear Allied win",
        ]
    )


def _format_terrain_features(view: View) -> str:
    terrain = view.public_state.scenario.terrain
    return (
        f"**Fortresses:** {join_words(map(terrain.get_hex_name, sorted(terrain.fortresses)))}.\n"
        f"**Passes:** {join_words(terrain.config.passes)}."
    )


TOPICS: Mapping[str, Topic] = {
    "overview": Topic(
        "The Desert War in a minute",
        "Two armies race along the North African coast from April 1941, two turns to a month. "
        "The Axis goes first. In your turn a dump and any reinforcements land at your base, you "
        "move as many counters as you like, and then you attack.\n"
        "A formation shows its **attack-defence-move**. Keep it near a dump or a headquarters, "
        "gather odds of 3-1 or better, and take the enemy's base or hold the furthest town.\n"
        "Both sides see the whole board. Only unsent moves and standing orders are secret.",
        ("turn", "sequence", "basics"),
    ),
    "movement": Topic(
        "Movement",
        "Each counter moves once a turn, up to its move factor in hexes. A stack that moves "
        f"together goes at the pace of its slowest. It may take {ROAD_BONUS} more steps, each from "
        "one road or track hex to another.\n"
        f"A hex holds {STACKING_LIMIT} formations, and any headquarters and dumps. A formation "
        "that "
        "ends its move on enemy headquarters or dumps that are alone destroys them.\n"
        "You can undo moves until you attack. Your first attack ends movement.\n"
        "If the match allows it, **Staff plan** drafts the computer's moves for the counters that "
        "you have not moved. **Change a move** takes back one, and **Undo plan** all of them.",
        ("move", "roads", "tracks", "stacking", "staff plan"),
    ),
    "zones": Topic(
        "Zones of control",
        "A formation controls the six hexes around it. A counter that enters an enemy zone stops "
        "there. One that starts in a zone may leave, but not by a step straight into another.\n"
        "Enemy zones also block supply paths and retreats. Headquarters and dumps have none.",
        ("zoc", "zone of control"),
    ),
    "terrain": Topic(
        "Terrain",
        "Crossing an **escarpment** ends a move, except by road at a pass. The defence is doubled "
        "in a **fortress**, or if every attacker comes across an escarpment, but never twice. "
        "Nothing enters the sea, the sand sea or the Qattara Depression.",
        ("escarpments", "passes", "fortresses", "Tobruk", "map"),
        _format_terrain_features,
    ),
    "supply": Topic(
        "Supply",
        "A formation out of supply fights at half strength. If it ends two of your turns running "
        "that way, it is struck off. **Supply net** shows where it is safe.\n"
        "It needs a short path to a dump, to your base, or to a headquarters that is itself in "
        "supply. The hexes between must be free of enemy formations and their zones.",
        ("dumps", "headquarters", "HQ"),
        _format_supply_ranges,
    ),
    "arrivals": Topic(
        "Convoys and reinforcements",
        "Reinforcements land at your base, and wait if it is full or you have "
        f"{MAX_FORMATIONS} formations on the map. On the turn that it lands, a counter may sail "
        "to a fortress that you hold instead of marching. `/hand` and `/intel` list who is due.\n"
        "A dump lands each turn, if you have one to spare. An Axis dump must survive the crossing:",
        ("convoys", "reinforcements", "sea"),
        _format_convoy_risks,
    ),
    "combat": Topic(
        "Combat",
        "Attack a hex with any formations next to it. Nobody has to attack. Each formation "
        "attacks once a turn, and each hex is attacked once.\n"
        "Compare the attack factors with the defence, round in the defender's favour, and roll "
        "on the combat table. You see the chances first.\n"
        f"Below {MIN_ODDS} the attackers are lost with no die, and it does not count as an attack. "
        f"At {OVERWHELMING_ODDS}-1, or {OVERWHELMING_ODDS_IF_SURROUNDED}-1 against a surrounded "
        "hex, you may "
        f"spend a dump within {DUMP_RANGE} hexes to destroy the defenders and take it with no die.",
        ("attack", "battle", "odds"),
    ),
    "table": Topic(
        "Combat table",
        f"Battles are settled from these very figures. Odds above {MAX_ODDS} use that column.",
        ("CRT", "results", "dice"),
        _format_combat_table,
    ),
    "retreats": Topic(
        "Losses, retreats and advances",
        "In an **exchange** the weaker side loses everything, and the stronger at least as many "
        "factors, counted as they fought.\n"
        "A **retreat** goes two hexes, clear of the enemy and their zones. A formation with no "
        "such path is lost.\n"
        f"Up to {STACKING_LIMIT} attackers may **advance** into a hex that they have cleared.\n"
        "Your adjutant chooses your retreats and losses in defence: see `/standing-orders`.",
        ("exchange", "advance", "adjutant", "standing orders"),
    ),
    "victory": Topic(
        "Victory",
        "Take the enemy's base or destroy their last formation, and you win at once. Otherwise "
        "the furthest of these towns in Axis hands decides. A town belongs to the last side to "
        "stop a formation in it. The short scenario has towns of its own.",
        ("winning", "draw", "short scenario"),
        _format_victory_lines,
    ),
    "typing": Topic(
        "Typing orders",
        "**Type orders** takes a move on each line. Name counters by label or name, or a whole "
        "stack by its hex, and then a place or a hex number:\n"
        "```\n5Pz and 3Rec to Msus\nariete 0617\ndump at Agheila > Brega\n0319 to 0518\n```\n"
        "A line that fails is explained, and the rest are kept. `/move` takes one move, and "
        "`/attack` shows the odds of an attack.",
        ("orders", "form", "hex numbers"),
    ),
}
