"""Names the turns and battles of a replay. A battle is listed where its result is settled."""

from collections.abc import Iterator, Sequence

from bot.presentation.games.gazala.battle_formatting import format_score
from bot.presentation.games.replay_markers import BattleMarker, ReplayMarker, TurnMarker
from engine.games.gazala import events as e
from engine.games.gazala.battles import SettlementMethod
from engine.games.gazala.views import View


def find_replay_markers(view: View, events: Sequence[e.Event]) -> Iterator[ReplayMarker]:
    public_state = view.public_state
    for event in events:
        match event:
            case e.TurnBegan(turn):
                yield TurnMarker(turn, date=public_state.pack.dates[turn - 1])
            case e.Settled(number):
                battle = public_state.get_battle(number)
                zone_name = public_state.map.get_zone_name(battle.zone)
                title = f"{battle.attacker.side.label} attack {zone_name}"
                if event.manner is SettlementMethod.CORRECTED:
                    title = f"correction of battle {number}, {zone_name}"
                yield BattleMarker(title, format_score(public_state, event.result))
