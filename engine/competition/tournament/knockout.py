"""A seeded bracket, in which the top seeds get the byes and meet as late as possible."""

from collections.abc import Sequence

from engine.competition.tournament.events import RoundPaired
from engine.competition.tournament.rules import count_knockout_rounds
from engine.competition.tournament.scoring import get_table_result, get_table_winner
from engine.competition.tournament.seating import SeatBalancer
from engine.competition.tournament.state import Player, Tournament, TournamentRound, is_active
from engine.core.random_source import RandomSource

BracketSlot = Player | None


def pair_round(tournament: Tournament, random_source: RandomSource) -> RoundPaired | None:
    """Return the next round, or None if fewer than two players are left in the bracket."""
    if tournament.rounds and tournament.rounds[-1].is_knockout:
        qualified = list_advancing_players(tournament, tournament.rounds[-1])
    else:
        qualified = build_initial_bracket(list(tournament.bracket_seeds))
    bracket = tuple(
        slot if slot is not None and is_active(tournament, slot) else None for slot in qualified
    )
    if len(bracket) - bracket.count(None) < 2:
        return None
    seating, pairs, byes = SeatBalancer(tournament), [], []
    for upper, lower in pair_adjacent_slots(bracket):
        if upper is not None and lower is not None:
            pairs.append(seating.assign_seats(upper, lower, random_source))
        else:
            byes += [player for player in (upper, lower) if player is not None]
    return RoundPaired(len(tournament.rounds) + 1, tuple(pairs), tuple(byes), bracket)


def build_initial_bracket(seeds: Sequence[Player]) -> list[BracketSlot]:
    order = [0]
    for _ in range(count_knockout_rounds(len(seeds))):
        order = [
            seed
            for higher_seed in order
            for seed in (higher_seed, 2 * len(order) - 1 - higher_seed)
        ]
    return [seeds[seed] if seed < len(seeds) else None for seed in order]


def list_advancing_players(
    tournament: Tournament, paired_round: TournamentRound
) -> list[BracketSlot]:
    """Return the next round's slots. A slot is None unless a player has won it so far."""
    advancing = {
        *paired_round.byes,
        *(get_table_winner(tournament, table) for table in paired_round.tables),
    }
    return [
        next((player for player in pair if player is not None and player in advancing), None)
        for pair in pair_adjacent_slots(paired_round.bracket)
    ]


def pair_adjacent_slots(bracket: Sequence[BracketSlot]) -> list[tuple[BracketSlot, BracketSlot]]:
    return list(zip(bracket[::2], bracket[1::2], strict=True))


def is_knocked_out(tournament: Tournament, player: Player) -> bool:
    """Return whether `player` has missed the cut or lost in the bracket."""
    if not tournament.rounds or not tournament.rounds[-1].is_knockout:
        return False
    latest_round = tournament.rounds[-1]
    for table in latest_round.tables:
        if player in table.players and (table_result := get_table_result(tournament, table)):
            return table_result.winner != player
    return player not in latest_round.bracket
