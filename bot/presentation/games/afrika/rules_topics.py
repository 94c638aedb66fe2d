"""The pages of `/rules`. Values that a pack can change are read from the pack."""

from collections.abc import Mapping

from bot.presentation.games.afrika import rules_figures as figures
from bot.presentation.games.presenter import Topic
from engine.games.afrika.board import MP, OFF_MAP_COST, ZONE_COST
from engine.games.afrika.event_recorder import MIN_CAPTURE_ROLL
from engine.games.afrika.reducer import TRUCK_POINT_COST
from engine.games.afrika.rules.attacks import MIN_BARRAGE_ROLL, OVERRUN_COST
from engine.games.afrika.rules.odds import MAX_COMBINED_ARMS_SHIFT, MAX_NET_SHIFT
from engine.games.afrika.rules.supply import UNITS_PER_SUPPLY_POINT
from engine.games.afrika.rules.turn_sequence import MAX_ENDING_ROLL
from engine.games.afrika.scenario import STACKING_LIMIT
from engine.games.afrika.units import MIN_EXPLOITATION_MOVEMENT

TOPICS: Mapping[str, Topic] = {
    "overview": Topic(
        "Afrika in a minute",
        "Two armies fight along the North African coast, a month to a turn. The Axis goes first. "
        "In your turn you **move** units and supply, **attack**, move your fast units again to "
        "**exploit**, and then **feed** the army.\n"
        "You win by holding the places marked ★ when the last turn ends. A unit with no supply "
        "point (SP) in range loses a step every turn, so bring supply forward by truck and ship.\n"
        "A counter shows its stack's **attack-defence**, and the bar under it the steps left. "
        "Both sides see the whole board. Only unsent moves and standing orders are secret.",
        ("turn", "sequence", "basics", "phases"),
    ),
    "victory": Topic(
        "Victory",
        "Nobody wins early. At the end, the first line below that is met decides.\n"
        "A place belongs to the last side whose unit passed through it. In an enemy zone it counts "
        "for nobody, unless a fed unit stands in it.",
        ("winning", "draw", "control"),
        figures.format_victory_conditions,
    ),
    "scenarios": Topic(
        "Scenarios",
        "Both are by Hank Meyer, for Dean Essig's *Afrika*.\n"
        "- **O'Connor's Offensive** starts in September 1940. A small, mobile British force "
        "attacks a large, slow Italian army before the Germans arrive.\n"
        "- **The Race for Tobruk** starts in April 1941. Rommel attacks from the west, at the end "
        "of a long supply line.\n"
        "Neither is sure to be even, so in a tournament play both sides and compare the results. "
        "The map and set-ups are our reconstruction.",
        ("O'Connor's Offensive", "The Race for Tobruk", "tournaments"),
        figures.format_scenario,
    ),
    "movement": Topic(
        "Movement",
        "A unit spends movement points (MP): 1 a hex, or ¼ along the coast road. Tracks give no "
        "saving. It may move in several legs, and can always move one hex. Units that move "
        "together go at the pace of the slowest.\n"
        f"A hex holds {STACKING_LIMIT} units. Any more are **eliminated** when the phase or a "
        "battle there ends.\n"
        "A unit with attack strength has a **zone of control** in the hexes around it, unless it "
        f"is unfed or an escarpment is between. Entering an enemy zone costs {ZONE_COST // MP} MP "
        "more, and does not stop you.",
        ("move", "roads", "stacking", "zones of control", "zoc", "MP"),
    ),
    "terrain": Topic(
        "Terrain",
        "Nothing crosses an **escarpment** except at a pass, where an attack counts ⅓ uphill and ½ "
        "downhill. **Hills** shift the odds one column to the defender. A **fort** or a **box** "
        "doubles the defence, and a **city** multiplies it too. Nothing enters the sea, the sand "
        "sea or the Qattara Depression.",
        ("escarpments", "passes", "forts", "cities", "hills"),
        figures.format_terrain_figures,
    ),
    "map": Topic(
        "The map",
        "A hex is ten miles. 0412 is column 4 from the west, row 12 from the north. **Tripoli** "
        "and **Tripoli Approach** are off-map boxes for the Axis alone, with no stacking limit. "
        f"Each step between them and the map costs {OFF_MAP_COST // MP} MP.",
        ("places", "Tripoli", "tracks", "hex numbers"),
        figures.format_map,
    ),
    "supply": Topic(
        "Supply",
        f"At the end of your turn, each SP spent feeds {UNITS_PER_SUPPLY_POINT} units within range "
        "of its dump. An Italian infantry division counts as two. Garrisons, and units in Tripoli, "
        "eat free. Range is counted in MP, so it is four times as long on the coast road. Enemy "
        "units block the path, as do their zones unless your unit stands there.\n"
        "An **unfed** unit loses a step. Until it is fed it has ¼ attack, ½ defence and ½ "
        "movement, has no zone, and cannot exploit.\n"
        f"Enter an enemy dump and roll a die: on {MIN_CAPTURE_ROLL} or more you capture half, "
        "rounded up. The rest is destroyed. Dumps never retreat.",
        ("dumps", "SP", "feeding", "unfed", "attrition"),
        figures.format_supply_figures,
    ),
    "transport": Topic(
        "Trucks and ships",
        "Both work in your movement phase, and unused points are lost.\n"
        f"A **truck point** carries 1 SP for {TRUCK_POINT_COST // MP} MP, or more SP for a share "
        "of that distance. Trucks are blocked like a supply path, and cannot unload in an enemy "
        "place.\n"
        "A **shipping point** carries 1 SP or one unit between two ports that you held when the "
        "turn began, and costs the unit no MP. A port's capacity limits what arrives in a turn.",
        ("trucks", "shipping", "ports", "logistics"),
        figures.format_transport_figures,
    ),
    "combat": Topic(
        "Combat",
        "Attack a hex with any units next to it. Nobody has to. Each unit attacks once a phase, "
        "each hex is attacked once, and its whole stack defends. Divide the larger strength by the "
        "smaller and round to the nearest, halves up. Then each side **shifts** one column for:\n"
        "- each leader, artillery unit and air point\n"
        "- a whole division: all its counters in play, and at least two\n"
        f"- each stack with both armour and infantry, up to {MAX_COMBINED_ARMS_SHIFT}\n"
        f"The net shift is at most {MAX_NET_SHIFT}. Roll two dice on the combat table.",
        ("attack", "battle", "odds", "shifts", "artillery", "combined arms"),
    ),
    "table": Topic(
        "Combat table",
        "Two dice. **A** and **D** are the steps that the attacker and the defender lose. **r** is "
        "the hexes that the side before it retreats.",
        ("CRT", "results", "dice"),
        figures.format_combat_table,
    ),
    "retreats": Topic(
        "Losses, retreats and advances",
        "The strongest unit loses the first **step**, and every unit loses one before any loses "
        "two. A unit that has lost any step has half its attack and defence, rounded up.\n"
        "A **retreat** goes steadily away. Each hex in an enemy zone, and each hex not retreated, "
        "costs the stack a step. It must give up one hex if it can, except in a fort, box or city. "
        "A garrison that retreats is lost.\n"
        "Attackers may **advance** into the emptied hex. Units that can exploit go as far as the "
        "retreat result, ignoring zones.\n"
        "Your adjutant chooses air, losses and retreats in defence: see `/standing-orders`.",
        ("steps", "advance", "adjutant", "standing orders"),
    ),
    "exploitation": Topic(
        "Overruns and exploitation",
        "While moving, a stack that began the phase together and outside enemy zones may "
        f"**overrun**: it pays {OVERRUN_COST // MP} MP, attacks an adjacent hex as in combat, and "
        "stops. A hex is overrun once a phase.\n"
        "After combat, fed units that are armoured or have a movement of "
        f"{MIN_EXPLOITATION_MOVEMENT} or more **exploit**: they move and may overrun again, unless "
        "they start in an enemy zone.",
        ("overrun", "exploit", "armour"),
    ),
    "air": Topic(
        "Air and barrages",
        "Air points refill when your turn begins, and what you keep can defend in the enemy's "
        "turn. Each shifts one battle by a column. The defender commits first.\n"
        "Instead of that, an air point or adjacent artillery may **barrage** an enemy port. On "
        f"{MIN_BARRAGE_ROLL} or more, it loses 1 capacity for its owner's next turn.",
        ("aircraft", "barrage"),
        figures.format_air_figures,
    ),
    "boxes": Topic(
        "Boxes",
        "A box doubles its hex's defence, and lets the stack pay steps instead of retreating. A "
        "fed unit that has not moved this turn can build one, outside forts and enemy zones, for "
        "1 extra SP in range. It is built as your turn ends, and vanishes if you leave it empty.",
        ("fortifications", "dig in"),
    ),
    "leaders": Topic(
        "Leaders",
        "A leader travels with a unit, and may jump to another stack once a phase. He shifts its "
        "battles by a column, and lets it overrun and exploit whatever its type, even from an "
        "enemy zone. If his unit is lost he joins the nearest. He rolls two dice as your turn "
        "begins:",
        ("Rommel", "generals"),
        figures.format_leaders,
    ),
    "arrivals": Topic(
        "Reinforcements and replacements",
        "Reinforcements and SP land at your base, unless the enemy holds it. Some brigades may be "
        "called up early, one step down.\n"
        "A **replacement** restores a step to a fed unit that has not moved yet, or brings a lost "
        "unit back at your base with one step. Order it in your movement phase, before any "
        "overrun. It cannot be saved.",
        ("reinforcements", "replacements", "call up"),
        figures.format_replacement_figures,
    ),
    "forces": Topic(
        "Forces",
        "Each unit's name, label and full **attack-defence-movement**, by when it arrives.",
        ("units", "counters", "order of battle"),
        figures.format_forces,
    ),
    "options": Topic(
        "Optional rules",
        "- **Counterattacks:** the defender's units may each strike back once at adjacent enemies "
        "that attacked. They do so after all the attacks; or they commit after each attack and "
        "fight at the end; or they strike at once.\n"
        "- **Interactive sequence:** after combat, enemy units that can exploit react with half "
        "their movement. Your exploitation is halved too, and a replacement needs an SP or a "
        "friendly port in supply range.\n"
        "- **Malta:** each Axis air point spent on it lands ½ SP more at Tripoli.\n"
        "- **Length:** a turn fewer or more. Or play may stop a turn early, and go on for up to "
        f"two more: on a die roll over {MAX_ENDING_ROLL}, or if a player extends it, once each.",
        ("counterattack", "interactive sequence", "reaction", "Malta", "length"),
        figures.format_active_options,
    ),
}
