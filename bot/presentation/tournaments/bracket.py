"""The knockout bracket, with eight slots and three rounds on a page."""

from typing import NamedTuple

from bot.presentation.rendering.picture import Picture
from bot.presentation.tournaments.formatting import (
    PlayerNames,
    format_picture_name,
    format_text_name,
)
from bot.presentation.tournaments.pagination import (
    ReportType,
    clamp_page,
    list_bracket_rounds,
    list_bracket_sections,
)
from bot.presentation.tournaments.report_canvas import (
    BODY_TOP,
    DUNE,
    EARTH,
    GOLD,
    INK,
    LINEN,
    MARGIN,
    MIST,
    NAVY,
    PAGE_WIDTH,
    PAPER,
    ROW_HEIGHT,
    SLATE,
    UMBER,
    ReportCanvas,
)
from engine.competition.tournament import (
    Player,
    TableResult,
    TableResultReason,
    Tournament,
    TournamentRound,
    get_table_result,
)
from engine.competition.tournament.knockout import (
    BracketSlot,
    list_advancing_players,
    pair_adjacent_slots,
)

NO_BRACKET_TEXT = "No bracket has been drawn."
FOOTNOTE = "Seeds are on the left. Whoever goes through is in blue."
SLOT_HEIGHT = 50
PAIRING_SPACING = 140
GUTTER = 28
SEED_WIDTH = 40
BANNER_HEIGHT = 96
ROUND_NAMES = {2: "Final", 4: "Semi-finals", 8: "Quarter-finals"}
REASON_TEXT = {
    TableResultReason.LEVEL: "on victory level",
    TableResultReason.MARGIN: "on margin",
    TableResultReason.SEED: "as higher seed",
    TableResultReason.WALKOVER: "by walkover",
    TableResultReason.DOUBLE_FORFEIT: "neither came",
}


class BracketPairing(NamedTuple):
    """Two adjacent slots. Until their round is paired, an empty slot may still be filled."""

    slots: tuple[BracketSlot, BracketSlot]
    is_paired: bool
    table_result: TableResult | None = None

    @property
    def players(self) -> list[Player]:
        return [player for player in self.slots if player is not None]

    @property
    def advancing_player(self) -> Player | None:
        if self.table_result:
            return self.table_result.winner
        return self.players[0] if self.is_paired and len(self.players) == 1 else None


BracketColumns = dict[str, list[BracketPairing]]
"""A page's pairings from top to bottom, keyed by round name."""


def render_bracket(tournament: Tournament, names: PlayerNames, page: int = 1) -> Picture:
    page = clamp_page(tournament, ReportType.BRACKET, page)
    columns = _build_columns(tournament, page)
    if not columns:
        canvas = ReportCanvas(tournament, ReportType.BRACKET, page, ROW_HEIGHT, "")
        canvas.draw_notice(NO_BRACKET_TEXT)
        return canvas.to_picture(NO_BRACKET_TEXT)
    height = PAIRING_SPACING * max(map(len, columns.values()))
    champion = tournament.champion if page == 1 else None
    canvas = ReportCanvas(
        tournament,
        ReportType.BRACKET,
        page,
        height + BANNER_HEIGHT * (champion is not None),
        FOOTNOTE,
    )
    column_width = (PAGE_WIDTH - 2 * MARGIN + GUTTER) // len(columns)
    for column, (title, pairings) in enumerate(columns.items()):
        left, spacing = MARGIN + column * column_width, PAIRING_SPACING * 2**column
        canvas.draw_heading(left + (column_width - GUTTER) // 2, title)
        for row, pairing in enumerate(pairings):
            y = BODY_TOP + row * spacing + (spacing - PAIRING_SPACING) // 2 + SLOT_HEIGHT + 4
            if column:
                _draw_connector(canvas, left, y, spacing // 4)
            _draw_pairing(
                canvas, tournament, names, pairing, (left, left + column_width - GUTTER), y
            )
    if champion is not None:
        _draw_banner(
            canvas,
            format_picture_name(names, champion, tournament.entrants[champion].seed),
            BODY_TOP + height,
        )
    return canvas.to_picture(" ".join(format_bracket(tournament, names, page)).replace("**", ""))


def format_bracket(tournament: Tournament, names: PlayerNames, page: int = 1) -> list[str]:
    page = clamp_page(tournament, ReportType.BRACKET, page)
    columns = _build_columns(tournament, page)
    if not columns:
        return [NO_BRACKET_TEXT]
    lines = []
    if tournament.champion is not None and page == 1:
        lines.append(f"**Champion:** {_format_entrant(tournament, names, tournament.champion)}.")
    for title, pairings in columns.items():
        if pairing_lines := [
            _format_pairing(tournament, names, pairing) for pairing in pairings if pairing.players
        ]:
            lines += [f"**{title}:**", *pairing_lines]
    return lines or ["Everyone in this part of the bracket has dropped out."]


def _build_columns(tournament: Tournament, page: int) -> BracketColumns:
    rounds, columns = list_bracket_rounds(tournament), {}
    if not rounds:
        return {}
    round_index, slots = list_bracket_sections(tournament)[page - 1]
    while len(slots) > 1:
        slot_count = len(rounds[0].bracket) >> round_index
        if round_index < len(rounds):
            pairings = _list_pairings(tournament, rounds[round_index])
        else:
            known_slots = (
                list_advancing_players(tournament, rounds[-1])
                if round_index == len(rounds)
                else [None] * slot_count
            )
            pairings = [
                BracketPairing(pair, is_paired=False) for pair in pair_adjacent_slots(known_slots)
            ]
        round_index, slots = round_index + 1, range(slots.start // 2, slots.stop // 2)
        columns[ROUND_NAMES.get(slot_count, f"Round of {slot_count:,}")] = pairings[
            slots.start : slots.stop
        ]
    return columns


def _list_pairings(tournament: Tournament, paired_round: TournamentRound) -> list[BracketPairing]:
    table_results: dict[BracketSlot, TableResult | None] = {
        player: get_table_result(tournament, table)
        for table in paired_round.tables
        for player in table.players
    }
    return [
        BracketPairing(pair, True, table_results.get(pair[0]))
        for pair in pair_adjacent_slots(paired_round.bracket)
    ]


def _format_entrant(tournament: Tournament, names: PlayerNames, player: Player) -> str:
    return format_text_name(names, player, tournament.entrants[player].seed)


def _format_pairing(tournament: Tournament, names: PlayerNames, pairing: BracketPairing) -> str:
    winner_first = sorted(pairing.players, key=lambda player: player != pairing.advancing_player)
    first, *others = (_format_entrant(tournament, names, player) for player in winner_first)
    if not others:
        return f"{first} {'has a bye' if pairing.is_paired else 'is through'}."
    if not pairing.table_result and tournament.champion in pairing.players:
        return f"{_format_entrant(tournament, names, tournament.champion or 0)} wins by walkover."
    if not pairing.table_result:
        return f"{first} plays {others[0]}."
    if pairing.advancing_player is None:
        return f"Neither {first} nor {others[0]} came."
    return (
        f"{first} beat {others[0]} {REASON_TEXT.get(pairing.table_result.reason, '')}".rstrip()
        + "."
    )


def _draw_connector(canvas: ReportCanvas, right: int, y: int, half_height: int) -> None:
    vertical_x = right - GUTTER // 2
    canvas.fill_box(
        (vertical_x - 2, y - half_height - 2, vertical_x + 2, y + half_height + 2), EARTH
    )
    canvas.fill_box((vertical_x, y - 2, right, y + 2), EARTH)
    for branch_y in (y - half_height, y + half_height):
        canvas.fill_box((right - GUTTER, branch_y - 2, vertical_x, branch_y + 2), EARTH)


def _draw_pairing(
    canvas: ReportCanvas,
    tournament: Tournament,
    names: PlayerNames,
    pairing: BracketPairing,
    x_range: tuple[int, int],
    y: int,
) -> None:
    left, right = x_range
    canvas.draw_rounded_box(
        (left, y - SLOT_HEIGHT - 2, right, y + SLOT_HEIGHT + 2),
        EARTH if pairing.players else DUNE,
        9,
    )
    for player, top in zip(pairing.slots, (y - SLOT_HEIGHT, y + 1), strict=True):
        box, centre_y = (left + 2, top, right - 2, top + SLOT_HEIGHT - 1), top + SLOT_HEIGHT // 2
        name_left = left + SEED_WIDTH + 8
        if player is None:
            canvas.draw_rounded_box(box, LINEN)
            if pairing.advancing_player is not None:
                canvas.draw_text(name_left, centre_y, "bye", 28, EARTH, "l", bold=False)
            continue
        won = player == pairing.advancing_player
        text_colour = PAPER if won else EARTH if pairing.table_result else INK
        canvas.draw_rounded_box(box, SLATE if won else PAPER)
        seed = str(tournament.bracket_seeds[player])
        canvas.draw_text(left + SEED_WIDTH // 2 + 5, centre_y, seed, 24, GOLD if won else EARTH)
        name = format_picture_name(names, player, tournament.entrants[player].seed)
        canvas.draw_text(name_left, centre_y, name, 32, text_colour, "l", right - name_left - 8)
    if pairing.table_result and (reason_text := REASON_TEXT.get(pairing.table_result.reason)):
        canvas.draw_text(
            (left + right) // 2, y + SLOT_HEIGHT + 16, reason_text, 24, UMBER, bold=False
        )


def _draw_banner(canvas: ReportCanvas, champion: str, top: int) -> None:
    canvas.draw_rounded_box((MARGIN, top + 4, PAGE_WIDTH - MARGIN, top + BANNER_HEIGHT), NAVY, 10)
    canvas.draw_text(PAGE_WIDTH // 2, top + 26, "C H A M P I O N", 24, MIST)
    canvas.draw_text(
        PAGE_WIDTH // 2, top + 63, champion, 46, GOLD, max_width=PAGE_WIDTH - 4 * MARGIN
    )
