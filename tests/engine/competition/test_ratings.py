import pytest

from engine.competition.ratings import INITIAL_RATING, Rating, get_display_rating, update_ratings


def test_a_first_game_gives_the_documented_ratings() -> None:
    winner, loser = update_ratings(INITIAL_RATING, INITIAL_RATING)
    assert winner == pytest.approx((27.635, 8.066), abs=0.001)
    assert [get_display_rating(rating) for rating in (INITIAL_RATING, winner, loser)] == [
        1000,
        1138,
        927,
    ]


def test_win_by_the_lower_rated_player_changes_ratings_more() -> None:
    strong, weak = Rating(30, 4), Rating(20, 4)
    assert (
        update_ratings(weak, strong)[0].mu - weak.mu
        > update_ratings(strong, weak)[0].mu - strong.mu
        > 0
    )


def test_draw_narrows_the_rating_gap_in_either_argument_order() -> None:
    strong, weak = Rating(30, 4), Rating(20, 4)
    after = update_ratings(strong, weak, drawn=True)
    assert strong.mu > after[0].mu > after[1].mu > weak.mu
    assert update_ratings(weak, strong, drawn=True) == after[::-1]
