"""A tournament's state, and simple queries on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from engine.competition.tournament.rules import TournamentRules
from engine.core.errors import InvalidInputError

Player = int
Divisions = tuple[tuple[Player, ...], ...]
"""The members of each division of a league, from the top division down."""

LEGACY_SCORING_VERSION = 1
"""Ignores attendance and early withdrawals, and counts a forfeit as a played game."""
CURRENT_SCORING_VERSION = 2


class TournamentPhase(StrEnum):
    ENTRY = "entry"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class DepartureReason(StrEnum):
    LEFT = "left"
    REMOVED = "removed"
    NO_SHOW = "no-show"


@dataclass(frozen=True, slots=True)
class GameResult:
    winner: Player | None
    """None if it was drawn, or if both forfeited, in which case both lose."""
    level: int = 0
    """The size of the victory. Higher is better."""
    margin: int = 0
    forfeit: bool = False
    """Whether the loser failed to play. With no winner, neither player attended."""
    drawn: bool = False
    ending: str = ""
    """How the game ended outside its rules, such as "resignation". Empty if played out."""
    attendees: tuple[Player, ...] | None = None
    """The players who attended the game. If None, they are inferred from the other fields."""


class Entrant(NamedTuple):
    rating: float
    seed: int = 0
    """Numbered from 1 and fixed at the start. Late entrants take the next numbers."""
    checked_in: bool = False
    dropped_in: int | None = None
    """The round during which they dropped out."""


class Fixture(NamedTuple):
    """One game. Seat 0 takes the game's first side, unless the players bid."""

    number: int
    round: int
    table: int
    players: tuple[Player, Player]


class Table(NamedTuple):
    """The pairing of two players in a round.

    `players` is the seating of the first of its `games`.
    """

    round: int
    number: int
    players: tuple[Player, Player]
    games: tuple[int, ...]

    def get_opponent(self, player: Player) -> Player:
        return self.players[self.players[0] == player]


class TournamentRound(NamedTuple):
    number: int
    tables: tuple[Table, ...]
    byes: tuple[Player, ...]
    bracket: tuple[Player | None, ...]
    """A knockout round's slots from top to bottom. Adjacent slots are paired, and None is empty."""
    requested_byes: tuple[Player, ...] = ()
    """The players who asked to miss this Swiss round. Unlike `byes`, they score 0."""

    @property
    def is_knockout(self) -> bool:
        return bool(self.bracket)


@dataclass(frozen=True, slots=True)
class Tournament:
    """Games, rounds, tables and seeds are all numbered from 1."""

    rules: TournamentRules
    phase: TournamentPhase = TournamentPhase.ENTRY
    entrants: Mapping[Player, Entrant] = field(default_factory=dict)
    """In order of entry until the start, and then of seed. Those who drop out stay listed."""
    barred: frozenset[Player] = frozenset()
    invited: tuple[Player, ...] = ()
    waiting: Mapping[Player, bool] = field(default_factory=dict)
    """The waiting list in order, with whether each player has checked in."""
    manual_seeds: tuple[Player, ...] = ()
    """The top seeds that an official chose. It can include players who have since left."""
    bye_requests: frozenset[Player] = frozenset()
    """The players who have asked to miss the next Swiss round."""
    swiss_rounds: int = 0
    bracket_seeds: Mapping[Player, int] = field(default_factory=dict)
    """The seeds of a knockout. After a cut they are the ranks in the Swiss."""
    rounds: tuple[TournamentRound, ...] = ()
    fixtures: tuple[Fixture, ...] = ()
    results: Mapping[int, GameResult] = field(default_factory=dict)
    champion: Player | None = None
    """None until the end, and then only if no player qualifies."""
    scoring_version: int = CURRENT_SCORING_VERSION
    """Fixed at the end, so that a change of rules never alters final standings."""
    divisions: Divisions = ()
    """Empty unless a league has started. A league has one round, with many tables for a player."""
    earned_divisions: Divisions = ()
    """The outcome of a league's previous season, from which `divisions` is formed."""


def create_tournament(rules: TournamentRules) -> Tournament:
    return Tournament(rules)


def list_entrants(tournament: Tournament) -> list[Player]:
    """Return every entrant, including those who have dropped out."""
    return list(tournament.entrants)


def list_active_players(tournament: Tournament) -> list[Player]:
    """Return the entrants who have not dropped out, including those who lost in a knockout."""
    return [player for player, entrant in tournament.entrants.items() if entrant.dropped_in is None]


def is_active(tournament: Tournament, player: Player) -> bool:
    return player in tournament.entrants and tournament.entrants[player].dropped_in is None


def list_checked_in_players(tournament: Tournament) -> list[Player]:
    return [player for player, entrant in tournament.entrants.items() if entrant.checked_in]


def list_manual_seeds(tournament: Tournament) -> list[Player]:
    return [player for player in tournament.manual_seeds if player in tournament.entrants]


def get_champion(tournament: Tournament) -> Player | None:
    return tournament.champion


def get_fixture(tournament: Tournament, number: int) -> Fixture:
    if not 1 <= number <= len(tournament.fixtures):
        hint = (
            f"Games run from 1 to {len(tournament.fixtures)}."
            if tournament.fixtures
            else "None is paired yet."
        )
        raise InvalidInputError(f"This tournament has no game {number}. {hint}")
    return tournament.fixtures[number - 1]


def get_table(tournament: Tournament, game_number: int) -> Table:
    fixture = get_fixture(tournament, game_number)
    return tournament.rounds[fixture.round - 1].tables[fixture.table - 1]


def get_game_result(tournament: Tournament, game_number: int) -> GameResult | None:
    return tournament.results.get(game_number)


def list_open_fixtures(tournament: Tournament) -> list[Fixture]:
    """Return the games of the current round that have no result yet."""
    if tournament.phase != TournamentPhase.RUNNING or not tournament.rounds:
        return []
    game_numbers = (
        game_number for table in tournament.rounds[-1].tables for game_number in table.games
    )
    return [
        tournament.fixtures[game_number - 1]
        for game_number in game_numbers
        if game_number not in tournament.results
    ]
