"""Which unit a leader accompanies."""

from collections.abc import Mapping

from engine.core.errors import IllegalOrderError
from engine.core.sides import Side
from engine.games.afrika.board import OFF_MAP
from engine.games.afrika.events import LeaderAssigned
from engine.games.afrika.orders import AssignLeader
from engine.games.afrika.state import PublicState
from engine.games.afrika.units import UnitIds
from engine.hexgrid.coordinates import Hex, compute_distance


def get_phase_origin(state: PublicState, unit_id: str) -> Hex:
    """Return the location at which the unit began this phase."""
    return state.phase_log.origins.get(unit_id, state.positions[unit_id])


def list_led_units(state: PublicState, unit_ids: UnitIds) -> UnitIds:
    """Return those of `unit_ids` that began the phase with a leader's escort among them."""
    escorts = [str(state.escorts[leader]) for leader in state.list_leaders(unit_ids)]
    origins = {get_phase_origin(state, escort) for escort in escorts}
    return tuple(unit for unit in unit_ids if get_phase_origin(state, unit) in origins)


def _is_jump(state: PublicState, escort: str, new_escort: str) -> bool:
    """Return whether the change is to another stack, even one that now shares the hex."""
    return (
        state.positions[new_escort] != state.positions[escort]
        or get_phase_origin(state, new_escort) != get_phase_origin(state, escort)
        or escort in state.phase_log.finished_ids
    )


def list_escort_options(state: PublicState, leader_id: str) -> UnitIds:
    """Return the units that the leader may join now. Changing within his stack is not a jump."""
    escort = state.escorts.get(leader_id)
    if escort is None or leader_id in state.absent_leaders:
        return ()
    leader = state.scenario.leaders[leader_id]
    has_jumped = leader_id in state.phase_log.jumped_leaders
    return tuple(
        unit.id
        for unit in state.list_units(leader.side)
        if unit.id != escort
        and leader.can_accompany(unit)
        and not (has_jumped and _is_jump(state, escort, unit.id))
    )


def build_assignment(state: PublicState, side: Side, order: AssignLeader) -> LeaderAssigned:
    """Return the event of `order`, or raise an `IllegalOrderError`."""
    leader, escort = state.scenario.leaders.get(order.leader), state.escorts.get(order.leader)
    if not leader or leader.side is not side or not escort or leader.id in state.absent_leaders:
        raise IllegalOrderError("That leader is not with your army.")
    if order.escort not in list_escort_options(state, leader.id):
        nation = f"{leader.escort_nation.capitalize()} " if leader.escort_nation else ""
        raise IllegalOrderError(
            f"{leader.name} can join another of your {nation}units, and jump once in a phase."
        )
    is_jump = _is_jump(state, escort, order.escort)
    return LeaderAssigned(leader.id, order.escort, "jumped" if is_jump else "changed")


def find_nearest_escort(state: PublicState, leader_id: str, location: Hex) -> str | None:
    """Return the nearest unit that the leader can accompany, preferring a fast, strong one."""
    leader, board = state.scenario.leaders[leader_id], state.scenario.board

    def get_distance(other: Hex) -> float:
        if other == location:
            return 0
        first, second = (board.entry_hex if at in OFF_MAP else at for at in (location, other))
        return compute_distance(first, second) + 0.5

    candidates = [unit for unit in state.list_units(leader.side) if leader.can_accompany(unit)]
    nearest = min(
        candidates,
        key=lambda it: (get_distance(state.positions[it.id]), -it.attack - it.movement),
        default=None,
    )
    return nearest.id if nearest else None


def list_relocations(
    state: PublicState, previous_positions: Mapping[str, Hex]
) -> list[LeaderAssigned]:
    """Return a new assignment for each leader whose escort has just been eliminated."""
    return [
        LeaderAssigned(
            leader, find_nearest_escort(state, leader, previous_positions[escort]), "stranded"
        )
        for leader, escort in state.escorts.items()
        if escort is not None
        and escort in previous_positions
        and escort not in state.positions
        and not has_left_game(state, leader)
    ]


def has_left_game(state: PublicState, leader_id: str) -> bool:
    is_absent = leader_id in state.absent_leaders
    return is_absent and state.scenario.leaders[leader_id].is_absence_permanent
