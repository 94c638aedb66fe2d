"""A player's companies: registering, withdrawing and reorganizing them."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    ActionResult,
    Button,
    ButtonStyle,
    Modal,
    Navigate,
    Panel,
    Row,
    SubmitOrder,
    TextInput,
)
from bot.presentation.games.gazala import formatting, parsing
from bot.presentation.games.gazala.panels.common import (
    BACK_BUTTON,
    STALE_ACTION_RESULT,
    build_board_panel,
    is_order_allowed,
    split_into_rows,
)
from bot.presentation.messages.escaping import strip_control_characters
from engine.core.bidi import isolate_text
from engine.core.errors import InvalidInputError
from engine.core.text import join_words
from engine.games.gazala import orders as o
from engine.games.gazala.forces import (
    MAX_COMPANIES_PER_PLAYER,
    REORGANIZATION_COST,
    Company,
    CompanyType,
)
from engine.games.gazala.rules.muster import MAX_COMPANY_NAME_LENGTH
from engine.games.gazala.rules.permissions import get_permission_error
from engine.games.gazala.state import Phase
from engine.games.gazala.views import View

MAX_PLACEHOLDER_LENGTH = 100


def _get_viewer_companies(view: View) -> tuple[Company, ...]:
    return view.public_state.get_participant(view.seat).companies


def build_buttons(view: View) -> list[Button]:
    if not is_order_allowed(view, o.Register):
        return []
    if _get_viewer_companies(view):
        return [Button("Companies", "companies")]
    return [Button("Register a company", "register", ButtonStyle.PRIMARY)]


def format_register_prompt(view: View) -> str | None:
    """Return the prompt for a player who has no company, or None for anyone else."""
    if not is_order_allowed(view, o.Register) or _get_viewer_companies(view):
        return None
    return "**Next:** tap **Register a company** to enter an army list that you can field."


def build_step_panel(view: View, step: Sequence[str]) -> Panel | None:
    match step:
        case ["companies"] if is_order_allowed(view, o.Register):
            return _build_companies_panel(view)
        case ["reorganize", turn, company_index, company_type, points] if int(company_index) < len(
            _get_viewer_companies(view)
        ):
            if int(turn) == view.public_state.turn and is_order_allowed(view, o.Reorganize):
                return _build_reorganize_panel(
                    view, int(company_index), CompanyType(company_type), int(points)
                )
    return None


def _build_companies_panel(view: View) -> Panel:
    public_state, companies = view.public_state, _get_viewer_companies(view)
    assert view.seat is not None
    lines = [
        "**Your companies.** Each battle draws one of them by lot.",
        *formatting.format_company_list(public_state, view.seat),
    ]
    rows: list[Row] = []
    if is_order_allowed(view, o.Withdraw):
        rows = _build_company_rows(companies, "Withdraw", "withdraw")
    elif is_order_allowed(view, o.Reorganize):
        lines.append(
            f"-# Reorganizing changes a list, for {REORGANIZATION_COST} of your side's VP."
        )
        action = encode_action("pick-company", public_state.turn)
        rows = _build_company_rows(companies, "Reorganize", action)
    elif public_state.phase is Phase.ORDERS:
        lines.append(f"-# {get_permission_error(public_state, view.seat, o.Reorganize)}")
    if public_state.phase is Phase.MUSTER:
        lines.append("-# Registering a name again replaces that company.")
    else:
        lines.append("-# A company that you register now cannot be withdrawn.")
    register_button = Button(
        "Register a company",
        "register",
        ButtonStyle.PRIMARY,
        len(companies) < MAX_COMPANIES_PER_PLAYER,
    )
    return build_board_panel(view, lines, [*rows, [register_button, BACK_BUTTON]])


def _build_company_rows(companies: Sequence[Company], verb: str, action: str) -> list[Row]:
    return split_into_rows(
        [
            Button(
                f"{verb} {isolate_text(strip_control_characters(company.name))}",
                encode_action(action, index),
            )
            for index, company in enumerate(companies)
        ]
    )


def _build_reorganize_panel(
    view: View, company_index: int, company_type: CompanyType, points: int
) -> Panel:
    public_state, old_company = view.public_state, _get_viewer_companies(view)[company_index]
    assert view.side is not None
    points = min(points, public_state.points_limit)
    lines = [
        f"**Reorganize {formatting.format_company_name(old_company.name)}?**",
        f"- Now: {formatting.format_company_details(old_company)}",
        "- After: "
        + formatting.format_company_details(old_company._replace(arm=company_type, points=points)),
        f"You may then rewrite its combat and weapons platoons. It spends {REORGANIZATION_COST} "
        f"of your side's {public_state.compute_vp(view.side)} VP, and cannot be undone.",
    ]
    action_arguments = (public_state.turn, company_index)
    type_buttons = [
        Button(f"Make it {candidate}", encode_action("arm", *action_arguments, points, candidate))
        for candidate in CompanyType
        if candidate is not company_type
    ]
    buttons = [
        Button(
            f"Spend {REORGANIZATION_COST} VP",
            encode_action("spend", *action_arguments, company_type, points),
            ButtonStyle.DANGER,
        ),
        Button(
            "Change the points", encode_action("points", *action_arguments, company_type, points)
        ),
        Button("Back", "companies"),
    ]
    return build_board_panel(view, lines, [type_buttons, buttons])


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult | None:
    match action:
        case ["register"]:
            return (
                _build_register_modal(view)
                if is_order_allowed(view, o.Register)
                else STALE_ACTION_RESULT
            )
        case ["registered"]:
            name, company_type, points, nationality = values
            name = strip_control_characters(" ".join(name.split()))
            return SubmitOrder(
                o.Register(
                    name,
                    parsing.normalise_company_type(company_type),
                    parsing.parse_points(points),
                    nationality,
                )
            )
        case ["withdraw"]:
            return SubmitOrder(o.Withdraw(values[0]))
        case ["withdraw", company_index]:
            companies = _get_viewer_companies(view)
            return (
                SubmitOrder(o.Withdraw(companies[int(company_index)].name))
                if int(company_index) < len(companies)
                else STALE_ACTION_RESULT
            )
        case ["pick-company", turn, *arguments]:
            [company_index] = [*arguments, *values]
            old_company = _get_viewer_companies(view)[int(company_index)]
            return Navigate(
                encode_action(
                    "reorganize", turn, company_index, old_company.arm, old_company.points
                )
            )
        case ["arm", turn, company_index, points, *arguments]:
            [company_type] = [*arguments, *values]
            return Navigate(encode_action("reorganize", turn, company_index, company_type, points))
        case ["points", turn, company_index, company_type, points]:
            text_input = _build_points_input(view, int(points))
            return Modal(
                "Reorganize",
                encode_action("repointed", turn, company_index, company_type),
                [text_input],
            )
        case ["repointed", turn, company_index, company_type]:
            if (
                not 1
                <= (new_points := parsing.parse_points(values[0]))
                <= view.public_state.points_limit
            ):
                raise InvalidInputError(
                    f"Give the company from 1 to {view.public_state.points_limit:,} points."
                )
            return Navigate(
                encode_action("reorganize", turn, company_index, company_type, new_points)
            )
        case ["spend", turn, company_index, company_type, points]:
            return SubmitOrder(
                o.Reorganize(
                    int(turn),
                    _get_viewer_companies(view)[int(company_index)].name,
                    company_type,
                    int(points),
                )
            )
    return None


def _build_points_input(view: View, points: int) -> TextInput:
    return TextInput(
        f"Points, up to {view.public_state.points_limit:,}", default=str(points), max_length=20
    )


def _build_register_modal(view: View) -> Modal:
    assert view.side is not None
    nationalities, companies = (
        view.public_state.pack.get_nationalities(view.side),
        _get_viewer_companies(view),
    )
    inputs = [
        TextInput("Name", "Whatever you call this list", max_length=MAX_COMPANY_NAME_LENGTH),
        TextInput("Type", join_words(CompanyType, "or").capitalize(), max_length=40),
        _build_points_input(view, view.public_state.points_limit),
        TextInput(
            "Nationality",
            join_words(nationalities, "or")[:MAX_PLACEHOLDER_LENGTH],
            companies[-1].nationality if companies else "",
            max_length=40,
        ),
    ]
    return Modal("Register a company", "registered", inputs)
