"""A campaign's state: the public state, and the orders that are still secret."""

from collections.abc import Mapping
from enum import StrEnum

from engine.core.game import Outcome, Seat
from engine.core.record import Record
from engine.core.teams import ORGANISER
from engine.games.gazala.battles import Battle, BattleStage
from engine.games.gazala.forces import Force, MarchPlan, Participant, Side, UnitLoss
from engine.games.gazala.pack import Pack
from engine.games.gazala.zones import ZoneMap

VpBySide = Mapping[Side, int]


class Phase(StrEnum):
    MUSTER = "muster"
    ORDERS = "orders"
    BATTLES = "battles"
    CLOSING = "closing"
    """The last results decide the campaign, but can still be corrected."""
    OVER = "over"


class VictoryLevel(StrEnum):
    TACTICAL = "tactical"
    STRATEGIC = "strategic"


class EndReason(StrEnum):
    TOBRUK_CUT_OFF = "tobruk-cut-off"
    LINE_HELD = "line-held"
    POINTS = "points"
    FORFEIT = "forfeit"
    HALTED = "halted"


class Verdict(Record, frozen=True):
    side: Side | None
    level: str
    ground: EndReason


class Position(Record, frozen=True):
    forces: Mapping[Seat, Force]
    """A seat with no entry is in reserve. During a battle, both forces are in its zone."""
    held: Mapping[str, Side]
    """The side that holds each zone, by zone key."""
    breached: tuple[str, ...] = ()
    """The keys of the routes whose minefields the Axis has breached."""


class AttritionRoll(Record, frozen=True):
    minefield: bool
    """True for a minefield roll, and False for a track roll."""
    die: int
    modifier: int
    loss: UnitLoss | None


class Movement(Record, frozen=True):
    """The outcome of one force's march order."""

    seat: Seat
    side: Side
    was_at: str | None
    plan: MarchPlan
    to: str | None
    """The zone in which it ended."""
    blocked: bool = False
    """Whether it held because a teammate blocked it."""
    met: bool = False
    """Whether it met an Axis force on the same route, and so defends its start zone."""
    rolls: tuple[AttritionRoll, ...] = ()
    breach: str | None = None
    """The key of a route whose minefields it breached."""
    took: bool = False
    """Whether it captured an empty zone without a battle."""


class Retreat(Record, frozen=True):
    seat: Seat
    origin: str
    to: str | None
    """None if no zone was available, so that it went into reserve."""


class Aftermath(Record, frozen=True):
    position: Position
    captured: tuple[str, ...]
    """The zones that were captured in battle."""
    retreats: tuple[Retreat, ...]
    refitted: tuple[Seat, ...]
    """The forces whose losses or casualties were replaced."""
    unsupplied: tuple[Seat, ...]
    """The forces that cannot refit or reorganize."""
    verdict: Verdict | None


class TurnRecord(Record, frozen=True):
    turn: int
    movements: tuple[Movement, ...]
    missing: tuple[Seat, ...]
    """The seats that held because they had sent no order."""
    contact: Position
    """The position after the movements, and before the battles' results."""
    aftermath: Aftermath | None = None


class VpExpense(Record, frozen=True):
    turn: int
    side: Side
    vp: int
    seat: Seat
    company: str | None
    """The company that was reorganized. None for a column shift."""


class PublicState(Record, frozen=True):
    pack: Pack
    points_limit: int
    position: Position
    participants: tuple[Participant, ...] = (Participant(),)
    """Indexed by seat."""
    organiser: Seat = ORGANISER
    deputy: Seat | None = None
    phase: Phase = Phase.MUSTER
    turn: int = 0
    sent_seats: tuple[Seat, ...] = ()
    """The seats that have sent orders this turn."""
    battles: tuple[Battle, ...] = ()
    """The battles of all turns."""
    history: tuple[TurnRecord, ...] = ()
    spending: tuple[VpExpense, ...] = ()
    mission_links: Mapping[str, str] = {}
    """URLs by mission name."""
    accepted_sides: tuple[Side, ...] = ()
    """The sides that have accepted the verdict, while the campaign is closing."""
    verdict: Verdict | None = None
    outcome: Outcome | None = None
    opening_scores: tuple[VpBySide, ...] = ()
    """The VP at each `TurnBegan`, which later corrections and spending leave unchanged."""

    @property
    def map(self) -> ZoneMap:
        return self.pack.map

    @property
    def officials(self) -> list[Seat]:
        seats = (self.organiser, self.deputy)
        return [seat for seat in seats if seat is not None and not self.participants[seat].retired]

    @property
    def open_battles(self) -> list[Battle]:
        return [battle for battle in self.battles if battle.stage is not BattleStage.SETTLED]

    @property
    def latest_battles(self) -> list[Battle]:
        """The battles of the last resolved turn, whose results can still be corrected."""
        return self.list_turn_battles(len(self.history))

    def list_turn_battles(self, turn: int) -> list[Battle]:
        return [battle for battle in self.battles if battle.turn == turn]

    def get_battle(self, number: int) -> Battle:
        return self.battles[number - 1]

    def get_participant(self, seat: Seat | None) -> Participant:
        return (
            self.participants[seat]
            if seat is not None and 0 <= seat < len(self.participants)
            else Participant()
        )

    def get_side(self, seat: Seat | None) -> Side | None:
        """Return the side of `seat`, or None if it has none or has retired."""
        participant = self.get_participant(seat)
        return None if participant.retired else participant.side

    def list_players(self, side: Side) -> list[Seat]:
        return [
            seat
            for seat, participant in enumerate(self.participants)
            if participant.side is side and not participant.retired
        ]

    def list_commanders(self, side: Side) -> list[Seat]:
        """Return the players of `side` who have a registered company."""
        return [seat for seat in self.list_players(side) if self.participants[seat].companies]

    def get_force(self, seat: Seat) -> Force:
        return self.position.forces.get(seat, Force())

    def find_occupant(self, zone: str, side: Side) -> Seat | None:
        forces = self.position.forces.items()
        return next(
            (
                seat
                for seat, force in forces
                if force.at == zone and self.participants[seat].side is side
            ),
            None,
        )

    def list_neutral_officials(self, battle: Battle) -> list[Seat]:
        """Return the officials who do not play in `battle`, and so may settle or correct it."""
        return [seat for seat in self.officials if battle.get_side(seat) is None]

    def compute_vp(self, side: Side, turn: int | None = None) -> int:
        """Return the VP of `side` after `turn`, or now. A correction can make it negative."""
        last_turn = self.turn if turn is None else turn
        earned_vp = sum(
            battle.get_earned_vp(side) for battle in self.battles if battle.turn <= last_turn
        )
        return earned_vp - sum(
            expense.vp
            for expense in self.spending
            if expense.side is side and expense.turn <= last_turn
        )


class CampaignState(Record, frozen=True):
    public_state: PublicState
    drafts: Mapping[Seat, MarchPlan] = {}
    """Each is visible only to its own seat."""
    orders: Mapping[Seat, MarchPlan] = {}
    """Each is visible only to its seat's team."""


def create_empty_state(pack: Pack) -> CampaignState:
    holders = {zone.key: Side.AXIS if zone.starts else Side.ALLIED for zone in pack.map.zones}
    return CampaignState(PublicState(pack, pack.points_limit, Position({}, holders)))
