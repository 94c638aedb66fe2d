"""Creates and finalises briefings: combatants (rule E.3) and the mission (E.4)."""

from engine.core.errors import IllegalOrderError
from engine.core.game import Seat
from engine.core.text import join_words
from engine.games.gazala import events as e
from engine.games.gazala import orders as o
from engine.games.gazala.battles import Battle, BattleStage, ChartShift, Combatant
from engine.games.gazala.event_recorder import GazalaRecorder
from engine.games.gazala.forces import Company, Force, Fortification, Side
from engine.games.gazala.rules import missions, supply
from engine.games.gazala.state import PublicState


def create_battles(recorder: GazalaRecorder, turn_start_state: PublicState) -> None:
    """Create a battle in each zone that a force occupies and its enemy holds."""
    public_state, holders = recorder.public_state, recorder.public_state.position.held
    contested_zones = [
        zone
        for zone in holders
        if public_state.find_occupant(zone, holders[zone].enemy) is not None
    ]
    # Garrison battles are created last, so that they go to the players with the fewest battles.
    for zone in sorted(
        contested_zones, key=lambda zone: public_state.find_occupant(zone, holders[zone]) is None
    ):
        attacker = _create_combatant(recorder, turn_start_state, zone, holders[zone].enemy)
        defender = _create_combatant(recorder, turn_start_state, zone, holders[zone])
        high_side, tie_rolls = _determine_high_side(recorder, zone)
        high_combatant, low_combatant = (
            (attacker, defender) if attacker.side is high_side else (defender, attacker)
        )
        battle_number = len(recorder.public_state.battles) + 1
        row, column = low_combatant.die - 1, (high_combatant.die - 1) // 3
        battle = Battle(
            battle_number,
            public_state.turn,
            zone,
            attacker,
            defender,
            high_side,
            tie_rolls,
            row,
            column,
        )
        recorder.record_event(e.Clashed(battle))
        _advance_briefing(recorder, battle_number)


def adjust_mission(recorder: GazalaRecorder, seat: Seat, order: o.Adjust) -> None:
    public_state, battle = recorder.public_state, recorder.public_state.get_battle(order.battle)
    side = battle.get_side(seat)
    assert side is not None
    options_by_shift = {
        option.shift: option for option in missions.list_shift_options(public_state, battle, side)
    }
    if order.shift not in options_by_shift:
        if order.shift == ChartShift.ACROSS:
            error = f"A column shift costs {missions.COLUMN_SHIFT_COST} VP, which your side lacks."
        elif battle.leader is side:
            error = "The chart has no row there."
        else:
            error = "Only the side that led in VP when the battle arose may shift the row."
        raise IllegalOrderError(f"{error} Choose {join_words(options_by_shift, 'or')}.")
    selected = options_by_shift[order.shift]
    recorder.record_event(
        e.Adjusted(
            battle.number, side, seat, selected.shift, selected.row, selected.column, selected.cost
        )
    )
    # Spending the VP may have removed the only option in another battle.
    for open_battle in recorder.public_state.open_battles:
        _advance_briefing(recorder, open_battle.number)


def elect_mission(recorder: GazalaRecorder, seat: Seat, order: o.Elect) -> None:
    public_state, battle = recorder.public_state, recorder.public_state.get_battle(order.battle)
    elected_mission = missions.get_electable_mission(public_state, battle) if order.accept else None
    recorder.record_event(
        e.Briefed(battle.number, elected_mission or missions.get_mission(public_state, battle))
    )


def hurry_briefing(recorder: GazalaRecorder, seat: Seat, order: o.Hurry) -> None:
    battle = recorder.public_state.get_battle(order.battle)
    recorder.record_event(e.Hurried(battle.number, seat))
    if battle.stage is BattleStage.ELECT:
        elect_mission(recorder, seat, o.Elect(battle.number, accept=False))
        return
    for combatant in battle.pending_adjusters:
        _record_pass(recorder, battle, combatant.side)
    _advance_briefing(recorder, battle.number)


def reassign_battles(recorder: GazalaRecorder, seat: Seat, side: Side) -> None:
    """Reassign the retired `seat`'s open battles to teammates, who draw their own companies."""
    for battle in recorder.public_state.open_battles:
        if battle.get_side(seat):
            substitute = _find_least_busy_seat(recorder.public_state, side)
            company = _draw_company(recorder, substitute, battle.zone)
            recorder.record_event(e.Substituted(battle.number, side, substitute, company))
            _revalidate_mission(recorder, recorder.public_state.get_battle(battle.number))


def _revalidate_mission(recorder: GazalaRecorder, battle: Battle) -> None:
    """Revert to the chart's mission if the current one required the replaced company's type."""
    chart_mission = missions.get_mission(recorder.public_state, battle._replace(mission=None))
    electable_mission = missions.get_electable_mission(recorder.public_state, battle)
    is_invalid = battle.stage is BattleStage.REPORT and battle.mission not in (
        chart_mission,
        electable_mission,
    )
    if is_invalid or (battle.stage is BattleStage.ELECT and electable_mission is None):
        recorder.record_event(e.Briefed(battle.number, chart_mission))


def _advance_briefing(recorder: GazalaRecorder, battle_number: int) -> None:
    battle = recorder.public_state.get_battle(battle_number)
    if battle.stage is not BattleStage.ADJUST:
        return
    for combatant in battle.pending_adjusters:
        if len(missions.list_shift_options(recorder.public_state, battle, combatant.side)) == 1:
            _record_pass(recorder, battle, combatant.side)
    if not recorder.public_state.get_battle(battle_number).pending_adjusters:
        _finish_adjustments(recorder, recorder.public_state.get_battle(battle_number))


def _finish_adjustments(recorder: GazalaRecorder, battle: Battle) -> None:
    if electable_mission := missions.get_electable_mission(recorder.public_state, battle):
        recorder.record_event(e.ElectionOffered(battle.number, electable_mission))
    else:
        recorder.record_event(
            e.Briefed(battle.number, missions.get_mission(recorder.public_state, battle))
        )


def _record_pass(recorder: GazalaRecorder, battle: Battle, side: Side) -> None:
    recorder.record_event(
        e.Adjusted(battle.number, side, None, ChartShift.PASS, battle.row, battle.column, 0)
    )


def _create_combatant(
    recorder: GazalaRecorder, turn_start_state: PublicState, zone: str, side: Side
) -> Combatant:
    public_state = recorder.public_state
    owner = public_state.find_occupant(zone, side)
    seat = _find_least_busy_seat(public_state, side) if owner is None else owner
    force = Force() if owner is None else public_state.get_force(owner)
    move = next(
        (
            candidate
            for candidate in public_state.history[-1].movements
            if candidate.seat == owner and not candidate.blocked
        ),
        None,
    )
    origin = move.plan.start if move and move.plan.start else zone
    is_defender = public_state.position.held[zone] is side
    fortification = (
        supply.get_fortification(turn_start_state, zone, move is None)
        if is_defender
        else Fortification.NONE
    )
    return Combatant(
        side,
        seat,
        owner,
        _draw_company(recorder, seat, zone),
        origin,
        supplied=(zone if is_defender else origin)
        in supply.find_supplied_zones(turn_start_state, side),
        fortification=fortification,
        losses=force.losses,
        worn=force.worn,
        die=recorder.roll_die(f"mission/{zone}/{side}"),
    )


def _find_least_busy_seat(public_state: PublicState, side: Side) -> Seat:
    """Return the commander with the fewest battles this turn, then overall, then the
    lowest seat.
    """

    def count_battles(seat: Seat) -> tuple[int, int]:
        battle_turns = [battle.turn for battle in public_state.battles if battle.get_side(seat)]
        return battle_turns.count(public_state.turn), len(battle_turns)

    return min(public_state.list_commanders(side), key=count_battles)


def _draw_company(recorder: GazalaRecorder, seat: Seat, zone: str) -> Company:
    companies = recorder.public_state.participants[seat].companies
    company = companies[recorder.draw_index(f"lot/{zone}/{seat}", len(companies))]
    return company._replace(points=min(company.points, recorder.public_state.points_limit))


def _determine_high_side(
    recorder: GazalaRecorder, zone: str
) -> tuple[Side, tuple[tuple[int, int], ...]]:
    axis, allied = (recorder.public_state.compute_vp(side) for side in Side)
    rolls: list[tuple[int, int]] = []
    while axis == allied:
        axis, allied = (recorder.roll_die(f"high/{zone}/{side}", len(rolls)) for side in Side)
        rolls.append((axis, allied))
    return Side.AXIS if axis > allied else Side.ALLIED, tuple(rolls)
