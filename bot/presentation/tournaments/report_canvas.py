"""The canvas of a report page, in the board's colours and at twice the width of a phone."""

from io import BytesIO

from PIL import Image, ImageDraw

from bot.presentation.rendering.picture import MAX_ALT_TEXT_LENGTH, Picture
from bot.presentation.tournaments.fonts import MIN_FONT_SIZE, fit_text
from bot.presentation.tournaments.formatting import (
    PlayerNames,
    format_picture_name,
    format_progress,
)
from bot.presentation.tournaments.pagination import ReportType, count_pages
from engine.competition.tournament import Standing, Tournament, Zone

INK = "#221c16"
PAPER = "#fffaec"
LINEN = "#f9efd5"
SAND = "#f0dfb6"
DUNE = "#e6c992"
EARTH = "#80613a"
UMBER = "#5f4328"
NAVY = "#14283a"
SLATE = "#2a4459"
MIST = "#9db6c6"
GOLD = "#ffd23c"
PALE_GOLD = "#ffeba3"
GREEN = "#0c7d46"
RED = "#a3120c"
PALE_RED = "#f5d3c4"

PAGE_WIDTH = 800
MARGIN = 16
TITLE_HEIGHT = 76
HEADINGS_HEIGHT = 48
BODY_TOP = TITLE_HEIGHT + HEADINGS_HEIGHT
ROW_HEIGHT = 54
FOOTER_HEIGHT = 52
NAME_LEFT = 88
SUPERSAMPLING_FACTOR = 4

ZONE_STYLES = {Zone.PROMOTION: ("UP", GREEN), Zone.RELEGATION: ("DOWN", RED)}

PixelBox = tuple[int, int, int, int]


class ReportCanvas:
    """A title bar, a body of `body_height` that starts at `BODY_TOP`, and a footnote."""

    def __init__(
        self,
        tournament: Tournament,
        report_type: ReportType,
        page: int,
        body_height: int,
        footnote: str,
    ) -> None:
        self._tournament, self._report_type = tournament, report_type
        self._image = Image.new("RGB", (PAGE_WIDTH, BODY_TOP + body_height + FOOTER_HEIGHT), SAND)
        self._draw = ImageDraw.Draw(self._image)
        self.fill_box((0, 0, PAGE_WIDTH, TITLE_HEIGHT), NAVY)
        self.fill_box((0, TITLE_HEIGHT - 4, PAGE_WIDTH, TITLE_HEIGHT), GOLD)
        title = f"Division {page}" if len(tournament.divisions) > 1 else report_type
        self.draw_text(MARGIN + 4, 36, title.upper(), 44, PAPER, "l")
        self.draw_text(PAGE_WIDTH - MARGIN - 4, 36, format_progress(tournament), 34, MIST, "r")
        page_count, footer_y = (
            count_pages(tournament, report_type),
            BODY_TOP + body_height + FOOTER_HEIGHT // 2,
        )
        self.draw_text(MARGIN + 4, footer_y, footnote, MIN_FONT_SIZE, UMBER, "l", bold=False)
        self._caption = f"{report_type.capitalize()}. {format_progress(tournament)}."
        if page_count > 1:
            self.draw_text(
                PAGE_WIDTH - MARGIN - 4, footer_y, f"{page} / {page_count}", 28, NAVY, "r"
            )
            self._caption += f" Page {page} of {page_count}."

    def draw_text(
        self,
        x: int,
        y: int,
        text: str,
        font_size: int,
        colour: str = INK,
        align: str = "m",
        max_width: int = PAGE_WIDTH,
        bold: bool = True,
    ) -> None:
        """Draw `text` with capitals centred on `y`.

        `align` puts its left, middle or right at `x`.
        """
        text, font = fit_text(text, font_size, max_width, bold)
        self._draw.text((x, y + round(font.size * 0.35)), text, colour, font, f"{align}s")

    def draw_heading(self, x: int, text: str, align: str = "m") -> None:
        self.draw_text(
            x, TITLE_HEIGHT + HEADINGS_HEIGHT // 2 + 1, text.upper(), MIN_FONT_SIZE, UMBER, align
        )

    def draw_notice(self, text: str) -> None:
        self.draw_text(PAGE_WIDTH // 2, BODY_TOP + ROW_HEIGHT // 2, text, 34, UMBER)

    def fill_box(self, box: PixelBox, colour: str) -> None:
        self._image.paste(colour, box)

    def draw_rounded_box(self, box: PixelBox, colour: str, radius: int = 7) -> None:
        """Draw a rounded rectangle. It is supersampled, since Pillow's has aliased corners."""
        left, top, right, bottom = box
        mask = Image.new(
            "L", ((right - left) * SUPERSAMPLING_FACTOR, (bottom - top) * SUPERSAMPLING_FACTOR)
        )
        outline = (0, 0, mask.width - 1, mask.height - 1)
        ImageDraw.Draw(mask).rounded_rectangle(outline, radius * SUPERSAMPLING_FACTOR, 255)
        self._image.paste(colour, box, mask.reduce(SUPERSAMPLING_FACTOR))

    def draw_player_row(
        self, row_index: int, standing: Standing, names: PlayerNames, name_right: int
    ) -> int:
        """Draw a row's background, rank and name, and return the y coordinate of its centre."""
        top = BODY_TOP + row_index * ROW_HEIGHT
        centre_y, is_champion = (
            top + ROW_HEIGHT // 2 - 1,
            standing.player == self._tournament.champion,
        )
        row_colour = PALE_GOLD if is_champion else LINEN if row_index % 2 else PAPER
        self.draw_rounded_box((MARGIN, top, PAGE_WIDTH - MARGIN, top + ROW_HEIGHT - 2), row_colour)
        rank_colour = GOLD if is_champion else DUNE if standing.dropped else SLATE
        self.draw_rounded_box(
            (MARGIN + 5, top + 5, MARGIN + 61, top + ROW_HEIGHT - 7), rank_colour, 6
        )
        text_colour = PAPER if rank_colour == SLATE else INK
        self.draw_text(MARGIN + 33, centre_y, str(standing.rank), 32, text_colour, max_width=50)
        tag, tag_colour = ZONE_STYLES[standing.zone] if standing.zone else ("", RED)
        if standing.zone:
            self.fill_box((MARGIN - 10, top, MARGIN - 2, top + ROW_HEIGHT - 2), tag_colour)
        if standing.dropped:
            tag = "OUT"
        elif self._report_type is ReportType.CROSS_TABLE:
            tag = ""  # The grid leaves too little width for it.
        self.draw_text(name_right, centre_y, tag, MIN_FONT_SIZE, tag_colour, "r")
        max_width = name_right - NAME_LEFT - 14 * len(tag)
        name = format_picture_name(names, standing.player, standing.seed)
        self.draw_text(
            NAME_LEFT, centre_y, name, 34, EARTH if standing.dropped else INK, "l", max_width
        )
        return centre_y

    def to_picture(self, description: str) -> Picture:
        buffer = BytesIO()
        self._image.save(buffer, "PNG", compress_level=3)
        alt_text = f"{self._caption} {description}"
        if len(alt_text) > MAX_ALT_TEXT_LENGTH:
            alt_text = alt_text[: MAX_ALT_TEXT_LENGTH - 1] + "…"
        return Picture(buffer.getvalue(), f"{self._report_type}.png", alt_text)
