"""Converts a finished match to its tournament's result."""

from bot.services.matches.match import Match
from bot.services.matches.transitions import EndReason
from bot.services.ratings import has_played
from engine.competition.tournament import Fixture, GameResult
from engine.core.game import DRAW


def build_game_result(match: Match, fixture: Fixture) -> GameResult:
    outcome, levels = match.game.get_outcome(match.history.state), match.game.victory_levels
    assert outcome is not None
    if outcome.level == DRAW:
        return GameResult(None, drawn=True)
    reason = outcome.level if outcome.level in EndReason else ""
    attendees = tuple(
        player
        for seat, player in enumerate(fixture.players)
        if not match.record.seats[seat].clock.unconfirmed
        or (reason == EndReason.RESIGNATION and seat != outcome.winner)
    )
    if outcome.winner is None:
        if reason == EndReason.RULING and len(attendees) < 2:
            # The game was voided before its deadline, so nobody has failed to come.
            return GameResult(None, ending=reason)
        nobody_played = not (has_played(match, 0) or has_played(match, 1))
        return GameResult(None, forfeit=nobody_played, ending=reason, attendees=attendees)
    # Otherwise a player could resign to deny the opponent a greater victory.
    level = levels.index(outcome.level) + 1 if outcome.level in levels else len(levels)
    loser_never_played = outcome.level != EndReason.RESIGNATION and not has_played(
        match, 1 - outcome.winner
    )
    is_forfeit = loser_never_played or outcome.level == EndReason.DROPPED
    winner = fixture.players[outcome.winner]
    return GameResult(winner, level, outcome.margin, is_forfeit, ending=reason, attendees=attendees)
