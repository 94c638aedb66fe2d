"""Tells each player of their bye, and the officials of no-shows."""

from bot.models.match_metadata import TournamentNotification, TournamentNotificationType
from bot.services.matches.transitions import EndReason
from bot.services.tournaments.repository import TournamentUnitOfWork
from engine.competition import tournament as rules
from engine.competition.tournament import GameResult

MAX_NAMES_PER_NOTICE = 20
_TIMEOUT_ENDINGS = (EndReason.TIME, EndReason.NO_SHOW, EndReason.ROUND_ENDED)


def notify_byes(unit_of_work: TournamentUnitOfWork) -> None:
    """Notify the players who have a bye in the latest round."""
    state = unit_of_work.state
    for player in (*state.rounds[-1].byes, *state.rounds[-1].requested_byes):
        if rules.is_active(state, player):
            unit_of_work.notify_user(
                player,
                TournamentNotification(
                    notification_type=TournamentNotificationType.BYE,
                    player=player,
                    players=(player,),
                ),
            )


def notify_no_shows(unit_of_work: TournamentUnitOfWork) -> None:
    """Notify the officials of each no-show among the results that `unit_of_work` has reported."""
    no_shows = list(
        dict.fromkeys(
            player
            for event in unit_of_work.events
            if isinstance(event, rules.Reported)
            for player in rules.get_fixture(unit_of_work.state, event.game).players
            if _is_no_show(event.result, player)
        )
    )
    config = unit_of_work.record.config
    for start_index in range(0, len(no_shows), MAX_NAMES_PER_NOTICE):
        notification = TournamentNotification(
            notification_type=TournamentNotificationType.NO_SHOW,
            number=len(unit_of_work.state.rounds),
            absent=tuple(no_shows[start_index:][:MAX_NAMES_PER_NOTICE]),
        )
        for official in dict.fromkeys(filter(None, (config.organiser, config.deputy))):
            unit_of_work.notify_user(official, notification.with_changes(players=(official,)))


def _is_no_show(result: GameResult, player: int) -> bool:
    if result.ending not in _TIMEOUT_ENDINGS or result.winner == player:
        return False
    return result.forfeit or player not in (result.attendees or ())
