"""Starts a fork: a new match against the computer, from a position of a finished match.

A fork holds a copy of the log up to that position, so it never reads its source again.
"""

from contextlib import suppress
from typing import Any, NamedTuple

from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.match_metadata import MatchOrigin
from bot.models.user import DiscordIdentity, User
from bot.services.damage.detection import DamagedMatchError
from bot.services.lobby import LobbyService, SeedGenerator
from bot.services.matches.fork_seeds import bind_seed, list_inherited_seeds
from bot.services.matches.match import Match
from bot.services.matches.replay_frames import find_fork_seats, iter_frame_ends
from bot.services.matches.repository import MatchRepository
from bot.services.matches.transitions import apply_entries
from bot.services.matches.unit_of_work import MatchUnitOfWork
from bot.store import forks, matches, server_settings, users
from bot.store.transaction import Transaction
from engine.competition.time_controls import TIME_CONTROLS
from engine.core import features
from engine.core.errors import InvalidInputError, InvalidStateError
from engine.core.game import PUBLIC, Seat
from engine.core.text import join_words, quote_input


class ForkRequest(NamedTuple):
    source_id: int
    frame_index: int
    """The frame of the source's replay, after which play continues."""
    side: str
    level: str


class _ForkPoint(NamedTuple):
    source: Match
    origin: MatchOrigin
    state: Any
    seat: Seat
    """The user's seat."""


class ForkService:
    def __init__(
        self, repository: MatchRepository, lobby: LobbyService, generate_seed: SeedGenerator
    ) -> None:
        self._repository = repository
        self._lobby = lobby
        self._generate_seed = generate_seed

    async def start_fork(
        self, identity: DiscordIdentity, request: ForkRequest, match_channel: MatchChannel
    ) -> int:
        """Return the id of a new fork, or of the user's running one for the same `request`."""
        point = _resolve_request(await self._repository.load_match(request.source_id), request)
        await self._require_not_in_play(point, identity)

        async def run_transaction(tx: Transaction) -> int:
            computer = await users.get_or_create_computer(tx, request.level)
            user_id = await users.get_user_id(tx, identity.discord_id)
            if match_id := await forks.find_running_fork(
                tx, point.origin, user_id, point.seat, computer.id
            ):
                return match_id
            players = [computer]
            host = await self._lobby.admit_host(tx, identity, match_channel, point.source.game)
            players.insert(point.seat, host)
            return await self._store_fork(tx, point, match_channel, players)

        match_id = await self._repository.database.run_write(run_transaction)
        self._repository.notify_listeners(match_id)
        return match_id

    async def _store_fork(
        self, tx: Transaction, point: _ForkPoint, match_channel: MatchChannel, players: list[User]
    ) -> int:
        source, origin, record = point.source, point.origin, point.source.record
        defaults = (await server_settings.get_settings(tx, match_channel.guild_id)).defaults
        config = MatchConfig(
            game=record.config.game,
            pack_name=record.config.pack_name,
            options=record.config.options,
            pace=TIME_CONTROLS["untimed"],
            adjutant=False,
            staff_plan=defaults.staff_plan and isinstance(source.game, features.HasStaffPlan),
        )
        seed = bind_seed(self._generate_seed(), origin.seeds)
        match_id = await matches.add_match(
            tx, config, record.pack_id, record.rules_version, seed, match_channel, players
        )
        unit_of_work = MatchUnitOfWork(await self._repository.read_match(tx, match_id))
        unit_of_work.update_metadata(origin=origin)
        unit_of_work.update_record(posted_entry_count=origin.entry_count)
        apply_entries(unit_of_work, source.history.entries[: origin.entry_count], point.state)
        await unit_of_work.save_changes(tx)
        return match_id

    async def _require_not_in_play(self, point: _ForkPoint, identity: DiscordIdentity) -> None:
        """Raise a `UserError` if a running match between people has reached the position.

        The matches of the user and of the source's players are checked.
        """
        source = point.source
        if not any(entry.orders for entry in source.history.entries[: point.origin.entry_count]):
            return  # Any new match against the computer starts from an opening position.

        async def read_match_ids(tx: Transaction) -> tuple[int, set[int]]:
            user_id = await users.get_user_id(tx, identity.discord_id)
            players = (seat.user for seat in source.record.seats if not seat.user.computer)
            return user_id, {
                match_id
                for player_id in {user_id, *(player.id for player in players)}
                for match_id in await matches.search_by_player(
                    tx, player_id, finished=False, games=[source.game.key], name_part=None
                )
            }

        user_id, match_ids = await self._repository.database.run_read(read_match_ids)
        for match_id in match_ids:
            with suppress(DamagedMatchError):
                if _has_reached(await self._repository.load_match(match_id), point, user_id):
                    raise InvalidStateError(
                        "A running match between people has reached this same position, so the "
                        "computer may not play it until that match is over. Choose another step."
                    )


def _resolve_request(source: Match, request: ForkRequest) -> _ForkPoint:
    """Return the position that `request` names, or raise a `UserError`."""
    if not source.record.finished:
        raise InvalidStateError("You can play on from a match only once it is over.")
    frame_ends = enumerate(iter_frame_ends(source))
    frame_end = next((end for index, end in frame_ends if index == request.frame_index), None)
    if frame_end is None or not (seats := find_fork_seats(source, frame_end[1])):
        raise InvalidStateError("The computer cannot play on from that step of the match.")
    if request.side not in seats:
        raise InvalidInputError(
            f"You cannot take the side {quote_input(request.side)} here. Choose "
            f"{join_words(seats, 'or')}."
        )
    if request.level not in (levels := features.get_levels(source.game)):
        raise InvalidInputError(
            f"There is no level {quote_input(request.level)}. Choose {join_words(levels, 'or')}."
        )
    entry_count, state = frame_end
    origin = MatchOrigin(
        match_id=source.record.id,
        frame_index=request.frame_index,
        seeds=list_inherited_seeds(source.record, entry_count),
    )
    return _ForkPoint(source, origin, state, seats[request.side])


def _has_reached(match: Match, point: _ForkPoint, user_id: int) -> bool:
    """Return whether the user can see that people have played `match` into the fork's position."""
    game, record, source_record = match.game, match.record, point.source.record
    audience = match.find_seat(user_id)
    if (
        record.finished
        or record.has_single_player
        or record.pack_id != source_record.pack_id
        or set(record.config.options) != set(source_record.config.options)
        # Equal public views are common and prove nothing, and a seat's view is not the user's.
        or (audience is PUBLIC and isinstance(game, features.HasHiddenState))
    ):
        return False
    # The source's initial state makes the pack's objects identical in both views.
    fork_view, state = game.get_view(point.state, audience), point.source.history.initial_state
    for entry in match.history.entries:
        for event in entry.events:
            state = game.apply_event(state, event)
        if game.get_view(state, audience) == fork_view:
            return True
    return False
