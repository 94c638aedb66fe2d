"""What a game adds to the protocol if each side is a team, and an organiser runs it."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from engine.core.game import Seat

ORGANISER: Seat = 0


class Teams(Protocol):
    """Each person has a seat, added as they come. A seat may give orders without being awaited."""

    def create_join_order(self, side: str) -> Any:
        """Return the order by which a seat, perhaps the next new one, joins `side`."""

    def create_appoint_order(self, deputy: Seat) -> Any:
        """Return the organiser's order that makes `deputy`, perhaps the next new seat,
        the deputy.
        """

    def create_hand_over_order(self, successor: Seat) -> Any:
        """Return the organiser's order that makes `successor` the organiser."""

    def create_leave_order(self) -> Any:
        """Return the order by which a seat leaves permanently. It is legal while the game runs."""

    def create_deadline_order(self) -> Any:
        """Return the order, given for the first organiser, that resolves a turn at its deadline."""

    def has_started(self, state: Any) -> bool:
        """Return whether the organiser has started the game, after which a team has secrets."""

    def get_open_turn(self, state: Any) -> int | None:
        """Return the turn whose secret orders are being given now, if any."""

    def get_officials(self, state: Any) -> Sequence[Seat]:
        """Return the current organiser, followed by any deputy."""

    def get_players(self, state: Any, side: str) -> Sequence[Seat]:
        """Return the seats that currently play for `side`."""

    def is_indispensable(self, state: Any, seat: Seat) -> bool:
        """Return whether the side of `seat` cannot continue without it.

        This depends on no secret.
        """

    def is_announced(self, event: Any) -> bool:
        """Return whether `event` is posted to everyone at once. This depends on no secret."""

    def attach_names(self, view: Any, names: Sequence[str]) -> Any:
        """Return `view` with the display name of each seat."""

    def attach_credits(
        self, view: Any, periods: Iterable[tuple[Sequence[str], Iterable[Any]]]
    ) -> Any:
        """Return `view` with past actions attributed to the seats' holders at the time.

        Each period has the names by seat and its events. Only public events may affect the result.
        """
