"""The panel before the start: joining, deploying, and starting the campaign."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    ActionResult,
    Button,
    ButtonStyle,
    Panel,
    Row,
    SelectMenu,
    SelectOption,
    SubmitOrder,
)
from bot.presentation.games.gazala import formatting, standing
from bot.presentation.games.gazala.panels import company_panel
from bot.presentation.games.gazala.panels.common import (
    BACK_BUTTON,
    STALE_ACTION_RESULT,
    WAIT_PROMPT,
    build_board_panel,
    build_choice_rows,
    get_zone_index,
    get_zone_key,
    is_order_allowed,
)
from engine.core.game import Seat
from engine.core.text import join_words
from engine.games.gazala import orders as o
from engine.games.gazala.forces import MAX_PLAYERS_PER_SIDE, Side
from engine.games.gazala.rules import movement, supply
from engine.games.gazala.rules.permissions import get_start_error
from engine.games.gazala.state import Phase
from engine.games.gazala.views import View
from engine.games.gazala.zones import ZoneKind

MAX_ZONE_BUTTONS = 18
DEPLOY_STEP = "deploying"
_BOX_MARK, _UNSUPPLIED_MARK = "🛡️", "⚠️"
_ZONE_HINTS = {
    _BOX_MARK: f"{_BOX_MARK} marks a box, which is fortified and always in supply.",
    _UNSUPPLIED_MARK: (
        f"{_UNSUPPLIED_MARK} marks a zone that is out of supply after turn 1, until an Axis force "
        "marches there through the minefield. Out of supply, you cannot attack."
    ),
}


def build_overview(view: View, seat: Seat, footer: Sequence[Row]) -> Panel:
    public_state = view.public_state
    free_zones = movement.list_deployment_zones(public_state, seat)
    if free_zones and not public_state.get_force(seat).at:
        return _build_deployment_panel(view, free_zones, footer)
    lines = [
        standing.format_goal(public_state),
        *(_format_side_roster(view, side) for side in Side),
    ]
    buttons = []
    if is_order_allowed(view, o.Start):
        buttons.append(Button("Start the campaign", "starting", ButtonStyle.SUCCESS))
    if view.side is None and is_order_allowed(view, o.Enlist):
        buttons += [
            Button(f"Join the {side.label}", encode_action("join", side))
            for side in Side
            if len(public_state.list_players(side)) < MAX_PLAYERS_PER_SIDE
        ]
    if len(free_zones) > 1:
        buttons.append(Button("Deploy elsewhere", DEPLOY_STEP))
    return build_board_panel(view, [*lines, *_format_next_step(view, seat)], [buttons, *footer])


def _format_next_step(view: View, seat: Seat) -> list[str]:
    public_state = view.public_state
    if register_prompt := company_panel.format_register_prompt(view):
        return [register_prompt]
    if view.side is None:
        status = "You need not play to run the campaign."
    elif public_state.get_force(seat).at:
        location = formatting.format_force_location(public_state, seat)
        status = f"✅ **You are ready,** {location}. **Companies** adds more lists."
    else:
        status = "✅ **You are ready.** Every zone is taken, so your force will enter from reserve."
    if is_order_allowed(view, o.Start):
        return [status, "**Next:** tap **Start the campaign** once everyone has deployed (✓)."]
    reason = get_start_error(public_state) or "The organiser starts the campaign."
    return [f"{status} {reason}", WAIT_PROMPT]


def _build_deployment_panel(view: View, free_zones: Sequence[str], footer: Sequence[Row]) -> Panel:
    options = [
        SelectOption(_format_zone_label(view, zone), str(get_zone_index(view, zone)))
        for zone in free_zones
    ]
    lines = [
        f"-# {hint}"
        for mark, hint in _ZONE_HINTS.items()
        if any(option.label.startswith(mark) for option in options)
    ]
    if view.side is Side.ALLIED:
        lines.append(
            f"-# You cannot move until turn {movement.FIXED_TURN_COUNT + 1}. If the Axis attacks "
            "an empty zone, one of your team plays its garrison."
        )
    lines += [
        *(_format_side_roster(view, side) for side in Side),
        "**Next:** choose the zone where your force starts. You can change it until the start.",
    ]
    rows = build_choice_rows(
        SelectMenu("Deploy at…", "deploy", options), MAX_ZONE_BUTTONS, ButtonStyle.PRIMARY
    )
    return build_board_panel(view, lines, [*rows, *footer])


def _format_side_roster(view: View, side: Side) -> str:
    public_state = view.public_state
    players = [
        formatting.format_player_name(view, seat)
        + (" ✓" if public_state.get_force(seat).at else "")
        for seat in public_state.list_players(side)
    ]
    return f"- {side.label}: {', '.join(players) or 'nobody yet'}"


def _format_zone_label(view: View, key: str) -> str:
    zone = view.public_state.map.zones_by_key[key]
    if zone.starts and key not in supply.find_connected_zones(view.public_state, Side.AXIS):
        return f"{_UNSUPPLIED_MARK} {zone.name}"
    return f"{_BOX_MARK} {zone.name}" if zone.kind is ZoneKind.BOX else zone.name


def build_step_panel(view: View, step: Sequence[str]) -> Panel | None:
    if list(step) == [DEPLOY_STEP] and view.seat is not None and is_order_allowed(view, o.Deploy):
        current_zone = view.public_state.get_force(view.seat).at
        zones = movement.list_deployment_zones(view.public_state, view.seat)
        other_zones = [zone for zone in zones if zone != current_zone]
        return _build_deployment_panel(view, other_zones, [[BACK_BUTTON]]) if other_zones else None
    if list(step) != ["starting"] or not is_order_allowed(view, o.Start):
        return None
    public_state = view.public_state
    players = [seat for side in Side for seat in public_state.list_players(side)]
    undeployed_names = [
        formatting.format_player_name(view, seat)
        for seat in players
        if not public_state.get_force(seat).at
    ]
    lines = [
        "**Start the campaign?** This opens turn 1, and cannot be undone. Nobody can then change "
        "sides, deploy or withdraw a company, and a newcomer needs `/campaign admit`.",
        f"Not deployed, and so starting in reserve: {join_words(undeployed_names)}."
        if undeployed_names
        else None,
        "-# You cannot rule on a battle that you fight in, so name a deputy with `/campaign "
        "deputy`, now or later."
        if view.side and len(public_state.officials) == 1
        else None,
    ]
    return build_board_panel(
        view, lines, [[Button("Start", "start", ButtonStyle.SUCCESS), BACK_BUTTON]]
    )


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult | None:
    match action:
        case ["deploy", *arguments]:
            return SubmitOrder(o.Deploy(get_zone_key(view, [*arguments, *values][0])))
        case ["join", side]:
            # After the start a team has secret orders, so joining requires `/campaign admit`.
            return (
                SubmitOrder(o.Enlist(side))
                if view.public_state.phase is Phase.MUSTER
                else STALE_ACTION_RESULT
            )
        case ["start"]:
            return SubmitOrder(o.Start())
    return None
