"""What follows a tournament's end: its champion's role, and a league's next season."""

from contextlib import suppress
from copy import replace
from functools import partial
from itertools import batched

from bot.models.match_metadata import TournamentNotification, TournamentNotificationType
from bot.models.tournament import TournamentConfig, TournamentSchedule
from bot.services.lobby import SeedGenerator
from bot.services.tournaments.repository import (
    DamagedTournamentError,
    TournamentRepository,
    TournamentUnitOfWork,
)
from bot.services.tournaments.starting import MAX_PINGS_PER_POST
from bot.store import champions, server_settings, tournaments
from bot.store.transaction import Transaction
from engine.competition import tournament as rules
from engine.competition.time_controls import DAY
from engine.competition.tournament.admission_events import Invited
from engine.competition.tournament.lifecycle import build_transition

SEASON_BREAK_SECONDS = 7 * DAY


async def apply_outcome(
    repository: TournamentRepository,
    unit_of_work: TournamentUnitOfWork,
    generate_seed: SeedGenerator,
) -> None:
    """Act on a finished tournament's outcome. A repeated call applies only a later correction."""
    record, state = unit_of_work.record, unit_of_work.state
    if record.config.champion_role and record.schedule.role_holder != state.champion:
        unit_of_work.update_schedule(role_holder=state.champion)
        unit_of_work.notifications.append(
            TournamentNotification(
                notification_type=TournamentNotificationType.CHAMPION_ROLE,
                player=record.schedule.role_holder,
            )
        )
    if record.schedule.next_season_opened:
        await _update_next_season(repository, unit_of_work)
    elif has_next_season(state) and not record.schedule.is_game_withdrawn:
        settings = await repository.database.run_query(
            lambda tx: server_settings.get_settings(tx, record.guild_id)
        )
        if not settings.offers_game(record.config.match_config.game):
            unit_of_work.update_schedule(is_game_withdrawn=True)
            return
        # The flag and the new season are stored in one transaction, so it opens exactly once.
        unit_of_work.update_schedule(next_season_opened=True)
        unit_of_work.operations.append(partial(_open_next_season, unit_of_work, generate_seed()))


def has_next_season(finished: rules.Tournament) -> bool:
    return finished.rules.recurring and len(rules.list_active_players(finished)) >= 2


async def _update_next_season(
    repository: TournamentRepository, finished: TournamentUnitOfWork
) -> None:
    for tournament_id in await repository.database.run_query(
        lambda tx: champions.list_next_seasons(tx, finished.record.guild_id, finished.record.id)
    ):
        with suppress(DamagedTournamentError):
            async with repository.begin_unit_of_work(tournament_id) as upcoming:
                upcoming.apply_transition(
                    rules.carry_over_divisions(upcoming.state, finished.state)
                )


def _build_next_config(finished: TournamentUnitOfWork) -> TournamentConfig:
    config = finished.record.config
    base_name = config.name.removesuffix(f", season {config.season}")
    return config.with_changes(
        name=f"{base_name}, season {config.season + 1}",
        season=config.season + 1,
        previous_season=finished.record.id,
        starts=finished.loaded_at.wall_time + SEASON_BREAK_SECONDS,
        # Staying in is already a confirmation.
        rules=replace(config.rules, check_in=False),
    )


async def _open_next_season(finished: TournamentUnitOfWork, seed: bytes, tx: Transaction) -> None:
    config = _build_next_config(finished)
    record = await tournaments.add_tournament(
        tx,
        finished.record._replace(
            seed=seed, config=config, schedule=TournamentSchedule(), wake_count=0
        ),
    )
    upcoming = TournamentUnitOfWork(
        record, rules.create_tournament(config.rules), 0, finished.loaded_at
    )
    upcoming.apply_transition(rules.carry_over_divisions(upcoming.state, finished.state))
    upcoming.notifications.append(
        TournamentNotification(notification_type=TournamentNotificationType.SEASON_OPENED)
    )
    returning = [player for division in upcoming.state.earned_divisions for player in division]
    # An invitation overrides the entry restrictions, which a returning player may no longer meet.
    upcoming.apply_transition(build_transition(upcoming.state, *map(Invited, returning)))
    upcoming.notifications += (
        TournamentNotification(
            notification_type=TournamentNotificationType.STAY_REQUEST, absent=players
        )
        for players in batched(returning, MAX_PINGS_PER_POST, strict=False)
    )
    # It is saved as due, and the scheduler's first pass over it dispatches these posts.
    await upcoming.save_changes(tx)
