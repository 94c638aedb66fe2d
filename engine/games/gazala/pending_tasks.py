"""The seats that the campaign is waiting for, and their tasks."""

from collections.abc import Iterator
from enum import StrEnum

from engine.core.game import Audience, Decision, Seat
from engine.core.record import Record
from engine.games.gazala.battles import Battle, BattleStage
from engine.games.gazala.forces import Side
from engine.games.gazala.rules import movement, permissions, planning
from engine.games.gazala.state import Phase, PublicState


class TaskType(StrEnum):
    REGISTER = "register"
    DEPLOY = "deploy"
    MUSTER = "muster"
    """The organiser must find players, since the campaign cannot start yet."""
    START = "start"
    ORDERS = "orders"
    ADJUST = "adjust"
    ELECT = "elect"
    REPORT = "report"
    CONFIRM = "confirm"
    SETTLE = "settle"
    CLOSE = "close"


class PendingTask(Record, frozen=True):
    seat: Seat
    task_type: TaskType
    number: int | None = None
    """The turn number for `ORDERS` and `CLOSE`, and the battle number for a battle's tasks."""

    @property
    def decision_key(self) -> str:
        return self.task_type.value if self.number is None else f"{self.task_type}-{self.number}"


def list_pending_tasks(public_state: PublicState) -> list[PendingTask]:
    """Return every pending task. A seat may have several."""
    match public_state.phase:
        case Phase.MUSTER:
            return list(_iter_muster_tasks(public_state))
        case Phase.ORDERS:
            return [
                PendingTask(seat, TaskType.ORDERS, public_state.turn)
                for seat in planning.list_pending_seats(public_state)
            ]
        case Phase.BATTLES:
            return [
                pending_task
                for battle in public_state.open_battles
                for pending_task in _list_battle_tasks(public_state, battle)
            ]
        case Phase.CLOSING:
            return [
                PendingTask(seat, TaskType.CLOSE, public_state.turn)
                for seat in public_state.officials
            ]
        case Phase.OVER:
            return []


def list_seat_tasks(public_state: PublicState, seat: Audience) -> list[PendingTask]:
    """Return the tasks of `seat`, with `REPORT` last, since playing a battle may take weeks."""
    seat_tasks = [
        pending_task
        for pending_task in list_pending_tasks(public_state)
        if pending_task.seat == seat
    ]
    return sorted(seat_tasks, key=lambda pending_task: pending_task.task_type is TaskType.REPORT)


def get_pending_decisions(public_state: PublicState) -> list[Decision]:
    seats = dict.fromkeys(pending_task.seat for pending_task in list_pending_tasks(public_state))
    return [Decision(seat, list_seat_tasks(public_state, seat)[0].decision_key) for seat in seats]


def _iter_muster_tasks(public_state: PublicState) -> Iterator[PendingTask]:
    for seat in sorted(seat for side in Side for seat in public_state.list_players(side)):
        if not public_state.participants[seat].companies:
            yield PendingTask(seat, TaskType.REGISTER)
        elif public_state.get_force(seat).at is None and movement.list_deployment_zones(
            public_state, seat
        ):
            yield PendingTask(seat, TaskType.DEPLOY)
    yield PendingTask(
        public_state.organiser,
        TaskType.MUSTER if permissions.get_start_error(public_state) else TaskType.START,
    )


def _list_battle_tasks(public_state: PublicState, battle: Battle) -> list[PendingTask]:
    task_type, seats = TaskType.REPORT, [combatant.seat for combatant in battle.combatants]
    if battle.stage is BattleStage.ADJUST:
        task_type, seats = (
            TaskType.ADJUST,
            [combatant.seat for combatant in battle.pending_adjusters],
        )
    elif battle.stage is BattleStage.ELECT:
        task_type, seats = TaskType.ELECT, [battle.attacker.seat]
    elif battle.stage is BattleStage.CONFIRM and battle.reporter:
        task_type, seats = TaskType.CONFIRM, [battle.get_combatant(battle.reporter.enemy).seat]
    elif battle.stage is BattleStage.DISPUTED and public_state.list_neutral_officials(battle):
        task_type, seats = TaskType.SETTLE, public_state.list_neutral_officials(battle)
    return [PendingTask(seat, task_type, battle.number) for seat in seats]
