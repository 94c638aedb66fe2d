"""What a seat or the public may know: the public state, and one team's orders."""

from collections.abc import Mapping

from engine.core.game import Audience, Seat
from engine.core.record import Record
from engine.games.gazala import events as e
from engine.games.gazala.attribution import Credits
from engine.games.gazala.forces import MarchPlan, Side
from engine.games.gazala.state import CampaignState, PublicState


class View(Record, frozen=True):
    public_state: PublicState
    seat: Audience
    draft: MarchPlan | None
    """The viewer's own unsent order."""
    orders: Mapping[Seat, MarchPlan]
    """The orders that the viewer's team has sent this turn."""
    names: tuple[str, ...] = ()
    credits: Credits = Credits()

    @property
    def side(self) -> Side | None:
        return self.public_state.get_side(self.seat)

    def get_player_name(self, seat: Seat) -> str:
        """Return the display name of `seat`. It is user input, and is not escaped."""
        return self.names[seat] if seat < len(self.names) else f"Player {seat}"

    def credit_battle(self, number: int) -> View:
        """Return this view with the names of those who fought battle `number`."""
        return self._replace(names=self.credits.battles.get(number, self.names))

    def credit_movements(self, turn: int) -> View:
        """Return this view with the holders' names when the orders of `turn` resolved."""
        return self._replace(names=self.credits.movements.get(turn, self.names))

    def credit_reorganization(self, index: int) -> View:
        """Return this view with the holders' names at the campaign's `index`th reorganization."""
        recorded = self.credits.reorganizations
        return self._replace(names=recorded[index]) if recorded else self


def get_view(state: CampaignState, audience: Audience) -> View:
    public_state = state.public_state
    side = public_state.get_side(audience)
    orders = {
        seat: plan
        for seat, plan in state.orders.items()
        if public_state.participants[seat].side is side
    }
    return View(
        public_state, audience, None if audience is None else state.drafts.get(audience), orders
    )


def get_full_view(state: CampaignState, audience: Audience) -> View:
    return get_view(state, audience)._replace(orders=state.orders)


def redact_event(event: e.Event, view: View) -> e.Event | None:
    match event:
        case e.Drafted():
            return event if event.seat == view.seat else None
        case e.Ordered():
            return event if event.side is view.side else None
    return event
