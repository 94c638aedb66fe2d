"""Formats a battle's briefing, result and progress as text."""

from bot.presentation.games.gazala import formatting
from bot.presentation.games.gazala.formatting import FORTIFICATION_LABELS, format_player_name
from engine.core.text import format_count, join_words
from engine.games.gazala.battles import Battle, BattleResult, BattleStage, Combatant
from engine.games.gazala.forces import Side
from engine.games.gazala.rules import missions, results
from engine.games.gazala.state import PublicState
from engine.games.gazala.views import View

_STAGE_LABELS = {
    BattleStage.ADJUST: "the mission is being chosen",
    BattleStage.ELECT: "the mission is being chosen",
    BattleStage.REPORT: "to be played",
    BattleStage.CONFIRM: "reported, not yet confirmed",
    BattleStage.DISPUTED: "disputed",
}


def format_title(public_state: PublicState, battle: Battle) -> str:
    return f"Battle {battle.number}, {public_state.map.get_zone_name(battle.zone)}"


def format_mission_link(public_state: PublicState, mission: str) -> str:
    url = public_state.mission_links.get(mission)
    return f"**[{mission}](<{url}>)**" if url else f"**{mission}**"


def format_combatants(view: View, battle: Battle) -> list[str]:
    """Return the first lines of a briefing: its title, and each combatant's force."""
    heading = f"⚔️ **{format_title(view.public_state, battle)}**"
    return [
        heading,
        *(
            line
            for combatant in battle.combatants
            for line in _format_combatant(view, battle, combatant)
        ),
    ]


def _format_combatant(view: View, battle: Battle, combatant: Combatant) -> list[str]:
    is_attacker = combatant.side is battle.attacker.side
    role = (
        f"attacks from {view.public_state.map.get_zone_name(combatant.origin)}"
        if is_attacker
        else "defends"
    )
    if combatant.force is None:
        role += " with the garrison"
    conditions = [
        f"lost on the march: {formatting.format_losses(combatant.losses)}"
        if combatant.losses
        else "no losses on the march",
        "earlier casualties not replaced" if combatant.worn else None,
        None if is_attacker else FORTIFICATION_LABELS[combatant.fortification],
        None if combatant.supplied else "out of supply",
    ]
    notes = " · ".join(filter(None, conditions))
    commander = format_player_name(view.credit_battle(battle.number), combatant.seat)
    return [
        f"**{commander}** ({combatant.side.label}) {role}",
        f"> Drawn by lot: {formatting.format_company(combatant.company)}",
        f"> {notes[0].upper()}{notes[1:]}",
    ]


def format_chart_rolls(battle: Battle) -> str:
    high_combatant, low_combatant = (
        battle.get_combatant(battle.high),
        battle.get_combatant(battle.high.enemy),
    )
    reason = "leads in VP"
    if battle.tie_rolls:
        reason = "won the roll-off {}–{}".format(*sorted(battle.tie_rolls[-1], reverse=True))
    return (
        f"-# The {high_combatant.side.label} {reason}, and rolled {high_combatant.die} for the "
        "column. "
        f"The {low_combatant.side.label} rolled {low_combatant.die} for the row."
    )


def format_mission(public_state: PublicState, battle: Battle) -> str:
    text = format_mission_link(public_state, missions.get_mission(public_state, battle))
    return f"📜 Mission: {text}" if battle.mission else f"🎲 The chart gives {text}"


def format_battle_briefing(view: View, battle: Battle) -> list[str]:
    return [*format_combatants(view, battle), format_mission(view.public_state, battle)]


def format_score(public_state: PublicState, result: BattleResult) -> str:
    """Return `result` as text, such as "Axis win 6–1", with any mission VP."""
    base_vp = results.compute_vp(public_state.pack, result._replace(axis_extra=0, allied_extra=0))
    score_text = "{}–{}".format(*(reversed(base_vp) if result.winner is Side.ALLIED else base_vp))
    text = f"{result.winner.label} win {score_text}" if result.winner else f"Draw {score_text}"
    extra_vp = zip(Side, (result.axis_extra, result.allied_extra), strict=True)
    extra_labels = [f"{side.label} +{vp}" for side, vp in extra_vp if vp]
    return f"{text} (mission VP: {join_words(extra_labels)})" if extra_labels else text


def format_platoons_lost(public_state: PublicState, platoons_lost: int) -> str:
    """Return the winner's losses as text, for an index into the pack's `scores.wins`."""
    if platoons_lost == len(public_state.pack.scores.wins) - 1:
        return f"{platoons_lost} or more platoons"
    return format_count(platoons_lost, "platoon") if platoons_lost else "no platoon"


def format_zone_outcome(public_state: PublicState, battle: Battle, result: BattleResult) -> str:
    zone_name = public_state.map.get_zone_name(battle.zone)
    if result.winner is battle.attacker.side:
        return f"The {battle.attacker.side.label} takes {zone_name}."
    return f"The {battle.defender.side.label} holds {zone_name}."


def format_progress(public_state: PublicState, battle: Battle) -> str:
    return (
        format_score(public_state, battle.result) if battle.result else _STAGE_LABELS[battle.stage]
    )


def format_dice_rule(view: View, battle: Battle) -> str:
    rolls = join_words(
        f"the {combatant.side.label} at {results.compute_die_modifier(combatant):+}"
        for combatant in battle.combatants
    )
    winner_vp, loser_vp = view.public_state.pack.scores.wins[-1]
    return (
        f"Each side rolls a die, with +1 if fortified and -1 if under strength: {rolls}. "
        f"The higher wins {winner_vp}–{loser_vp}, and a tie is a draw."
    )


def format_score_key(public_state: PublicState) -> str:
    """Return subtext that says which score a win earns."""
    scores = join_words(
        f"{winner_vp}–{loser_vp} for {format_platoons_lost(public_state, platoons_lost)}"
        for platoons_lost, (winner_vp, loser_vp) in enumerate(public_state.pack.scores.wins)
    )
    return f"-# The score depends on what the winner lost: {scores}."


def format_dispute_help(view: View, battle: Battle) -> str:
    """Return who can rule on `battle`, or how to appoint someone who can."""
    public_state = view.public_state
    if officials := public_state.list_neutral_officials(battle):
        names = join_words((format_player_name(view, seat) for seat in officials), "or")
        return f"{names} can rule on it."
    return (
        "Nobody rules on their own battle, so it needs a deputy: "
        f"{format_player_name(view, public_state.organiser)} types `/campaign deputy` and picks "
        "anyone who is not in it. That person and one of the other team then press Agree in the "
        "thread."
    )
