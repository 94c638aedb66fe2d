"""The game's extensions to `EventRecorder`."""

from engine.core.event_recorder import EventRecorder
from engine.core.random_source import RandomSource
from engine.games.gazala.events import Event
from engine.games.gazala.reducer import apply_event
from engine.games.gazala.state import CampaignState, PublicState


class GazalaRecorder(EventRecorder[CampaignState, Event]):
    """Adds draws, whose random streams are named by turn."""

    __slots__ = ()

    def __init__(self, state: CampaignState, random_source: RandomSource) -> None:
        super().__init__(state, random_source, apply_event)

    @property
    def public_state(self) -> PublicState:
        return self.state.public_state

    def draw_index(self, purpose: str, option_count: int, counter: int = 0) -> int:
        return self.random_source.draw_index(
            f"turn-{self.public_state.turn}/{purpose}", counter, option_count
        )

    def roll_die(self, purpose: str, counter: int = 0) -> int:
        return 1 + self.draw_index(purpose, 6, counter)
