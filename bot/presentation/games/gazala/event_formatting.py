"""Formats events as text, with a separate section for each battle."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.presentation.games.gazala import battle_formatting, formatting
from bot.presentation.games.gazala.formatting import format_player_name
from engine.core.text import join_words
from engine.games.gazala import events as e
from engine.games.gazala.battles import Battle, ChartShift, SettlementMethod
from engine.games.gazala.rules import missions, movement
from engine.games.gazala.state import Aftermath, AttritionRoll, Movement, TurnRecord, VpBySide
from engine.games.gazala.views import View

_SHIFT_LABELS = {
    ChartShift.UP: "a row up",
    ChartShift.DOWN: "a row down",
    ChartShift.ACROSS: "to the other column",
}


def format_events(view: View, events: Sequence[e.Event], names: Sequence[str]) -> list[list[str]]:
    """Return `events` as sections of lines. Secret orders are omitted until they resolve.

    `events` must end where `view` was taken, so that its turns match the last opening scores.
    """
    turn_count = sum(isinstance(event, e.TurnBegan) for event in events)
    scores = iter(view.public_state.opening_scores[-turn_count:])
    event_groups = groupby(events, _get_battle_number)
    sections = (
        _format_section(view, list(group), battle_number, scores)
        for battle_number, group in event_groups
    )
    return [section for section in sections if section]


def _format_section(
    view: View, events: Sequence[e.Event], battle_number: int | None, scores: Iterator[VpBySide]
) -> list[str]:
    match [event for event in events if not (isinstance(event, e.Adjusted) and event.seat is None)]:
        case [e.Clashed(initial_battle), e.Briefed(_, mission), *rest]:
            # Neither side had an option, so the initial briefing was already final.
            events = [e.Clashed(initial_battle._replace(mission=mission)), *rest]
    return [line for event in events for line in _format_event(view, event, battle_number, scores)]


def _get_battle_number(event: e.Event) -> int | None:
    return event.battle.number if isinstance(event, e.Clashed) else getattr(event, "battle", None)


def _format_event(
    view: View, event: e.Event, battle_number: int | None, scores: Iterator[VpBySide]
) -> list[str]:
    public_state = view.public_state
    match event:
        case e.Clashed(initial_battle):
            return [
                *battle_formatting.format_battle_briefing(view, initial_battle),
                battle_formatting.format_chart_rolls(initial_battle),
            ]
        case e.Settled():
            return _format_settlement(view, event)
        case e.Resolved(record):
            return _format_resolution(view, record)
        case e.TurnEnded(turn, aftermath):
            return [f"**End of turn {turn}**", *_format_aftermath(view, aftermath)]
        case e.TurnBegan(turn):
            fixed_note = (
                " The Commonwealth does not move yet." if turn <= movement.FIXED_TURN_COUNT else ""
            )
            totals = formatting.format_vp(next(scores))
            score_note = f" {totals}." if turn > 1 else ""
            return [f"📅 **{formatting.format_turn(public_state, turn)}.**{score_note}{fixed_note}"]
    line = (
        _format_battle_event(view, public_state.get_battle(battle_number), event)
        if battle_number
        else _format_campaign_event(view, event)
    )
    return [line] if line else []


def _format_campaign_event(view: View, event: e.Event) -> str | None:
    public_state = view.public_state
    match event:
        case e.Opened(points) | e.LimitSet(points):
            return f"A company may have up to {formatting.format_points(points)}."
        case e.Enlisted(seat, side):
            return f"{format_player_name(view, seat)} joins the {side.label}."
        case e.Appointed(seat):
            return f"{format_player_name(view, seat)} is the deputy."
        case e.Retired(seat):
            return f"{format_player_name(view, seat)} leaves the campaign."
        case e.Succeeded(seat):
            return f"{format_player_name(view, seat)} takes over as organiser."
        case e.Linked(mission, url):
            return f"🔗 [{mission}](<{url}>) has a link." if url else f"{mission} has no link now."
        case e.Registered(seat, company):
            return (
                f"{format_player_name(view, seat)} registers {formatting.format_company(company)}."
            )
        case e.Withdrew(seat, company_name):
            return (
                f"{format_player_name(view, seat)} withdraws "
                f"{formatting.format_company_name(company_name)}."
            )
        case e.Deployed(seat, zone) if zone:
            return (
                f"{format_player_name(view, seat)} deploys at "
                f"{public_state.map.get_zone_name(zone)}."
            )
        case e.Deployed(seat):
            return f"{format_player_name(view, seat)} must deploy afresh."
        case e.Reorganized(seat, _, company, cost):
            return (
                f"🔧 {format_player_name(view, seat)} spends {cost} VP to field "
                f"{formatting.format_company(company)}."
            )
        case e.Reopened(turn):
            return f"↩️ Turn {turn} ends afresh. Any orders given since are void."
        case e.VerdictReached(verdict):
            return (
                "**The fighting is over.** "
                f"{_format_provisional_verdict(verdict.side and verdict.side.label)}"
            )
        case e.Accepted(side):
            return f"The {side.label} accepts the verdict."
    return None


def _format_provisional_verdict(winner: str | None) -> str:
    return f"Unless a result is corrected, {f'the {winner} wins' if winner else 'it is a draw'}."


def _format_battle_event(view: View, battle: Battle, event: e.Event) -> str | None:
    public_state, battle_name = view.public_state, f"battle {battle.number}"
    match event:
        case e.Adjusted(_, side, seat, ChartShift.PASS):
            return (
                None if seat is None else f"The {side.label} makes no adjustment in {battle_name}."
            )
        case e.Adjusted(_, side, _, shift, row, column, cost):
            new_mission = missions.get_mission(
                public_state, battle._replace(row=row, column=column, mission=None)
            )
            cost_note = f", for {cost} VP" if cost else ""
            return (
                f"The {side.label} shifts {battle_name} {_SHIFT_LABELS[shift]}{cost_note}: "
                f"{new_mission}."
            )
        case e.ElectionOffered(_, mission):
            return (
                f"The recon company that attacks in {battle_name} may elect the {mission} mission."
            )
        case e.Hurried(_, official):
            return (
                f"⚖️ {format_player_name(view, official)} passes for whoever had yet to choose in "
                f"{battle_name}."
            )
        case e.Briefed(_, mission):
            text = battle_formatting.format_mission_link(public_state, mission)
            return (
                f"📜 {battle_formatting.format_title(public_state, battle)}: "
                f"the mission is {text}. "
                "It is final."
            )
        case e.Substituted(_, _, seat, company):
            return (
                f"{format_player_name(view, seat)} takes over {battle_name}, and draws "
                f"{formatting.format_company(company)}."
            )
        case e.Reported(_, side, result):
            return (
                f"The {side.label} reports {battle_name}: "
                f"{battle_formatting.format_score(public_state, result)}."
            )
        case e.Disputed(_, side):
            has_official = public_state.list_neutral_officials(battle)
            hint = "" if has_official else " The organiser names a deputy with `/campaign deputy`."
            return f"⚠️ The {side.label} disputes the report of {battle_name}.{hint}"
        case e.DieOffered(_, side, willing):
            willingness = "is willing" if willing else "is no longer willing"
            return f"The {side.label} {willingness} to settle {battle_name} by a die roll."
    return None


def _format_settlement(view: View, event: e.Settled) -> list[str]:
    public_state, battle = view.public_state, view.public_state.get_battle(event.battle)
    method_note = {
        SettlementMethod.CONFIRMED: "Confirmed by {}.",
        SettlementMethod.RULED: "Settled by {}.",
        SettlementMethod.CORRECTED: "Corrected by {}.",
        SettlementMethod.ROLLED: "Left to the dice by {}:",
    }[event.manner].format(format_player_name(view, event.seat))
    dice = ", ".join(f"{roll.side.label} {roll.die}{roll.modifier:+}" for roll in event.rolls)
    score = battle_formatting.format_score(public_state, event.result)
    return [
        f"🏁 **{battle_formatting.format_title(public_state, battle)}: {score}**",
        f"-# {method_note} {dice}".rstrip(),
    ]


def _format_resolution(view: View, record: TurnRecord) -> list[str]:
    marches = [f"- {_format_movement(view, move)}" for move in record.movements]
    lines = [f"**The orders of turn {record.turn}**", *(marches or ["Nobody moves."])]
    if record.missing:
        missing_names = join_words(format_player_name(view, seat) for seat in record.missing)
        lines.append(f"⏱️ No orders came from {missing_names}, and that is a hold.")
    return lines


def _format_movement(view: View, move: Movement) -> str:
    text = (
        f"{format_player_name(view, move.seat)} ({move.side.label}): "
        f"{formatting.format_plan(view.public_state, move.plan)}"
    )
    notes = [
        "A team-mate is in the way, so it holds" if move.blocked else None,
        "It meets the enemy on the way, and defends where it started" if move.met else None,
        *map(_format_attrition_roll, move.rolls),
        "The minefield is breached" if move.breach else None,
        "It takes the zone unopposed" if move.took else None,
    ]
    return ". ".join(filter(None, [text, *notes])) + "."


def _format_attrition_roll(roll: AttritionRoll) -> str:
    die = f"{roll.die}{roll.modifier:+}" if roll.modifier else roll.die
    loss = f"**drops a {roll.loss} unit**" if roll.loss else "no loss"
    return f"{'Minefield' if roll.minefield else 'Track'} 🎲{die}, {loss}"


def _format_aftermath(view: View, aftermath: Aftermath) -> list[str]:
    get_zone_name, holders = view.public_state.map.get_zone_name, aftermath.position.held
    lines = [
        f"- The {holders[captured_zone].label} takes {get_zone_name(captured_zone)}."
        for captured_zone in aftermath.captured
    ]
    for retreat in aftermath.retreats:
        destination = f"to {get_zone_name(retreat.to)}" if retreat.to else "into reserve"
        lines.append(
            f"- {format_player_name(view, retreat.seat)} falls back from "
            f"{get_zone_name(retreat.origin)} {destination}."
        )
    for label, seats in (
        ("Back to full strength", aftermath.refitted),
        ("Out of supply, and cannot refit", aftermath.unsupplied),
    ):
        if seats:
            lines.append(
                f"- {label}: {join_words(format_player_name(view, seat) for seat in seats)}."
            )
    return lines or ["No ground changes hands in battle."]
