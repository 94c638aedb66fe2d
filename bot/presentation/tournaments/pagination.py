"""Splits each report into pages that fit a phone screen and a message."""

from collections.abc import Sequence
from enum import StrEnum
from math import ceil
from typing import NamedTuple

from bot.presentation.tournaments.ranking_cache import get_standings
from engine.competition.tournament import (
    Player,
    Standing,
    Tournament,
    TournamentFormat,
    TournamentRound,
    get_division_numbers,
)
from engine.competition.tournament.rules import count_knockout_rounds

ROWS_PER_PAGE = 12
CROSS_TABLE_ROUNDS_PER_PAGE = 6
BRACKET_ROUNDS_PER_PAGE = 3


class ReportType(StrEnum):
    STANDINGS = "standings"
    CROSS_TABLE = "cross-table"
    BRACKET = "bracket"


class BracketSection(NamedTuple):
    """A page of the bracket: adjacent slots of one round, and the rounds that they feed."""

    first_round: int
    """Counted from 0 at the start of the knockout."""
    slots: range


def count_pages(tournament: Tournament, report_type: ReportType | str) -> int:
    """Return the page count: at least 1, except 0 for a bracket that does not exist yet."""
    if ReportType(report_type) == ReportType.BRACKET:
        return len(list_bracket_sections(tournament))
    if tournament.divisions:
        return len(tournament.divisions)
    row_page_count = max(1, ceil(len(tournament.entrants) / ROWS_PER_PAGE))
    return (
        row_page_count
        if report_type == ReportType.STANDINGS
        else row_page_count * len(split_rounds_by_page(tournament))
    )


def find_player_page(tournament: Tournament, report_type: ReportType | str, player: Player) -> int:
    """Return the page with the latest results of `player`, or 1 if they are on none."""
    if ReportType(report_type) == ReportType.BRACKET:
        rounds = list_bracket_rounds(tournament)
        for page, (first_round, slots) in enumerate(list_bracket_sections(tournament), 1):
            if player in rounds[first_round].bracket[slots.start : slots.stop]:
                return page
        return 1
    if tournament.divisions:
        return get_division_numbers(tournament).get(player, 1)
    row_number = next(
        (
            position
            for position, standing in enumerate(get_standings(tournament), 1)
            if standing.player == player
        ),
        None,
    )
    round_page_count = (
        1 if report_type == ReportType.STANDINGS else len(split_rounds_by_page(tournament))
    )
    return ceil(row_number / ROWS_PER_PAGE) * round_page_count if row_number else 1


def clamp_page(tournament: Tournament, report_type: ReportType, page: int) -> int:
    return max(1, min(page, count_pages(tournament, report_type)))


def get_page_rows(standings: Sequence[Standing], page: int) -> Sequence[Standing]:
    if standings and standings[0].division:
        return [standing for standing in standings if standing.division == page]
    return standings[(page - 1) * ROWS_PER_PAGE : page * ROWS_PER_PAGE]


def split_rounds_by_page(tournament: Tournament) -> list[tuple[TournamentRound, ...]]:
    """Return the cross-table's rounds, grouped by page. Rounds after a cut are in the bracket."""
    if tournament.rules.format in (TournamentFormat.ROUND_ROBIN, TournamentFormat.LEAGUE):
        return [tournament.rounds]
    rounds = tuple(
        paired_round
        for paired_round in tournament.rounds
        if tournament.rules.format == TournamentFormat.KNOCKOUT or not paired_round.is_knockout
    )
    starts = range(0, max(1, len(rounds)), CROSS_TABLE_ROUNDS_PER_PAGE)
    return [rounds[start : start + CROSS_TABLE_ROUNDS_PER_PAGE] for start in starts]


def list_bracket_rounds(tournament: Tournament) -> list[TournamentRound]:
    return [paired_round for paired_round in tournament.rounds if paired_round.is_knockout]


def list_bracket_sections(tournament: Tournament) -> list[BracketSection]:
    """Return the bracket's pages, latest stage first, so that page 1 has the current round."""
    rounds = list_bracket_rounds(tournament)
    if not rounds:
        return []
    last_stage = max(0, count_knockout_rounds(len(rounds[0].bracket)) - BRACKET_ROUNDS_PER_PAGE)
    sections = []
    for first_round in reversed([*range(0, last_stage, BRACKET_ROUNDS_PER_PAGE), last_stage]):
        if first_round < len(rounds):
            slot_count = len(rounds[first_round].bracket)
            section_size = min(slot_count, 2**BRACKET_ROUNDS_PER_PAGE)
            sections += [
                BracketSection(first_round, range(start, start + section_size))
                for start in range(0, slot_count, section_size)
            ]
    return sections
