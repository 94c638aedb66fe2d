"""The sentences that describe a league's format, schedule and outcome."""

from bot.presentation.messages import text
from bot.presentation.messages.time_formatting import format_duration, format_timestamp
from bot.services.matches.creation import MAX_RUNNING_MATCHES
from bot.services.tournaments.game_opening import get_opening_seconds
from bot.services.tournaments.repository import TournamentView
from bot.services.tournaments.seasons import SEASON_BREAK_SECONDS, has_next_season
from engine.competition import tournament as rules
from engine.competition.tournament import SideAssignment, Zone
from engine.competition.tournament.divisions import form_divisions
from engine.core.text import format_count, join_words


def describe_format(tournament: TournamentView) -> str:
    config = tournament.config
    lines = [
        "You play everyone in your division at once. A division has up to "
        f"{config.rules.max_division_size} players, and they are formed by "
        + ("last season's ranks, with newcomers at the bottom" if config.season > 1 else "rating")
    ]
    if config.fixed_rounds:
        lines.append(
            f"A game lasts {format_duration(config.round_length)}, plus any time granted. If it is "
            "unfinished then, it is lost by whoever has used more time"
        )
    if config.rules.recurring:
        lines.append(
            f"The next season starts {format_duration(SEASON_BREAK_SECONDS)} after this one ends, "
            "with promotion and relegation"
        )
    return "\n- ".join(lines)


def format_estimate(tournament: TournamentView, entrant_count: int) -> str:
    config = tournament.config
    entrant_count = max(entrant_count, sum(map(len, tournament.state.earned_divisions)))
    sizes = list(map(len, form_divisions(range(entrant_count), config.rules.max_division_size)))
    games_per_table = 2 if config.rules.sides is SideAssignment.BOTH_SIDES else 1
    game_count = games_per_table * sum(size * (size - 1) // 2 for size in sizes)
    opened_at = (config.starts or tournament.now) + get_opening_seconds(game_count)
    # A league waits for its slowest game, so most of a game's length is used.
    expected_end, latest_end = (
        format_timestamp(opened_at + config.round_length * quarter_count // 4, "D")
        for quarter_count in (3, 4)
    )
    return (
        f"If {entrant_count} play it has {format_count(len(sizes), 'division')}, with up to "
        f"{format_count(games_per_table * (sizes[0] - 1), 'game')} per player. It is likely to "
        f"finish around {expected_end}, or {latest_end} if every clock is used up. It takes longer "
        f"if someone {'takes a vacation, or ' * config.allows_vacation}is at the limit of "
        f"{MAX_RUNNING_MATCHES} matches."
    )


def format_start(tournament: TournamentView) -> str:
    state = tournament.state
    return (
        f"it has begun, with {format_count(len(state.fixtures), 'game')} in "
        f"{format_count(len(state.divisions), 'division')}. Their threads are opening."
    )


def list_division_lines(tournament: TournamentView) -> list[str]:
    return [
        f"- **Division {number}:** {_format_names(tournament, list(division))}"
        for number, division in enumerate(tournament.state.divisions, 1)
    ]


def list_outcome_lines(tournament: TournamentView) -> list[str]:
    """Return who is promoted and relegated, or that a recurring league stops."""
    state = tournament.state
    if not (state.rules.recurring and state.phase is rules.TournamentPhase.FINISHED):
        return []
    if not has_next_season(state):
        return ["There is no next season, because fewer than two players are left."]
    if tournament.is_game_withdrawn:
        return ["There is no next season, because this server no longer offers the game."]
    standings = rules.compute_standings(state)
    return [
        f"{label} {_format_names(tournament, players)}"
        for zone, label in ((Zone.PROMOTION, "▲ Promoted:"), (Zone.RELEGATION, "▼ Relegated:"))
        if (players := [row.player for row in standings if row.zone is zone and not row.dropped])
    ]


def _format_names(tournament: TournamentView, players: list[int]) -> str:
    return join_words(text.format_name(tournament.users_by_id[player]) for player in players)
