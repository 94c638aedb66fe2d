from contextlib import suppress
from dataclasses import replace
from functools import reduce
from random import Random

import pytest

from engine.competition import tournament
from engine.competition.tournament import (
    EVENTS,
    Event,
    Fixture,
    GameResult,
    SideAssignment,
    Tournament,
    TournamentFormat,
    TournamentPhase,
    TournamentRules,
    TournamentTransition,
    swiss,
)
from engine.core.errors import UserError
from tests.support.tournament_builders import (
    RANDOM_SOURCE,
    build_scripted_swiss,
    build_started,
    play_to_end,
)
from tests.support.tournament_invariants import find_broken_invariants, find_wrong_byes


def create_random_result(game: Fixture, rng: Random) -> GameResult:
    if rng.random() < 0.1:
        return GameResult(None, drawn=True)
    winner = None if rng.random() < 0.1 else rng.choice(game.players)
    attendees = tuple(rng.sample(game.players, rng.randrange(3))) if rng.random() < 0.2 else None
    level, margin = rng.randrange(2), rng.randrange(-1, 2)
    return GameResult(winner, level, margin, rng.random() < 0.15, attendees=attendees)


def execute_random_command(state: Tournament, rng: Random) -> TournamentTransition:
    roll, player = rng.random(), rng.randrange(len(state.entrants) + 3)
    if roll < 0.06:
        return tournament.add_player(state, player, rng.random())
    if roll < 0.1:
        return rng.choice([tournament.withdraw_player, tournament.remove_player])(state, player)
    if roll < 0.15:
        game = rng.choice(state.fixtures)
        return tournament.correct_result(state, game.number, create_random_result(game, rng))
    if open_games := tournament.list_open_fixtures(state):
        game = rng.choice(open_games)
        return tournament.report_result(state, game.number, create_random_result(game, rng))
    return tournament.advance_rounds(state, RANDOM_SOURCE)


def play_random_tournament(
    tournament_format: TournamentFormat, rng: Random
) -> tuple[Tournament, list[Event]]:
    rules = TournamentRules(
        tournament_format,
        rng.choice(list(SideAssignment)),
        cap=10 if tournament_format == TournamentFormat.ROUND_ROBIN else 24,
    )
    if tournament_format == TournamentFormat.SWISS:
        rules = replace(rules, rounds=rng.choice([None, 5, 9]), cut=rng.choice([0, 0, 2, 8]))
    log: list[Event] = [
        tournament.Joined(player, player % 3) for player in range(rng.randint(2, rules.cap))
    ]
    events, state = tournament.start_tournament(
        reduce(tournament.apply_event, log, tournament.create_tournament(rules)), RANDOM_SOURCE
    )
    log += events
    while state.phase == TournamentPhase.RUNNING or rng.random() < 0.9:
        with suppress(UserError):
            events, state = execute_random_command(state, rng)
            log += events
            if any(isinstance(event, tournament.RoundPaired) for event in events):
                assert find_wrong_byes(state, first_round=len(state.rounds)) == []
    return state, log


@pytest.mark.parametrize("tournament_format", TournamentFormat)
def test_random_tournament_keeps_invariants_and_replays(
    tournament_format: TournamentFormat, monkeypatch: pytest.MonkeyPatch
) -> None:
    # A search distance this small must widen even with few players.
    monkeypatch.setattr(swiss, "INITIAL_MAX_DISTANCE", 2)
    for seed in range(80):
        state, log = play_random_tournament(tournament_format, Random(seed))
        assert find_broken_invariants(state) == [], seed
        assert (
            reduce(
                tournament.apply_event,
                EVENTS.decode_items(EVENTS.encode_items(log)),
                tournament.create_tournament(state.rules),
            )
            == state
        )


@pytest.mark.parametrize("neighbour_count", [1, 16])
def test_bye_matches_exhaustive_search(neighbour_count, monkeypatch):
    monkeypatch.setattr(swiss, "INITIAL_MAX_DISTANCE", neighbour_count)
    for seed in range(60):
        rng = Random(seed)
        state = build_started(rng.choice([5, 7, 9]), TournamentRules(rounds=6))
        state = play_to_end(state, lambda game, rng=rng: GameResult(rng.choice(game.players)))
        assert find_wrong_byes(state) == [], seed


def test_audit_detects_a_bye_above_the_lowest_score():
    state = build_scripted_swiss(5, TournamentRules(rounds=2), "1>2 3>4 5", "3>5 2>4 1")
    assert find_wrong_byes(state) == ["Round 2 gives the bye to 1, though 2 has fewer points."]


def test_stored_event_format_is_stable() -> None:
    stored = (
        '[["joined/1",{"player":1,"rating":2.5}],["checked-in/1",{"player":1}],'
        '["departed/1",{"player":1,"reason":"no-show"}],'
        '["started/1",{"seeds":[2,1],"absent":[3],"swiss_rounds":3}],'
        '["cut-made/1",{"seeds":[1,2]}],'
        '["round-paired/1",{"number":1,"pairs":[[2,3]],"byes":[1],"bracket":[1,null,2,3]}],'
        '["reported/1",{"game":1,"result":{"winner":2,"level":1,"margin":-3,"forfeit":false}}],'
        '["corrected/1",{"game":1,"result":{"winner":null,"level":0,"margin":0,"forfeit":true}}],'
        '["crowned/1",{"champion":2,"scoring_version":2}],["cancelled/1",{}]]'
    )
    # A result that was stored without `drawn` is not a draw.
    defaults = ',"drawn":false,"ending":"","attendees":null'
    encoded = EVENTS.encode_items(EVENTS.decode_items(stored))
    assert encoded.replace(defaults, "").replace(',"requested_byes":[]', "") == stored


@pytest.mark.parametrize(
    ("rounds", "expected_violation"),
    [
        (("1>2 3>4 5", "1>2 3>5 4"), "Round 2 repeats a pairing needlessly."),
        (("1>2 3>4 5", "1>3 2>4 5"), "Round 2 gives another bye to someone who has had one."),
        (("1>2 3>4 5", "1>3 2>5 1"), "Player 1 is in round 2 more than once."),
        (("1>2 3>4 5", "1>3 2>5"), "Player 4 was left out of round 2."),
    ],
)
def test_audit_detects_invalid_pairings(rounds: tuple[str, ...], expected_violation: str) -> None:
    assert expected_violation in find_broken_invariants(
        play_to_end(build_scripted_swiss(5, TournamentRules(rounds=2), *rounds))
    )


@pytest.mark.parametrize("tournament_format", TournamentFormat)
def test_audit_detects_the_wrong_champion(tournament_format: TournamentFormat) -> None:
    state = play_to_end(build_started(4, TournamentRules(tournament_format, cap=4)))
    assert "champion" in find_broken_invariants(replace(state, champion=2))[0]
