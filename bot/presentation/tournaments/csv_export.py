"""Every game and bye of a tournament as CSV."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from io import StringIO

from bot.presentation.tournaments.formatting import PlayerNames
from engine.competition.tournament import (
    GameResult,
    Player,
    SideAssignment,
    Tournament,
    TournamentRound,
    get_division_numbers,
    get_fixture,
    get_table_winner,
)

BOOLEAN_LITERALS = frozenset(
    ("true", "false", "wahr", "falsch", "vrai", "faux", "verdadero", "falso", "vero", "waar")
)

CsvRow = list[str | int]


def export_results_csv(
    tournament: Tournament,
    names: PlayerNames,
    side_names: Sequence[str],
    endings: Mapping[int, str] | None = None,
) -> bytes:
    """Return the CSV as UTF-8 with a byte-order mark. `side_names` are those of seats 0 and 1.

    `endings` gives, by game number, the ending of each result that was stored without one. A name
    that a spreadsheet might parse as anything but text gets a leading apostrophe.
    """
    # With bidding, the seat does not determine the side.
    first, second = (
        ("Player 1", "Player 2") if tournament.rules.sides == SideAssignment.BIDDING else side_names
    )
    seat_headings = [first, f"{first} seed", second, f"{second} seed"]
    outcome_headings = ["Result", "Winner", "Level", "Margin", "Table winner"]
    buffer = StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["Round", "Stage", "Table", "Game", *seat_headings, *outcome_headings])
    for paired_round in tournament.rounds:
        writer.writerows(_iter_round_rows(tournament, names, paired_round, endings or {}))
    return buffer.getvalue().encode("utf-8-sig", errors="replace")


def _iter_round_rows(
    tournament: Tournament,
    names: PlayerNames,
    paired_round: TournamentRound,
    endings: Mapping[int, str],
) -> Iterator[CsvRow]:
    def format_name(player: Player | None) -> str:
        if player is None:
            return ""
        return _escape_cell(names.get(player) or f"Player #{tournament.entrants[player].seed}")

    round_columns: CsvRow = [
        paired_round.number,
        "knockout" if paired_round.is_knockout else tournament.rules.format,
    ]
    division_numbers = get_division_numbers(tournament)
    for table in paired_round.tables:
        if division_numbers:
            round_columns[1] = f"division {division_numbers[table.players[0]]}"
        for game_number in table.games:
            row = [*round_columns, table.number, game_number]
            for player in get_fixture(tournament, game_number).players:
                row += [format_name(player), tournament.entrants[player].seed]
            result = tournament.results.get(game_number)
            row.append(_describe_result(result, endings.get(game_number, "")))
            if result and result.winner is not None:
                row += [format_name(result.winner), result.level, result.margin]
            else:
                row += ["", "", ""]
            yield [*row, format_name(get_table_winner(tournament, table))]
    for player in (*paired_round.byes, *paired_round.requested_byes):
        yield [
            *round_columns,
            "",
            "",
            format_name(player),
            tournament.entrants[player].seed,
            "",
            "",
            "bye" if player in paired_round.byes else "requested bye",
            "",
            "",
            "",
            "",
        ]


def _describe_result(result: GameResult | None, fallback_ending: str) -> str:
    if result is None:
        return "unfinished"
    if result.drawn:
        return "draw"
    if result.winner is None:
        return "double forfeit" if result.forfeit else "void"
    return "forfeit" if result.forfeit else result.ending or fallback_ending or "played"


def _escape_cell(name: str) -> str:
    # Any digit is unsafe: in some locales "March1" parses as a date and "R100" as currency.
    is_safe = name[0].isalpha() and not any(map(str.isdigit, name))
    return name if is_safe and name.strip().casefold() not in BOOLEAN_LITERALS else f"'{name}"
