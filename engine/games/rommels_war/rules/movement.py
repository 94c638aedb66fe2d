"""Movement by land, air and sea: legal groups, destinations and error messages."""

from collections.abc import Iterable, Sequence

from engine.core.errors import IllegalOrderError
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import (
    Block,
    BlockKind,
    Side,
    are_all_aircraft,
    get_min_speed,
    has_troops,
)
from engine.games.rommels_war.event_recorder import RommelsWarRecorder
from engine.games.rommels_war.orders import Move, Ship
from engine.games.rommels_war.rules import routes, supply, turn
from engine.games.rommels_war.rules.routes import Routes
from engine.games.rommels_war.state import March
from engine.games.rommels_war.views import View

MAX_GROUP_SIZE = 4
MAX_SORTIE_SIZE = 2


def _explain_immobile(view: View, block: Block) -> str:
    if block.id in view.army.moved:
        return f"{block.face.label} has already moved this turn. Move another block."
    if block.face_up:
        return "A face-up fort never moves. Move the other blocks without it."
    return (
        f"{view.board.get_name(block.at)} is cut off, so blocks there cannot move. Open a line "
        f"to {view.board.get_name(view.board.bases[view.side])} with another group first."
    )


def list_movable_blocks(view: View) -> list[Block]:
    return _filter_movable(view, view.army.blocks.values()) if turn.can_move(view) else []


def _filter_movable(view: View, blocks: Iterable[Block]) -> list[Block]:
    moved = view.army.moved
    movable = [block for block in blocks if not (block.face_up or block.id in moved)]
    if view.public_state.isolated and (
        stranded := supply.list_immobile_locations(view.public_state)
    ):
        return [block for block in movable if block.at not in stranded]
    return movable


def find_legal_routes(view: View, group: Sequence[Block]) -> Routes:
    """Return every legal destination of a `group` of movable blocks, by land or air."""
    reachable = find_reachable_routes(view, group)
    legal = {**reachable}
    for destination, vias in reachable.items():
        if vias and find_entry_error(view, group, destination):
            del legal[destination]
    return legal


def find_reachable_routes(view: View, group: Sequence[Block]) -> Routes:
    """Return the destinations in range of `group`, ignoring the limits on entering a battle."""
    public_state, side, origin = view.public_state, view.side, group[0].at
    board, enemy = public_state.scenario.board, public_state.occupied[side.enemy]
    if public_state.isolated and supply.is_isolated(public_state, origin):
        if origin != board.port:
            return {board.port: ()}
        return routes.find_land_routes(board, origin, 1, 0, enemy)
    speed = get_min_speed(group)
    if speed == routes.AIR_RANGE and are_all_aircraft(group):
        return routes.find_air_routes(board, origin, public_state.occupied[side], enemy)
    return routes.find_land_routes(board, origin, speed, routes.ROAD_BONUS, enemy)


def find_entry_error(view: View, group: Sequence[Block], destination: str) -> str | None:
    for block in group:
        if block.disorganized:
            return "Disorganized blocks cannot enter an enemy location."
    if not (
        has_troops(group)
        or are_all_aircraft(group)
        or has_troops(view.army.get_blocks_at(destination))
    ):
        return "A fort enters a battle only with or after infantry, tanks, anti-tank or recon."
    if supply.is_isolated(view.public_state, group[0].at):
        return _find_sortie_error(view, group, destination)
    return None


def _find_sortie_error(view: View, group: Sequence[Block], destination: str) -> str | None:
    port = f"Isolated {view.board.get_name(view.board.port)}"
    if sum(block.face.kind is not BlockKind.AIR for block in group) > MAX_SORTIE_SIZE:
        return f"{port} attacks with at most {MAX_SORTIE_SIZE} ground blocks."
    if not any(march.sortie for march in view.public_state.turn_log.moves):
        return None
    sorties = [assault for assault in view.army.assaults if assault.march.sortie]
    if not sorties or sorties[0].march.to != destination:
        return f"{port} makes only one sortie a turn."
    if any(
        are_all_aircraft(view.army.get_blocks(sortie.blocks)) == are_all_aircraft(group)
        for sortie in sorties
    ):
        return f"{port} sends only one ground group and one air mission into its sortie."
    return None


def execute_move(recorder: RommelsWarRecorder, view: View, order: Move) -> None:
    turn.pay_for_move(recorder, view)
    group = _require_movable_group(view, order.blocks)
    vias = find_reachable_routes(view, group).get(order.to)
    if vias is None:
        view.require_location(order.to)
        raise _build_move_error(view, group, _explain_unreachable(view, group, order.to))
    if vias and (entry_error := find_entry_error(view, group, order.to)):
        raise _build_move_error(view, group, entry_error)
    if vias or order.via is not None:
        _require_valid_via(view, order, vias)
    origin = group[0].at
    sortie = supply.is_isolated(view.public_state, origin) if vias else False
    march = March(view.side, len(group), origin, order.to, order.via, False, sortie)
    recorder.record_event(e.Moved(march, order.blocks))


def _require_movable_group(view: View, ids: Sequence[str]) -> list[Block]:
    if not 1 <= len(ids) <= MAX_GROUP_SIZE:
        raise IllegalOrderError(f"A move takes 1 to {MAX_GROUP_SIZE} blocks, not {len(ids)}.")
    group = view.require_own_blocks(ids)
    for block in group:
        if block.at != group[0].at:
            raise IllegalOrderError(
                "A group starts from one location. Move each location's blocks separately."
            )
    if len(movable := _filter_movable(view, group)) < len(group):
        raise IllegalOrderError(
            _explain_immobile(view, next(block for block in group if block not in movable))
        )
    return group


def _require_valid_via(view: View, order: Move, vias: Sequence[str]) -> None:
    if not vias and order.via is not None:
        name = view.board.get_name(order.to)
        raise IllegalOrderError(
            f"The enemy is not in {name}, so the move needs no way in. Leave out via."
        )
    if vias and order.via not in vias:
        name = view.board.get_name(order.to)
        problem = "needs a way in" if order.via is None else "cannot come that way"
        raise IllegalOrderError(
            f"The move into {name} {problem}. Go via {view.board.format_names(vias)}."
        )


def _explain_unreachable(view: View, group: Sequence[Block], destination: str) -> str:
    board, origin = view.board, group[0].at
    if destination == origin:
        return "A move cannot end where it began."
    if supply.is_isolated(view.public_state, origin):
        step = "one link out of" if origin == board.port else "into"
        return f"Blocks on port supply may only step {step} {board.get_name(board.port)}."
    if are_all_aircraft(group):
        return (
            f"Aircraft fly {routes.AIR_RANGE} links. They use the road bonus only to join friends, "
            "and cross the enemy only to reach friends or a battle."
        )
    speed = get_min_speed(group)
    if destination in routes.find_land_routes(board, origin, speed, routes.ROAD_BONUS, frozenset()):
        return f"The enemy blocks the way to {board.get_name(destination)}."
    tracks = "one track" if speed == 1 else "two tracks"
    return (
        f"{board.get_name(destination)} is too far. At speed {speed} a group stops after {tracks}, "
        f"or {routes.ROAD_BONUS + speed} links in all."
    )


def _build_move_error(view: View, group: Sequence[Block], reason: str) -> IllegalOrderError:
    origin, reachable = group[0].at, find_legal_routes(view, group)
    options = (
        f"can reach {view.board.format_names(reachable)}" if reachable else "has nowhere to go"
    )
    sea_destination = find_sea_destination(view, origin)
    if sea_destination:
        options += f"; one block can go to {view.board.get_name(sea_destination)} by sea"
    return IllegalOrderError(f"{reason} From {view.board.get_name(origin)} this group {options}.")


def _get_opposite_port(view: View, origin: str) -> str | None:
    if view.own_side is not Side.ALLIED:
        return None
    board = view.board
    port, base = board.port, board.bases[Side.ALLIED]
    return base if origin == port else port if origin == base else None


def find_sea_destination(view: View, origin: str) -> str | None:
    """Return the port to which a block in `origin` can be shipped now, if any."""
    destination, public_state = _get_opposite_port(view, origin), view.public_state
    if destination is None or destination in public_state.stacks[Side.AXIS]:
        return None
    is_occupied = destination in public_state.occupied[view.side]
    if is_occupied or destination in supply.get_land_line(public_state, view.side):
        return destination
    return None


def execute_ship(recorder: RommelsWarRecorder, view: View, order: Ship) -> None:
    turn.pay_for_move(recorder, view)
    [block] = _require_movable_group(view, [order.block])
    board, destination = view.board, _get_opposite_port(view, block.at)
    if destination is None:
        ports = board.format_names([board.port, board.bases[Side.ALLIED]], "and")
        raise IllegalOrderError(
            f"Only the Allies ship blocks, and only between {ports}. Go by land."
        )
    if find_sea_destination(view, block.at) is None:
        raise IllegalOrderError(
            f"{board.get_name(destination)} cannot receive ships. It must be free of Axis blocks, "
            "and either "
            "hold an Allied block or have a land line."
        )
    recorder.record_event(
        e.Moved(March(view.side, 1, block.at, destination, by_sea=True), (block.id,))
    )
