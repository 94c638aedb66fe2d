"""The panel for entering a result: a player's report, or an official's ruling or correction."""

from collections.abc import Mapping, Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    ActionResult,
    Button,
    ButtonStyle,
    Navigate,
    Panel,
    Row,
    SelectMenu,
    SelectOption,
    SubmitOrder,
)
from bot.presentation.games.gazala import battle_formatting, standing
from bot.presentation.games.gazala.panels.common import (
    BUTTONS_PER_ROW,
    build_board_panel,
    is_order_allowed,
)
from engine.games.gazala import orders as o
from engine.games.gazala.battles import MAX_EXTRA_VP, Battle, BattleResult, BattleStage
from engine.games.gazala.forces import Side
from engine.games.gazala.rules import aftermath, results
from engine.games.gazala.views import View

_ORDER_TYPES_BY_VERB: Mapping[str, type[o.Report | o.Settle | o.Correct]] = {
    "report": o.Report,
    "settle": o.Settle,
    "correct": o.Correct,
}
_DRAW_TOKEN = "draw"


def encode_result(result: BattleResult) -> str:
    numbers = result.platoons_lost, result.axis_extra, result.allied_extra
    return "-".join(map(str, (result.winner or _DRAW_TOKEN, *numbers)))


def decode_result(text: str) -> BattleResult:
    winner, *numbers = text.split("-")
    return BattleResult(None if winner == _DRAW_TOKEN else Side(winner), *map(int, numbers))


def _is_verb_allowed(view: View, verb: str, battle: Battle) -> bool:
    """Return whether the viewer may use `verb`. An opponent's report must be answered first."""
    must_answer = battle.stage is BattleStage.CONFIRM and is_order_allowed(view, o.Confirm, battle)
    return is_order_allowed(view, _ORDER_TYPES_BY_VERB[verb], battle) and not must_answer


def build_result_rows(view: View, battle: Battle) -> list[Row]:
    """Return a control for each score, if the viewer may report, settle or correct `battle`."""
    verb = next((verb for verb in _ORDER_TYPES_BY_VERB if _is_verb_allowed(view, verb, battle)), "")
    if not verb:
        return []
    public_state, action = view.public_state, encode_action("result", verb, battle.number)
    win_count = len(public_state.pack.scores.wins)
    result_groups = [
        *([BattleResult(side, lost) for lost in range(win_count)] for side in Side),
        [BattleResult(None)],
    ]
    option_groups = [
        [
            SelectOption(
                battle_formatting.format_score(public_state, result), encode_result(result)
            )
            for result in group
        ]
        for group in result_groups
    ]
    if win_count > BUTTONS_PER_ROW:
        options = [option for group in option_groups for option in group]
        return [SelectMenu(f"{verb.capitalize()} the result…", action, options)]
    # Only a row's first label names the winner, so that the row fits a phone's width.
    return [
        [
            Button(
                option.label.split()[-1] if index else option.label.replace(" win ", " "),
                encode_action(action, option.value),
            )
            for index, option in enumerate(group)
        ]
        for group in option_groups
    ]


def build_step_panel(view: View, step: Sequence[str]) -> Panel | None:
    match step:
        case ["result", verb, battle_number, text]:
            battle = view.public_state.get_battle(int(battle_number))
            if _is_verb_allowed(view, verb, battle):
                return _build_review_panel(view, verb, battle, decode_result(text))
    return None


def _build_review_panel(view: View, verb: str, battle: Battle, result: BattleResult) -> Panel:
    public_state = view.public_state
    axis_vp, allied_vp = results.compute_vp(public_state.pack, result)
    lines = [
        f"**{battle_formatting.format_title(public_state, battle)}: "
        f"{battle_formatting.format_score(public_state, result)}**",
        f"The Axis earns {axis_vp} VP, and the Commonwealth {allied_vp}.",
        standing.format_result_effect(public_state, battle, result),
        _format_submit_effect(view, verb, battle, result),
        "**Next:** add any VP of the mission's own, or go **Back**."
        if result == battle.result
        else f"**Next:** add any VP of the mission's own, then **{verb.capitalize()} it**.",
    ]
    action_arguments = (verb, battle.number, encode_result(result))
    rows: list[Row] = [
        SelectMenu(
            f"{side.label} mission VP…",
            encode_action("extra", *action_arguments, side),
            [
                SelectOption(
                    f"{side.label}: {vp or 'no'} mission VP", str(vp), is_selected=vp == extra_vp
                )
                for vp in range(MAX_EXTRA_VP + 1)
            ],
        )
        for side, extra_vp in zip(Side, (result.axis_extra, result.allied_extra), strict=True)
    ]
    style = ButtonStyle.SUCCESS if verb == "report" else ButtonStyle.DANGER
    submit_button = Button(
        f"{verb.capitalize()} it",
        encode_action("give", *action_arguments),
        style,
        result != battle.result,
    )
    back_button = Button("Back", encode_action("battle", battle.number))
    return build_board_panel(view, lines, [*rows, [submit_button, back_button]])


def _format_submit_effect(view: View, verb: str, battle: Battle, result: BattleResult) -> str:
    if verb == "report":
        matches_opponent_report = battle.report == result and battle.reporter is not view.side
        if matches_opponent_report:
            return "Your opponent has reported the same, so it will stand at once."
        return "It stands once your opponent confirms it."
    if battle.result is None:
        return "⚖️ Your ruling is announced, and stands without either player's agreement."
    if battle.result == result:
        return "That is the result as it stands."
    text = (
        f"⚖️ This replaces {battle_formatting.format_score(view.public_state, battle.result)}, and "
        "is announced."
    )
    if (result.winner is battle.attacker.side) != aftermath.has_attacker_won(battle):
        text += (
            " The zone changes hands, so the turn ends afresh, and **any orders for the next "
            "turn are void.**"
        )
    return text


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult | None:
    match action:
        case ["extra", verb, battle_number, text, side]:
            result, vp = decode_result(text), int(values[0])
            if side == Side.AXIS:
                return Navigate(
                    encode_action(
                        "result", verb, battle_number, encode_result(result._replace(axis_extra=vp))
                    )
                )
            return Navigate(
                encode_action(
                    "result", verb, battle_number, encode_result(result._replace(allied_extra=vp))
                )
            )
        case ["give", verb, battle_number, text]:
            return SubmitOrder(_ORDER_TYPES_BY_VERB[verb](int(battle_number), decode_result(text)))
    return None
