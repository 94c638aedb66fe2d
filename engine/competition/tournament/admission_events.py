"""The events of invitations, the waiting list and manual seeds, and their reducer."""

from copy import replace
from dataclasses import dataclass
from typing import assert_never

from engine.competition.tournament.state import Player, Tournament


@dataclass(frozen=True, slots=True)
class Invited:
    player: Player


@dataclass(frozen=True, slots=True)
class Uninvited:
    player: Player


@dataclass(frozen=True, slots=True)
class Waitlisted:
    """`player` is on the waiting list. A repeat keeps their position."""

    player: Player
    checked_in: bool = False


@dataclass(frozen=True, slots=True)
class Unlisted:
    """`player` is off the waiting list."""

    player: Player
    barred: bool = False


@dataclass(frozen=True, slots=True)
class Seeded:
    seeds: tuple[Player, ...]


@dataclass(frozen=True, slots=True)
class CheckInReset:
    pass


AdmissionEvent = Invited | Uninvited | Waitlisted | Unlisted | Seeded | CheckInReset

ADMISSION_EVENT_TYPES: dict[str, type[AdmissionEvent]] = {
    "invited/1": Invited,
    "uninvited/1": Uninvited,
    "waitlisted/1": Waitlisted,
    "unlisted/1": Unlisted,
    "seeded/1": Seeded,
    "check-in-reset/1": CheckInReset,
}


def apply_admission_event(tournament: Tournament, event: AdmissionEvent) -> Tournament:
    match event:
        case Invited(player):
            return replace(tournament, invited=(*tournament.invited, player))
        case Uninvited(player):
            invited = tuple(other for other in tournament.invited if other != player)
            return replace(tournament, invited=invited)
        case Waitlisted(player, checked_in):
            return replace(tournament, waiting={**tournament.waiting, player: checked_in})
        case Unlisted(player, is_barred):
            waiting = dict(tournament.waiting)
            del waiting[player]
            barred = tournament.barred | {player} if is_barred else tournament.barred
            return replace(tournament, waiting=waiting, barred=barred)
        case Seeded(seeds):
            return replace(tournament, manual_seeds=seeds)
        case CheckInReset():
            entrants = {
                player: entrant._replace(checked_in=False)
                for player, entrant in tournament.entrants.items()
            }
            waiting = dict.fromkeys(tournament.waiting, False)
            return replace(tournament, entrants=entrants, waiting=waiting)
        case _:
            assert_never(event)
