"""The footer: the German dice, the staff orders and the legend."""

from collections.abc import Iterator
from functools import cache

from bot.presentation.games.solo_chq.rendering.board_model import MarkerActivity
from bot.presentation.games.solo_chq.rendering.icons import render_activity_icon, render_unit_icon
from bot.presentation.games.solo_chq.rendering.regions import FOOTER_BOX, LEGEND_BOX
from bot.presentation.rendering import palette
from bot.presentation.rendering.canvas import Canvas, PlacedSprite, Sprite, lay_out_row, render_text
from bot.presentation.rendering.legend_layout import LegendLayout
from bot.presentation.rendering.palette import SIDE_COLOURS
from engine.games.solo_chq.state import CommandDice, PublicState
from engine.games.solo_chq.value_types import LOST_POINTS, WILD_FACE

DIE_SIZE = 48
PIP_OFFSETS = {
    2: (1 - 1j, -1 + 1j),
    3: (1 - 1j, 0, -1 + 1j),
    4: (1 - 1j, -1 + 1j, 1 + 1j, -1 - 1j),
    5: (1 - 1j, -1 + 1j, 1 + 1j, -1 - 1j, 0),
}
CHAINS_LEFT, WILD_DICE_LEFT, STAFF_LEFT = 14, 700, 970
"""The x coordinate of each part of the footer."""
LEGEND = LegendLayout(LEGEND_BOX, row_count=1, font_size=38)


def place_footer(public_state: PublicState) -> Iterator[PlacedSprite]:
    command = public_state.command
    yield from _place_chains(command)
    yield from _place_counter("Wild dice", command.wild_count if command else 0, WILD_DICE_LEFT)
    yield from _place_counter("Staff orders", public_state.staff, STAFF_LEFT)
    yield from _place_legend()


def _place_chains(command: CommandDice | None) -> Iterator[PlacedSprite]:
    """Yield the chains' sprites, pale if played or lost to a double command failure."""
    (heading,) = lay_out_row([_render_heading("German dice")], FOOTER_BOX, CHAINS_LEFT, 0)
    yield heading
    left, dice = heading.box.right + 12, command.german_roll.dice if command else ()
    unplayed_faces = (
        {chain.face for chain in command.chains} if command and command.dice_left else set()
    )
    faces = sorted(set(dice) - {1, WILD_FACE})
    for face in faces:
        chain = lay_out_row(
            [_render_die(face, face in unplayed_faces)] * dice.count(face), FOOTER_BOX, left, 1
        )
        yield from chain
        left = chain[-1].box.right + 16
    if not faces:
        yield from lay_out_row(
            [render_text("none" if command else "not rolled", 36, palette.EARTH)],
            FOOTER_BOX,
            left,
            0,
        )


def _place_counter(heading: str, count: int, left: int) -> list[PlacedSprite]:
    count_sprite = render_text(str(count), 56, palette.INK if count else palette.EARTH)
    return lay_out_row([_render_heading(heading), count_sprite], FOOTER_BOX, left, 10)


@cache
def _place_legend() -> list[PlacedSprite]:
    samples = (
        (render_activity_icon(MarkerActivity.ACTING), "acting now"),
        (render_activity_icon(MarkerActivity.ACTIVATED), "has acted"),
        (render_unit_icon(1), "disruption points"),
        (render_unit_icon(LOST_POINTS), "unit lost"),
    )
    return list(LEGEND.lay_out_entries(LEGEND.render_entry(*sample) for sample in samples))


def _render_heading(text: str) -> Sprite:
    return render_text(text, 36, palette.UMBER)


@cache
def _render_die(face: int, is_unplayed: bool) -> Sprite:
    axis_colours, canvas = SIDE_COLOURS["axis"], Canvas(DIE_SIZE, DIE_SIZE)
    body_colour, pip_colour = (
        (axis_colours.dark, palette.PAPER)
        if is_unplayed
        else (axis_colours.face, axis_colours.edge)
    )
    canvas.draw_rectangle((0, 0, DIE_SIZE, DIE_SIZE), body_colour, 8)
    for pip in PIP_OFFSETS[face]:
        canvas.draw_circle(canvas.centre + 12 * pip, 5.4, pip_colour)
    return canvas.to_sprite()
