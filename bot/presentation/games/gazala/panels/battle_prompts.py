"""The end of a battle's panel: its status, what is at stake, and the viewer's next step."""

from bot.presentation.games.gazala import battle_formatting, formatting, standing
from bot.presentation.games.gazala.panels.common import is_order_allowed
from engine.core.text import join_words
from engine.games.gazala import orders as o
from engine.games.gazala.battles import Battle, BattleStage
from engine.games.gazala.rules import missions
from engine.games.gazala.views import View

_WAIT_PROMPT = "**Next:** nothing here waits for you. **Overview** shows the whole turn."


def format_pending_players(view: View, battle: Battle) -> str:
    pending_combatants = (
        battle.pending_adjusters if battle.stage is BattleStage.ADJUST else [battle.attacker]
    )
    return join_words(
        formatting.format_player_name(view, combatant.seat) for combatant in pending_combatants
    )


def format_status_and_prompt(view: View, battle: Battle) -> list[str]:
    public_state = view.public_state
    if battle.result:
        return [
            f"🏁 **{battle_formatting.format_score(public_state, battle.result)}**",
            *_format_official_prompt(view, battle, o.Correct, "correct"),
        ]
    if battle.stage in (BattleStage.ADJUST, BattleStage.ELECT):
        return [*standing.format_standing(public_state), *_format_mission_prompt(view, battle)]
    if battle.report is None or battle.reporter is None:
        return [*standing.format_standing(public_state), *_format_report_prompt(view, battle)]
    score = battle_formatting.format_score(public_state, battle.report)
    report_text = (
        f"The {battle.reporter.label} reports **{score}**. "
        f"{standing.format_result_effect(public_state, battle, battle.report)}"
    )
    if battle.stage is BattleStage.DISPUTED:
        return [report_text, *_format_dispute_prompt(view, battle)]
    if is_order_allowed(view, o.Confirm, battle):
        return [
            report_text,
            "**Next:** **Confirm** it, which only an official can undo, or **Dispute** it.",
        ]
    opponent = battle.get_combatant(battle.reporter.enemy).seat
    lines = [report_text, f"It is for {formatting.format_player_name(view, opponent)} to confirm."]
    if is_order_allowed(view, o.Report, battle):
        return [*lines, "**Next:** wait for their answer. To change your report, choose a score."]
    return [*lines, *_format_official_prompt(view, battle, o.Settle, "settle")]


def _format_official_prompt(view: View, battle: Battle, order_type: type, verb: str) -> list[str]:
    if not is_order_allowed(view, order_type, battle):
        return [_WAIT_PROMPT]
    return [
        battle_formatting.format_score_key(view.public_state),
        f"**Next:** return to the **Overview**, or choose a score to {verb} it as an official.",
    ]


def _format_mission_prompt(view: View, battle: Battle) -> list[str]:
    public_state = view.public_state
    mission = missions.get_mission(public_state, battle)
    if view.side and is_order_allowed(view, o.Adjust, battle):
        return [
            "-# Each side may change the mission once, and cannot take that back. Yours has "
            f"{public_state.compute_vp(view.side)} VP.",
            f"**Next:** **Keep {mission}**, or change it.",
        ]
    if is_order_allowed(view, o.Elect, battle):
        return [
            "-# A recon company that attacks may play a mission of its own. The choice is final.",
            f"**Next:** **Play {mission}**, or "
            f"**Play {missions.get_electable_mission(public_state, battle)}**.",
        ]
    return [
        f"The mission is not final: it waits for {format_pending_players(view, battle)}.",
        *_format_official_prompt(view, battle, o.Settle, "settle"),
    ]


def _format_report_prompt(view: View, battle: Battle) -> list[str]:
    if not is_order_allowed(view, o.Report, battle):
        return [
            "It is yet to be played.",
            *_format_official_prompt(view, battle, o.Settle, "settle"),
        ]
    return [
        battle_formatting.format_score_key(view.public_state),
        "**Next:** play it on the tabletop, then choose the score. Your opponent confirms it.",
    ]


def _format_dispute_prompt(view: View, battle: Battle) -> list[str]:
    public_state = view.public_state
    lines = [f"⚠️ That is disputed. {battle_formatting.format_dispute_help(view, battle)}"]
    score_key = battle_formatting.format_score_key(public_state)
    if is_order_allowed(view, o.Settle, battle):
        return [*lines, score_key, "**Next:** ask both players, then choose the true score."]
    if not is_order_allowed(view, o.Report, battle):
        return [*lines, _WAIT_PROMPT]
    if view.seat == public_state.organiser and not public_state.list_neutral_officials(battle):
        prompt = "type `/campaign deputy`, or choose a score that you both accept."
    elif is_order_allowed(view, o.Confirm, battle):
        prompt = "wait for a ruling, choose a score of your own, or **Confirm** theirs after all."
    else:
        prompt = "wait for a ruling, or choose a score that you both accept."
    return [*lines, score_key, f"**Next:** {prompt}"]
