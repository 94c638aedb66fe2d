"""Random legal orders, weighted so that ranges shorten, losses accumulate and battles end."""

from random import Random

from engine.games.solo_chq import orders as o
from engine.games.solo_chq.state import BattlePhase, PublicState
from engine.games.solo_chq.value_types import (
    GROUP_COUNT,
    LOST_POINTS,
    MAX_FIRE_MISSIONS,
    MAX_GROUP_UNITS,
    MAX_PLAYER_DICE,
    MAX_PLAYER_UNITS,
    CommandGroup,
    Provocation,
    RangeBand,
    Sector,
)
from engine.games.solo_chq.views import View

WeightedOrders = list[tuple[o.Order, float]]

_UNIT_NAMES = ("Panzer II", "Panzer III", "Panzer IV", "Motor infantry", "PaK 38", "Flak 88")


def choose_random_order(view: View, rng: Random) -> o.Order:
    choices = _list_turn_orders(view, rng) + _list_report_orders(view, rng)
    orders, weights = zip(*choices, strict=True)
    chosen: o.Order = rng.choices(orders, weights)[0]
    return chosen


def _list_turn_orders(view: View, rng: Random) -> WeightedOrders:
    public_state = view.public_state
    if public_state.phase is BattlePhase.SET_UP:
        return [
            (o.Deploy(), 8),
            (_create_random_muster(rng), 1),
            (_create_random_count(public_state, rng), 1),
        ]
    if public_state.broke_last_turn:
        return [(o.EndTurn(), 100)]
    ones = rng.randint(0, public_state.own.dice_count) if rng.random() < 0.5 else 0
    sixes = rng.randint(0, public_state.own.dice_count - ones)
    if public_state.phase is BattlePhase.ROLL:
        return [(o.RollForMe(), 100), (o.ReportDice(ones, sixes), 100)]
    turn_orders: WeightedOrders = [(o.NextChain() if view.germans_have_dice else o.EndTurn(), 10)]
    if view.can_correct_dice:
        turn_orders.append((o.CorrectDice(ones, sixes), 1))
    return [*turn_orders, (_create_random_count(public_state, rng), 0.02)]


def _list_report_orders(view: View, rng: Random) -> WeightedOrders:
    reports: WeightedOrders = []
    if view.reportable_blinds:
        number = rng.choice(view.reportable_blinds).number
        reports.append((o.ReportRange(number, rng.choice(list(RangeBand))), 5))
        reports.append((o.ReportSector(number, rng.choice(list(Sector))), 0.5))
    if view.spottable_blinds:
        reports.append((o.Spot(rng.choice(view.spottable_blinds).number), 1.5))
    if view.provokable_blinds:
        number = rng.choice(view.provokable_blinds).number
        reports.append((o.Provoke(number, rng.choice(list(Provocation))), 2))
    if view.disruptable_groups:
        blind = rng.choice(view.disruptable_groups)
        unit = rng.randrange(len(blind.points))
        points = rng.choice([*range(LOST_POINTS), LOST_POINTS, LOST_POINTS, LOST_POINTS])
        corrects_loss = blind.points[unit] == LOST_POINTS
        reports.append((o.Disrupt(blind.number, unit, points), 0.5 if corrects_loss else 7))
    if view.can_report_loss:
        reports.append((o.LoseOwn(), 1.7))
    if view.can_retract_loss:
        reports.append((o.RestoreOwn(), 0.2))
    return reports


def _create_random_muster(rng: Random) -> o.Muster:
    force = tuple(
        CommandGroup(
            f"Group {number}", tuple(rng.choices(_UNIT_NAMES, k=rng.randint(1, MAX_GROUP_UNITS)))
        )
        for number in range(1, GROUP_COUNT + 1)
    )
    return o.Muster(force, rng.choice([None, *range(MAX_FIRE_MISSIONS + 1)]))


def _create_random_count(public_state: PublicState, rng: Random) -> o.Count:
    unit_count = rng.randint(max(public_state.own.lost_count, 1), MAX_PLAYER_UNITS)
    return o.Count(unit_count, rng.randint(1, MAX_PLAYER_DICE))
