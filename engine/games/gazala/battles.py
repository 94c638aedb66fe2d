"""A battle's record: its briefing, stage and result."""

from enum import StrEnum

from engine.core.game import Seat
from engine.core.record import Record
from engine.games.gazala.forces import Company, Fortification, Side, UnitLoss

MAX_EXTRA_VP = 10


class BattleStage(StrEnum):
    ADJUST = "adjust"
    ELECT = "elect"
    """A recon attacker is choosing whether to play a mission of its own."""
    REPORT = "report"
    """The briefing is final, and the battle is to be played."""
    CONFIRM = "confirm"
    DISPUTED = "disputed"
    SETTLED = "settled"


class ChartShift(StrEnum):
    """An adjustment on the mission selector chart."""

    PASS = "pass"
    UP = "up"
    DOWN = "down"
    ACROSS = "across"
    """To the other column, for 1 VP."""


class SettlementMethod(StrEnum):
    """How a result became final."""

    CONFIRMED = "confirmed"
    RULED = "ruled"
    ROLLED = "rolled"
    CORRECTED = "corrected"


class BattleResult(Record, frozen=True):
    winner: Side | None
    """None for a draw."""
    platoons_lost: int = 0
    """The winner's losses, as an index into the pack's `scores.wins`."""
    axis_extra: int = 0
    allied_extra: int = 0
    """With `axis_extra`, the VP that the mission itself awards."""


class Combatant(Record, frozen=True):
    side: Side
    seat: Seat
    """The seat that plays the battle."""
    force: Seat | None
    """The seat whose force on the map is engaged, or None for a garrison."""
    company: Company
    """Drawn at random, with its points capped at the limit."""
    origin: str
    """The zone in which it started the turn."""
    supplied: bool
    fortification: Fortification
    losses: tuple[UnitLoss, ...]
    worn: bool
    die: int
    """Its roll on the mission selector chart."""


class SettlementRoll(Record, frozen=True):
    side: Side
    die: int
    modifier: int


class Adjustment(Record, frozen=True):
    side: Side
    shift: ChartShift


class Battle(Record, frozen=True):
    number: int
    """Counted from 1 across the whole campaign."""
    turn: int
    zone: str
    attacker: Combatant
    defender: Combatant
    high: Side
    """The side whose die selected the column."""
    tie_rolls: tuple[tuple[int, int], ...]
    """The Axis and Commonwealth rolls that decided `high`. Empty unless VP were tied."""
    row: int
    column: int
    """With `row`, the zero-based chart cell after the adjustments so far."""
    stage: BattleStage = BattleStage.ADJUST
    adjustments: tuple[Adjustment, ...] = ()
    mission: str | None = None
    """Set once the briefing is final."""
    report: BattleResult | None = None
    reporter: Side | None = None
    die_offers: tuple[Side, ...] = ()
    result: BattleResult | None = None
    manner: SettlementMethod | None = None
    vp: tuple[int, int] = (0, 0)
    """The VP that the Axis and the Commonwealth earned."""
    rolls: tuple[SettlementRoll, ...] = ()

    @property
    def combatants(self) -> tuple[Combatant, Combatant]:
        return self.attacker, self.defender

    @property
    def leader(self) -> Side | None:
        """The side that may shift the row."""
        return None if self.tie_rolls else self.high

    @property
    def pending_adjusters(self) -> list[Combatant]:
        adjusted_sides = {adjustment.side for adjustment in self.adjustments}
        return [combatant for combatant in self.combatants if combatant.side not in adjusted_sides]

    def get_combatant(self, side: Side) -> Combatant:
        return self.attacker if self.attacker.side is side else self.defender

    def get_side(self, seat: Seat | None) -> Side | None:
        """Return the side for which `seat` plays this battle, or None if it does not play."""
        return next(
            (combatant.side for combatant in self.combatants if combatant.seat == seat), None
        )

    def get_earned_vp(self, side: Side) -> int:
        return self.vp[side is Side.ALLIED]
