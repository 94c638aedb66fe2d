"""The organiser's tournament settings, and the round counts that they imply."""

from dataclasses import dataclass
from enum import StrEnum

from engine.core.errors import InvalidInputError

MAX_ENTRANTS = 1024
MAX_ROUND_ROBIN_ENTRANTS = 10
MAX_SWISS_ROUNDS = 15
MAX_LEAGUE_ENTRANTS = 128
MIN_DIVISION_SIZE = 4
DEFAULT_DIVISION_SIZE = 8


class TournamentFormat(StrEnum):
    SWISS = "swiss"
    ROUND_ROBIN = "round-robin"
    KNOCKOUT = "knockout"
    LEAGUE = "league"


class SideAssignment(StrEnum):
    ONE_GAME = "one-game"
    BIDDING = "bidding"
    BOTH_SIDES = "both-sides"


@dataclass(frozen=True, slots=True)
class TournamentRules:
    """A tournament's settings. Invalid values raise an `InvalidInputError`."""

    format: TournamentFormat = TournamentFormat.SWISS
    sides: SideAssignment = SideAssignment.ONE_GAME
    rounds: int | None = None
    """The number of Swiss rounds. None derives it from the entrant count at the start."""
    cut: int = 0
    """The number of players who advance from a Swiss to a knockout, or 0 for no knockout."""
    cap: int = MAX_ENTRANTS
    check_in: bool = False
    division_size: int | None = None
    """The maximum size of a league's divisions. None means `DEFAULT_DIVISION_SIZE`."""
    recurring: bool = False
    """Whether a league is followed by another season, with promotion and relegation."""

    def __post_init__(self) -> None:
        self._check_league()
        if self.format == TournamentFormat.ROUND_ROBIN and self.cap > MAX_ROUND_ROBIN_ENTRANTS:
            raise InvalidInputError(
                f"A round robin takes {MAX_ROUND_ROBIN_ENTRANTS} players at most, since everyone "
                "plays everyone. Lower the cap, or choose a Swiss."
            )
        if not 2 <= self.cap <= MAX_ENTRANTS:
            raise InvalidInputError(f"The cap must be from 2 to {MAX_ENTRANTS:,} players.")
        if self.rounds is not None:
            self._check_rounds(self.rounds)
        if self.cut:
            self._check_cut()

    @property
    def is_league(self) -> bool:
        return self.format == TournamentFormat.LEAGUE

    @property
    def max_division_size(self) -> int:
        return DEFAULT_DIVISION_SIZE if self.division_size is None else self.division_size

    def _check_league(self) -> None:
        if not self.is_league and (self.division_size is not None or self.recurring):
            raise InvalidInputError(
                "Only a league has divisions and seasons. Choose the league format, or leave "
                "`division_size` and `seasons` out."
            )
        if not MIN_DIVISION_SIZE <= self.max_division_size <= MAX_ROUND_ROBIN_ENTRANTS:
            raise InvalidInputError(
                f"The division size must be from {MIN_DIVISION_SIZE} to {MAX_ROUND_ROBIN_ENTRANTS}."
            )
        if self.is_league and self.cap > MAX_LEAGUE_ENTRANTS:
            raise InvalidInputError(
                f"A league takes {MAX_LEAGUE_ENTRANTS} players at most, since every game has a "
                "thread at once. Lower the cap, or choose a Swiss."
            )

    def _check_rounds(self, rounds: int) -> None:
        if self.format != TournamentFormat.SWISS:
            raise InvalidInputError(
                "Only a Swiss has a set number of rounds. Leave the rounds out."
            )
        if not 1 <= rounds <= MAX_SWISS_ROUNDS:
            raise InvalidInputError(f"A Swiss has from 1 to {MAX_SWISS_ROUNDS} rounds.")

    def _check_cut(self) -> None:
        if self.format != TournamentFormat.SWISS:
            raise InvalidInputError(
                "Only a Swiss can end with a cut to a knockout. Leave the cut out."
            )
        if self.cut < 2 or self.cut.bit_count() != 1:
            raise InvalidInputError("The cut must fill a bracket: 2, 4, 8, 16 players and so on.")
        if self.cut > self.cap:
            raise InvalidInputError(
                f"A cut to {self.cut} needs a cap of at least {self.cut} players."
            )


def count_knockout_rounds(player_count: int) -> int:
    return max(0, player_count - 1).bit_length()


def count_round_robin_rounds(player_count: int) -> int:
    """Return a round robin's length, the maximum before any pairing or bye must repeat."""
    return player_count if player_count % 2 else player_count - 1


def count_swiss_rounds(rules: TournamentRules, player_count: int) -> int:
    """Return `rules.rounds`, or else enough to leave one player unbeaten, and at least three."""
    return rules.rounds or max(3, count_knockout_rounds(player_count))


def count_expected_rounds(rules: TournamentRules, player_count: int) -> int:
    """Return the number of rounds for `player_count` players, including any after a cut."""
    player_count = max(2, player_count)
    if rules.is_league:
        return 1
    if rules.format == TournamentFormat.KNOCKOUT:
        return count_knockout_rounds(player_count)
    if rules.format == TournamentFormat.ROUND_ROBIN:
        return count_round_robin_rounds(player_count)
    swiss_round_count = min(
        count_swiss_rounds(rules, player_count), count_round_robin_rounds(player_count)
    )
    return swiss_round_count + count_knockout_rounds(min(rules.cut, player_count))
