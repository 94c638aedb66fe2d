"""One player's standing in a tournament, for a DM, `/games` and the round view."""

from collections.abc import Sequence

from bot.presentation.components import Button, ButtonStyle
from bot.presentation.messages import escaping, text
from bot.presentation.messages.message import build_custom_id
from bot.presentation.messages.time_formatting import format_timestamp
from bot.presentation.tournaments.formatting import format_score
from bot.services.tournaments.player_standings import Activity, PlayerStanding
from engine.competition import tournament as rules
from engine.competition.tournament import Tournament, TournamentFormat, TournamentPhase
from engine.core.bidi import isolate_text

MAX_LISTED_STANDINGS = 4
MAX_NAME_LABEL_LENGTH = 24


def format_summary(standing: PlayerStanding) -> str:
    """Return text such as "🏆 **Spring Open**, round 2 of 5: you have 1 pt, rank 3 of 8."."""
    state, line = standing.state, standing.standing
    title = f"🏆 **{escaping.escape_text(standing.name)}**"
    if not state.rounds:
        return f"{title}: you are entered."
    if not state.divisions:
        title += f", round {standing.round_number} of {rules.count_total_rounds(state)}"
    elif len(state.divisions) > 1:
        title += f", division {line.division}"
    if state.bracket_seeds and line.player in state.bracket_seeds:
        return f"{title}: you have won {line.wins} and lost {line.losses}."
    # Before any result, the order is only that of the seeds.
    rank_text = f", rank {line.rank} of {standing.field_size}" if state.results else ""
    return f"{title}: you have {format_score(line.points)}{rank_text}."


def format_activity(standing: PlayerStanding) -> str:
    """Return what the player is waiting for. It is empty while they have a game."""
    state, parts = standing.state, []
    if state.phase not in (TournamentPhase.ENTRY, TournamentPhase.RUNNING):
        return ""
    if standing.activity is Activity.OUT:
        return "You have no more games in it."
    if standing.break_end is not None:
        parts.append(f"The next round starts {format_timestamp(standing.break_end)}.")
    elif standing.activity in (Activity.BYE, Activity.REQUESTED_BYE):
        parts.append(describe_bye(state, standing.standing.player))
    elif standing.activity is Activity.WAITING:
        is_last = len(state.rounds) >= rules.count_total_rounds(state)
        outcome = "It ends" if is_last else "The next round is paired"
        parts.append(f"{outcome} when the other games end.")
    if (
        standing.standing.player in state.bye_requests
        and state.rules.format == TournamentFormat.SWISS
    ):
        parts.append(f"You will skip round {len(state.rounds) + 1}, for 0 points.")
    return " ".join(parts)


def describe_bye(state: Tournament, player: int) -> str:
    latest_round = state.rounds[-1]
    if player in latest_round.requested_byes:
        effect = "as you asked, for 0 points"
    elif latest_round.is_knockout:
        effect = "and go through"
    elif state.rules.format == TournamentFormat.SWISS:
        effect = "worth 1 point"
    else:
        effect = "as everyone does once"
    return f"You have a bye in round {latest_round.number}, {effect}."


def format_standing_lines(standings: Sequence[PlayerStanding]) -> list[str]:
    return [
        f"{format_summary(standing)} {format_activity(standing)}".rstrip()
        for standing in standings[:MAX_LISTED_STANDINGS]
    ]


def build_standing_buttons(standings: Sequence[PlayerStanding]) -> list[Button]:
    """Return a button to the round view of each tournament in `format_standing_lines`."""
    return [
        Button(
            f"🏆 {text.shorten_text(isolate_text(standing.name), MAX_NAME_LABEL_LENGTH)}",
            build_custom_id("round", standing.tournament_id),
        )
        for standing in standings[:MAX_LISTED_STANDINGS]
    ]


def build_round_button(tournament_id: int) -> Button:
    return Button("Round", build_custom_id("round", tournament_id))


def build_ready_button(tournament_id: int) -> Button:
    return Button("I am ready", build_custom_id("ready", tournament_id), ButtonStyle.SUCCESS)
