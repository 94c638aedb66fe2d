"""Leagues in the engine, through several seasons whose games end in a random order."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from engine.competition import tournament as rules
from engine.competition.tournament import Fixture, GameResult, Tournament, Zone
from engine.competition.tournament.round_robin import list_walkovers
from engine.core.random_source import SeededRandomSource
from tests.support.tournament_invariants import find_broken_invariants

LEAGUE_COUNT = 40
SEASON_COUNT = 3
RANDOM_SOURCE = SeededRandomSource(b"league")


def audit_leagues() -> list[str]:
    return [error for seed in range(LEAGUE_COUNT) for error in _audit_league(Random(seed))]


def _audit_league(rng: Random) -> Iterator[str]:
    settings = rules.TournamentRules(
        rules.TournamentFormat.LEAGUE,
        rng.choice(list(rules.SideAssignment)),
        cap=64,
        division_size=rng.randint(4, 10),
        recurring=True,
    )
    previous, players = None, rng.sample(range(40), rng.randint(2, 24))
    for _ in range(SEASON_COUNT):
        state = rules.create_tournament(settings)
        if previous:
            state = rules.carry_over_divisions(state, previous).state
        for player in players:
            state = rules.add_player(state, player, rng.random()).state
        state = rules.start_tournament(state, RANDOM_SOURCE).state
        if previous:
            yield from _check_promotions(previous, state)
        results = {game: _create_result(game, rng) for game in state.fixtures}
        dropouts = [player for player in players if rng.random() < 0.1]
        previous, reordered = (_play_season(state, results, dropouts, rng) for _ in range(2))
        yield from find_broken_invariants(previous)
        if _list_ranks(previous) != _list_ranks(reordered):
            yield "A league's standings depend on the order in which its games end."
        staying = {player for player in players if rng.random() < 0.9}
        players = sorted(staying | set(rng.sample(range(40), 2)))


def _create_result(game: Fixture, rng: Random) -> GameResult:
    winner = None if rng.random() < 0.1 else rng.choice(game.players)
    return GameResult(winner, rng.randrange(2), drawn=winner is None)


def _play_season(
    state: Tournament, results: Mapping[Fixture, GameResult], dropouts: Sequence[int], rng: Random
) -> Tournament:
    """Report `results` in a random order. Each of `dropouts` leaves in place of one game."""
    last_games = {
        player: rng.choice(games)
        for player in dropouts
        # Another dropout's game could be a walkover already, which would leave no game to forfeit.
        if (games := [game for game in results if set(game.players) & set(dropouts) == {player}])
    }
    for game in rng.sample(list(results), len(results)):
        for player in game.players:
            if last_games.get(player) == game:
                state = rules.withdraw_player(state, player).state
        for walkover in list_walkovers(state):
            state = rules.apply_event(state, walkover)
        if game.number not in state.results:
            state = rules.report_result(state, game.number, results[game]).state
    return rules.advance_rounds(state, RANDOM_SOURCE).state


def _list_ranks(state: Tournament) -> list[tuple[int, float, Zone | None]]:
    standings = rules.compute_standings(state)
    return [(row.player, row.points, row.zone) for row in standings if not row.dropped]


def _check_promotions(previous: Tournament, current: Tournament) -> Iterator[str]:
    numbers = rules.get_division_numbers(current)
    for row in rules.compute_standings(previous):
        is_promoted = row.zone is Zone.PROMOTION and row.player in numbers
        if is_promoted and numbers[row.player] >= row.division:
            yield f"Player {row.player} was promoted, but is in division {numbers[row.player]}."
