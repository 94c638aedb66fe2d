"""The cross-table: a grid of opponents for a round robin, and otherwise a column for each round."""

from enum import StrEnum
from typing import NamedTuple

from bot.presentation.rendering.picture import Picture
from bot.presentation.tournaments.formatting import PlayerNames, format_points, format_text_name
from bot.presentation.tournaments.pagination import (
    ReportType,
    clamp_page,
    get_page_rows,
    split_rounds_by_page,
)
from bot.presentation.tournaments.ranking_cache import get_standings
from bot.presentation.tournaments.report_canvas import (
    DUNE,
    EARTH,
    GREEN,
    INK,
    NAME_LEFT,
    PAGE_WIDTH,
    PALE_RED,
    PAPER,
    RED,
    ROW_HEIGHT,
    SAND,
    SLATE,
    UMBER,
    ReportCanvas,
)
from bot.presentation.tournaments.standings import NO_ENTRANTS_TEXT
from engine.competition.tournament import (
    Player,
    Standing,
    Tournament,
    TournamentFormat,
    TournamentRound,
    get_table_result,
)

POINTS_WIDTH = 68
CELLS_RIGHT = PAGE_WIDTH - 20 - POINTS_WIDTH
CELLS_WIDTH = 440
MAX_CELL_WIDTH = 72
LEGEND_TEXT = "W won, L lost, T tied, v playing, then the opponent’s rank."


class CellResult(StrEnum):
    WON = "W"
    LOST = "L"
    TIED = "T"
    PLAYING = "v"
    BYE = "bye"
    ABSENT = "–"


RESULT_BY_POINTS = {1.0: CellResult.WON, 0.5: CellResult.TIED, 0.0: CellResult.LOST}
GRID_TEXT = {
    CellResult.WON: "1",
    CellResult.TIED: "½",
    CellResult.LOST: "0",
    CellResult.PLAYING: "…",
}
RESULT_COLOURS = {
    CellResult.WON: (GREEN, PAPER),
    CellResult.LOST: (PALE_RED, RED),
    CellResult.TIED: (DUNE, INK),
    CellResult.PLAYING: (SLATE, PAPER),
    CellResult.BYE: (SAND, UMBER),
}


class CrossTableCell(NamedTuple):
    result: CellResult
    opponent_rank: int | None = None

    def __str__(self) -> str:
        return f"{self.result}{self.opponent_rank or ''}"


class CrossTablePage(NamedTuple):
    number: int
    rounds: tuple[TournamentRound, ...]
    rows: dict[Standing, list[CrossTableCell]]


def render_cross_table(tournament: Tournament, names: PlayerNames, page: int = 1) -> Picture:
    page, rounds, rows = _build_page(tournament, page)
    is_grid = tournament.rules.format == TournamentFormat.ROUND_ROBIN or bool(tournament.divisions)
    footnote = "Each row’s score against the player of each rank" if is_grid else LEGEND_TEXT
    canvas = ReportCanvas(
        tournament, ReportType.CROSS_TABLE, page, ROW_HEIGHT * max(1, len(rows)), footnote
    )
    if not rows:
        canvas.draw_notice(NO_ENTRANTS_TEXT)
        return canvas.to_picture(NO_ENTRANTS_TEXT)
    headings = (
        [str(standing.rank) for standing in rows]
        if is_grid
        else [f"R{paired_round.number}" for paired_round in rounds]
    )
    column_width = min(MAX_CELL_WIDTH, CELLS_WIDTH // max(1, len(headings)))
    left = CELLS_RIGHT - column_width * len(headings)
    columns = range(left + column_width // 2, CELLS_RIGHT, column_width)
    points_x = CELLS_RIGHT + POINTS_WIDTH // 2
    canvas.draw_heading(NAME_LEFT, "Player", "l")
    for x, heading in zip([*columns, points_x], [*headings, "Pts"], strict=True):
        canvas.draw_heading(x, heading)
    for row_index, (standing, cells) in enumerate(rows.items()):
        y = canvas.draw_player_row(row_index, standing, names, left - 6)
        canvas.draw_text(
            points_x, y, format_points(standing.points), 38, max_width=POINTS_WIDTH - 8
        )
        if is_grid:
            _draw_badge(canvas, columns[row_index], y, column_width, "", (EARTH, EARTH))
            for result, rank in cells:
                if rank:
                    _draw_badge(
                        canvas,
                        columns[rank - 1],
                        y,
                        column_width,
                        GRID_TEXT[result],
                        RESULT_COLOURS[result],
                    )
        else:
            for x, cell in zip(columns, cells, strict=True):
                _draw_round_cell(canvas, x, y, column_width, cell)
    descriptions = (
        f"{standing.rank}. {_format_row(names, standing, cells)}."
        for standing, cells in rows.items()
    )
    return canvas.to_picture(" ".join([LEGEND_TEXT, *descriptions]))


def format_cross_table(tournament: Tournament, names: PlayerNames, page: int = 1) -> list[str]:
    _, rounds, rows = _build_page(tournament, page)
    lines = [
        f"**{standing.rank}.** {_format_row(names, standing, cells)}"
        for standing, cells in rows.items()
    ]
    if not rounds:
        return lines or [NO_ENTRANTS_TEXT]
    if tournament.divisions:
        return [LEGEND_TEXT, *lines]
    return [f"From round {rounds[0].number}: {LEGEND_TEXT}", *lines]


def _build_page(tournament: Tournament, page: int) -> CrossTablePage:
    page, round_groups, standings = (
        clamp_page(tournament, ReportType.CROSS_TABLE, page),
        split_rounds_by_page(tournament),
        get_standings(tournament),
    )
    row_page_index, round_page_index = divmod(page - 1, len(round_groups))
    # A league's annulled tables score for nobody, so their opponents have no cell.
    ranks = {
        standing.player: standing.rank
        for standing in standings
        if not (standing.annulled and standing.division)
    }
    rows = {
        standing: [
            cell
            for paired_round in round_groups[round_page_index]
            for cell in _build_cells(tournament, paired_round, standing.player, ranks)
        ]
        for standing in get_page_rows(standings, row_page_index + 1)
    }
    return CrossTablePage(page, round_groups[round_page_index], rows)


def _build_cells(
    tournament: Tournament, paired_round: TournamentRound, player: Player, ranks: dict[Player, int]
) -> list[CrossTableCell]:
    """Return the cells of `player` in `paired_round`: one, except in a league."""
    cells = []
    for table in paired_round.tables:
        if player in table.players and all(other in ranks for other in table.players):
            table_result = get_table_result(tournament, table)
            result = (
                RESULT_BY_POINTS[table_result.get_points(player)]
                if table_result
                else CellResult.PLAYING
            )
            cells.append(CrossTableCell(result, ranks[table.get_opponent(player)]))
    return cells or [
        CrossTableCell(CellResult.BYE if player in paired_round.byes else CellResult.ABSENT)
    ]


def _format_row(names: PlayerNames, standing: Standing, cells: list[CrossTableCell]) -> str:
    name = format_text_name(names, standing.player, standing.seed)
    return " ".join([name, *map(str, cells), "=", format_points(standing.points)])


def _draw_round_cell(
    canvas: ReportCanvas, x: int, y: int, width: int, cell: CrossTableCell
) -> None:
    if cell.result == CellResult.ABSENT:
        canvas.draw_text(x, y, cell.result, 28, EARTH)
    else:
        _draw_badge(canvas, x, y, width, str(cell), RESULT_COLOURS[cell.result])


def _draw_badge(
    canvas: ReportCanvas, x: int, y: int, width: int, text: str, colours: tuple[str, str]
) -> None:
    half_width = width // 2 - 2
    canvas.draw_rounded_box((x - half_width, y - 21, x + half_width, y + 21), colours[0], 6)
    canvas.draw_text(x, y, text, 30, colours[1], max_width=2 * half_width - 2)
