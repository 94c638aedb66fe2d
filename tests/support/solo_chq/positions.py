"""Builds Solo CHQ positions for tests, with scripted dice."""

import tomllib
from pathlib import Path

import pytest

from engine.core.errors import UserError
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.game import SOLO_CHQ
from engine.games.solo_chq.value_types import BLIND_COUNT, PLAYER_SEAT, RangeBand, Sector
from engine.games.solo_chq.views import get_token_group

PACK_TOML = (Path(__file__).parent / "frozen.toml").read_text("utf-8")
PACK = SOLO_CHQ.parse_pack(tomllib.loads(PACK_TOML))

_OPTIONAL_ROLL_PURPOSES = ("buy", "wild", "staff", "call")


class ScriptedDice:
    """Returns the listed rolls for each purpose.

    After those, optional rolls fail and others are 1.
    """

    def __init__(self, **rolls):
        self.rolls = {purpose.replace("_", "-"): list(dice) for purpose, dice in rolls.items()}

    def draw_index(self, stream, counter, option_count):
        purpose = stream.partition("/")[0]
        queue = self.rolls.get(purpose)
        die = queue.pop(0) if queue else option_count if purpose in _OPTIONAL_ROLL_PURPOSES else 1
        assert 1 <= die <= option_count
        return die - 1


class BattleDriver:
    def __init__(self):
        self.state = SOLO_CHQ.start_game(
            SOLO_CHQ.create_initial_state(PACK, frozenset()), ScriptedDice()
        ).state
        self.events = []

    @property
    def public_state(self):
        return self.state.public_state

    @property
    def view(self):
        return SOLO_CHQ.get_view(self.state, PLAYER_SEAT)

    def submit_order(self, order, **rolls):
        dice = ScriptedDice(**rolls)
        self.events, self.state = SOLO_CHQ.execute_order(self.state, PLAYER_SEAT, order, dice)
        assert not any(dice.rolls.values()), f"unused scripted rolls: {dice.rolls}"
        return self

    def get_error_message(self, order):
        with pytest.raises(UserError) as error_info:
            self.submit_order(order)
        return str(error_info.value)

    def get_events(self, event_type):
        return [event for event in self.events if isinstance(event, event_type)]

    def get_only_event(self, event_type):
        [event] = self.get_events(event_type)
        return event

    def replace_public_state(self, **changes):
        self.state = self.state._replace(public_state=self.public_state._replace(**changes))
        return self

    def begin_turn(self, dice="23456", ones=0, sixes=0, **rolls):
        """Begin a turn with the German `dice`. By default the Germans go first, with one die."""
        return self.submit_order(o.ReportDice(ones, sixes), axis_command=map(int, dice), **rolls)

    def finish_turn(self):
        while self.view.germans_have_dice:
            self.submit_order(o.NextChain())
        return self.submit_order(o.EndTurn())


def build_position(*descriptions):
    """Return a battle with blinds 1, 2 and so on as in `descriptions`.

    Each is like "left medium", with "seen", "1dp" or "2dp" if revealed. Blinds 1 to 5 hide the
    groups in order. Blinds without a description are off the table.
    """
    game = BattleDriver().submit_order(o.Deploy())
    blinds = []
    for blind, text in zip(
        game.public_state.blinds, [*descriptions, *[None] * BLIND_COUNT], strict=False
    ):
        blinds.append(
            blind._replace(hidden=False) if text is None else _parse_blind(game, blind, text)
        )
    return game.replace_public_state(blinds=tuple(blinds))


def _parse_blind(game, blind, text):
    for word in text.split():
        if word in list(Sector):
            blind = blind._replace(sector=Sector(word))
        elif word in list(RangeBand):
            blind = blind._replace(band=RangeBand(word))
        else:
            group = get_token_group(game.public_state, blind.number)
            points = ({"seen": 0, "1dp": 1, "2dp": 2}[word], *[0] * (len(group.units) - 1))
            blind = blind._replace(hidden=False, group=group, points=points)
    return blind
