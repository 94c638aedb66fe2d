"""Text for a seat outside the panel: its task, its DM, `/hand` and `/intel`."""

from bot.presentation.games.gazala import battle_formatting, formatting, standing
from engine.core.game import Seat
from engine.core.text import join_words
from engine.games.gazala.battles import BattleStage
from engine.games.gazala.forces import Side
from engine.games.gazala.pending_tasks import TaskType, list_seat_tasks
from engine.games.gazala.rules import supply
from engine.games.gazala.state import Phase
from engine.games.gazala.views import View

# Labels omit the battle number, so that a post can group the awaited players by task.
_TASK_LABELS = {
    TaskType.REGISTER: "register a company",
    TaskType.DEPLOY: "deploy",
    TaskType.MUSTER: "gather both sides",
    TaskType.START: "start the campaign",
    TaskType.ORDERS: "give orders",
    TaskType.ADJUST: "keep or change the mission",
    TaskType.ELECT: "choose the mission",
    TaskType.REPORT: "play and report a battle",
    TaskType.CONFIRM: "confirm a result",
    TaskType.SETTLE: "settle a dispute",
    TaskType.CLOSE: "close the campaign",
}


def format_stage(view: View) -> str:
    public_state = view.public_state
    return (
        f"turn {public_state.turn} of {public_state.pack.turn_count}"
        if public_state.turn
        else "before the start"
    )


def format_task(view: View, seat: Seat) -> str:
    public_state = view.public_state
    task = list_seat_tasks(public_state, seat)[0]
    battle_number = task.number if task.task_type is TaskType.REPORT else None
    # A dispute stays with its players only while no official can rule on it.
    if battle_number and public_state.get_battle(battle_number).stage is BattleStage.DISPUTED:
        is_organiser = seat == public_state.organiser
        return "name a deputy for a dispute" if is_organiser else "agree on a disputed result"
    return _TASK_LABELS[task.task_type]


def format_result(view: View) -> str:
    assert view.public_state.verdict is not None
    return formatting.format_victory(view.public_state, view.public_state.verdict)


def format_briefing(view: View) -> list[str]:
    public_state = view.public_state
    pending_tasks = list_seat_tasks(public_state, view.seat)
    if not pending_tasks or view.seat is None:
        return []
    pending_task = pending_tasks[0]
    if pending_task.task_type is TaskType.ORDERS:
        return [f"Your force is {formatting.format_force_status(public_state, view.seat)}."]
    if pending_task.number is None or pending_task.task_type is TaskType.CLOSE:
        return []
    battle = public_state.get_battle(pending_task.number)
    credited = view.credit_battle(battle.number)
    player_names = " v ".join(
        formatting.format_player_name(credited, combatant.seat) for combatant in battle.combatants
    )
    lines = [f"👉 **{battle_formatting.format_title(public_state, battle)}:** {player_names}"]
    if side := battle.get_side(view.seat):
        lines.append(f"You field {formatting.format_company(battle.get_combatant(side).company)}.")
    lines.append(battle_formatting.format_mission(public_state, battle))
    if len(pending_tasks) > 1:
        lines.append(f"**Orders** has all {len(pending_tasks)} battles that wait for you.")
    return lines


def format_hand(view: View) -> list[str]:
    public_state, seat = view.public_state, view.seat
    if seat is None or view.side is None:
        return [f"You command no force. {formatting.format_vp_totals(public_state)}."]
    lines = [
        f"**Your force** is {formatting.format_force_status(public_state, seat)}. "
        f"{formatting.format_vp_totals(public_state)}."
    ]
    if losses := public_state.get_force(seat).losses:
        lines.append(f"Attrition has dropped {formatting.format_losses(losses)}.")
    lines += [
        "**Your companies**",
        *(formatting.format_company_list(public_state, seat) or ["None yet."]),
    ]
    if sent_plan := view.orders.get(seat):
        lines.append(f"**Your orders:** {formatting.format_plan(public_state, sent_plan)}")
    if view.draft:
        lines.append(f"**Your draft:** {formatting.format_plan(public_state, view.draft)}")
    if public_state.phase is Phase.ORDERS and (team_lines := formatting.format_team_orders(view)):
        lines += ["**Your team**", *team_lines]
    return lines


def format_intelligence(view: View) -> list[str]:
    public_state, lines = view.public_state, []
    for side in [view.side.enemy] if view.side else Side:
        held_zones = [zone for zone, holder in public_state.position.held.items() if holder is side]
        lines.append(
            f"**The {side.label}** has {public_state.compute_vp(side)} VP, and {len(held_zones)} "
            "zones."
        )
        supplied = supply.find_supplied_zones(public_state, side)
        if unsupplied_names := [
            public_state.map.get_zone_name(zone) for zone in held_zones if zone not in supplied
        ]:
            lines.append(f"Out of supply: {join_words(unsupplied_names)}.")
        lines += [_format_enemy_force(view, seat) for seat in public_state.list_commanders(side)]
    perimeter_status = "closed" if supply.is_perimeter_closed(public_state) else "open"
    lines.append(
        f"The perimeter of {public_state.map.get_zone_name(public_state.map.fortress)} is "
        f"{perimeter_status}."
    )
    if public_state.phase in (Phase.ORDERS, Phase.BATTLES):
        lines += standing.format_standing(public_state)
    return [*lines, "-# All of this is public. Only a team's orders are secret."]


def _format_enemy_force(view: View, seat: Seat) -> str:
    public_state = view.public_state
    line = (
        f"- {formatting.format_player_name(view, seat)}: "
        f"{formatting.format_force_status(public_state, seat)}"
    )
    if view.side is None:
        return line
    company_labels = (
        f"{company.arm} {min(company.points, public_state.points_limit):,}"
        for company in public_state.participants[seat].companies
    )
    sent_note = " Has sent orders." if seat in public_state.sent_seats else ""
    return f"{line}. Fields {join_words(company_labels, 'or')}.{sent_note}"
