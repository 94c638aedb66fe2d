"""Chooses a random legal order for an awaited seat, with random battle results."""

from random import Random

from engine.core.game import Seat
from engine.games.gazala import orders as o
from engine.games.gazala.battles import Battle, BattleResult
from engine.games.gazala.forces import MAX_COMPANIES_PER_PLAYER, CompanyType, Side
from engine.games.gazala.pending_tasks import TaskType, list_seat_tasks
from engine.games.gazala.rules import missions, movement, permissions
from engine.games.gazala.state import PublicState
from engine.games.gazala.views import View


def choose_random_order(view: View, rng: Random) -> o.Order:
    public_state, seat = view.public_state, view.seat
    assert seat is not None
    pending_task = list_seat_tasks(public_state, seat)[0]
    if rng.random() < 0.1 and (optional_orders := _list_optional_orders(view, seat, rng)):
        return rng.choice(optional_orders)
    match pending_task.task_type:
        case TaskType.REGISTER:
            return _choose_register_order(public_state, seat, rng)
        case TaskType.DEPLOY:
            return o.Deploy(rng.choice(movement.list_deployment_zones(public_state, seat)))
        case TaskType.MUSTER:
            return o.SetLimit(public_state.points_limit)
        case TaskType.START:
            return o.Start()
        case TaskType.ORDERS:
            return _choose_planning_order(view, rng)
        case TaskType.CLOSE:
            return o.Close(public_state.turn)
    assert pending_task.number is not None
    return _choose_battle_order(
        view, pending_task.task_type, public_state.get_battle(pending_task.number), rng
    )


def _list_optional_orders(view: View, seat: Seat, rng: Random) -> list[o.Order]:
    """Return orders that `seat` may give, although they are not awaited."""
    public_state, order_types = view.public_state, permissions.list_allowed_order_types(view)
    companies = public_state.participants[seat].companies
    optional_orders: list[o.Order] = []
    if o.Register in order_types and len(companies) < MAX_COMPANIES_PER_PLAYER:
        optional_orders.append(_choose_register_order(public_state, seat, rng))
    if o.Reorganize in order_types:
        name, points = rng.choice(companies).name, rng.randint(1, public_state.points_limit)
        optional_orders.append(
            o.Reorganize(public_state.turn, name, rng.choice(list(CompanyType)).value, points)
        )
    if o.TimeUp in order_types:
        optional_orders.append(o.TimeUp())
    if o.Link in order_types:
        optional_orders.append(
            o.Link(rng.choice(public_state.pack.missions.names), "https://example.org/mission")
        )
    for battle in public_state.latest_battles:
        order_types, result = (
            permissions.list_allowed_order_types(view, battle),
            _choose_battle_result(public_state, rng),
        )
        if o.Correct in order_types and result != battle.result:
            optional_orders.append(o.Correct(battle.number, result))
        if o.Hurry in order_types:
            optional_orders.append(o.Hurry(battle.number))
    return optional_orders


def _choose_register_order(public_state: PublicState, seat: Seat, rng: Random) -> o.Register:
    participant = public_state.participants[seat]
    assert participant.side is not None
    used_names = {company.name for company in participant.companies}
    name = next(
        f"Company {number}"
        for number in range(1, len(used_names) + 2)
        if f"Company {number}" not in used_names
    )
    nationality = rng.choice(public_state.pack.get_nationalities(participant.side))
    return o.Register(
        name,
        rng.choice(list(CompanyType)).value,
        rng.randint(1, public_state.points_limit),
        nationality,
    )


def _choose_planning_order(view: View, rng: Random) -> o.Order:
    turn, draft, options = view.public_state.turn, view.draft, movement.list_march_options(view)
    if draft and (draft.to is None or draft in [option.plan for option in options]):
        return o.Send(turn)
    if not options or rng.random() < 0.15:
        return o.Hold(turn)
    attacks = [option for option in options if option.is_attack]
    option = rng.choice(attacks if attacks and rng.random() < 0.4 else options)
    return o.March(turn, option.destination, option.start)


def _choose_battle_order(view: View, task_type: TaskType, battle: Battle, rng: Random) -> o.Order:
    public_state, battle_number, side = view.public_state, battle.number, view.side
    if task_type is TaskType.SETTLE:
        return o.Settle(battle_number, rng.choice([None, _choose_battle_result(public_state, rng)]))
    assert side is not None
    if side not in battle.die_offers and rng.random() < (0.7 if battle.die_offers else 0.1):
        return o.OfferDie(battle_number)
    if task_type is TaskType.ADJUST:
        return o.Adjust(
            battle_number, rng.choice(missions.list_shift_options(public_state, battle, side)).shift
        )
    if task_type is TaskType.ELECT:
        return o.Elect(battle_number, rng.random() < 0.5)
    if task_type is TaskType.CONFIRM and battle.report:
        return (
            o.Confirm(battle_number, battle.report)
            if rng.random() < 0.85
            else o.Dispute(battle_number)
        )
    return o.Report(battle_number, _choose_battle_result(public_state, rng))


def _choose_battle_result(public_state: PublicState, rng: Random) -> BattleResult:
    [winner] = rng.choices([*Side, None], weights=[9, 9, 2])
    platoons_lost = rng.randrange(len(public_state.pack.scores.wins)) if winner else 0
    return BattleResult(winner, platoons_lost, *rng.choices([0, 1, 2], weights=[8, 1, 1], k=2))
