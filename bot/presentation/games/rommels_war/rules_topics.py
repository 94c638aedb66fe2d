"""The pages of `/rules`. The map and the forces are read from the pack."""

from collections import Counter

from bot.presentation.games.presenter import Topic
from engine.core.text import format_count, join_words
from engine.games.rommels_war.blocks import Face, Side, format_faces
from engine.games.rommels_war.views import View


def _format_map(view: View) -> str:
    board = view.board
    roles = {base: f" ({side.adjective} base)" for side, base in board.bases.items()}
    roles[board.port] = " (port)"
    lines = []
    for location in board.locations:
        exits = (
            f"{kind} to {board.format_names(links[location], 'and')}"
            for kind, links in (("road", board.roads), ("track", board.tracks))
            if links[location]
        )
        lines.append(
            f"- **{board.get_name(location)}**{roles.get(location, '')}: {'; '.join(exits)}."
        )
    return "\n".join(lines)


def _format_forces(view: View) -> str:
    return "\n\n".join(_format_force(view, side) for side in Side)


def _format_force(view: View, side: Side) -> str:
    scenario = view.public_state.scenario
    faces_by_turn: dict[int | None, list[Face]] = {}
    for face, turn in sorted(scenario.forces[side], key=lambda entry: entry[0].sort_key):
        faces_by_turn.setdefault(turn, []).append(face)
    pool = faces_by_turn.pop(None, [])
    cards = (
        f"{format_count(count, 'card')} worth {value}"
        for value, count in sorted(Counter(scenario.decks[side]).items())
    )
    return "\n".join(
        [
            f"**{side.noun}**",
            *(
                f"- {f'Arrives on turn {turn}' if turn else 'At the start'}: {format_faces(faces)}."
                for turn, faces in sorted(faces_by_turn.items(), key=lambda item: item[0] or 0)
            ),
            f"- Drawn at random: {format_faces(pool)}.",
            f"- Draws: {len(scenario.starts[side])} at the start. From turn 1 on: "
            f"{', '.join(map(str, scenario.draws[side]))}.",
            f"- Base: {view.board.get_name(view.board.bases[side])}, with a fort of "
            f"{scenario.base_forts[side]}.",
            f"- Deck: {join_words(cards)}.",
        ]
    )


TOPICS = {
    "overview": Topic(
        "Overview",
        "The Axis (grey) and the Allies (tan) fight for ten turns between El Agheila and "
        "Alexandria. You see the faces of your own blocks and only the backs of the enemy's.\n"
        "On your turn new blocks arrive at your base, you draw an initiative card, and you make "
        "two moves. Moving into the enemy starts a battle. At the end of the turn, blocks that "
        "are out of supply are lost.\n"
        "Take the enemy's base to win at once, and guard your own: losing it loses the game. "
        "Otherwise, hold Tobruk when turn 10 ends.",
        ("basics", "turn", "sequence", "how to play"),
    ),
    "map": Topic(
        "Map",
        "Each place, and the places one step from it. Roads are faster than tracks.",
        ("places", "locations", "board", "terrain", "links"),
        _format_map,
    ),
    "forces": Topic(
        "Forces and decks",
        "Every block and initiative card in the game. Which have been drawn is a secret.",
        ("armies", "army", "pool"),
        _format_forces,
    ),
    "set-up": Topic(
        "Set-up and reinforcements",
        "The Axis starts with a panzer and three random blocks at El Agheila. The Allies draw "
        "four, and choose which goes to Benghazi, Mechili, Tobruk and Alexandria. The Axis moves "
        "first.\n"
        "Each side then draws two blocks a turn at its base, one on turn 8, and none after. The "
        "Axis draws none on turn 1, and on turn 6 one of its two is the second panzer.",
        ("deployment", "arrivals"),
    ),
    "blocks": Topic(
        "Blocks",
        "- **Infantry**, speed 1.\n"
        "- **Tank**, speed 2. A **panzer** survives its first loss at reduced strength.\n"
        "- **Anti-tank**, speed 2. It uses its higher number when it defends against a revealed "
        "tank, recon or aircraft.\n"
        "- **Recon**, speed 2, but it outpaces tanks and anti-tank in a withdrawal.\n"
        "- **Air**, speed 3. See `/rules aircraft`.\n"
        "- **Fort**, speed 1 until it is revealed. See `/rules forts`.",
        (
            "units",
            "panzer",
            "tank",
            "infantry",
            "anti-tank",
            "AT",
            "armour",
            "armor",
            "recon",
            "speed",
        ),
    ),
    "movement": Topic(
        "Movement",
        "A move takes one to four blocks from one location to another. Each block moves once a "
        "turn.\n"
        "The group has the speed of its slowest block, plus four bonus steps on roads. The move "
        "ends when the speed is spent: so infantry can take four roads and then a track, but "
        "stops at once if it begins with a track.\n"
        "A group stops when it enters the enemy's location. It must then say which way it came "
        "in, because it falls back that way. Disorganized blocks cannot enter the enemy's "
        "location, and a fort enters only with or after other ground blocks.",
        (
            "roads",
            "tracks",
            "move",
            "moving",
            "stacking",
        ),
    ),
    "shipping": Topic(
        "Shipping",
        "The Allies may spend a move to send one block between Alexandria and Tobruk by sea. "
        "The destination must be free of Axis blocks, and Tobruk must also hold an Allied block "
        "or have a land line to Alexandria. A face-up fort cannot sail.",
        (
            "sea",
            "ports",
            "ship",
        ),
    ),
    "cards": Topic(
        "Initiative cards",
        "Each turn you draw a 0, 1 or 2 from your own deck of ten. A 1 or 2 buys either a third "
        "move, or that many points in one attack. A 0 buys nothing, and no card can be saved.\n"
        "Your card is secret until you spend it or your turn ends, unless the match is played "
        "with face-up cards. `/rules forces` lists the decks.",
        ("third move",),
    ),
    "battle": Topic(
        "Battle",
        "You may fight a battle at once, or bring in another group first.\n"
        "1. The attacker may commit the card. Both sides secretly pick the blocks to reveal, at "
        "least one each. Hidden blocks add nothing and cannot be lost, but they share a retreat.\n"
        "2. A faster side may withdraw (`/rules withdrawing`).\n"
        "3. The higher total wins, and the defender wins a tie.\n"
        "4. The loser gives up one revealed block and retreats, disorganized.",
        (
            "combat",
            "attack",
            "reveal",
            "attacking",
            "defence",
            "defense",
            "defending",
            "fight",
            "hidden blocks",
            "losses",
            "tie",
        ),
    ),
    "withdrawing": Topic(
        "Withdrawing before combat",
        "A side that hid nothing may leave before combat, disorganized but with no loss.\n"
        "The defender may do so if its slowest block is faster than the slowest revealed "
        "attacker, and it has somewhere to go. The attacker may do so if its slowest block is "
        "faster than every revealed defender.\n"
        "Recon counts as faster than tanks and anti-tank. Hiding your slow blocks can pin the "
        "enemy.",
        ("withdrawal",),
    ),
    "retreats": Topic(
        "Retreats",
        "Attackers go back to the location that they came in from.\n"
        "Defenders go together towards their base, as many links as their slowest block's speed, "
        "either directly or by the road. They cannot pass the enemy or the attackers' way in, "
        "but they can enter a battle that is still unresolved. The Allies may stop in Tobruk.\n"
        "Blocks with no way out are eliminated.",
        ("retreating", "trapped"),
    ),
    "disorganization": Topic(
        "Disorganization",
        "Blocks that retreat are tipped over. They move and defend as usual, but cannot enter "
        "the enemy's location.\n"
        "They recover at the end of their owner's turn. Blocks thrown back in their own attack "
        "wait until the end of the turn after.",
        ("disorganized", "disorganised", "disorganisation", "tipped"),
    ),
    "forts": Topic(
        "Forts",
        "A fort moves like infantry and never shows in an attack. Once revealed in defence, it "
        "stays face up and never moves again.\n"
        "While a face-up fort stands, its side does not retreat: an attacker who wins takes the "
        "enemy's loss, then falls back in good order.\n"
        "Each base has a printed fort that always fights. It falls only when it is beaten with "
        "no block defending beside it.",
        ("fort", "fortifications", "fortress"),
    ),
    "aircraft": Topic(
        "Aircraft and reconnaissance",
        "Aircraft alone fly three links. They may cross the enemy to reach friends or a battle, "
        "and they get the road bonus only when they join friends.\n"
        "They add to an attack only if they come by a move of their own.\n"
        "Aircraft that enter a location with no ground attackers make a **reconnaissance**. The "
        "defender either shows every block there, or intercepts with aircraft, and then only "
        "aircraft fight. The scouts fall back disorganized, unless they win where there are no "
        "ground defenders.",
        ("planes", "scouting", "interception"),
    ),
    "supply": Topic(
        "Supply",
        "A block needs a line of roads or tracks to its base that passes no enemy location. "
        "Blocks with no line at the end of their own turn are eliminated.\n"
        "A block that began the turn without a line cannot move until another group opens one. "
        "Tobruk is an exception: see `/rules tobruk`.",
        ("cut off", "starve", "isolated"),
    ),
    "tobruk": Topic(
        "Tobruk",
        "While the Axis is not in Tobruk, Allied blocks in it or next to it never starve.\n"
        "With no land line, blocks next to Tobruk may only step into it, and blocks in it may "
        "only step one link out, or sail.\n"
        "Isolated Tobruk makes one sortie a turn: one battle, with at most two ground blocks and "
        "one air mission. Aircraft can be revealed only alongside ground attackers from their "
        "own side of the perimeter.",
        (
            "siege",
            "sortie",
        ),
    ),
    "victory": Topic(
        "Victory",
        "- **Decisive:** take the enemy's base.\n"
        "- **Standard:** hold Tobruk after turn 10, without the enemy in all three locations "
        "next to it.\n"
        "- **Marginal:** if Tobruk is surrounded or empty, have more blocks on the board. A tie "
        "goes to the Axis.",
        ("winning", "losing", "base"),
    ),
    "adjutant": Topic(
        "Standing orders and the adjutant",
        "When you are attacked, your adjutant can answer at once: what to reveal, whether to "
        "withdraw or intercept, what to lose and where to retreat. It knows only what you know.\n"
        "With `/standing-orders` you give it a secret stance and line of retreat for the army, and "
        "others for single locations. **Ask me** turns it off for the whole army.",
        ("stance",),
    ),
    "solitaire": Topic(
        "Solitaire",
        "With `/solitaire` you play both sides, with every block and card face up. Each attack "
        "rolls a die. A 6 cancels it, and the attackers go back in good order. A 1 to 5 adds 0, 0, "
        "1, 2 or 3 to the defence.",
        ("solo", "dice", "die"),
    ),
    "options": Topic(
        "Match options",
        "- **Mulligan:** each player may secretly replace the opening draw, once.\n"
        "- **Bidding:** each player secretly names a side and 0 to 5 blocks. The higher bid takes "
        "its side, and the other player draws that many blocks early, one a turn from turn 2. "
        "Identical bids are made again, then settled by lot.\n"
        "- **Face-up cards:** both players see each initiative card as it is drawn.",
        (
            "mulligan",
            "bidding",
        ),
    ),
}
