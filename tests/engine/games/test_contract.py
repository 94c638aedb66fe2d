"""The contract that every game must satisfy. A new game is added by an entry in `SUBJECTS`.

Views and states are compared by `repr`, which unlike `==` detects the order of a mapping and the
difference between an enum and its value.
"""

from functools import reduce
from itertools import takewhile
from random import Random

import pytest

from engine.core import features
from engine.core.errors import (
    AuthorizationError,
    IllegalOrderError,
    InvalidInputError,
    InvalidStateError,
    UserError,
)
from engine.core.features import HasSoloPlayer, HasTeams
from engine.core.game import PUBLIC
from tests.support.afrika import subject as afrika
from tests.support.desert_war import subject as desert_war
from tests.support.gazala import subject as gazala
from tests.support.playthroughs import get_playthroughs, iter_order_records
from tests.support.rommels_war import subject as rommels_war
from tests.support.solo_chq import subject as solo_chq

SUBJECTS = [rommels_war, desert_war, gazala, solo_chq, afrika]
WITHOUT_FORCED_ORDERS = [gazala, solo_chq]


def get_game_key(subject):
    return subject.GAME.key


with_secrets = pytest.mark.parametrize(
    "subject", [s for s in SUBJECTS if s.HAS_SECRETS], ids=get_game_key
)
without_secrets = pytest.mark.parametrize(
    "subject", [s for s in SUBJECTS if not s.HAS_SECRETS], ids=get_game_key
)


@pytest.fixture(params=SUBJECTS, ids=get_game_key)
def subject(request):
    return request.param


@pytest.fixture
def game(subject):
    return subject.GAME


def get_seats(subject):
    return range(
        subject.PLAYERS + 1 if isinstance(subject.GAME, HasTeams) else len(subject.GAME.sides)
    )


def list_opponents(subject, state, seat):
    """Return every seat except `seat` and its teammates."""
    game = subject.GAME
    team = game.get_side(state, seat) if isinstance(game, HasTeams) else None
    teammates = [
        candidate
        for candidate in get_seats(subject)
        if team and game.get_side(state, candidate) == team
    ]
    return [other for other in get_seats(subject) if other != seat and other not in teammates]


def list_other_audiences(subject, state, seat):
    return [PUBLIC, *list_opponents(subject, state, seat)]


def try_order(game, state, seat, order, random_source):
    """Return the transition that `order` causes, or the message of its `UserError`."""
    try:
        return game.execute_order(state, seat, order, random_source)
    except UserError as error:
        return str(error)


def get_visible_events(game, transition, audience):
    view = game.get_view(transition.state, audience)
    return [
        event
        for full_event in transition.events
        if (event := game.redact_event(full_event, view)) is not None
    ]


def test_every_playthrough_ends_with_an_outcome(subject, game):
    for playthrough in get_playthroughs(subject):
        assert game.get_outcome(playthrough.final_state) is not None
        assert not game.get_pending_decisions(playthrough.final_state)
        assert all(game.get_outcome(record.state) is None for record in playthrough.records)


def test_a_seat_has_at_most_one_open_decision(subject, game):
    for record in iter_order_records(subject):
        asked = [decision.seat for decision in game.get_pending_decisions(record.state)]
        assert len(asked) == len(set(asked))


def test_every_player_is_assigned_one_side(subject, game):
    for playthrough in get_playthroughs(subject):
        sides = [game.get_side(playthrough.final_state, seat) for seat in get_seats(subject)]
        if isinstance(game, HasTeams):
            assert sides[0] is None
            assert sorted(sides[1:]) == sorted(game.sides * (subject.PLAYERS // len(game.sides)))
        else:
            assert sorted(sides) == sorted(game.sides)


def test_pieces_are_conserved(subject):
    for initial_state, opening, records in get_playthroughs(subject):
        expected_counts = subject.count_pieces(
            opening.state if initial_state is None else initial_state
        )
        for record in records:
            assert subject.count_pieces(record.transition.state) == expected_counts


def test_stored_events_replay_to_the_same_state(subject, game):
    for playthrough in get_playthroughs(subject):
        initial_state, opening, records = playthrough
        start, events = (
            (opening.state, []) if initial_state is None else (initial_state, [*opening.events])
        )
        events += [event for record in records for event in record.transition.events]
        stored = game.events.decode_items(game.events.encode_items(events))
        assert list(stored) == events
        assert repr(reduce(game.apply_event, stored, start)) == repr(playthrough.final_state)


def test_stored_orders_give_the_same_events(subject, game):
    for state, seat, order, transition, random_source in iter_order_records(subject):
        [stored] = game.orders.decode_items(game.orders.encode_items([order]))
        assert game.execute_order(state, seat, stored, random_source).events == transition.events


def test_accepted_and_rejected_orders_do_not_mutate_state(subject, game):
    rng, rejected_count = Random(0), 0
    for state, seat, order, _, random_source in list(iter_order_records(subject))[::5]:
        before = repr(state)
        game.execute_order(state, seat, order, random_source)
        for _ in range(5):
            plausible_order = subject.choose_plausible_order(game.get_view(state, seat), rng)
            rejected_count += isinstance(
                try_order(game, state, seat, plausible_order, random_source), str
            )
        assert repr(state) == before
    assert rejected_count > 100


def test_refused_order_raises_a_specific_error_type(subject, game):
    rng, error_types = Random(0), set()
    for state, _, _, _, random_source in list(iter_order_records(subject))[::10]:
        for seat in get_seats(subject):
            order = subject.choose_plausible_order(game.get_view(state, seat), rng)
            try:
                game.execute_order(state, seat, order, random_source)
            except UserError as error:
                error_types.add(type(error))
    assert IllegalOrderError in error_types
    assert error_types <= {
        AuthorizationError,
        IllegalOrderError,
        InvalidInputError,
        InvalidStateError,
    }


def test_only_an_awaited_seat_may_act(subject, game):
    for state, _, order, _, random_source in iter_order_records(subject):
        if isinstance(game, HasTeams) and isinstance(order, subject.UNAWAITED):
            continue
        awaited = {decision.seat for decision in game.get_pending_decisions(state)}
        for seat in set(get_seats(subject)) - awaited:
            with pytest.raises(UserError):
                game.execute_order(state, seat, order, random_source)


def test_draft_order_uses_no_randomness_and_keeps_the_turn(subject, game):
    for state, seat, order, _, _ in iter_order_records(subject):
        if not features.commits_draft(game, order):
            transition = game.execute_order(state, seat, order, random_source=None)
            assert game.get_pending_decisions(transition.state) == game.get_pending_decisions(state)
            assert not any(map(subject.is_revealing_event, transition.events))


def test_a_forced_order_is_the_only_answer(subject, game):
    forced_count = 0
    for state, seat, _, transition, random_source in iter_order_records(subject):
        if order := features.get_forced_order(game, game.get_view(state, seat)):
            assert game.execute_order(state, seat, order, random_source).state == transition.state
            forced_count += 1
    assert (forced_count == 0) == (subject in WITHOUT_FORCED_ORDERS)


def test_game_can_be_terminated_in_any_state(subject, game):
    for state, seat, order, _, random_source in list(iter_order_records(subject))[::25]:
        for winner in (seat, None):
            events, terminated = game.terminate_game(state, winner, "resignation")
            assert game.get_outcome(terminated)[:2] == (winner, "resignation")
            assert not game.get_pending_decisions(terminated)
            assert (
                reduce(
                    game.apply_event,
                    game.events.decode_items(game.events.encode_items(events)),
                    state,
                )
                == terminated
            )
            with pytest.raises(UserError):
                game.execute_order(terminated, seat, order, random_source)


@without_secrets
def test_game_without_secrets_redacts_nothing(subject, game):
    for record in iter_order_records(subject):
        assert get_visible_events(game, record.transition, PUBLIC) == list(record.transition.events)
        assert game.get_view(record.state, PUBLIC) == features.get_full_view(
            game, record.state, PUBLIC
        )


@with_secrets
def test_hidden_state_does_not_affect_other_views(subject, game):
    rng, changed_count = Random(0), 0
    for record in list(iter_order_records(subject))[::3]:
        expected_views = {
            audience: repr(game.get_view(record.state, audience))
            for audience in (PUBLIC, *get_seats(subject))
        }
        for seat in get_seats(subject):
            resampled = subject.resample_hidden_state(record.state, seat, rng)
            # In a solo game the hidden state is absent even from its own seat's view.
            get_own_view = game.get_full_view if isinstance(game, HasSoloPlayer) else game.get_view
            changed_count += get_own_view(resampled, seat) != get_own_view(record.state, seat)
            for audience in list_other_audiences(subject, record.state, seat):
                assert repr(game.get_view(resampled, audience)) == expected_views[audience]
    assert changed_count > 100


@with_secrets
def test_pending_decisions_do_not_depend_on_hidden_state(subject, game):
    rng = Random(0)
    for state, seat, *_ in iter_order_records(subject):
        secret_owner = (
            list_opponents(subject, state, seat)[0] if isinstance(game, HasSoloPlayer) else seat
        )
        resampled = subject.resample_hidden_state(state, secret_owner, rng)
        waits = [
            features.get_forced_order(game, game.get_view(variant, seat)) is None
            for variant in (state, resampled)
        ]
        assert waits[0] == waits[1]
        assert game.get_pending_decisions(resampled) == game.get_pending_decisions(state)


@with_secrets
def test_order_result_does_not_depend_on_opponent_hidden_state(subject, game):
    def get_events_before_reveal(transition, audience):
        if isinstance(transition, str):
            return transition
        return list(
            takewhile(
                lambda event: not subject.is_revealing_event(event),
                get_visible_events(game, transition, audience),
            )
        )

    rng = Random(0)
    for state, seat, played_order, _, random_source in iter_order_records(subject):
        secret_owner = rng.choice(list_opponents(subject, state, seat))
        resampled = subject.resample_hidden_state(state, secret_owner, rng)
        for order in (
            played_order,
            subject.choose_plausible_order(game.get_view(state, seat), rng),
        ):
            real, other = (
                try_order(game, variant, seat, order, random_source)
                for variant in (state, resampled)
            )
            for audience in list_other_audiences(subject, state, secret_owner):
                assert get_events_before_reveal(real, audience) == get_events_before_reveal(
                    other, audience
                )
