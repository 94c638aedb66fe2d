"""The game's events. They record every draw and result, so applying them needs no rule."""

from typing import Literal

from engine.core.codec import Codec
from engine.core.game import Decision, Outcome, Seat
from engine.core.record import Record
from engine.games.rommels_war.blocks import Face, Side
from engine.games.rommels_war.standing_orders import AdviceReason, BattlePlan
from engine.games.rommels_war.state import March, SideBid

BlockIds = tuple[str, ...]
Faces = tuple[Face, ...]
EliminationCause = Literal["battle", "trapped", "supply"]


class Asked(Record, frozen=True):
    decisions: tuple[Decision, ...]


class BidSealed(Record, frozen=True):
    seat: Seat
    offer: SideBid


class BidsOpened(Record, frozen=True):
    offers: tuple[SideBid, ...]
    tied: bool


class SidesTaken(Record, frozen=True):
    sides: tuple[Side, ...]
    bonuses: tuple[int, ...]
    """Each seat's early draws."""


class HandDrawn(Record, frozen=True):
    """An opening draw. Any earlier one goes back to the pool."""

    side: Side
    blocks: BlockIds


class MulliganChosen(Record, frozen=True):
    side: Side
    accept: bool


class Arrived(Record, frozen=True):
    """Blocks entered play, each at its own location."""

    side: Side
    places: tuple[str, ...]
    blocks: BlockIds
    faces: Faces


class TurnBegan(Record, frozen=True):
    turn: int
    side: Side
    isolated: tuple[str, ...]


class CardDrawn(Record, frozen=True):
    side: Side
    value: int


class CardSpent(Record, frozen=True):
    side: Side
    value: int
    on: Literal["move", "attack"]


class Moved(Record, frozen=True):
    march: March
    blocks: BlockIds


class Attacked(Record, frozen=True):
    side: Side
    at: str
    reconnaissance: bool
    card: int
    blocks: BlockIds


class Rolled(Record, frozen=True):
    die: int
    adds: int | None
    """The bonus to the defence, or None if the roll cancels the attack."""


class Planned(Record, frozen=True):
    side: Side
    plan: BattlePlan


class Advised(Record, frozen=True):
    """The adjutant gave the order that follows."""

    side: Side
    reason: AdviceReason


class Revealed(Record, frozen=True):
    """Both sides revealed the blocks that fight. `side` is the defender."""

    side: Side
    attackers: Faces
    defenders: Faces
    blocks: BlockIds
    fixed: BlockIds
    """The forts that turned face up."""


class Scouted(Record, frozen=True):
    """`side` declined to intercept, so the aircraft saw its blocks."""

    side: Side
    at: str
    aircraft: Faces
    seen: Faces


class Withdrew(Record, frozen=True):
    side: Side


class Fought(Record, frozen=True):
    attack: int
    defence: int
    loser: Side
    printed_fort: int


class Reduced(Record, frozen=True):
    side: Side
    before: Face
    after: Face
    block: str


class Eliminated(Record, frozen=True):
    side: Side
    at: str
    cause: EliminationCause
    faces: Faces
    blocks: BlockIds


class FortHeld(Record, frozen=True):
    """The attackers won, but a fort survived."""


class Retreated(Record, frozen=True):
    march: March
    disorganized: bool
    into_battle: bool
    blocks: BlockIds


class BattleEnded(Record, frozen=True):
    at: str
    holder: Side | None


class TurnEnded(Record, frozen=True):
    side: Side
    unused_card: int | None
    recovered: BlockIds


class Ended(Record, frozen=True):
    outcome: Outcome


Event = (
    Asked
    | BidSealed
    | BidsOpened
    | SidesTaken
    | HandDrawn
    | MulliganChosen
    | Arrived
    | TurnBegan
    | CardDrawn
    | CardSpent
    | Moved
    | Attacked
    | Rolled
    | Planned
    | Advised
    | Revealed
    | Scouted
    | Withdrew
    | Fought
    | Reduced
    | Eliminated
    | FortHeld
    | Retreated
    | BattleEnded
    | TurnEnded
    | Ended
)

EVENT_CODEC: Codec[Event] = Codec(
    {
        "asked/1": Asked,
        "bid-sealed/1": BidSealed,
        "bids-opened/1": BidsOpened,
        "sides-taken/1": SidesTaken,
        "hand-drawn/1": HandDrawn,
        "mulligan-chosen/1": MulliganChosen,
        "arrived/1": Arrived,
        "turn-began/1": TurnBegan,
        "card-drawn/1": CardDrawn,
        "card-spent/1": CardSpent,
        "moved/1": Moved,
        "attacked/1": Attacked,
        "rolled/1": Rolled,
        "planned/1": Planned,
        "advised/1": Advised,
        "revealed/1": Revealed,
        "scouted/1": Scouted,
        "withdrew/1": Withdrew,
        "fought/1": Fought,
        "reduced/1": Reduced,
        "eliminated/1": Eliminated,
        "fort-held/1": FortHeld,
        "retreated/1": Retreated,
        "battle-ended/1": BattleEnded,
        "turn-ended/1": TurnEnded,
        "ended/1": Ended,
    }
)
