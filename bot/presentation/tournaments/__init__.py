"""Tournament reports (standings, cross-table and bracket) as pictures, text and CSV.

Pages are numbered from 1, and an out-of-range page is clamped. Pictures and the CSV take unescaped
names. Text functions take names that are already escaped for markup.
"""

from bot.presentation.tournaments.bracket import format_bracket, render_bracket
from bot.presentation.tournaments.cross_table import format_cross_table, render_cross_table
from bot.presentation.tournaments.csv_export import export_results_csv
from bot.presentation.tournaments.pagination import ReportType, count_pages, find_player_page
from bot.presentation.tournaments.standings import format_standings, render_standings

__all__ = [
    "ReportType",
    "count_pages",
    "export_results_csv",
    "find_player_page",
    "format_bracket",
    "format_cross_table",
    "format_standings",
    "render_bracket",
    "render_cross_table",
    "render_standings",
]
