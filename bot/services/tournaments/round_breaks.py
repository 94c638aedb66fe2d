"""The break between live rounds, which ends early once every player is ready."""

import asyncio

from bot.models.match_metadata import TournamentNotification, TournamentNotificationType
from bot.services.tournaments.repository import TournamentUnitOfWork
from bot.services.tournaments.starting import MAX_PINGS_PER_POST
from engine.competition import tournament as rules
from engine.competition.time_controls import MINUTE
from engine.competition.tournament import TournamentFormat, TournamentPhase
from engine.core.random_source import SeededRandomSource

BREAK_SECONDS = 5 * MINUTE


async def update_break(unit_of_work: TournamentUnitOfWork) -> bool:
    """Begin or end the break after a completed round, and return whether it is in progress."""
    if not unit_of_work.record.config.match_config.pace.is_live:
        return False
    if unit_of_work.record.schedule.break_end is None:
        await _begin_break(unit_of_work)
    schedule, state = unit_of_work.record.schedule, unit_of_work.state
    if schedule.break_end is None:
        return False
    if unit_of_work.loaded_at.game_time < schedule.break_end and any(
        rules.is_active(state, player) and player not in state.bye_requests
        for player in schedule.unready
    ):
        unit_of_work.due = schedule.break_end
        return True
    unit_of_work.update_schedule(break_end=None, unready=())
    return False


async def _begin_break(unit_of_work: TournamentUnitOfWork) -> None:
    # A trial pairing shows whether a round follows, and who is in it. It is not stored, since
    # players can still join, leave or request a bye.
    random_source = SeededRandomSource(unit_of_work.record.seed)
    trial = (await asyncio.to_thread(rules.advance_rounds, unit_of_work.state, random_source)).state
    if trial.phase is not TournamentPhase.RUNNING:
        return
    next_round = trial.rounds[-1]
    players = [player for game in rules.list_open_fixtures(trial) for player in game.players]
    if trial.rules.format == TournamentFormat.SWISS and not next_round.is_knockout:
        players += next_round.byes
    unready = tuple(dict.fromkeys(players))
    break_end = unit_of_work.loaded_at.game_time + BREAK_SECONDS
    unit_of_work.update_schedule(break_end=break_end, unready=unready)
    for start_index in range(0, len(unready), MAX_PINGS_PER_POST):
        unit_of_work.notifications.append(
            TournamentNotification(
                notification_type=TournamentNotificationType.BREAK,
                number=unit_of_work.loaded_at.to_wall_time(break_end),
                players=unready[start_index:][:MAX_PINGS_PER_POST],
            )
        )
