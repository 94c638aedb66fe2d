"""Players' ratings: openskill's Plackett-Luce model with its standard settings."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from openskill.models import PlackettLuce


class Rating(NamedTuple):
    mu: float
    """The estimate of a player's skill."""
    sigma: float
    """The standard deviation of `mu`."""


INITIAL_RATING = Rating(25.0, 25 / 3)

INITIAL_DISPLAY_RATING = 1000
DISPLAY_POINTS_PER_MU = 40


def update_ratings(winner: Rating, loser: Rating, *, drawn: bool = False) -> tuple[Rating, Rating]:
    """Return the ratings of `winner` and `loser` after one game."""
    model = _load_model()
    players = [[model.rating(*winner)], [model.rating(*loser)]]
    (new_winner,), (new_loser,) = model.rate(players, ranks=[0, 0 if drawn else 1])
    return Rating(new_winner.mu, new_winner.sigma), Rating(new_loser.mu, new_loser.sigma)


def get_display_rating(rating: Rating) -> int:
    """Return a conservative estimate, `mu - 3 * sigma`, on a scale that starts at 1000."""
    return round(INITIAL_DISPLAY_RATING + DISPLAY_POINTS_PER_MU * (rating.mu - 3 * rating.sigma))


@cache
def _load_model() -> PlackettLuce:
    # Imported lazily, so that commands that compute no rating start faster.
    from openskill.models import PlackettLuce

    return PlackettLuce()
