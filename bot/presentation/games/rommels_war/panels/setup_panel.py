"""The panel before turn 1: the bid, the mulligan and the placement."""

from collections.abc import Sequence

from bot.presentation.action_codec import encode_action
from bot.presentation.components import (
    ActionResult,
    Button,
    ButtonStyle,
    Navigate,
    Panel,
    SubmitOrder,
)
from bot.presentation.games.rommels_war.panels import tips
from bot.presentation.games.rommels_war.panels.common import (
    StepContent,
    build_board_panel,
    format_prompt,
)
from bot.presentation.games.rommels_war.panels.layout import ButtonGroup, lay_out_rows
from engine.core.text import format_count
from engine.games.rommels_war.ai.opening import choose_placement
from engine.games.rommels_war.blocks import Side, format_blocks, get_block_ids, sort_blocks
from engine.games.rommels_war.orders import Bid, Mulligan, Place
from engine.games.rommels_war.rules.setup import MAX_BID
from engine.games.rommels_war.state import Question
from engine.games.rommels_war.views import View


def build_step(view: View, step: Sequence[str]) -> Panel:
    match view.question, step:
        case Question.BID, ["bid", side, block_count]:
            content = _build_bid_content(view, Bid(Side(side), int(block_count)))
        case Question.BID, _:
            content = _build_bid_content(view, None)
        case Question.MULLIGAN, _:
            content = _build_mulligan_content(view)
        case _, ["place", permutation, *slots]:
            return _build_placement_step(view, permutation, int(slots[0]) if slots else None)
        case _:
            return _build_placement_step(view, _get_default_permutation(view), None)
    return _build_setup_panel(view, content)


def handle_action(view: View, action: Sequence[str], values: Sequence[str]) -> ActionResult:
    match [*action, *values]:
        case ["offer", *bid]:
            return Navigate(encode_action("bid", *bid))
        case ["seal", side, block_count]:
            return SubmitOrder(Bid(Side(side), int(block_count)))
        case ["mulligan", answer]:
            return SubmitOrder(Mulligan(answer == "yes"))
        case ["swap", permutation, slot]:
            return Navigate(encode_action("place", permutation, slot))
        case ["swap", permutation, slot, digit]:
            return Navigate(encode_action("place", _swap_digits(permutation, int(slot), digit)))
        case ["deploy", permutation]:
            hand = sort_blocks(view.army.hand)
            return SubmitOrder(Place(tuple(hand[int(digit)].id for digit in permutation)))
        case _:
            return Navigate(encode_action(*action))


def _build_setup_panel(view: View, content: StepContent, highlights: Sequence[str] = ()) -> Panel:
    *groups, footer = content.groups
    footer = ButtonGroup([*footer.buttons, *tips.build_tutorial_buttons(view)])
    return build_board_panel(
        view, [*tips.format_goals(view), *content.lines], lay_out_rows(*groups, footer), highlights
    )


def _build_bid_content(view: View, bid: Bid | None) -> StepContent:
    groups = [
        ButtonGroup(
            [
                Button(
                    f"{side.noun} for {block_count}",
                    encode_action("offer", side, block_count),
                    ButtonStyle.PRIMARY if Bid(side, block_count) == bid else ButtonStyle.SECONDARY,
                )
                for block_count in range(MAX_BID + 1)
            ]
        )
        for side in Side
    ]
    lines = [
        "**The bids tied. Bid again:** a second tie is settled by lot."
        if view.public_state.bids_tied
        else "**Bid for a side**, in secret.",
        "The higher bid takes its side. The other player then draws that many blocks early, "
        "one a turn from turn 2.",
    ]
    if bid is None:
        return StepContent([*lines, format_prompt("Choose a bid.")], [*groups, ButtonGroup([])])
    lines += [
        f"If your bid wins, you play the {bid.side.noun} and your opponent gets "
        f"{format_count(bid.blocks, 'block')} early.",
        format_prompt("Press **Seal the bid**. It cannot be undone."),
    ]
    action = encode_action("seal", bid.side, bid.blocks)
    return StepContent(
        lines, [*groups, ButtonGroup([Button("Seal the bid", action, ButtonStyle.SUCCESS)])]
    )


def _build_mulligan_content(view: View) -> StepContent:
    lines = [
        f"Your opening blocks: **{format_blocks(view.army.hand)}**.",
        "You may set them all aside, once, and must then keep the ones that you draw instead. "
        "Your opponent is not told.",
        format_prompt("Press **Keep them** or **Draw again**."),
    ]
    buttons = [
        Button("Keep them", encode_action("mulligan", "no"), ButtonStyle.SUCCESS),
        Button("Draw again", encode_action("mulligan", "yes"), ButtonStyle.DANGER),
    ]
    return StepContent(lines, [ButtonGroup(buttons)])


def _swap_digits(permutation: str, slot: int, digit: str) -> str:
    """Return `permutation` with `digit` at index `slot`, and the displaced digit in its stead."""
    old_digit = permutation[slot]
    return permutation.translate(str.maketrans(old_digit + digit, digit + old_digit))


def _get_default_permutation(view: View) -> str:
    """Return the computer's placement, which risks only the cheapest blocks near the enemy."""
    hand_ids = get_block_ids(sort_blocks(view.army.hand))
    return "".join(str(hand_ids.index(block_id)) for block_id in choose_placement(view).blocks)


def _build_placement_step(view: View, permutation: str, selected_slot: int | None) -> Panel:
    """Show a placement, of which `selected_slot` is the first half of a swap.

    `permutation` has a digit for each starting location: its block's index in the ranked hand.
    """
    hand, locations = sort_blocks(view.army.hand), view.public_state.scenario.starts[view.side]
    blocks = [
        hand[int(digit)]._replace(at=location)
        for location, digit in zip(locations, permutation, strict=True)
    ]
    buttons = []
    for slot, block in enumerate(blocks):
        label = f"{view.board.get_name(block.at)}: {block.face.label}"
        if selected_slot is None:
            buttons.append(Button(label, encode_action("swap", permutation, slot)))
        else:
            action = encode_action("swap", permutation, selected_slot, permutation[slot])
            style = ButtonStyle.PRIMARY if slot == selected_slot else ButtonStyle.SECONDARY
            buttons.append(Button(label, action, style))
    prompt = (
        "Press **Place them**, or tap two blocks to swap them."
        if selected_slot is None
        else f"Tap the block to swap with {blocks[selected_slot].face.label}."
    )
    place_button = Button("Place them", encode_action("deploy", permutation), ButtonStyle.SUCCESS)
    content = StepContent(
        [
            "**Place your blocks,** face down. Those near the enemy may be cut off and lost.",
            format_prompt(prompt),
        ],
        [ButtonGroup(buttons), ButtonGroup([place_button])],
    )
    # Only the buttons show the placement, so that a swap keeps the picture.
    return _build_setup_panel(view, content, locations)
