"""An audit of a finished tournament that shares no pairing or scoring code with the engine."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

import rustworkx

from engine.competition.tournament import (
    GameResult,
    Player,
    SideAssignment,
    Standing,
    Table,
    Tournament,
    TournamentFormat,
    TournamentPhase,
    TournamentRound,
    compute_standings,
)
from tests.support.bye_audit import check_bye


def find_broken_invariants(tournament: Tournament) -> list[str]:
    """Return an error message for each invariant that `tournament` violates."""
    if tournament.phase != TournamentPhase.FINISHED:
        return [f"The tournament is not finished: its phase is {tournament.phase}."]
    if unreported := [
        game.number for game in tournament.fixtures if game.number not in tournament.results
    ]:
        return [f"Game {game} has no result." for game in unreported]
    checks = (
        _check_games,
        _check_attendance,
        _check_swiss_pairings,
        _check_round_robin,
        _check_bracket,
        _check_standings,
        _check_champion,
    )
    if tournament.rules.format == TournamentFormat.LEAGUE:
        return [*_check_games(tournament), *_check_league(tournament)]
    return [error for check in checks for error in check(tournament)]


def find_wrong_byes(tournament: Tournament, first_round: int = 1) -> list[str]:
    """Check each bye from `first_round` on. No earlier result may have been corrected since."""
    errors: list[str] = []
    for round_ in _list_swiss_rounds(tournament)[first_round - 1 :]:
        earlier_rounds = tournament.rounds[: round_.number - 1]
        errors += check_bye(
            earlier_rounds, round_, _sum_points(replace(tournament, rounds=earlier_rounds))
        )
    return errors


def _list_participants(round_: TournamentRound) -> list[Player]:
    return [*round_.byes, *(player for table in round_.tables for player in table.players)]


def _list_swiss_rounds(tournament: Tournament) -> list[TournamentRound]:
    return [
        round_
        for round_ in tournament.rounds
        if tournament.rules.format == TournamentFormat.SWISS and not round_.bracket
    ]


def _check_games(tournament: Tournament) -> Iterator[str]:
    tables = [table for round_ in tournament.rounds for table in round_.tables]
    if [game for table in tables for game in table.games] != [
        fixture.number for fixture in tournament.fixtures
    ]:
        yield "The tables do not hold each game exactly once."
    for table in tables:
        seatings = [table.players, table.players[::-1]][
            : 1 + (tournament.rules.sides == SideAssignment.BOTH_SIDES)
        ]
        if [tournament.fixtures[game - 1].players for game in table.games] != seatings:
            yield f"Table {table.number} of round {table.round} is seated wrongly."
        for game in table.games:
            if tournament.results[game].winner not in (*table.players, None):
                yield f"Game {game} was won by someone who did not play in it."


def _check_attendance(tournament: Tournament) -> Iterator[str]:
    for round_ in tournament.rounds:
        for player, count in Counter(_list_participants(round_)).items():
            if count > 1:
                yield f"Player {player} is in round {round_.number} more than once."
            has_dropped = (tournament.entrants[player].dropped_in or round_.number) < round_.number
            if has_dropped and tournament.rules.format != TournamentFormat.ROUND_ROBIN:
                yield f"Player {player} is in round {round_.number} after dropping out."
    for round_ in _list_swiss_rounds(tournament)[-1:]:
        for player in tournament.entrants.keys() - _list_participants(round_):
            # Someone may enter for a round that then turns out to be impossible to pair.
            if (
                tournament.entrants[player].dropped_in is None
                and round_.number == tournament.swiss_rounds
            ):
                yield f"Player {player} was left out of round {round_.number}."


def _check_swiss_pairings(tournament: Tournament) -> Iterator[str]:
    past_pairs: set[frozenset[Player]] = set()
    bye_counts: Counter[Player] = Counter()
    for round_ in _list_swiss_rounds(tournament):
        participants = _list_participants(round_)
        min_bye_count = min(bye_counts[player] for player in participants)
        bye_candidates = [player for player in participants if bye_counts[player] == min_bye_count]
        if len(round_.byes) > 1:
            yield f"Round {round_.number} has more than one bye."
        if not set(round_.byes) <= set(bye_candidates):
            yield f"Round {round_.number} gives another bye to someone who has had one."
        pairs = {frozenset(table.players) for table in round_.tables}
        if pairs & past_pairs and _can_avoid_repeats(participants, bye_candidates, past_pairs):
            yield f"Round {round_.number} repeats a pairing needlessly."
        past_pairs |= pairs
        bye_counts.update(round_.byes)


def _can_avoid_repeats(
    participants: list[Player], bye_candidates: list[Player], past_pairs: set[frozenset[Player]]
) -> bool:
    graph: rustworkx.PyGraph[Player | None, None] = rustworkx.PyGraph()
    nodes = {player: graph.add_node(player) for player in participants}
    new_pairs = (
        pair for pair in combinations(participants, 2) if frozenset(pair) not in past_pairs
    )
    graph.add_edges_from_no_data([(nodes[one], nodes[other]) for one, other in new_pairs])
    if len(participants) % 2:
        bye_node = graph.add_node(None)
        graph.add_edges_from_no_data([(nodes[player], bye_node) for player in bye_candidates])
    return 2 * len(rustworkx.max_weight_matching(graph, max_cardinality=True)) == len(graph)


def _check_round_robin(tournament: Tournament) -> Iterator[str]:
    if tournament.rules.format != TournamentFormat.ROUND_ROBIN:
        return
    pair_counts = Counter(
        frozenset(table.players) for round_ in tournament.rounds for table in round_.tables
    )
    for pair in combinations(tournament.entrants, 2):
        both_active = all(tournament.entrants[player].dropped_in is None for player in pair)
        if not both_active <= pair_counts[frozenset(pair)] <= 1:
            yield f"Players {pair[0]} and {pair[1]} met {pair_counts[frozenset(pair)]} times."


def _check_bracket(tournament: Tournament) -> Iterator[str]:
    # A correction may overturn a winner who has played on, so only the bracket's shape is checked.
    rounds = [round_ for round_ in tournament.rounds if round_.bracket]
    for round_ in rounds:
        bracket_players = sorted(player for player in round_.bracket if player is not None)
        if bracket_players != sorted(_list_participants(round_)):
            yield f"Round {round_.number} does not match its bracket."
    for earlier, later in pairwise(rounds):
        for index, player in enumerate(later.bracket):
            if player is not None and player not in earlier.bracket[2 * index : 2 * index + 2]:
                yield f"Player {player} is out of place in round {later.number}."


def _compute_table_points(tournament: Tournament, table: Table) -> dict[Player, float]:
    def compute_score(player: Player) -> tuple[int, int, int]:
        wins = [
            tournament.results[game]
            for game in table.games
            if tournament.results[game].winner == player
        ]
        return len(wins), sum(game.level for game in wins), sum(game.margin for game in wins)

    one, other = table.players
    if compute_score(one) == compute_score(other):
        was_played = compute_score(one)[0] or any(
            tournament.results[game].drawn for game in table.games
        )
        return dict.fromkeys(table.players, 0.5 if was_played else 0.0)
    return {
        one: float(compute_score(one) > compute_score(other)),
        other: float(compute_score(other) > compute_score(one)),
    }


def _find_attendees(tournament: Tournament) -> tuple[set[Player], set[Player]]:
    """Return the players who attended a game, and those who forfeited one and attended none."""
    attendees: set[Player] = set()
    forfeiters: set[Player] = set()
    winners: set[Player] = set()
    for table in (table for round_ in tournament.rounds for table in round_.tables):
        for result in (tournament.results[game] for game in table.games):
            forfeiters |= {player for player in table.players if _is_forfeit_by(result, player)}
            if result.attendees is not None:
                attendees |= set(result.attendees)
                winners.update(player for player in table.players if player == result.winner)
            elif not result.forfeit and (result.drawn or result.winner is not None):
                attendees |= set(table.players)
            elif result.winner is not None and result.ending != "walkover":
                drop_round = tournament.entrants[table.get_opponent(result.winner)].dropped_in
                if drop_round is None or drop_round >= table.round:
                    attendees.add(result.winner)
    # A win that was conceded before the winner was due counts, unless they missed another game.
    return attendees | (winners - forfeiters), forfeiters - attendees


def _is_forfeit_by(result: GameResult, player: Player) -> bool:
    if result.drawn or result.winner == player:
        return False
    return result.forfeit or (result.attendees is not None and player not in result.attendees)


def _has_forfeited(tournament: Tournament, table: Table, player: Player) -> bool:
    return all(_is_forfeit_by(tournament.results[game], player) for game in table.games)


def _find_annulled(tournament: Tournament) -> set[Player]:
    if tournament.rules.format != TournamentFormat.ROUND_ROBIN:
        return set()
    tables = [table for round_ in tournament.rounds for table in round_.tables]
    return {
        player
        for player, entrant in tournament.entrants.items()
        if entrant.dropped_in is not None
        and sum(
            player in candidate.players and not _has_forfeited(tournament, candidate, player)
            for candidate in tables
        )
        < (len(tournament.entrants) - 1) / 2
    }


def _score_rounds(tournament: Tournament) -> list[dict[Player, tuple[Table | None, float]]]:
    """Return, for each round before a cut, each paired player's table and points."""
    absent, annulled, rounds = _find_attendees(tournament)[1], _find_annulled(tournament), []
    for round_ in (round_ for round_ in tournament.rounds if not round_.bracket):
        scores: dict[Player, tuple[Table | None, float]] = {}
        if tournament.rules.format == TournamentFormat.SWISS:
            scores = {player: (None, float(player not in absent)) for player in round_.byes}
        for table in round_.tables:
            if not annulled & set(table.players):
                for player, earned_points in _compute_table_points(tournament, table).items():
                    scores[player] = (table, earned_points * (player not in absent))
        rounds.append(scores)
    return rounds


def _sum_points(tournament: Tournament) -> dict[Player, float]:
    rounds = _score_rounds(tournament)
    return {
        player: sum(scores[player][1] for scores in rounds if player in scores)
        for player in tournament.entrants
    }


def _compute_scores(tournament: Tournament) -> dict[Player, tuple[float, float, float]]:
    """Return each player's points, Buchholz and Sonneborn-Berger."""
    rounds, points, is_swiss = (
        _score_rounds(tournament),
        _sum_points(tournament),
        tournament.rules.format == TournamentFormat.SWISS,
    )
    adjusted, totals = dict(points), {}
    for player in tournament.entrants if is_swiss else ():
        last_available = -1
        for index, scores in enumerate(rounds):
            table = scores[player][0] if player in scores else None
            if player in scores and not (table and _has_forfeited(tournament, table, player)):
                last_available = index
        adjusted[player] += (
            sum(player not in later_scores for later_scores in rounds[last_available + 1 :]) / 2
        )
    for player in tournament.entrants:
        buchholz = sonneborn_berger = 0.0
        for table, earned_points in (scores.get(player, (None, 0.0)) for scores in rounds):
            if table is None:
                value = min(points[player], len(rounds) / 2) * is_swiss
            else:
                value = adjusted[table.get_opponent(player)]
                if is_swiss and any(
                    _has_forfeited(tournament, table, participant) for participant in table.players
                ):
                    value = min(value, points[player])
            buchholz += value
            sonneborn_berger += value * earned_points
        totals[player] = (points[player], buchholz, sonneborn_berger)
    return totals


def _get_ranking_key(tournament: Tournament, standing: Standing) -> tuple[float, ...]:
    return (
        standing.points,
        standing.buchholz * (tournament.rules.format == TournamentFormat.SWISS),
        standing.sonneborn_berger,
    )


def _check_standings(tournament: Tournament) -> Iterator[str]:
    rows = compute_standings(tournament)
    if sorted(standing.player for standing in rows) != sorted(tournament.entrants):
        yield "The standings do not list each entrant once."
    attendees, annulled = _find_attendees(tournament)[0], _find_annulled(tournament)
    attendance = [
        standing.player in attendees
        for standing in rows
        if standing.player not in tournament.barred
    ]
    if attendance != sorted(attendance, reverse=True):
        yield "Someone who never came is ranked above someone who did."
    if tournament.rules.format == TournamentFormat.KNOCKOUT:
        return
    expected_scores, ranking_keys = _compute_scores(tournament), []
    excluded = {*tournament.barred, *tournament.bracket_seeds, *annulled, tournament.champion}
    for standing in rows:
        if (standing.points, standing.buchholz, standing.sonneborn_berger) != expected_scores[
            standing.player
        ]:
            yield (
                f"Player {standing.player} should have the figures "
                f"{expected_scores[standing.player]}."
            )
        if standing.player in attendees and standing.player not in excluded:
            ranking_keys.append(_get_ranking_key(tournament, standing))
    if ranking_keys != sorted(ranking_keys, reverse=True):
        yield "The standings are out of order."


def _check_league(tournament: Tournament) -> Iterator[str]:
    divisions, tables = tournament.divisions, tournament.rounds[0].tables
    if sorted(player for group in divisions for player in group) != sorted(tournament.entrants):
        yield "The divisions do not hold each entrant exactly once."
    if not all(2 <= len(group) <= tournament.rules.max_division_size for group in divisions):
        yield "A division is too small or too large."
    if Counter(frozenset(table.players) for table in tables) != Counter(
        frozenset(pair) for group in divisions for pair in combinations(group, 2)
    ):
        yield "The tables are not a round robin of each division."
    attendees, absent = _find_attendees(tournament)
    annulled = {
        player
        for game in tournament.fixtures
        for player in game.players
        if tournament.entrants[player].dropped_in is not None
        and tournament.results[game.number].forfeit
        and tournament.results[game.number].winner != player
    }
    scores: dict[Player, dict[Player, float]] = {player: {} for player in tournament.entrants}
    for table in (table for table in tables if annulled.isdisjoint(table.players)):
        for player, earned_points in _compute_table_points(tournament, table).items():
            scores[player][table.get_opponent(player)] = earned_points * (player not in absent)
    points = {player: sum(row.values()) for player, row in scores.items()}
    keys = {
        player: (points[player], sum(points[other] * score for other, score in row.items()))
        for player, row in scores.items()
    }
    standings = compute_standings(tournament)
    for number, group in enumerate(divisions, 1):
        rows = [standing for standing in standings if standing.player in group]
        eligible = [row.player for row in rows if row.player in attendees and not row.dropped]
        leaders = [player for player in eligible if keys[player] == max(keys[p] for p in eligible)]
        if number == 1 and tournament.champion not in (leaders or [None]):
            yield "The champion is not the best eligible player of the top division."
        if [(row.division, row.rank) for row in rows] != [
            (number, n + 1) for n in range(len(group))
        ]:
            yield f"Division {number} is not ranked from 1 to {len(group)}."
        for row in rows:
            if (row.points, row.sonneborn_berger) != keys[row.player]:
                yield f"Player {row.player} should have the figures {keys[row.player]}."
            if row.dropped and row.zone == "promotion":
                yield f"Player {row.player} is promoted after dropping out."
        if eligible != sorted(eligible, key=keys.__getitem__, reverse=True):
            yield f"Division {number} is out of order."


def _check_champion(tournament: Tournament) -> Iterator[str]:
    attendees, absent = _find_attendees(tournament)
    remaining = [standing for standing in compute_standings(tournament) if not standing.dropped]
    eligible = {standing.player: standing for standing in remaining if standing.player in attendees}
    if tournament.champion is None:
        unpaired = {standing.player for standing in remaining} - attendees - absent
        if eligible and not unpaired & tournament.bracket_seeds.keys():
            yield "There is no champion, though someone came and stayed to the end."
    elif tournament.champion not in eligible:
        yield "The champion is not one of the players who came and stayed to the end."
    elif not tournament.bracket_seeds:
        if _get_ranking_key(tournament, eligible[tournament.champion]) < max(
            _get_ranking_key(tournament, rival) for rival in eligible.values()
        ):
            yield "Someone finished ahead of the champion."
    elif len(tournament.rounds[-1].bracket) == 2:
        for player, earned_points in _compute_table_points(
            tournament, tournament.rounds[-1].tables[0]
        ).items():
            if earned_points == 1 and player in eligible and player != tournament.champion:
                yield "The winner of the final is not the champion."
