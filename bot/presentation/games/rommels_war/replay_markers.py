"""Names the turns and battles of a replay."""

from collections.abc import Iterator, Sequence

from bot.presentation.games.replay_markers import BattleMarker, ReplayMarker, TurnMarker
from engine.games.rommels_war import events as e
from engine.games.rommels_war.views import View


def find_replay_markers(view: View, events: Sequence[e.Event]) -> Iterator[ReplayMarker]:
    for index, event in enumerate(events):
        match event:
            case e.TurnBegan(turn, side):
                yield TurnMarker(turn, side.noun, view.public_state.scenario.turns[turn - 1])
            case e.Attacked(side, location, is_reconnaissance):
                verb = "fly over" if is_reconnaissance else "attack"
                title = f"{side.noun} {verb} {view.board.get_name(location)}"
                yield BattleMarker(title, _format_battle_result(events[index:]))


def _format_battle_result(events: Sequence[e.Event]) -> str | None:
    """Return the result of the battle with which `events` begin, if it has one."""
    for event in events:
        match event:
            case e.Fought(attack, defence, loser):
                return f"{loser.enemy.noun} won, with {attack} attacking against {defence}"
            case e.Withdrew(side):
                return f"{side.noun} withdrew"
            case e.BattleEnded():
                break
    return None
