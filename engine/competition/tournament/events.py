"""A tournament's events, and the reducer that applies them."""

from copy import replace
from dataclasses import dataclass

from engine.competition.tournament.admission_events import (
    ADMISSION_EVENT_TYPES,
    AdmissionEvent,
    apply_admission_event,
)
from engine.competition.tournament.rules import SideAssignment, TournamentFormat
from engine.competition.tournament.state import (
    LEGACY_SCORING_VERSION,
    DepartureReason,
    Divisions,
    Entrant,
    Fixture,
    GameResult,
    Player,
    Table,
    Tournament,
    TournamentPhase,
    TournamentRound,
)
from engine.core.codec import Codec


@dataclass(frozen=True, slots=True)
class Joined:
    player: Player
    rating: float


@dataclass(frozen=True, slots=True)
class CheckedIn:
    player: Player


@dataclass(frozen=True, slots=True)
class Departed:
    player: Player
    reason: DepartureReason


@dataclass(frozen=True, slots=True)
class Started:
    seeds: tuple[Player, ...]
    absent: tuple[Player, ...]
    """The players who did not check in, and so are no longer entered."""
    swiss_rounds: int


@dataclass(frozen=True, slots=True)
class CutMade:
    seeds: tuple[Player, ...]


@dataclass(frozen=True, slots=True)
class DivisionsEarned:
    """The outcome of a league's previous season. It is repeated if a correction changes it."""

    divisions: Divisions


@dataclass(frozen=True, slots=True)
class DivisionsFormed:
    divisions: Divisions


@dataclass(frozen=True, slots=True)
class RoundPaired:
    number: int
    pairs: tuple[tuple[Player, Player], ...]
    byes: tuple[Player, ...] = ()
    bracket: tuple[Player | None, ...] = ()
    requested_byes: tuple[Player, ...] = ()


@dataclass(frozen=True, slots=True)
class ByeRequested:
    player: Player
    is_requested: bool
    """False withdraws the request."""


@dataclass(frozen=True, slots=True)
class Reported:
    game: int
    result: GameResult


@dataclass(frozen=True, slots=True)
class Corrected:
    game: int
    result: GameResult


@dataclass(frozen=True, slots=True)
class Crowned:
    """The tournament has finished. It is repeated if a correction changes the champion."""

    champion: Player | None
    scoring_version: int = LEGACY_SCORING_VERSION


@dataclass(frozen=True, slots=True)
class Cancelled:
    pass


Event = (
    Joined
    | CheckedIn
    | Departed
    | Started
    | CutMade
    | DivisionsEarned
    | DivisionsFormed
    | RoundPaired
    | ByeRequested
    | Reported
    | Corrected
    | Crowned
    | Cancelled
    | AdmissionEvent
)

EVENTS: Codec[Event] = Codec(
    {
        "joined/1": Joined,
        "checked-in/1": CheckedIn,
        "departed/1": Departed,
        "started/1": Started,
        "cut-made/1": CutMade,
        "divisions-earned/1": DivisionsEarned,
        "divisions-formed/1": DivisionsFormed,
        "round-paired/1": RoundPaired,
        "bye-requested/1": ByeRequested,
        "reported/1": Reported,
        "corrected/1": Corrected,
        "crowned/1": Crowned,
        "cancelled/1": Cancelled,
        **ADMISSION_EVENT_TYPES,
    }
)


def apply_event(tournament: Tournament, event: Event) -> Tournament:
    """Return `tournament` after `event`. It neither pairs nor scores, so replays are stable."""
    match event:
        case Reported(game, result) | Corrected(game, result):
            return replace(tournament, results={**tournament.results, game: result})
        case Joined(player, rating):
            return _replace_entrant(tournament, player, _create_entrant(tournament, player, rating))
        case CheckedIn(player):
            return _replace_entrant(
                tournament, player, tournament.entrants[player]._replace(checked_in=True)
            )
        case Departed():
            return _apply_departed(tournament, event)
        case Started():
            return _apply_started(tournament, event)
        case CutMade(seeds):
            return replace(tournament, bracket_seeds=_assign_seeds(seeds))
        case DivisionsEarned(divisions):
            return replace(tournament, earned_divisions=divisions)
        case DivisionsFormed(divisions):
            return replace(tournament, divisions=divisions)
        case RoundPaired():
            return _apply_round_paired(tournament, event)
        case ByeRequested(player, is_requested):
            others = tournament.bye_requests - {player}
            return replace(tournament, bye_requests=others | {player} if is_requested else others)
        case Crowned(champion, version):
            return replace(
                tournament,
                phase=TournamentPhase.FINISHED,
                champion=champion,
                scoring_version=version,
            )
        case Cancelled():
            return replace(tournament, phase=TournamentPhase.CANCELLED)
        case _:
            return apply_admission_event(tournament, event)


def _assign_seeds(players: tuple[Player, ...]) -> dict[Player, int]:
    return {player: seed for seed, player in enumerate(players, 1)}


def _replace_entrant(tournament: Tournament, player: Player, entrant: Entrant) -> Tournament:
    return replace(tournament, entrants={**tournament.entrants, player: entrant})


def _create_entrant(tournament: Tournament, player: Player, rating: float) -> Entrant:
    if tournament.phase == TournamentPhase.ENTRY:
        return Entrant(rating)
    if player in tournament.entrants:
        return tournament.entrants[player]._replace(dropped_in=None)
    return Entrant(rating, seed=len(tournament.entrants) + 1, checked_in=tournament.rules.check_in)


def _apply_departed(tournament: Tournament, event: Departed) -> Tournament:
    tournament = replace(tournament, bye_requests=tournament.bye_requests - {event.player})
    if event.reason == DepartureReason.REMOVED:
        tournament = replace(tournament, barred=tournament.barred | {event.player})
    if tournament.phase == TournamentPhase.ENTRY:
        return replace(
            tournament,
            entrants={
                player: other_entrant
                for player, other_entrant in tournament.entrants.items()
                if player != event.player
            },
        )
    entrant = tournament.entrants[event.player]
    dropped_round = entrant.dropped_in or len(tournament.rounds)
    return _replace_entrant(tournament, event.player, entrant._replace(dropped_in=dropped_round))


def _apply_started(tournament: Tournament, event: Started) -> Tournament:
    seeds = _assign_seeds(event.seeds)
    return replace(
        tournament,
        phase=TournamentPhase.RUNNING,
        entrants={
            player: tournament.entrants[player]._replace(seed=seed)
            for player, seed in seeds.items()
        },
        swiss_rounds=event.swiss_rounds,
        bracket_seeds=seeds if tournament.rules.format == TournamentFormat.KNOCKOUT else {},
    )


def _apply_round_paired(tournament: Tournament, event: RoundPaired) -> Tournament:
    fixtures, tables = list(tournament.fixtures), []
    for table_number, (first, second) in enumerate(event.pairs, 1):
        seatings = [(first, second)]
        if tournament.rules.sides == SideAssignment.BOTH_SIDES:
            seatings.append((second, first))
        game_numbers = tuple(range(len(fixtures) + 1, len(fixtures) + 1 + len(seatings)))
        for game_number, seating in zip(game_numbers, seatings, strict=True):
            fixtures.append(Fixture(game_number, event.number, table_number, seating))
        tables.append(Table(event.number, table_number, (first, second), game_numbers))
    paired_round = TournamentRound(
        event.number, tuple(tables), event.byes, event.bracket, event.requested_byes
    )
    return replace(
        tournament,
        rounds=(*tournament.rounds, paired_round),
        fixtures=tuple(fixtures),
        bye_requests=frozenset(),
    )
