from random import Random

from engine.core.errors import UserError
from engine.core.game import PUBLIC
from engine.games.solo_chq import events as e
from engine.games.solo_chq.game import SOLO_CHQ
from engine.games.solo_chq.value_types import BLIND_COUNT, PLAYER_SEAT
from tests.support.playthroughs import get_playthroughs
from tests.support.solo_chq import subject
from tests.support.solo_chq.positions import build_position

AUDIENCES = (PUBLIC, 0, PLAYER_SEAT)


class FixedShuffleRandomSource:
    """Delegates to `random_source`, except that the shuffle produces `tokens`."""

    def __init__(self, random_source, tokens):
        self.random_source, self.tokens = random_source, tokens

    def draw_index(self, stream, counter, option_count):
        if stream.startswith("shuffle/"):
            return sorted(self.tokens[counter:]).index(self.tokens[counter])
        return self.random_source.draw_index(stream, counter, option_count)


def collect_visible_output(state, order, random_source):
    """Return all output of `order` that any audience can see, and the resulting state."""
    try:
        events, state = SOLO_CHQ.execute_order(state, PLAYER_SEAT, order, random_source)
    except UserError as error:
        return str(error), state
    views = [SOLO_CHQ.get_view(state, audience) for audience in AUDIENCES]
    visible_events = [SOLO_CHQ.redact_event(event, view) for view in views for event in events]
    return (
        views,
        visible_events,
        SOLO_CHQ.get_pending_decisions(state),
        SOLO_CHQ.is_in_exchange(state),
    ), state


def test_unrevealed_tokens_do_not_affect_visible_output():
    """Replay each battle with resampled tokens, up to each reveal and to its end."""
    rng, changed_count = Random(0), 0
    for _, opening, records in get_playthroughs(subject)[: subject.WHOLE_GAMES]:
        reveal_indexes = [
            index
            for index, record in enumerate(records)
            if any(map(subject.is_revealing_event, record.transition.events))
        ]
        for end_index in (*reveal_indexes, len(records)):
            last_state = records[end_index - 1].transition.state
            tokens = subject.resample_hidden_state(last_state, 0, rng).tokens
            changed_count += tokens != last_state.tokens
            resampled = opening.state
            for state, _, order, _, random_source in records[:end_index]:
                fixed_source = FixedShuffleRandomSource(random_source, tokens)
                plausible_order = subject.choose_plausible_order(
                    SOLO_CHQ.get_view(state, PLAYER_SEAT), rng
                )
                expected_output, next_state = collect_visible_output(
                    state, plausible_order, random_source
                )
                if get_hidden_numbers(next_state) >= get_hidden_numbers(last_state):
                    assert (
                        collect_visible_output(resampled, plausible_order, fixed_source)[0]
                        == expected_output
                    )
                actual_output, resampled = collect_visible_output(resampled, order, fixed_source)
                assert actual_output == collect_visible_output(state, order, random_source)[0]
            assert resampled.tokens == tokens
    assert changed_count > 40


def get_hidden_numbers(state):
    revealed = {blind.number for blind in state.public_state.blinds if not blind.hidden}
    return set(range(1, BLIND_COUNT + 1)) - revealed


def test_shuffle_is_redacted_for_every_audience():
    state = build_position().state
    for audience in AUDIENCES:
        view = SOLO_CHQ.get_view(state, audience)
        assert SOLO_CHQ.redact_event(e.Shuffled(state.tokens), view) == e.Shuffled(())


def test_full_view_shows_the_group_of_each_blind():
    game = build_position(*[""] * 9)
    full_view = SOLO_CHQ.get_full_view(game.state, PUBLIC)
    assert [full_view.get_known_group(each_blind) for each_blind in game.public_state.blinds] == [
        *game.public_state.force,
        *[None] * 4,
    ]
    assert not any(game.view.get_known_group(blind) for blind in game.public_state.blinds)


def test_public_view_allows_no_reports():
    view = SOLO_CHQ.get_view(build_position("seen", "").begin_turn().state, PUBLIC)
    assert not any(
        [
            view.reportable_blinds,
            view.disruptable_groups,
            view.can_report_loss,
            view.can_correct_dice,
        ]
    )
