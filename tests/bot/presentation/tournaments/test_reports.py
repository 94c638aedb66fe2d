import csv
import re
from io import BytesIO, StringIO

import pytest
from PIL import Image

from bot.presentation import tournaments
from bot.presentation.rendering.picture import MAX_ALT_TEXT_LENGTH
from bot.presentation.tournaments import ReportType
from bot.presentation.tournaments.fonts import MIN_FONT_SIZE, fit_text, to_drawable_name
from engine.competition import tournament
from engine.competition.tournament import (
    GameResult,
    SideAssignment,
    Tournament,
    TournamentFormat,
    TournamentRules,
)
from tests.support.tournament_builders import (
    build_scripted_swiss,
    build_started,
    build_unstarted,
    play_round,
    play_to_end,
    report_open_games,
)

NAMES = {1: "Ann", 2: "Bob", 3: "山田", 4: "Dee"}
RENDERERS = {
    ReportType.STANDINGS: tournaments.render_standings,
    ReportType.CROSS_TABLE: tournaments.render_cross_table,
    ReportType.BRACKET: tournaments.render_bracket,
}
FORMATTERS = {
    ReportType.STANDINGS: tournaments.format_standings,
    ReportType.CROSS_TABLE: tournaments.format_cross_table,
    ReportType.BRACKET: tournaments.format_bracket,
}
STATE_BUILDERS = {
    "empty": lambda: build_unstarted(0, TournamentRules()),
    "entry": lambda: build_unstarted(3, TournamentRules(TournamentFormat.ROUND_ROBIN, cap=4)),
    "round robin": lambda: play_round(
        build_started(9, TournamentRules(TournamentFormat.ROUND_ROBIN, cap=10))
    ),
    "league": lambda: play_to_end(
        build_started(9, TournamentRules(TournamentFormat.LEAGUE, cap=9, recurring=True))
    ),
    "cut": lambda: play_to_end(build_started(5, TournamentRules(cut=4))),
    "cancelled": lambda: (
        tournament.cancel_tournament(
            build_started(5, TournamentRules(TournamentFormat.KNOCKOUT))
        ).state
    ),
    "no-shows": lambda: play_to_end(
        build_started(5, TournamentRules(TournamentFormat.KNOCKOUT)),
        lambda _: GameResult(None, forfeit=True),
    ),
}


@pytest.fixture(scope="module")
def largest_tournament() -> Tournament:
    return play_to_end(build_started(1024, TournamentRules(rounds=7, cut=1024)))


def parse_csv(data: bytes) -> list[list[str]]:
    return list(csv.reader(StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("scenario", STATE_BUILDERS)
def test_every_report_renders_in_every_phase(scenario: str) -> None:
    state = STATE_BUILDERS[scenario]()
    for report_type in ReportType:
        picture = RENDERERS[report_type](state, NAMES, 99)
        assert Image.open(BytesIO(picture.data)).width == 800
        assert picture.alt_text.startswith(report_type.capitalize())
        assert FORMATTERS[report_type](state, NAMES, 0)


def test_text_reports_list_ranks_and_results() -> None:
    state = play_to_end(build_scripted_swiss(3, TournamentRules(rounds=2, cut=2), "3>1 2", "3>2 1"))
    assert tournaments.format_standings(state, NAMES, 1)[:2] == [
        "**1.** Ann · 1 pt, 1–1, champion · BH 3 · SB 1",
        "**2.** 山田 (seed 3) · 2 pts, 2–1 · BH 2 · SB 2",
    ]
    assert tournaments.format_cross_table(state, NAMES, 1)[1:] == [
        "**1.** Ann L2 bye = 1",
        "**2.** 山田 (seed 3) W1 W3 = 2",
        "**3.** Bob bye L2 = 1",
    ]
    assert tournaments.format_bracket(state, NAMES, 1) == [
        "**Champion:** Ann.",
        "**Final:**",
        "Ann beat 山田 (seed 3).",
    ]


def test_double_forfeit_in_a_knockout_shows_no_winner():
    state = play_to_end(
        build_started(2, TournamentRules(TournamentFormat.KNOCKOUT)),
        lambda _: GameResult(None, forfeit=True),
    )
    assert tournaments.format_bracket(state, NAMES) == [
        "**Final:**",
        "Neither Ann nor Bob came.",
    ]
    assert tournaments.format_standings(state, NAMES)[0] == "**1.** Ann · 0–1, did not play"
    assert parse_csv(tournaments.export_results_csv(state, NAMES, "XY"))[1][8:] == [
        "double forfeit",
        "",
        "",
        "",
        "",
    ]


@pytest.mark.parametrize("report_type", ReportType)
def test_pages_include_every_player(report_type: ReportType) -> None:
    state = play_to_end(build_started(37, TournamentRules(TournamentFormat.KNOCKOUT)))
    pages = [
        " ".join(FORMATTERS[report_type](state, {}, page_index + 1))
        for page_index in range(tournaments.count_pages(state, report_type))
    ]
    assert set(re.findall(r"seed (\d+)", " ".join(pages))) == {str(seed) for seed in range(1, 38)}
    assert all(
        f"(seed {player})" in pages[tournaments.find_player_page(state, report_type, player) - 1]
        for player in state.entrants
    )


@pytest.mark.parametrize("report_type", ReportType)
def test_largest_tournament_page_fits_a_message(
    report_type: ReportType, largest_tournament: Tournament
) -> None:
    escaped_names = dict.fromkeys(largest_tournament.entrants, r"\_" * 32)
    for page in (1, tournaments.count_pages(largest_tournament, report_type) - 2):
        assert (
            len("\n".join(FORMATTERS[report_type](largest_tournament, escaped_names, page))) <= 1800
        )
    assert (
        len(RENDERERS[report_type](largest_tournament, escaped_names, 1).alt_text)
        <= MAX_ALT_TEXT_LENGTH
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Łukasz Żółć", "Łukasz Żółć"),
        ("Zoe\u0308", "Zoë"),
        ("monty 🔥", "monty"),
        ("two\nlines", "two lines"),
        ("山田 taro", None),
        ("Ольга", None),
        ("🔥", None),
    ],
)
def test_name_is_drawable_only_if_the_font_has_its_glyphs(name: str, expected: str | None) -> None:
    assert to_drawable_name(name) == expected


def test_undrawable_name_falls_back_to_the_seed_number() -> None:
    state = build_started(4, TournamentRules())
    pictures = [
        tournaments.render_standings(state, NAMES | {3: name}, 1).data
        for name in ("山田", "Seed 3", "Cy")
    ]
    assert pictures[0] == pictures[1] != pictures[2]


def test_long_name_is_truncated_at_the_minimum_font_size() -> None:
    text, font = fit_text("W" * 32, 34, max_width=200, bold=True)
    assert text.endswith("W…")
    assert font.size == MIN_FONT_SIZE
    assert font.getlength(text) <= 200


def test_the_export_has_a_row_for_each_game_and_bye() -> None:
    state = build_scripted_swiss(3, TournamentRules(sides=SideAssignment.BOTH_SIDES), "3>1 2")
    data = tournaments.export_results_csv(state, NAMES, ("Axis", "Allies"))
    assert data.startswith(b"\xef\xbb\xbf")
    assert [",".join(row) for row in parse_csv(data)] == [
        "Round,Stage,Table,Game,Axis,Axis seed,Allies,Allies seed,"
        "Result,Winner,Level,Margin,Table winner",
        "1,swiss,1,1,山田,3,Ann,1,played,山田,0,0,山田",
        "1,swiss,1,2,Ann,1,山田,3,played,山田,0,0,山田",
        "1,swiss,,,Bob,2,,,bye,,,,",
    ]


def test_csv_escapes_names_that_a_spreadsheet_would_parse() -> None:
    def export_name(name: str) -> str:
        return parse_csv(
            tournaments.export_results_csv(
                build_scripted_swiss(2, TournamentRules(), "1>2"), {1: name}, "AB"
            )
        )[1][4]

    for name in ("=1+1", "+a", "-a", "@a", "\t=a", " =a", "007", "1e5", "1/2", "Mar 1", "True"):
        assert export_name(name) == f"'{name}"
    for name in ('Say "hi", Ann', "two\r\nlines", "Ольга"):
        assert export_name(name) == name


@pytest.mark.parametrize(
    ("result", "endings", "expected"),
    [
        (GameResult(1), {}, ("played", "A", "A")),
        (GameResult(1, ending="resignation"), {}, ("resignation", "A", "A")),
        (GameResult(1, ending="ruling"), {1: "time"}, ("ruling", "A", "A")),
        (GameResult(1), {1: "time"}, ("time", "A", "A")),
        (GameResult(1, forfeit=True, ending="time"), {}, ("forfeit", "A", "A")),
        (GameResult(None, forfeit=True, ending="time"), {}, ("double forfeit", "", "")),
        (GameResult(None, ending="ruling"), {}, ("void", "", "")),
    ],
)
def test_csv_shows_how_a_game_ended(result, endings, expected):
    state = report_open_games(build_started(2, TournamentRules()), lambda _: result)
    row = parse_csv(tournaments.export_results_csv(state, {1: "A", 2: "B"}, "XY", endings))[1]
    assert (row[8], row[9], row[12]) == expected
