"""Formats the names and numbers that every report shares."""

from collections.abc import Mapping

from bot.presentation.tournaments.fonts import to_drawable_name
from engine.competition.tournament import (
    Player,
    Standing,
    Tournament,
    TournamentPhase,
    count_total_rounds,
)
from engine.core.bidi import isolate_text
from engine.core.text import format_count

PlayerNames = Mapping[Player, str]

QUARTER_FRACTIONS = ("", "¼", "½", "¾")


def format_picture_name(names: PlayerNames, player: Player, seed: int) -> str:
    return to_drawable_name(names.get(player, "")) or f"Seed {seed}"


def format_text_name(names: PlayerNames, player: Player, seed: int) -> str:
    """Return the name, and what a picture shows in its place if the font cannot draw it."""
    name = " ".join(names.get(player, "").split())
    if to_drawable_name(name):
        return isolate_text(name)
    return f"{isolate_text(name or 'Player')} (seed {seed})"


def format_points(points: float) -> str:
    whole, quarters = divmod(round(points * 4), 4)
    return f"{whole or ''}{QUARTER_FRACTIONS[quarters]}" or "0"


def format_score(points: float) -> str:
    return f"{format_points(points)} {'pt' if 0 < points <= 1 else 'pts'}"


def format_win_loss(standing: Standing) -> str:
    return f"{standing.wins}–{standing.losses}" + (f"–{standing.ties}" if standing.ties else "")


def format_progress(tournament: Tournament) -> str:
    match tournament.phase:
        case TournamentPhase.ENTRY:
            return f"{len(tournament.entrants)} entered"
        case TournamentPhase.RUNNING if tournament.rules.is_league:
            return f"{len(tournament.results)} of {len(tournament.fixtures)} games over"
        case TournamentPhase.FINISHED if tournament.rules.is_league:
            return "Finished"
        case TournamentPhase.RUNNING:
            return f"Round {len(tournament.rounds)} of {count_total_rounds(tournament)}"
        case TournamentPhase.FINISHED:
            return f"Finished after {format_count(len(tournament.rounds), 'round')}"
        case TournamentPhase.CANCELLED:
            return "Cancelled"


def get_period_name(tournament: Tournament) -> str:
    """Return the noun for the games that are open at once. A league's only round is its season."""
    return "season" if tournament.rules.is_league else "round"
