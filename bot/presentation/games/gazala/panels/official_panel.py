"""The panels for the officials' settings, and for closing the campaign."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    ActionResult,
    Button,
    ButtonStyle,
    Modal,
    Panel,
    Row,
    SelectMenu,
    SelectOption,
    SubmitOrder,
    TextInput,
)
from bot.presentation.games.gazala import formatting, parsing
from bot.presentation.games.gazala.panels.common import (
    BACK_BUTTON,
    STALE_ACTION_RESULT,
    WAIT_PROMPT,
    build_board_panel,
    is_order_allowed,
)
from engine.games.gazala import orders as o
from engine.games.gazala.forces import Side
from engine.games.gazala.rules.roster import MAX_LINK_LENGTH
from engine.games.gazala.state import PublicState
from engine.games.gazala.views import View


def build_buttons(view: View) -> list[Button]:
    return [Button("Organise", "organise")] if is_order_allowed(view, o.SetLimit) else []


def build_step_panel(view: View, step: Sequence[str]) -> Panel | None:
    if list(step) != ["organise"] or not is_order_allowed(view, o.SetLimit):
        return None
    public_state, missions = view.public_state, view.public_state.pack.missions.names
    deputy = (
        formatting.format_player_name(view, public_state.officials[-1])
        if len(public_state.officials) > 1
        else "nobody yet"
    )
    lines = [
        "**Running the campaign**",
        f"- The limit is {formatting.format_points(public_state.points_limit)}. A larger company "
        "fights cut to it.",
        f"- {len(public_state.mission_links)} of {len(missions)} missions have a link, which "
        "briefings show.",
        f"- The deputy, who rules on the organiser's own battles, is {deputy}.",
        "To hurry, settle or correct a battle, open it from the overview or **Last battles**.",
        "-# `/campaign` has `deadline`, `deputy`, `substitute`, `admit`, `remove` and `cancel`.",
    ]
    options = [
        SelectOption(name, str(index), public_state.mission_links.get(name))
        for index, name in enumerate(missions)
    ]
    rows: list[Row] = [
        SelectMenu("Link a mission…", "link", options),
        [Button("Points limit", "limit"), BACK_BUTTON],
    ]
    return build_board_panel(view, lines, rows)


def build_closing_panel(view: View, footer: Sequence[Row]) -> Panel:
    public_state = view.public_state
    assert public_state.verdict is not None
    lines = [
        f"🏁 **{formatting.format_verdict(public_state, public_state.verdict)}**",
        "The last results can be corrected until an official closes the campaign, or both sides "
        "accept the verdict. That is final, and posts its history.",
        *(f"The {side.label} has accepted." for side in public_state.accepted_sides),
    ]
    label = "Close the campaign" if view.seat in public_state.officials else "Accept the verdict"
    lines.append(
        f"**Next:** check the **Last battles**, then **{label}**."
        if is_order_allowed(view, o.Close)
        else WAIT_PROMPT
    )
    close_buttons = [
        Button(label, encode_action("close", _encode_verdict(public_state)), ButtonStyle.SUCCESS)
    ]
    return build_board_panel(
        view, lines, [close_buttons if is_order_allowed(view, o.Close) else [], *footer]
    )


def _encode_verdict(public_state: PublicState) -> str:
    """Return a token for the verdict and VP, so that a button is stale after a correction."""
    verdict = (
        (public_state.verdict.side, public_state.verdict.ground) if public_state.verdict else ()
    )
    return "_".join(map(str, (public_state.turn, *verdict, *map(public_state.compute_vp, Side))))


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult | None:
    public_state = view.public_state
    match action:
        case ["limit"]:
            text_input = TextInput(
                "The most points for a company",
                default=str(public_state.points_limit),
                max_length=20,
            )
            return Modal("Points limit", "limited", [text_input])
        case ["limited"]:
            return SubmitOrder(o.SetLimit(parsing.parse_points(values[0])))
        case ["link"]:
            mission = public_state.pack.missions.names[int(values[0])]
            url = public_state.mission_links.get(mission, "")[:MAX_LINK_LENGTH]
            label = "Its web address, or nothing for no link"
            text_input = TextInput(label, "https://", url, MAX_LINK_LENGTH, required=False)
            return Modal(mission, encode_action("linked", values[0]), [text_input])
        case ["linked", mission_index]:
            return SubmitOrder(
                o.Link(public_state.pack.missions.names[int(mission_index)], values[0])
            )
        case ["close", verdict_token]:
            return (
                SubmitOrder(o.Close(public_state.turn))
                if verdict_token == _encode_verdict(public_state)
                else STALE_ACTION_RESULT
            )
    return None
