"""The text on why some orders were worse than others. Its counts come from the forecasts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from engine.games.rommels_war.blocks import Face, format_faces
from engine.games.rommels_war.coach.consequences import (
    Consequence,
    ConsequenceType,
    find_consequences,
    list_new_losses,
)
from engine.games.rommels_war.orders import Attack
from engine.games.rommels_war.rules import turn
from engine.games.rommels_war.views import View

if TYPE_CHECKING:
    from engine.games.rommels_war.ai.analysis import Forecast

MIN_IMPORTANCE = 0.04
"""The weighted difference in frequency below which a consequence is not given as the reason."""
MIN_FREQUENCY_GAP = 0.2
"""A rarer consequence is no reason, however many blocks it involves."""
BLOCK_WEIGHT = 0.08
"""The importance of one block in the mean losses."""
MIN_LOSS_GAP = 0.5
"""The difference in frequency, and in mean losses, from which lost blocks are named."""
MAX_NAMED_BLOCK_COUNT = 4
FOLLOW_UP_TEXT = "The better order keeps a move for after its attack, which a simulation may use."
POSITIONAL_TEXT = (
    "No single loss or capture by your next turn explains it: the computer rates the position "
    "after the better order higher for the turns that follow."
)


class Wording(NamedTuple):
    template: str
    weight: float
    """Roughly the share of a game that it decides, or for a supply cut that of each block."""
    is_gain: bool = False


_WORDINGS: Mapping[ConsequenceType, Wording] = {
    ConsequenceType.BASE_LOST: Wording("your base at {} falls", 2),
    ConsequenceType.BLOCK_COUNT_LOST: Wording("you lose on the final count of blocks", 0.3),
    ConsequenceType.PORT_LOST: Wording("the enemy takes {}", 0.6),
    ConsequenceType.PORT_VACATED: Wording("{} is left empty", 0.3),
    ConsequenceType.PORT_SURROUNDED: Wording("{} ends up surrounded", 0.35),
    ConsequenceType.CUT_OFF: Wording("your force at {} is cut off", 0.14),
    ConsequenceType.ELIMINATED_UNSUPPLIED: Wording("your force at {} is lost, out of supply", 0.2),
    ConsequenceType.ATTACK_FAILED: Wording("the attack fails to take {}", 0.25),
    ConsequenceType.LOCATION_LOST: Wording("the enemy drives you out of {}", 0.15),
    ConsequenceType.BASE_CAPTURED: Wording("you take {} and win at once", 2, is_gain=True),
    ConsequenceType.PORT_CAPTURED: Wording("you take {}", 0.6, is_gain=True),
    ConsequenceType.ENEMY_PORT_SURROUNDED: Wording("you have {} surrounded", 0.35, is_gain=True),
    ConsequenceType.ENEMY_CUT_OFF: Wording(
        "the enemy force at {} is cut off and lost", 0.2, is_gain=True
    ),
    ConsequenceType.LOCATION_CAPTURED: Wording("you take and hold {}", 0.15, is_gain=True),
}


class Reason(NamedTuple):
    importance: float
    text: str


class ConsequenceTally(NamedTuple):
    state_counts: Counter[Consequence]
    block_counts: Counter[Consequence]


def explain_difference(view: View, played: Forecast, best: Forecast) -> str:
    """Return the most important way in which the states of `played` are worse than `best`'s.

    A second sentence names any blocks that `played` usually loses and `best` does not.
    """
    loss_text = _format_lost_blocks(view, played, best)
    reasons = [
        *_iter_consequence_reasons(view, played, best),
        *(() if loss_text else _iter_loss_reasons(view, played, best)),
    ]
    importance, text = max(reasons, default=Reason(0, ""))
    sentences = [it for it in (importance >= MIN_IMPORTANCE and text, loss_text) if it]
    if sentences and _has_follow_up(view, best):
        sentences.append(FOLLOW_UP_TEXT)
    return " ".join(sentences) or POSITIONAL_TEXT


def _has_follow_up(view: View, forecast: Forecast) -> bool:
    """Return whether `forecast` attacks with a move left, which the computer then chooses."""
    *moves, last_order = forecast.orders
    return isinstance(last_order, Attack) and len(moves) < turn.count_free_moves(view.public_state)


def _tally_consequences(view: View, forecast: Forecast) -> ConsequenceTally:
    tally = ConsequenceTally(Counter(), Counter())
    for state in forecast.states:
        counts = find_consequences(view, forecast.orders, state)
        tally.state_counts.update(counts.keys())
        tally.block_counts.update(counts)
    return tally


def _iter_consequence_reasons(view: View, played: Forecast, best: Forecast) -> Iterator[Reason]:
    played_tally, best_tally = _tally_consequences(view, played), _tally_consequences(view, best)
    sample_count = len(played.states)
    for consequence in played_tally.state_counts | best_tally.state_counts:
        consequence_type, location = consequence
        wording = _WORDINGS[consequence_type]
        frequent, rare = played_tally, best_tally
        frequent_name, rare_name = "your order", "the better one"
        if wording.is_gain:
            frequent, rare, frequent_name, rare_name = rare, frequent, "the better order", "yours"
        count, rare_count = frequent.state_counts[consequence], rare.state_counts[consequence]
        if count - rare_count < sample_count * MIN_FREQUENCY_GAP / max(1, wording.weight):
            continue
        # Net of other locations, since a cut that only moves elsewhere is no reason.
        net_count = min(
            frequent.block_counts[consequence] - rare.block_counts[consequence],
            _count_blocks(frequent, consequence_type) - _count_blocks(rare, consequence_type),
        )
        clause = wording.template.format(view.board.get_name(location))
        text = f"After {frequent_name}, {clause} in {_format_share(count, sample_count)}"
        if consequence_type is not ConsequenceType.ATTACK_FAILED or _is_attack(best, location):
            text += f"; after {rare_name}, in {rare_count or 'none'}"
        yield Reason(wording.weight * net_count / sample_count, f"{text}.")


def _count_blocks(tally: ConsequenceTally, consequence_type: ConsequenceType) -> int:
    counts = tally.block_counts.items()
    return sum(count for key, count in counts if key.consequence_type is consequence_type)


def _is_attack(forecast: Forecast, location: str) -> bool:
    return any(isinstance(order, Attack) and order.at == location for order in forecast.orders)


def _format_share(count: int, sample_count: int) -> str:
    prefix = "all" if count == sample_count else f"{count} of"
    return f"{prefix} {sample_count} simulations"


def _format_lost_blocks(view: View, played: Forecast, best: Forecast) -> str | None:
    """Return a sentence on the blocks whose loss `best` most often avoids, if it loses fewer."""
    played_losses, best_losses = (
        [Counter(list_new_losses(view, state, view.side)) for state in forecast.states]
        for forecast in (played, best)
    )
    min_gap = MIN_LOSS_GAP * len(played_losses)
    if sum(map(Counter.total, played_losses)) - sum(map(Counter.total, best_losses)) < min_gap:
        return None

    def count_samples(faces: Counter[Face]) -> tuple[int, int]:
        """Return how often `played` loses all of `faces`, and how often `best` loses any."""
        count = sum(faces <= losses for losses in played_losses)
        return count, sum(bool(faces & losses) for losses in best_losses)

    def rank_faces(faces: Counter[Face]) -> tuple[int, int]:
        count, best_count = count_samples(faces)
        return count - best_count, faces.total()

    extra_losses = [own - other for own, other in zip(played_losses, best_losses, strict=True)]
    single_losses = [Counter([face]) for faces in extra_losses for face in faces]
    faces = max(filter(None, [*extra_losses, *single_losses]), key=rank_faces)
    count, best_count = count_samples(faces)
    if count - best_count < min_gap or faces.total() > MAX_NAMED_BLOCK_COUNT:
        return None
    names = format_faces(sorted(faces.elements(), key=lambda face: face.sort_key))
    qualifier = "one or more " if best_count and faces.total() > 1 else ""
    return (
        f"Your order loses {names} in {_format_share(count, len(played_losses))}; "
        f"the better one, {qualifier}in {best_count or 'none'}."
    )


def _iter_loss_reasons(view: View, played: Forecast, best: Forecast) -> Iterator[Reason]:
    """Yield the mean losses as a reason, if the exchange of blocks is better after `best`."""
    (own, enemy), (best_own, best_enemy) = (
        [
            fmean(len(list_new_losses(view, state, side)) for state in forecast.states)
            for side in (view.side, view.side.enemy)
        ]
        for forecast in (played, best)
    )
    if (difference := own - enemy - (best_own - best_enemy)) > 0:
        yield Reason(
            BLOCK_WEIGHT * difference,
            f"By your next turn, your order loses {own:.1f} blocks on average and the enemy "
            f"{enemy:.1f}; the better one loses {best_own:.1f} and the enemy {best_enemy:.1f}.",
        )
