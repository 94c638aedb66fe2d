"""Names the turns and battles of a replay."""

from collections.abc import Iterator, Sequence

from bot.presentation.games.desert_war.formatting import (
    RESULT_DESCRIPTIONS,
    SIDE_NAMES,
    describe_location,
)
from bot.presentation.games.replay_markers import BattleMarker, ReplayMarker, TurnMarker
from engine.games.desert_war import events as e
from engine.games.desert_war.scenario import format_turn_date
from engine.games.desert_war.views import View


def find_replay_markers(view: View, events: Sequence[e.Event]) -> Iterator[ReplayMarker]:
    terrain = view.public_state.scenario.terrain
    for event in events:
        match event:
            case e.TurnBegan(turn, side):
                yield TurnMarker(turn, SIDE_NAMES[side], format_turn_date(turn))
            case e.Fought(side, location):
                yield BattleMarker(
                    f"{SIDE_NAMES[side]} attack {describe_location(terrain, location)}",
                    f"At {event.odds}: {RESULT_DESCRIPTIONS[event.result]}",
                )
