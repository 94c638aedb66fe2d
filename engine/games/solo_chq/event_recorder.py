"""The game's extensions to `EventRecorder`."""

from collections import Counter
from collections.abc import Sequence

from engine.core.event_recorder import EventRecorder
from engine.core.random_source import RandomSource
from engine.games.solo_chq import events as e
from engine.games.solo_chq.reducer import apply_event
from engine.games.solo_chq.state import CommandDice, PublicState, State
from engine.games.solo_chq.value_types import DieRoll
from engine.games.solo_chq.views import get_token_group


class SoloChqRecorder(EventRecorder[State, e.Event]):
    """Adds die rolls. Rules read `public_state`; only `reveal_blind` reads a hidden token."""

    __slots__ = ("_draw_counts",)

    def __init__(self, state: State, random_source: RandomSource) -> None:
        super().__init__(state, random_source, apply_event)
        self._draw_counts: Counter[str] = Counter()

    @property
    def public_state(self) -> PublicState:
        return self.state.public_state

    @property
    def command(self) -> CommandDice:
        assert self.public_state.command, "command is None outside a turn"
        return self.public_state.command

    def roll_die(self, purpose: str, sides: int = 6) -> DieRoll:
        """Roll a die. Each `purpose` has its own random stream in each chain of each turn."""
        chain_index = self.public_state.command.played_count if self.public_state.command else 0
        stream = f"{purpose}/{self.public_state.turn}/{chain_index}"
        index = self.random_source.draw_index(stream, self._draw_counts[stream], sides)
        self._draw_counts[stream] += 1
        return DieRoll(index + 1, sides)

    def choose_option[Choice](
        self, purpose: str, options: Sequence[Choice]
    ) -> tuple[Choice, DieRoll | None]:
        """Return a random one of `options` and its roll, which is None for a single option."""
        if len(options) == 1:
            return options[0], None
        roll = self.roll_die(purpose, len(options))
        return options[roll.die - 1], roll

    def reveal_blind(self, blind_number: int, cause: e.RevealCause) -> None:
        token = self.state.tokens[blind_number - 1]
        self.record_event(
            e.Revealed(blind_number, token, get_token_group(self.public_state, token), cause)
        )
