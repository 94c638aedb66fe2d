"""Announces an official's consecutive changes to an unstarted tournament in one post."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from itertools import batched

from bot.models.admission import PendingEdit, Setting
from bot.models.match_metadata import TournamentNotification, TournamentNotificationType
from bot.models.tournament import TournamentConfig
from bot.services.tournaments.repository import TournamentUnitOfWork
from engine.competition.time_controls import MINUTE
from engine.competition.tournament import TournamentPhase
from engine.competition.tournament.registration import list_reserved_players

ANNOUNCEMENT_DELAY_SECONDS = MINUTE
MAX_PINGS_PER_ANNOUNCEMENT = 30
"""Fewer than in other posts, to leave room for the text of every setting."""
_SILENT_SETTINGS = frozenset(
    {Setting.NAME, Setting.CAP, Setting.DEPUTY, Setting.CHAMPION_ROLE, Setting.RESTRICTIONS}
)
"""These do not change what an entrant agreed to play, so they ping nobody."""

_SETTING_GETTERS: Mapping[Setting, Callable[[TournamentConfig], object]] = {
    Setting.NAME: lambda config: config.name,
    Setting.START: lambda config: (config.starts, config.rules.check_in),
    Setting.FORMAT: lambda config: asdict(config.rules) | {"cap": None, "check_in": None},
    Setting.CAP: lambda config: config.rules.cap,
    Setting.MATCH_CONFIG: lambda config: config.match_config,
    Setting.ROUND_LENGTH: lambda config: (
        config.fixed_rounds and config.round_length,
        config.vacation_days,
    ),
    Setting.DEPUTY: lambda config: config.deputy,
    Setting.CHAMPION_ROLE: lambda config: config.champion_role,
    Setting.RESTRICTIONS: lambda config: config.restrictions,
}


def list_changed_settings(before: TournamentConfig, after: TournamentConfig) -> list[Setting]:
    return [
        setting
        for setting, get_value in _SETTING_GETTERS.items()
        if get_value(before) != get_value(after)
    ]


def schedule_announcement(
    unit_of_work: TournamentUnitOfWork, official: int, settings: Iterable[Setting]
) -> None:
    """Add `settings` to the pending announcement. Its due time is set by its first change."""
    pending = unit_of_work.record.schedule.pending_edit
    if pending is None or pending.by != official:
        announce_edits(unit_of_work)
        due = unit_of_work.loaded_at.game_time + ANNOUNCEMENT_DELAY_SECONDS
        pending = PendingEdit(by=official, settings=(), due=due)
    merged = tuple(dict.fromkeys((*pending.settings, *settings)))
    unit_of_work.update_schedule(pending_edit=pending.with_changes(settings=merged))


def announce_edits_when_due(unit_of_work: TournamentUnitOfWork) -> None:
    if (pending := unit_of_work.record.schedule.pending_edit) is None:
        return
    if unit_of_work.state.phase is TournamentPhase.CANCELLED:
        unit_of_work.update_schedule(pending_edit=None)
    elif pending.due <= unit_of_work.loaded_at.game_time:
        announce_edits(unit_of_work)
    elif unit_of_work.due is None or pending.due < unit_of_work.due:
        unit_of_work.due = pending.due


def announce_edits(unit_of_work: TournamentUnitOfWork) -> None:
    """Queue the pending announcement now, unless nobody has entered to be told."""
    if (pending := unit_of_work.record.schedule.pending_edit) is None:
        return
    unit_of_work.update_schedule(pending_edit=None)
    state = unit_of_work.state
    if not (state.entrants or state.invited):
        return
    is_silent = _SILENT_SETTINGS.issuperset(pending.settings)
    recipients = (
        [] if is_silent else [*state.entrants, *state.waiting, *list_reserved_players(state)]
    )
    batches = list(batched(recipients, MAX_PINGS_PER_ANNOUNCEMENT, strict=False))
    unit_of_work.notifications += [
        TournamentNotification(
            notification_type=TournamentNotificationType.EDITED,
            by=pending.by,
            players=batch,
            settings=pending.settings,
        )
        for batch in batches or [()]
    ]
