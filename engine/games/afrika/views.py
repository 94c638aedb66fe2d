"""The state visible to each audience: everything except the other side's adjutant notes.

The queries in the `rules` package take a view's `public_state`.
"""

from engine.core.game import Audience
from engine.core.record import Record
from engine.core.sides import SIDES, Side
from engine.games.afrika.events import Advised, DecisionType, Event
from engine.games.afrika.state import PublicState


class View(Record, frozen=True):
    public_state: PublicState
    side: Side | None
    """None for the public."""

    @property
    def decision_type(self) -> DecisionType | None:
        """The decision pending for this view's side, if any."""
        pending = self.public_state.pending_decision
        return pending.question if pending and pending.side is self.side else None


def get_view(state: PublicState, audience: Audience) -> View:
    return View(state, None if audience is None else SIDES[audience])


def redact_event(event: Event, view: View) -> Event | None:
    return None if isinstance(event, Advised) and event.side is not view.side else event
