"""Companies (rules B.1 and F.4), deployment (A.4) and the start."""

from engine.core.errors import IllegalOrderError, InvalidInputError
from engine.core.game import Seat
from engine.core.text import join_words, quote_input, resolve_unique_name, to_slug
from engine.games.gazala import events as e
from engine.games.gazala import orders as o
from engine.games.gazala.event_recorder import GazalaRecorder
from engine.games.gazala.forces import (
    MAX_COMPANIES_PER_PLAYER,
    REORGANIZATION_COST,
    Company,
    CompanyType,
)
from engine.games.gazala.rules import movement
from engine.games.gazala.state import Phase, PublicState

MAX_COMPANY_NAME_LENGTH = 40

_COMPANY_TYPE_NAMES = {
    "armoured": ("armoured", "armored", "armour", "tanks"),
    "mechanised": ("mechanised", "mechanized", "motorised", "motorized"),
    "infantry": ("infantry",),
    "recon": ("recon", "reconnaissance", "recce"),
    "airborne": ("airborne",),
}


def register_company(recorder: GazalaRecorder, seat: Seat, order: o.Register) -> None:
    public_state, name = recorder.public_state, " ".join(order.name.split())
    participant = public_state.participants[seat]
    assert participant.side is not None
    if len(name) > MAX_COMPANY_NAME_LENGTH or not to_slug(name):
        raise InvalidInputError(
            f"Give the company a name of 1 to {MAX_COMPANY_NAME_LENGTH} letters or digits."
        )
    other_companies = [
        entry for entry in participant.companies if to_slug(entry.name) != to_slug(name)
    ]
    if len(other_companies) < len(participant.companies) and public_state.phase is not Phase.MUSTER:
        raise IllegalOrderError(
            f"You already field {quote_input(name)}. Reorganize it for {REORGANIZATION_COST} VP, "
            "or give the new company another name."
        )
    if len(other_companies) >= MAX_COMPANIES_PER_PLAYER:
        raise IllegalOrderError(
            f"You field {MAX_COMPANIES_PER_PLAYER} companies, which is the most. Change one."
        )
    nationality_names = {
        entry: (entry,) for entry in public_state.pack.get_nationalities(participant.side)
    }
    nationality = resolve_unique_name(
        order.nationality, nationality_names, f"{participant.side.label} nationality"
    )
    recorder.record_event(
        e.Registered(
            seat, _create_company(public_state, name, order.arm, order.points, nationality)
        )
    )
    _revalidate_deployment(recorder, seat)


def withdraw_company(recorder: GazalaRecorder, seat: Seat, order: o.Withdraw) -> None:
    recorder.record_event(
        e.Withdrew(seat, _resolve_company(recorder.public_state, seat, order.name).name)
    )
    _revalidate_deployment(recorder, seat)


def reorganize_company(recorder: GazalaRecorder, seat: Seat, order: o.Reorganize) -> None:
    public_state = recorder.public_state
    old_company, side = (
        _resolve_company(public_state, seat, order.name),
        public_state.participants[seat].side,
    )
    assert side is not None
    company = _create_company(
        public_state, old_company.name, order.arm, order.points, old_company.nationality
    )
    recorder.record_event(e.Reorganized(seat, side, company, REORGANIZATION_COST))


def deploy_force(recorder: GazalaRecorder, seat: Seat, order: o.Deploy) -> None:
    public_state = recorder.public_state
    zone, free_zones = (
        public_state.map.resolve_zone(order.zone),
        movement.list_deployment_zones(public_state, seat),
    )
    if zone not in free_zones:
        is_occupied = zone in movement.list_home_zones(public_state, seat)
        error = "already has a company" if is_occupied else "is not a start for your nationality"
        choices = join_words(map(public_state.map.get_zone_name, free_zones), "or")
        hint = f"Choose {choices}." if free_zones else "Your force will enter from reserve."
        raise IllegalOrderError(f"{public_state.map.get_zone_name(zone)} {error}. {hint}")
    recorder.record_event(e.Deployed(seat, zone))


def start_campaign(recorder: GazalaRecorder, seat: Seat, order: o.Start) -> None:
    recorder.record_event(e.TurnBegan(1))


def _create_company(
    public_state: PublicState, name: str, company_type: str, points: int, nationality: str
) -> Company:
    if not 1 <= points <= public_state.points_limit:
        raise InvalidInputError(
            f"A company has from 1 to {public_state.points_limit:,} points in this campaign."
        )
    return Company(
        name,
        CompanyType(resolve_unique_name(company_type, _COMPANY_TYPE_NAMES, "company type")),
        points,
        nationality,
    )


def _resolve_company(public_state: PublicState, seat: Seat, query: str) -> Company:
    companies = {
        to_slug(company.name): company for company in public_state.participants[seat].companies
    }
    if to_slug(query) in companies:
        return companies[to_slug(query)]
    names = {key: (quote_input(company.name),) for key, company in companies.items()}
    return companies[resolve_unique_name(query, names, "company of yours")]


def _revalidate_deployment(recorder: GazalaRecorder, seat: Seat) -> None:
    public_state, current_zone = recorder.public_state, recorder.public_state.get_force(seat).at
    if (
        public_state.phase is Phase.MUSTER
        and current_zone
        and current_zone not in movement.list_deployment_zones(public_state, seat)
    ):
        recorder.record_event(e.Deployed(seat, None))
