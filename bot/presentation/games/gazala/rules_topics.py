"""The pages of `/rules`. Values that a pack may change are read from the pack."""

from collections.abc import Mapping

from bot.presentation.games.gazala import battle_formatting, formatting
from bot.presentation.games.presenter import Topic
from engine.core.text import format_count, join_words, to_slug
from engine.games.gazala.forces import (
    MAX_COMPANIES_PER_PLAYER,
    MAX_PLAYERS_PER_SIDE,
    REORGANIZATION_COST,
    Side,
)
from engine.games.gazala.rules.missions import COLUMN_SHIFT_COST
from engine.games.gazala.rules.movement import FIXED_TURN_COUNT
from engine.games.gazala.views import View
from engine.games.gazala.zones import Route, RouteKind, ZoneKind

_ZONE_NOTES = {
    ZoneKind.TOWN: "",
    ZoneKind.BOX: " (box)",
    ZoneKind.FORTRESS: " (fortress)",
    ZoneKind.ENTRY: " (Axis entry)",
    ZoneKind.SUPPLY: " (Commonwealth supply)",
}


def _format_calendar(view: View) -> str:
    pack = view.public_state.pack
    return (
        f"It lasts {format_count(pack.turn_count, 'turn')}, from {pack.dates[0]} to "
        f"{pack.dates[-1]}."
    )


def _format_deployment_zones(view: View) -> str:
    public_state, lines = view.public_state, []
    for nationality in public_state.pack.axis:
        zones = [
            zone.name for zone in public_state.map.zones if to_slug(nationality) in zone.starts
        ]
        lines.append(f"- {nationality}: {join_words(zones, 'or')}")
    lines.append(
        f"- {join_words(public_state.pack.get_nationalities(Side.ALLIED))}: any other zone"
    )
    return "\n".join(
        [*lines, f"\nThe limit is {formatting.format_points(public_state.points_limit)}."]
    )


def _format_zone_routes(view: View) -> str:
    zone_map, lines = view.public_state.map, []
    for zone in zone_map.zones:
        exits = [
            zone_map.get_zone_name(neighbour) + _format_route_notes(route)
            for neighbour, route in zone_map.exits[zone.key].items()
        ]
        lines.append(f"- **{zone.name}**{_ZONE_NOTES[zone.kind]}: {', '.join(exits)}")
    return "\n".join(lines)


def _format_route_notes(route: Route) -> str:
    notes = ["road"] if route.kind is RouteKind.ROAD else []
    if route.minefields:
        notes.append(format_count(route.minefields, "minefield"))
    return f" ({', '.join(notes)})" if notes else ""


def _format_attrition_tables(view: View) -> str:
    attrition = view.public_state.pack.attrition
    return "\n".join(
        f"- **{hazard}:** "
        + "".join(f"{die} drops a {loss} unit, " for die, loss in enumerate(losses, 1))
        + "anything else is safe"
        for hazard, losses in (("Track", attrition.track), ("Minefield", attrition.minefield))
    )


def _format_mission_chart(view: View) -> str:
    missions = view.public_state.pack.missions
    width = max(len(left) for left, _ in missions.chart)
    rows = [
        (" ", "1-3", "4-6"),
        *((str(row_number), *row) for row_number, row in enumerate(missions.chart, 1)),
    ]
    chart = "\n".join(f"{die} {left:<{width}} {right}" for die, left, right in rows)
    return f"```\n{chart}\n```\nThe defensive missions are {join_words(missions.defensive)}."


def _format_score_table(view: View) -> str:
    public_state, scores = view.public_state, view.public_state.pack.scores
    wins = [
        f"- **{winner_vp}–{loser_vp}** if the winner lost "
        f"{battle_formatting.format_platoons_lost(public_state, platoons_lost)}"
        for platoons_lost, (winner_vp, loser_vp) in enumerate(scores.wins)
    ]
    return "\n".join([*wins, f"- **{scores.draw}–{scores.draw}** for a draw"])


TOPICS: Mapping[str, Topic] = {
    "campaign": Topic(
        "The campaign",
        "Two teams fight over the Gazala line and Tobruk. You play the battles on the tabletop, "
        "and I keep the map, the secrets, the dice and the score.\n"
        "1. Both teams send secret orders, which resolve together.\n"
        "2. I post a briefing for each clash.\n"
        "3. Its two players fight it, and report the result.\n"
        "4. Winners advance, losers fall back, and forces in supply refit.\n\n"
        "Press **Orders** at any time to see what you can do.",
        ("gazala", "overview", "sequence"),
        _format_calendar,
    ),
    "companies": Topic(
        "Companies and deployment",
        f"A side has up to {MAX_PLAYERS_PER_SIDE} players, each with one force on the map. "
        "Register up to "
        f"{MAX_COMPANIES_PER_PLAYER} companies that you can field: each battle draws one by lot. "
        "Then deploy "
        "in a free zone that is open to all of your nationalities. A force that is not deployed "
        "enters from reserve.",
        ("register", "deploy", "points", "lottery", "nationality"),
        _format_deployment_zones,
    ),
    "orders": Topic(
        "Orders and movement",
        "A force holds, or marches one zone by road or track. A zone takes one company a side.\n"
        "- The Axis moves only forward, and cannot enter Tobruk while it is in supply.\n"
        "- An Axis force that is out of supply, or has no open route forward, may spend its turn "
        "to **regroup** in one of its deployment zones that is in supply.\n"
        f"- The Commonwealth is fixed for {FIXED_TURN_COUNT} turns. After that a force may also "
        "start "
        "its march from Tobruk or any box still held, or with none of those from hex A or B.\n"
        "- The Commonwealth is present in every zone that it holds, so a player defends an empty "
        "one with its garrison.\n\n"
        "**End turn** sends your order. Only your team sees it, and you can change it until the "
        "last order is in or the deadline passes. A missing order is a hold.",
        ("movement", "march", "hold", "deadline", "garrison", "perimeter", "regroup"),
    ),
    "map": Topic(
        "The map",
        "Each zone, and the zones that it joins. A route is a track unless it is marked as a road.",
        ("zones", "routes", "roads", "terrain"),
        _format_zone_routes,
    ),
    "attrition": Topic(
        "Attrition",
        "The Via Balbia itself costs nothing. A march rolls one die for a track and one for each "
        "minefield, at -1 out of supply. Losses add up, and last until the force refits.",
        ("tracks", "minefields"),
        _format_attrition_tables,
    ),
    "supply": Topic(
        "Supply",
        "Supply runs through a side's own zones: for the Axis from its entry points, and for the "
        "Commonwealth from hexes A and B. A minefield cuts Axis supply until an Axis force has "
        "marched through it. A Commonwealth force in a box is always in supply, and so is Bir "
        "Hacheim on turn 1.\n\n"
        "Out of supply, a force can defend but cannot attack, refit or reorganize. An Axis force "
        "that is cut off, as at Bir Hacheim after turn 1, may spend its turn to regroup in one of "
        "its deployment zones that is in supply.",
        ("breach", "boxes"),
    ),
    "fortifications": Topic(
        "Fortifications",
        "Only a defender has them.\n"
        "- **Basic** if it did not move this turn.\n"
        "- **Limited** if it did not move, but is out of supply.\n"
        "- **Basic and additional** for the Commonwealth in a brigade box.",
    ),
    "missions": Topic(
        "Missions",
        "The side with more VP rolls for the column, and the other for the row. Each side may "
        "then adjust once: the leader by one row, free, or either side to the other column, for "
        f"{COLUMN_SHIFT_COST} VP. With VP level, a roll-off picks who rolls for the column, and "
        "nobody "
        "shifts the row.\n\n"
        "Between two armoured companies, Encounter becomes Armoured Encounter. A recon attacker "
        "may elect Scout for Free for All or Encounter, and Recon for a defensive mission.",
        ("selector chart", "briefing", "adjust", "recon"),
        _format_mission_chart,
    ),
    "results": Topic(
        "Results and disputes",
        "One player reports, adding any VP of the mission's own, and the other confirms or "
        "disputes. An attacker who wins takes the zone, and otherwise falls back. Battles have no "
        "clock.\n\n"
        "The organiser or deputy can hurry, settle or correct any battle but their own, until the "
        "next turn resolves. If nobody can play a battle, its players may agree to dice: one "
        "each, +1 if fortified and -1 if under strength, for the narrowest win or a draw.",
        ("report", "confirm", "dice", "organiser", "deputy", "retreat", "vp"),
        _format_score_table,
    ),
    "refit": Topic(
        "Refit and reorganization",
        "At the end of a turn, each force in supply makes good its casualties and attrition. Its "
        "player may then change support platoons and air support, and add or drop a squad in each "
        "platoon.\n\n"
        f"To change combat or weapons platoons costs the side {REORGANIZATION_COST} VP. Do it from "
        "**Companies**, in supply, while orders are being given.",
        ("reorganize", "replacement"),
    ),
    "victory": Topic(
        "Victory",
        "- The Axis wins a **strategic** victory once a turn ends with its supplied zones barring "
        "every way from Tobruk to hexes A and B.\n"
        "- The Commonwealth wins a **strategic** victory if, after the last turn, it holds Tobruk "
        "and every box, and none of its zones is cut off.\n"
        "- Otherwise the side with more VP wins a **tactical** victory. Level VP are a draw.",
        ("winning", "strategic", "tactical"),
    ),
}
