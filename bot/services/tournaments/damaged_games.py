"""The tournament result of a finished game whose match cannot be loaded."""

from bot.models.match_metadata import ResultCorrection
from bot.services.matches.transitions import EndReason
from bot.store import damage, results
from bot.store.transaction import Transaction
from engine.competition.tournament import Fixture, GameResult
from engine.core.game import DRAW, AnyGame


def build_result(correction: ResultCorrection, fixture: Fixture, game: AnyGame) -> GameResult:
    ending = correction.ending or EndReason.RULING.value
    is_forfeit = ending == EndReason.DROPPED
    if correction.winner is None:
        return GameResult(None, forfeit=is_forfeit, ending=ending)
    winner = fixture.players[correction.winner]
    return GameResult(winner, len(game.victory_levels), forfeit=is_forfeit, ending=ending)


async def read_result(
    tx: Transaction, match_id: int, fixture: Fixture, game: AnyGame
) -> GameResult:
    """Return the result from the match's correction, or else from the `results` table."""
    record = await damage.read_partial_record(tx, match_id)
    assert record is not None
    correction, stored = record.metadata.correction, await results.find_result(tx, match_id)
    if correction or stored is None:
        return build_result(correction or ResultCorrection(), fixture, game)
    result, levels = stored[1], game.victory_levels
    if result.level == DRAW:
        return GameResult(None, drawn=True)
    if result.level in levels:
        return GameResult(result.winner, levels.index(result.level) + 1)
    correction = ResultCorrection(winner=fixture.players.index(result.winner), ending=result.level)
    return build_result(correction, fixture, game)
