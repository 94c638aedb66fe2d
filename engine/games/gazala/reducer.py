"""Applies events to a campaign's state, without rules or randomness."""

from collections.abc import Mapping
from typing import Any

from engine.core.game import Seat
from engine.core.text import to_slug
from engine.games.gazala import events as e
from engine.games.gazala.battles import Adjustment, Battle, BattleStage
from engine.games.gazala.forces import Company, Force, Participant, Side
from engine.games.gazala.state import CampaignState, Phase, Position, PublicState, VpExpense


def apply_event(state: CampaignState, event: e.Event) -> CampaignState:
    match event:
        case e.Drafted(seat, plan):
            return state._replace(drafts={**state.drafts, seat: plan})
        case e.Ordered(seat, _, plan):
            return CampaignState(
                state.public_state, _omit_seat(state.drafts, seat), {**state.orders, seat: plan}
            )
    public_state = _apply_public_event(state.public_state, event)
    match event:
        case e.Resolved() | e.Reopened():
            return CampaignState(public_state)
        case e.Retired(seat):
            return CampaignState(
                public_state, _omit_seat(state.drafts, seat), _omit_seat(state.orders, seat)
            )
    return state._replace(public_state=public_state)


def _apply_public_event(public_state: PublicState, event: e.Event) -> PublicState:
    match event:
        case e.Opened(points) | e.LimitSet(points):
            return public_state._replace(points_limit=points)
        case e.Linked(mission, url):
            links = {**public_state.mission_links, mission: url}
            return public_state._replace(
                mission_links={name: link for name, link in links.items() if link}
            )
        case e.Enlisted(seat, side):
            public_state = public_state._replace(
                position=_remove_force(public_state.position, seat)
            )
            return _update_participant(public_state, seat, side=side, companies=(), retired=False)
        case e.Appointed(deputy):
            return _update_participant(public_state, deputy)._replace(deputy=deputy)
        case e.Succeeded(organiser):
            remaining_deputy = None if public_state.deputy == organiser else public_state.deputy
            return _update_participant(public_state, organiser)._replace(
                organiser=organiser, deputy=remaining_deputy
            )
        case e.Retired(seat):
            return _update_participant(public_state, seat, retired=True)._replace(
                position=_remove_force(public_state.position, seat),
                sent_seats=tuple(entry for entry in public_state.sent_seats if entry != seat),
                deputy=None if public_state.deputy == seat else public_state.deputy,
            )
        case e.Registered(seat, company):
            return _register_company(public_state, seat, company)
        case e.Withdrew(seat, name):
            remaining_companies = tuple(
                entry for entry in public_state.participants[seat].companies if entry.name != name
            )
            return _update_participant(public_state, seat, companies=remaining_companies)
        case e.Reorganized(seat, side, company, cost):
            # Reorganization counts as the last step of the previous turn.
            expense = VpExpense(public_state.turn - 1, side, cost, seat, company.name)
            return _register_company(public_state, seat, company)._replace(
                spending=(*public_state.spending, expense)
            )
        case e.Deployed(seat, zone):
            forces = {**public_state.position.forces, seat: Force(zone)}
            return public_state._replace(position=public_state.position._replace(forces=forces))
        case e.TurnBegan(turn):
            scores = (
                *public_state.opening_scores,
                {side: public_state.compute_vp(side) for side in Side},
            )
            return public_state._replace(turn=turn, phase=Phase.ORDERS, opening_scores=scores)
        case e.Readied(seat):
            return public_state._replace(sent_seats=(*public_state.sent_seats, seat))
        case e.Resolved(record):
            history = (*public_state.history, record)
            return public_state._replace(
                phase=Phase.BATTLES, sent_seats=(), position=record.contact, history=history
            )
        case e.Clashed(battle):
            return public_state._replace(battles=(*public_state.battles, battle))
        case e.Reopened(turn):
            position = public_state.history[-1].contact
            # A force that was removed when its player retired is not restored, even if the player
            # has rejoined.
            for seat in position.forces.keys() - public_state.position.forces.keys():
                position = _remove_force(position, seat)
            return public_state._replace(
                turn=turn, phase=Phase.BATTLES, position=position, sent_seats=(), verdict=None
            )
        case e.TurnEnded(_, aftermath):
            history = (
                *public_state.history[:-1],
                public_state.history[-1]._replace(aftermath=aftermath),
            )
            return public_state._replace(
                position=aftermath.position, history=history, accepted_sides=()
            )
        case e.VerdictReached(verdict):
            return public_state._replace(phase=Phase.CLOSING, verdict=verdict)
        case e.Accepted(side):
            return public_state._replace(accepted_sides=(*public_state.accepted_sides, side))
        case e.Ended(verdict, outcome):
            return public_state._replace(phase=Phase.OVER, verdict=verdict, outcome=outcome)
        case e.Adjusted(battle_number, side, seat, _, _, _, cost) if cost and seat is not None:
            expense = VpExpense(public_state.turn, side, cost, seat, None)
            public_state = public_state._replace(spending=(*public_state.spending, expense))
    battle_number = getattr(event, "battle")  # noqa: B009  Every other event is about a battle.
    battle = _apply_battle_event(public_state.get_battle(battle_number), event)
    return public_state._replace(
        battles=(
            *public_state.battles[: battle_number - 1],
            battle,
            *public_state.battles[battle_number:],
        )
    )


def _apply_battle_event(battle: Battle, event: e.Event) -> Battle:
    match event:
        case e.Adjusted(_, side, _, shift, row, column):
            adjustments = (*battle.adjustments, Adjustment(side, shift))
            return battle._replace(adjustments=adjustments, row=row, column=column)
        case e.ElectionOffered():
            return battle._replace(stage=BattleStage.ELECT)
        case e.Briefed(_, mission):
            return battle._replace(stage=BattleStage.REPORT, mission=mission)
        case e.Substituted(_, side, seat, company):
            combatant = battle.get_combatant(side)._replace(seat=seat, company=company)
            battle = battle._replace(die_offers=_update_die_offers(battle, side, False))
            if battle.attacker.side is side:
                return battle._replace(attacker=combatant)
            return battle._replace(defender=combatant)
        case e.Reported(_, side, result):
            return battle._replace(
                stage=BattleStage.CONFIRM, report=result, reporter=side, die_offers=()
            )
        case e.Disputed():
            return battle._replace(stage=BattleStage.DISPUTED)
        case e.DieOffered(_, side, willing):
            return battle._replace(die_offers=_update_die_offers(battle, side, willing))
        case e.Settled(_, _, manner, result, vp, rolls):
            return battle._replace(
                stage=BattleStage.SETTLED, manner=manner, result=result, vp=vp, rolls=rolls
            )
    return battle


def _update_die_offers(battle: Battle, side: Side, willing: bool) -> tuple[Side, ...]:
    other_sides = tuple(
        offering_side for offering_side in battle.die_offers if offering_side is not side
    )
    return (*other_sides, side) if willing else other_sides


def _update_participant(public_state: PublicState, seat: Seat, **changes: Any) -> PublicState:
    participant: Participant = public_state.get_participant(seat)._replace(**changes)
    return public_state._replace(
        participants=(
            *public_state.participants[:seat],
            participant,
            *public_state.participants[seat + 1 :],
        )
    )


def _register_company(public_state: PublicState, seat: Seat, company: Company) -> PublicState:
    companies = {
        to_slug(entry.name): entry
        for entry in (*public_state.participants[seat].companies, company)
    }
    return _update_participant(public_state, seat, companies=tuple(companies.values()))


def _remove_force(position: Position, seat: Seat) -> Position:
    return position._replace(forces=_omit_seat(position.forces, seat))


def _omit_seat[Value](by_seat: Mapping[Seat, Value], seat: Seat) -> dict[Seat, Value]:
    return {key: value for key, value in by_seat.items() if key != seat}
