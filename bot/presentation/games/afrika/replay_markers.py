"""Names the turns and battles of a replay."""

from collections.abc import Iterator, Sequence

from bot.presentation.games.afrika.battle_formatting import format_combat_result
from bot.presentation.games.afrika.rendering.captions import SIDE_NAMES
from bot.presentation.games.replay_markers import BattleMarker, ReplayMarker, TurnMarker
from bot.presentation.hexmap.locations import describe_location
from engine.games.afrika import events as e
from engine.games.afrika.scenario import format_turn_date
from engine.games.afrika.views import View


def find_replay_markers(view: View, events: Sequence[e.Event]) -> Iterator[ReplayMarker]:
    terrain, battle_type = view.public_state.scenario.terrain, e.BattleType.ATTACK
    for event in events:
        match event:
            case e.TurnBegan(turn, side):
                yield TurnMarker(turn, SIDE_NAMES[side], format_turn_date(turn))
            case e.BattleBegan():
                battle_type = event.battle_type
            case e.Fought(side, location):
                yield BattleMarker(
                    f"{SIDE_NAMES[side]} {battle_type} {describe_location(terrain, location)}",
                    format_combat_result(side, event.result),
                )
