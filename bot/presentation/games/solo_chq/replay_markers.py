"""Names the turns of a replay. The fighting takes place on the player's table."""

from collections.abc import Sequence

from bot.presentation.games.replay_markers import ReplayMarker, TurnMarker
from engine.games.solo_chq import events as e
from engine.games.solo_chq.views import View


def find_replay_markers(view: View, events: Sequence[e.Event]) -> list[ReplayMarker]:
    return [TurnMarker(event.turn) for event in events if isinstance(event, e.TurnBegan)]
