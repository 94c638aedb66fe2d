"""The turn-by-turn summary of a finished campaign."""

from collections.abc import Iterator

from bot.presentation.games.gazala import battle_formatting, formatting
from bot.presentation.games.gazala.formatting import format_player_name
from engine.core.game import Seat
from engine.core.text import format_count, join_words
from engine.games.gazala.battles import Battle, SettlementMethod
from engine.games.gazala.forces import Side
from engine.games.gazala.state import TurnRecord
from engine.games.gazala.views import View


def format_summary(view: View) -> list[str]:
    public_state = view.public_state
    if not public_state.history:
        return []
    turn_lines = [
        line for record in public_state.history for line in _format_turn_summary(view, record)
    ]
    return [
        "### The history of the campaign",
        *turn_lines,
        "**The commanders**",
        *_format_commander_records(view),
    ]


def _format_turn_summary(view: View, record: TurnRecord) -> list[str]:
    public_state = view.public_state
    reorganizations = [expense for expense in public_state.spending if expense.company]
    entries = [
        *_format_notable_marches(view.credit_movements(record.turn), record),
        *(
            _format_battle_summary(view.credit_battle(battle.number), battle)
            for battle in public_state.list_turn_battles(record.turn)
        ),
        *(
            f"{format_player_name(view.credit_reorganization(index), expense.seat)} reorganized "
            f"{formatting.format_company_name(expense.company)}."
            for index, expense in enumerate(reorganizations)
            if expense.turn == record.turn and expense.company
        ),
    ]
    heading = f"**{formatting.format_turn(public_state, record.turn)}**"
    if not entries:
        return [f"{heading} passed without a battle."]
    return [
        f"{heading} · {formatting.format_vp_totals(public_state, record.turn)}",
        *(f"- {entry}" for entry in entries),
    ]


def _format_notable_marches(view: View, record: TurnRecord) -> Iterator[str]:
    get_zone_name = view.public_state.map.get_zone_name
    if breaches := [get_zone_name(move.to) for move in record.movements if move.breach and move.to]:
        yield f"The Axis breached the minefields on the way to {join_words(breaches)}."
    for move in record.movements:
        if move.took and move.to:
            yield (
                f"{format_player_name(view, move.seat)} retook {get_zone_name(move.to)} unopposed."
            )


def _format_battle_summary(view: View, battle: Battle) -> str:
    public_state, zone_name = view.public_state, view.public_state.map.get_zone_name(battle.zone)
    attacker, defender = (
        format_player_name(view, combatant.seat) for combatant in battle.combatants
    )
    if battle.result is None:
        return f"{attacker} attacked {defender} at {zone_name}, and the battle was never settled."
    outcome = f"{defender} held {zone_name} against {attacker}"
    if battle.result.winner is battle.attacker.side:
        outcome = f"{attacker} took **{zone_name}** from {defender}"
    method = (
        "by the dice"
        if battle.manner is SettlementMethod.ROLLED
        else battle.mission or "by a ruling"
    )
    return f"{outcome} ({method}): {battle_formatting.format_score(public_state, battle.result)}."


def _format_commander_records(view: View) -> Iterator[str]:
    public_state = view.public_state
    for side in Side:
        for seat, participant in enumerate(public_state.participants):
            if participant.side is side:
                for holder, settled_battles in _group_battles_by_holder(view, seat).items():
                    yield f"- {holder} ({side.label}) {_format_record(side, settled_battles)}."


def _group_battles_by_holder(view: View, seat: Seat) -> dict[str, list[Battle]]:
    views = [*(view._replace(names=names) for names in view.credits.holders), view]
    groups: dict[str, list[Battle]] = {format_player_name(each, seat): [] for each in views}
    for battle in view.public_state.battles:
        if battle.get_side(seat) and battle.result:
            groups[format_player_name(view.credit_battle(battle.number), seat)].append(battle)
    return groups


def _format_record(side: Side, fought: list[Battle]) -> str:
    won = sum(each.result is not None and each.result.winner is side for each in fought)
    earned = sum(each.get_earned_vp(side) for each in fought)
    return f"won {won} of {format_count(len(fought), 'battle')}, for {earned} VP"
