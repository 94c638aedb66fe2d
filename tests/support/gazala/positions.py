"""Builds campaign positions, and plays them with scripted dice."""

import tomllib
from pathlib import Path

import pytest

from engine.core.errors import UserError
from engine.games.gazala import orders as o
from engine.games.gazala.battles import BattleResult, BattleStage, ChartShift
from engine.games.gazala.forces import Force, Side
from engine.games.gazala.game import GAZALA
from engine.games.gazala.rules.movement import list_march_options
from engine.games.gazala.state import Phase, Position, TurnRecord, VpExpense

PACK_TOML = (Path(__file__).parent / "frozen.toml").read_text(encoding="utf-8")
PACK = GAZALA.parse_pack(tomllib.loads(PACK_TOML))
AXIS, ALLIED = Side
ORGANISER = 0


class ScriptedDice:
    """Returns the face, or list of faces, set in `faces` for a stream. The default is 6.

    A key is "purpose/owner" or "purpose". The Commonwealth's "high" roll defaults to 1.
    """

    def __init__(self):
        self.faces = {}

    def draw_index(self, stream, counter, option_count):
        _, purpose, *_, owner = stream.split("/")
        default_face = 1 if (purpose, owner) == ("high", "allied") else 6
        faces = self.faces.get(f"{purpose}/{owner}", self.faces.get(purpose, default_face))
        return min(faces[counter] if isinstance(faces, list) else faces, option_count) - 1


class GazalaHarness:
    def __init__(self):
        self.dice = ScriptedDice()
        self.events, self.state = GAZALA.start_game(
            GAZALA.create_initial_state(PACK, frozenset()), self.dice
        )

    @property
    def public_state(self):
        return self.state.public_state

    @property
    def last_battle(self):
        return self.public_state.battles[-1]

    @property
    def pending_decisions(self):
        return dict(GAZALA.get_pending_decisions(self.state))

    def execute_orders(self, seat, *orders):
        for order in orders:
            self.events, self.state = GAZALA.execute_order(self.state, seat, order, self.dice)

    def assert_rejected(self, seat, order, message_pattern):
        with pytest.raises(UserError, match=message_pattern):
            self.execute_orders(seat, order)

    def add_player(self, side, nationality=None, company_type="infantry", seat=None):
        seat = len(self.public_state.participants) if seat is None else seat
        nationality = nationality or PACK.get_nationalities(side)[0]
        self.execute_orders(
            seat, o.Enlist(side), o.Register("First", company_type, 2000, nationality)
        )
        return seat

    def get_view(self, seat):
        return GAZALA.get_view(self.state, seat)

    def get_force_zone(self, seat):
        return self.public_state.get_force(seat).at

    def get_zone_holder(self, zone):
        return self.public_state.position.held[zone]

    def get_reachable_zones(self, seat):
        return {option.destination for option in list_march_options(self.get_view(seat))}

    def send_march(self, seat, destination, start=None):
        self.execute_orders(
            seat,
            o.March(self.public_state.turn, destination, start),
            o.Send(self.public_state.turn),
        )

    def resolve_turn(self, marches=None):
        """Resolve a turn. `marches` maps a seat to a destination, or to (start, destination)."""
        turn = self.public_state.turn
        for seat, target in (marches or {}).items():
            self.send_march(seat, *([target] if isinstance(target, str) else reversed(target)))
        if self.public_state.turn == turn and self.public_state.phase is Phase.ORDERS:
            self.execute_orders(ORGANISER, o.TimeUp())

    def pass_adjustments(self):
        """Pass every adjustment of the last battle."""
        while self.last_battle.stage is BattleStage.ADJUST:
            self.execute_orders(
                self.last_battle.pending_adjusters[0].seat,
                o.Adjust(self.last_battle.number, ChartShift.PASS),
            )

    def settle_battles(self, winner, platoons_lost=0):
        for battle in self.public_state.open_battles:
            self.execute_orders(
                ORGANISER, o.Settle(battle.number, BattleResult(winner, platoons_lost))
            )

    def update_public_state(self, **changes):
        self.state = self.state._replace(public_state=self.public_state._replace(**changes))


def build_position(
    axis, allied=("tobruk",), *, captured=(), turn=3, vp=(0, 0), company_types=None, is_mined=False
):
    """Return a harness with a force in each zone of `axis` and `allied`, or in reserve for None.

    Axis seats start at 1, and Commonwealth seats follow. The Axis holds its start zones, its
    forces' zones and `captured`. Unless `is_mined`, every minefield is breached.
    """
    game, forces = GazalaHarness(), {}
    for side, zones, company_type in zip(
        Side, (axis, allied), company_types or ("infantry",) * 2, strict=True
    ):
        for zone in zones:
            forces[game.add_player(side, company_type=company_type)] = Force(zone)
    holders = {
        **game.public_state.position.held,
        **dict.fromkeys(filter(None, (*axis, *captured)), AXIS),
    }
    holders |= dict.fromkeys(filter(None, allied), ALLIED)
    breached = () if is_mined else tuple(route.key for route in PACK.map.routes if route.minefields)
    position = Position(forces, holders, breached)
    game.update_public_state(
        phase=Phase.ORDERS,
        turn=turn,
        position=position,
        history=tuple(TurnRecord(past_turn, (), (), position) for past_turn in range(1, turn)),
        spending=tuple(
            VpExpense(0, vp_side, -amount, 0, None)
            for vp_side, amount in zip(Side, vp, strict=True)
        ),
    )
    return game


def build_battle(**position_options):
    """Return a harness in which seat 1 has attacked seat 2 in Acroma, by road from Gazala."""
    dice = position_options.pop("dice", {})
    game = build_position(["gazala"], ["acroma"], **position_options)
    game.dice.faces = dice
    game.resolve_turn({1: "acroma"})
    return game
