"""A tournament's lifecycle: its start, results, new rounds and end."""

from collections.abc import Mapping, Sequence
from copy import replace
from functools import reduce

from engine.competition.tournament import knockout, league, round_robin, swiss
from engine.competition.tournament.attendance import (
    WALKOVER,
    Attendance,
    get_attendance,
    has_forfeited_any_game,
)
from engine.competition.tournament.events import (
    Cancelled,
    Corrected,
    Crowned,
    CutMade,
    Departed,
    Event,
    Reported,
    Started,
    apply_event,
)
from engine.competition.tournament.ranking import compute_standings, find_leader
from engine.competition.tournament.rules import (
    TournamentFormat,
    count_expected_rounds,
    count_knockout_rounds,
    count_swiss_rounds,
)
from engine.competition.tournament.scoring import is_no_show
from engine.competition.tournament.state import (
    DepartureReason,
    GameResult,
    Player,
    Table,
    Tournament,
    TournamentPhase,
    get_fixture,
    is_active,
    list_active_players,
    list_checked_in_players,
    list_entrants,
    list_manual_seeds,
    list_open_fixtures,
)
from engine.core.errors import InvalidInputError, InvalidStateError
from engine.core.game import Transition
from engine.core.random_source import RandomSource

TournamentTransition = Transition[Tournament, Event]

SEED_TIEBREAK_RANGE = 2**64


def build_transition(tournament: Tournament, *events: Event) -> TournamentTransition:
    return Transition(events, reduce(apply_event, events, tournament))


def require_unfinished(tournament: Tournament) -> None:
    if tournament.phase == TournamentPhase.FINISHED:
        raise InvalidStateError("This tournament is over.")
    _require_not_cancelled(tournament)


def start_tournament(
    tournament: Tournament,
    random_source: RandomSource,
    ratings: Mapping[Player, float] | None = None,
) -> TournamentTransition:
    """Seed the present players by rating, breaking ties at random, and pair the first round.

    Manual seeds come first. `ratings` overrides the ratings recorded at joining.
    """
    require_unfinished(tournament)
    if tournament.phase != TournamentPhase.ENTRY:
        raise InvalidStateError("This tournament has already started.")
    present = (
        list_checked_in_players(tournament)
        if tournament.rules.check_in
        else list_entrants(tournament)
    )
    if len(present) < 2:
        subject = "Only one has" if present else "Nobody has"
        verb = "checked in" if tournament.rules.check_in else "joined"
        raise InvalidStateError(f"A tournament needs at least two players. {subject} {verb}.")
    current_ratings = {player: tournament.entrants[player].rating for player in present} | dict(
        ratings or {}
    )
    manual_indexes = {player: index for index, player in enumerate(list_manual_seeds(tournament))}
    seeds = sorted(
        present,
        key=lambda entrant: (
            manual_indexes.get(entrant, len(manual_indexes)),
            -current_ratings[entrant],
            random_source.draw_index("seeds", entrant, SEED_TIEBREAK_RANGE),
        ),
    )
    absent = sorted(tournament.entrants.keys() - present)
    round_count = (
        count_swiss_rounds(tournament.rules, len(seeds))
        if tournament.rules.format == TournamentFormat.SWISS
        else 0
    )
    started = build_transition(tournament, Started(tuple(seeds), tuple(absent), round_count))
    paired = advance_rounds(started.state, random_source)
    return Transition((*started.events, *paired.events), paired.state)


def report_result(
    tournament: Tournament, game_number: int, result: GameResult
) -> TournamentTransition:
    require_unfinished(tournament)
    _require_valid_winner(tournament, game_number, result)
    if game_number in tournament.results:
        raise InvalidStateError(
            f"Game {game_number} already has a result. The organiser can correct it."
        )
    has_withdrawal = not all(
        is_active(tournament, player) for player in get_fixture(tournament, game_number).players
    )
    if result.forfeit and not result.ending and has_withdrawal:
        # A game that was opened has an ending, so this winner had no game to attend.
        result = replace(result, ending=WALKOVER)
    return build_transition(tournament, Reported(game_number, result))


def correct_result(
    tournament: Tournament, game_number: int, result: GameResult
) -> TournamentTransition:
    """Replace a result. Standings and the champion are updated, but pairings and drops are not."""
    _require_not_cancelled(tournament)
    _require_valid_winner(tournament, game_number, result)
    if game_number not in tournament.results:
        raise InvalidStateError(
            f"Game {game_number} is still being played, so it has no result to correct."
        )
    if (
        result.attendees is None
        and (attendees := tournament.results[game_number].attendees) is not None
    ):
        # A ruling changes the result, not the attendees.
        result = replace(result, attendees=attendees)
    if tournament.results[game_number] == result:
        raise InvalidStateError(f"That is already the result of game {game_number}.")
    corrected = build_transition(tournament, Corrected(game_number, result))
    if (
        tournament.phase == TournamentPhase.FINISHED
        and (champion := find_leader(corrected.state)) != tournament.champion
    ):
        return build_transition(
            tournament, *corrected.events, Crowned(champion, tournament.scoring_version)
        )
    return corrected


def advance_rounds(tournament: Tournament, random_source: RandomSource) -> TournamentTransition:
    """If the round is complete, drop its no-shows, then pair the next or declare the champion.

    A round with no game to play is skipped, so one call may pair several.
    """
    events: list[Event] = []
    while tournament.phase == TournamentPhase.RUNNING and not list_open_fixtures(tournament):
        dropped = build_transition(tournament, *_list_no_show_drops(tournament))
        next_round = build_transition(
            dropped.state, *_build_next_round_events(dropped.state, random_source)
        )
        with_walkovers = build_transition(
            next_round.state, *round_robin.list_walkovers(next_round.state)
        )
        events += [*dropped.events, *next_round.events, *with_walkovers.events]
        tournament = with_walkovers.state
    return Transition(tuple(events), tournament)


def drop_league_no_shows(tournament: Tournament) -> TournamentTransition:
    """Drop the no-shows of a running league, without waiting for the end of its only round."""
    return build_transition(tournament, *league.list_no_show_drops(tournament))


def cancel_tournament(tournament: Tournament) -> TournamentTransition:
    require_unfinished(tournament)
    return build_transition(tournament, Cancelled())


def count_total_rounds(tournament: Tournament) -> int:
    """Return the number of rounds played and still expected: the 5 of "round 2 of 5"."""
    if tournament.phase == TournamentPhase.FINISHED:
        return len(tournament.rounds)
    if tournament.rounds and tournament.rounds[-1].is_knockout:
        return (
            len(tournament.rounds) - 1 + count_knockout_rounds(len(tournament.rounds[-1].bracket))
        )
    if tournament.swiss_rounds:
        after_cut = count_knockout_rounds(
            min(tournament.rules.cut, len(list_active_players(tournament)))
        )
        return len(tournament.rounds) + swiss.count_remaining_rounds(tournament) + after_cut
    return count_expected_rounds(tournament.rules, len(tournament.entrants))


def _build_next_round_events(
    tournament: Tournament, random_source: RandomSource
) -> Sequence[Event]:
    if len(list_active_players(tournament)) < 2:
        paired = None
    elif tournament.rules.is_league:
        if not tournament.rounds:
            return league.pair_season(tournament)
        paired = None
    elif tournament.bracket_seeds:
        paired = knockout.pair_round(tournament, random_source)
    elif tournament.rules.format == TournamentFormat.ROUND_ROBIN:
        paired = round_robin.pair_round(tournament)
    else:
        paired = swiss.pair_round(tournament, random_source)
        if paired is None and tournament.rules.cut:
            qualified = [
                standing.player
                for standing in compute_standings(tournament)
                if not standing.dropped
            ]
            cut = CutMade(tuple(qualified[: tournament.rules.cut]))
            return [cut, *_build_next_round_events(apply_event(tournament, cut), random_source)]
    return [paired or Crowned(find_leader(tournament), tournament.scoring_version)]


def _list_no_show_drops(tournament: Tournament) -> list[Departed]:
    """Return a drop for each player who forfeited their last two tables.

    A player who has attended no game is dropped for forfeiting any game of this round.
    """
    if tournament.rules.is_league:
        return league.list_no_show_drops(tournament)
    tables: dict[Player, list[Table]] = {player: [] for player in tournament.entrants}
    for paired_round in tournament.rounds:
        for table in paired_round.tables:
            for player in table.players:
                tables[player].append(table)
    attendance, drops = get_attendance(tournament, tournament.fixtures), []
    for player in list_active_players(tournament):
        recent = tables[player][-2:]
        if not recent or recent[-1].round != len(tournament.rounds):
            continue
        is_absent = attendance[player] is Attendance.ABSENT and has_forfeited_any_game(
            tournament, recent[-1], player
        )
        if is_absent or (
            len(recent) == 2
            and all(is_no_show(tournament, recent_table, player) for recent_table in recent)
        ):
            drops.append(Departed(player, DepartureReason.NO_SHOW))
    return drops


def _require_not_cancelled(tournament: Tournament) -> None:
    if tournament.phase == TournamentPhase.CANCELLED:
        raise InvalidStateError("This tournament was cancelled.")


def _require_valid_winner(tournament: Tournament, game_number: int, result: GameResult) -> None:
    if result.winner not in (*get_fixture(tournament, game_number).players, None):
        raise InvalidInputError(f"The winner of game {game_number} must be one of its two players.")
