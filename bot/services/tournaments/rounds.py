"""The current round's tables, and what a player can say about the next round."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import batched
from typing import NamedTuple

from bot.models.match_config import MatchChannel
from bot.models.match_record import MatchRecord
from bot.services.damage.detection import DamagedMatchError
from bot.services.matches.match_view import MatchView, build_current_view
from bot.services.tournaments.repository import TournamentRepository, TournamentView
from bot.store import damage, tournaments
from bot.store.transaction import Transaction
from engine.competition import tournament as rules
from engine.competition.tournament import Fixture, Tournament
from engine.competition.tournament.bye_requests import set_bye_request
from engine.core.errors import InvalidStateError
from engine.core.game import PUBLIC

GAMES_PER_PAGE = 8


class RoundGame(NamedTuple):
    fixture: Fixture
    match_channel: MatchChannel | None
    """None until the game opens."""
    public_view: MatchView | None
    """None if the game has not opened, has a result or is damaged."""


class RoundPage(NamedTuple):
    number: int
    page_count: int
    games: Sequence[RoundGame]
    division: int
    """0 unless it is a league."""
    first_pages: Mapping[int, int]
    """The first page of each division that has an open game."""


class RoundService:
    def __init__(self, repository: TournamentRepository) -> None:
        self._repository = repository

    async def get_page(
        self, tournament: TournamentView, viewer_id: int, number: int | None = None
    ) -> RoundPage:
        """Return page `number`, or the viewer's own. Only that page's matches are loaded."""
        pages = _split_into_pages(tournament.state)
        if number is None:
            number = _find_own_page(tournament.state, pages, viewer_id)
        number = max(1, min(number, len(pages)))
        division, fixtures = pages[number - 1]
        records = await self._repository.database.run_read(
            lambda tx: _read_records(tx, tournament.id, fixtures)
        )
        games = []
        for fixture in fixtures:
            record, public_view = records.get(fixture.number), None
            if record and fixture.number not in tournament.state.results:
                with suppress(DamagedMatchError):
                    match = await self._repository.match_repository.load_match(record.id)
                    public_view = build_current_view(match, PUBLIC)
            games.append(RoundGame(fixture, record.match_channel if record else None, public_view))
        first_pages: dict[int, int] = {}
        for page_number, (page_division, _) in enumerate(pages, 1):
            first_pages.setdefault(page_division, page_number)
        return RoundPage(number, len(pages), games, division, first_pages)

    async def set_bye_request(
        self, tournament_id: int, user_id: int, round_number: int, *, is_requested: bool
    ) -> None:
        """Request a bye for `round_number`, which must be the next, or withdraw the request."""
        async with self._repository.begin_unit_of_work(tournament_id) as unit_of_work:
            if round_number != len(unit_of_work.state.rounds) + 1:
                raise InvalidStateError(f"Round {round_number} has already been paired.")
            unit_of_work.apply_transition(
                set_bye_request(unit_of_work.state, user_id, is_requested=is_requested)
            )

    async def mark_ready(self, tournament_id: int, user_id: int) -> bool:
        """Record that the user is ready, and return whether there is a break."""
        async with self._repository.begin_unit_of_work(tournament_id) as unit_of_work:
            schedule = unit_of_work.record.schedule
            if not rules.is_active(unit_of_work.state, user_id):
                raise InvalidStateError("You are not in this tournament.")
            unready = tuple(player for player in schedule.unready if player != user_id)
            unit_of_work.update_schedule(unready=unready)
        return schedule.break_end is not None


async def _read_records(
    tx: Transaction, tournament_id: int, fixtures: Sequence[Fixture]
) -> dict[int, MatchRecord]:
    """Return the partial record of each of `fixtures` that has opened, by fixture number."""
    numbers = {fixture.number for fixture in fixtures}
    games = await tournaments.list_games(tx, tournament_id, min(numbers, default=0))
    numbers_by_match = {game.match_id: game.fixture for game in games if game.fixture in numbers}
    records = await damage.read_partial_records(tx, list(numbers_by_match))
    return {numbers_by_match[record.id]: record for record in records}


type _Page = tuple[int, Sequence[Fixture]]


def _split_into_pages(state: Tournament) -> list[_Page]:
    """Return each page's division and games: the latest round's, or a league's open ones."""
    division_numbers = rules.get_division_numbers(state)
    fixtures_by_division: dict[int, list[Fixture]] = {}
    for fixture in rules.list_open_fixtures(state) if state.divisions else state.fixtures:
        if fixture.round == len(state.rounds):
            division = division_numbers.get(fixture.players[0], 0)
            fixtures_by_division.setdefault(division, []).append(fixture)
    pages: list[_Page] = [
        (division, fixtures)
        for division, division_fixtures in fixtures_by_division.items()
        for fixtures in batched(division_fixtures, GAMES_PER_PAGE, strict=False)
    ]
    return pages or [(0, ())]


def _find_own_page(state: Tournament, pages: Sequence[_Page], viewer_id: int) -> int:
    own_division = rules.get_division_numbers(state).get(viewer_id)
    for number, (division, fixtures) in enumerate(pages, 1):
        if division == own_division or any(viewer_id in game.players for game in fixtures):
            return number
    return 1
