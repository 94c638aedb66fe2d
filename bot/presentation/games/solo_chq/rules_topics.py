"""The pages of `/rules`. Values that a pack can change are read from the pack."""

from collections.abc import Mapping
from itertools import groupby

from bot.presentation.games.presenter import Topic
from bot.presentation.games.solo_chq import formatting
from engine.core.text import format_count
from engine.games.solo_chq.pack import ActionChart, DisruptedCharts, SteadyCharts
from engine.games.solo_chq.value_types import DEPLOYMENT_INCHES
from engine.games.solo_chq.views import View


def _format_roll_range(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}–{last}"


def _format_threshold(threshold: int) -> str:
    return f"on {_format_roll_range(1, threshold)}" if threshold else "never"


def _format_action_chart(chart: ActionChart) -> str:
    runs = []
    for action, run in groupby(range(1, 7), key=lambda face: chart[face - 1]):
        rolls = list(run)
        runs.append(f"{_format_roll_range(rolls[0], rolls[-1])} {action.replace('-', ' ')}")
    return ", ".join(runs)


def _format_charts(charts: SteadyCharts | DisruptedCharts) -> str:
    return (
        f"- **Medium range:** {_format_action_chart(charts.medium)}\n"
        f"- **Long range:** {_format_action_chart(charts.long)}\n"
        f"- **Advancing:** {_format_action_chart(charts.advance)}"
    )


def _format_command_odds(view: View) -> str:
    odds = view.public_state.pack.odds
    return (
        "- **Buy staff orders** with a chain of two or more: "
        f"{_format_threshold(odds.buy_staff_orders)}\n"
        "- **Add a wild die,** if it would activate someone: "
        f"{_format_threshold(odds.use_wild_die)}\n"
        "- **Add a staff order,** if this turn's dice cannot reach everyone: "
        f"{_format_threshold(odds.use_staff_order)}"
    )


def _format_fire_mission_odds(view: View) -> str:
    public_state = view.public_state
    missions = format_count(public_state.fire_missions, "fire mission")
    return (
        f"They have {missions} a turn. A group calls: "
        f"{_format_threshold(public_state.pack.odds.call_for_fire)}."
    )


TOPICS: Mapping[str, Topic] = {
    "overview": Topic(
        "Solo CHQ",
        "You lead the Commonwealth on your own miniatures table in the spring of 1941, and I "
        "command the Germans. I keep their secrets, roll their dice and give their orders. You "
        "move the models, resolve spotting, fire and rallies with your Combat HQ rules, and tell "
        "me what changed. Break their morale before they break yours. Start with `/solo-chq`.",
    ),
    "set-up": Topic(
        "Setting up",
        f"Deploy first, within {DEPLOYMENT_INCHES} inches of your edge of a 6 by 4 foot table. Up "
        "to half of your units may be reserves. The Germans have five command groups, which are "
        "fixed once the blinds are placed. A D3 puts each blind near their edge: 1 on your right, "
        "2 in the centre, 3 on your left.",
        ("deployment", "reserves", "force", "sectors"),
        lambda view: "\n".join(formatting.format_german_force(view.public_state)),
    ),
    "map": Topic(
        "The table",
        "There is no map: you lay out the terrain, and I cannot see it. For each blind or group I "
        "keep only two things, which you report when they change.\n"
        "- Its **sector:** left, centre or right, as you see the table.\n"
        "- Its **range** to your nearest unit: short, medium, long or out of range, by your Combat "
        "HQ rules.\n\n"
        "The picture has a column for each sector, and a row for each range.",
        ("terrain",),
    ),
    "blinds": Topic(
        "Blinds and dummies",
        "Nine blinds hide five groups and four dummies. A blind is revealed when you spot it, or "
        "when it opens fire, which it does only at medium or short range. Until then its orders "
        "take no account of what it hides. A revealed dummy leaves the table.",
        ("dummies", "spotting"),
    ),
    "command": Topic(
        "Command dice",
        "Both sides roll each turn. Equal dice form a chain, 6s are wild and 1s are set aside. "
        "With more 1s than 6s a command fails: the enemy takes those 1s as wild dice and goes "
        "first. If both fail, the turn ends. Otherwise the side with more 6s goes first, the "
        "Germans on a tie, and the sides take turns to play a chain.\nA chain of 2, 3 or 4 can "
        "buy 1, 2 or 3 staff orders, which keep and act as wild dice. The Germans roll a D6:",
        ("dice", "chains", "staff orders", "wild dice", "initiative"),
        _format_command_odds,
    ),
    "priorities": Topic(
        "Who is activated",
        "I pick a chain and a sector at random. Each die activates one blind or group there that "
        "has not acted this turn, in this order, with a roll among equals:\n1. At short range\n"
        "2. With 2 disruption points\n3. At medium range\n4. Still a blind\n5. At long range\n"
        "6. Out of range\n\nSpare dice stay in the sector while they can, then go to another.",
        ("priorities", "activation"),
    ),
    "orders": Topic(
        "German orders",
        "At short range they fire at your nearest unit. Further off a D6 decides. Anyone out of "
        "range advances, and so does a blind at long range. Where an order leaves a doubt, do "
        "what is worst for you.",
        ("range", "movement", "fire", "odds"),
        lambda view: _format_charts(view.public_state.pack.odds.steady),
    ),
    "disruption": Topic(
        "Disruption and rallying",
        "Three points remove a unit. A group acts by its worst surviving unit. With 2 points it "
        "disengages if it is at medium range or less, and otherwise rallies. With 1 point it "
        "fires at short range, and further off a D6 decides:",
        ("rally", "disengage"),
        lambda view: _format_charts(view.public_state.pack.odds.disrupted),
    ),
    "fire-missions": Topic(
        "Calls for fire",
        "While the Germans have a fire mission left, a revealed group rolls a D6 to call for it "
        "when activated, unless it is at short range or has 2 disruption points.",
        ("artillery", "fire missions"),
        _format_fire_mission_odds,
    ),
    "opportunity-fire": Topic(
        "Opportunity fire",
        "When you move in a German's sight or fire on it, tap it and say so. At medium or short "
        "range it fires, which reveals a blind. At long range only a revealed group fires, and "
        "only if it has been activated this turn.",
    ),
    "morale": Topic(
        "Morale and victory",
        "A side's morale starts at half its units, rounded up, plus its command dice. Each unit "
        "lost costs a D3. A side at zero when a turn ends has lost. If both are, it is a draw.",
        ("victory", "losses"),
        lambda view: formatting.format_morale(view.public_state),
    ),
    "reports": Topic(
        "Reports and corrections",
        "Tap a blind or group to report its range to your nearest unit, its sector, that you "
        "spotted it, or its units' disruption. To mend a mistake, report it again as it really "
        "stands. **Correct…** also takes back a loss of yours. No die is rolled again, an order "
        "once given stands, and a revealed blind stays revealed.",
        ("corrections", "mistakes", "undo"),
    ),
}
