"""Records the events that one order causes."""

from collections.abc import Callable

from engine.core.random_source import RandomSource


class EventRecorder[State, Event]:
    """Collects events and applies each immediately, so that the next rule sees its effect.

    `apply_event` is the game's reducer. A game's subclass adds its draws and compound events.
    """

    __slots__ = ("_apply_event", "events", "random_source", "state")

    def __init__(
        self,
        state: State,
        random_source: RandomSource,
        apply_event: Callable[[State, Event], State],
    ) -> None:
        self.state = state
        self.random_source = random_source
        self.events: list[Event] = []
        self._apply_event = apply_event

    def record_event(self, event: Event) -> None:
        self.events.append(event)
        self.state = self._apply_event(self.state, event)
