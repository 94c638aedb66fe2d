"""The standings: a row for each player, with the tie-breaks that determine their rank."""

from collections.abc import Sequence

from bot.presentation.rendering.picture import Picture
from bot.presentation.tournaments.formatting import (
    PlayerNames,
    format_points,
    format_score,
    format_text_name,
    format_win_loss,
)
from bot.presentation.tournaments.pagination import ReportType, clamp_page, get_page_rows
from bot.presentation.tournaments.ranking_cache import get_standings
from bot.presentation.tournaments.report_canvas import (
    BODY_TOP,
    INK,
    NAME_LEFT,
    PAGE_WIDTH,
    RED,
    ROW_HEIGHT,
    UMBER,
    ReportCanvas,
)
from engine.competition.tournament import (
    Attendance,
    Standing,
    Tournament,
    TournamentFormat,
    TournamentPhase,
    Zone,
)
from engine.competition.tournament.opponents import get_current_opponents, get_next_opponents
from engine.core.bidi import isolate_text

NO_ENTRANTS_TEXT = "Nobody has joined yet."
COLUMN_WIDTH = 84
POINTS_HEADING = "Pts"
HEADINGS = {
    TournamentFormat.SWISS: (POINTS_HEADING, "W–L", "BH", "SB"),
    TournamentFormat.ROUND_ROBIN: (POINTS_HEADING, "W–L", "SB"),
    TournamentFormat.LEAGUE: (POINTS_HEADING, "W–L", "SB"),
    TournamentFormat.KNOCKOUT: ("Seed", "W–L"),
}
FOOTNOTES = {
    TournamentFormat.SWISS: "Tie-breaks: Buchholz (BH), Sonneborn-Berger (SB), head to head, seed",
    TournamentFormat.ROUND_ROBIN: "Tie-breaks: Sonneborn-Berger (SB), head to head, seed",
    TournamentFormat.LEAGUE: "Tie-breaks: Sonneborn-Berger (SB), head to head, seed",
    TournamentFormat.KNOCKOUT: "Ranked by the round reached, then by seed",
}
ZONE_LABELS = {Zone.PROMOTION: "▲ promotion", Zone.RELEGATION: "▼ relegation"}
AFTER_CUT_FOOTNOTE = "The bracket ranks those who made the cut. Points are from the Swiss."


def render_standings(tournament: Tournament, names: PlayerNames, page: int = 1) -> Picture:
    page = clamp_page(tournament, ReportType.STANDINGS, page)
    standings, headings = get_standings(tournament), HEADINGS[tournament.rules.format]
    page_standings, last_qualifier = (
        get_page_rows(standings, page),
        _find_last_qualifier(tournament, standings),
    )
    footnote = (
        AFTER_CUT_FOOTNOTE
        if tournament.rules.cut and tournament.bracket_seeds
        else FOOTNOTES[tournament.rules.format]
    )
    if last_qualifier in page_standings:
        footnote = f"Red line: the top {tournament.rules.cut} go into the knockout"
    canvas = ReportCanvas(
        tournament, ReportType.STANDINGS, page, ROW_HEIGHT * max(1, len(page_standings)), footnote
    )
    if not page_standings:
        canvas.draw_notice(NO_ENTRANTS_TEXT)
        return canvas.to_picture(NO_ENTRANTS_TEXT)
    left = PAGE_WIDTH - 20 - COLUMN_WIDTH * len(headings)
    columns = {
        heading: left + COLUMN_WIDTH * index + COLUMN_WIDTH // 2
        for index, heading in enumerate(headings)
    }
    canvas.draw_heading(NAME_LEFT, "Player", "l")
    for heading, x in columns.items():
        canvas.draw_heading(x, heading)
    for row_index, standing in enumerate(page_standings):
        y, column_values = (
            canvas.draw_player_row(row_index, standing, names, left - 4),
            _format_column_values(standing),
        )
        for heading, x in columns.items():
            font_size, colour = (38, INK) if heading == POINTS_HEADING else (30, UMBER)
            canvas.draw_text(
                x,
                y,
                column_values[heading],
                font_size,
                colour,
                max_width=COLUMN_WIDTH,
                bold=heading == POINTS_HEADING,
            )
    if last_qualifier and last_qualifier in page_standings:
        y = BODY_TOP + ROW_HEIGHT * (page_standings.index(last_qualifier) + 1)
        canvas.fill_box((0, y - 4, PAGE_WIDTH, y + 2), RED)
    descriptions = (
        f"{standing.rank}. {format_text_name(names, standing.player, standing.seed)}, "
        f"{_format_summary(tournament, standing)}."
        for standing in page_standings
    )
    return canvas.to_picture(" ".join(descriptions))


def format_standings(tournament: Tournament, names: PlayerNames, page: int = 1) -> list[str]:
    lines, standings = [], get_standings(tournament)
    last_qualifier = _find_last_qualifier(tournament, standings)
    opponents_by_label = {
        "playing": get_current_opponents(tournament),
        "next": get_next_opponents(tournament),
    }
    for standing in get_page_rows(standings, clamp_page(tournament, ReportType.STANDINGS, page)):
        column_values = _format_column_values(standing)
        parts = [
            format_text_name(names, standing.player, standing.seed),
            _format_summary(tournament, standing),
        ]
        parts += [f"{name} {column_values[name]}" for name in HEADINGS[tournament.rules.format][2:]]
        for label, opponents in opponents_by_label.items():
            if (opponent := opponents.get(standing.player)) is not None:
                parts.append(f"{label} {isolate_text(names.get(opponent, 'a player'))}")
        lines.append(f"**{standing.rank}.** {' · '.join(parts)}")
        if standing == last_qualifier:
            lines.append(f"✂️ **Cut:** the top {tournament.rules.cut} go into the knockout")
    return lines or [NO_ENTRANTS_TEXT]


def _find_last_qualifier(tournament: Tournament, standings: Sequence[Standing]) -> Standing | None:
    """Return the row above the cut line, while the cut is yet to be made and would drop anyone."""
    cut = tournament.rules.cut
    if not cut or tournament.phase != TournamentPhase.RUNNING or tournament.bracket_seeds:
        return None
    remaining = [standing for standing in standings if not standing.dropped]
    return remaining[cut - 1] if len(remaining) > cut else None


def _format_column_values(standing: Standing) -> dict[str, str]:
    return {
        POINTS_HEADING: format_points(standing.points),
        "Seed": str(standing.seed),
        "W–L": format_win_loss(standing),
        "BH": format_points(standing.buchholz),
        "SB": format_points(standing.sonneborn_berger),
    }


def _format_summary(tournament: Tournament, standing: Standing) -> str:
    parts = [format_win_loss(standing)]
    if tournament.rules.format != TournamentFormat.KNOCKOUT:
        parts.insert(0, format_score(standing.points))
    if standing.player == tournament.champion:
        parts.append("champion")
    if standing.zone:
        parts.append(ZONE_LABELS[standing.zone])
    if standing.attendance is Attendance.ABSENT:
        parts.append("did not play")
    elif standing.annulled:
        parts.append("left early, results not counted")
    elif standing.dropped:
        parts.append("dropped out")
    elif standing.attendance is Attendance.UNKNOWN and tournament.phase == TournamentPhase.FINISHED:
        parts.append("had no game")
    return ", ".join(parts)
