"""`/leaderboard` and `/profile`."""

from collections import Counter
from collections.abc import Iterable, Mapping

import discord
from discord import app_commands

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import game_option
from bot.discord_app.interactions.responses import Command, Handler, Reply, sends_reply
from bot.discord_app.interactions.user_lookup import resolve_user_id
from bot.models.result import Ladder, MatchResult
from bot.presentation.components import Button
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.messages import text
from bot.presentation.messages.home_pages import HOME_BUTTON
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.messages.time_formatting import format_timestamp
from bot.services.ratings import RECENT_RESULT_COUNT, PlayerProfile
from engine.core.game import DRAW

LEADERBOARD_PAGE_SIZE = 20


@app_commands.command(name="leaderboard", description="See this server's ratings")
@app_commands.describe(game=game_option.THREAD_GAME_OPTION_HELP)
@app_commands.choices(game=game_option.DUEL_GAME_CHOICES)
@permissions.guild_only
@sends_reply
async def show_leaderboard(interaction: Interaction, game: str | None = None) -> Reply:
    return await show_leaderboard_page(
        interaction, game or await game_option.get_channel_duel_game(interaction), "0"
    )


async def show_leaderboard_page(interaction: Interaction, game: str, page: str) -> Reply:
    ladder, offset = Ladder(interaction.guild_id or 0, game), int(page) * LEADERBOARD_PAGE_SIZE
    entries = await interaction.client.services.ratings.list_top_entries(
        ladder, offset, LEADERBOARD_PAGE_SIZE + 1
    )
    lines = [
        f"**{entry.rank}.** {text.format_name(entry.user)} · {entry.displayed_rating}"
        for entry in entries[:LEADERBOARD_PAGE_SIZE]
    ]
    buttons = [
        Button("Previous", build_custom_id("ladder", game, int(page) - 1), enabled=offset > 0),
        Button(
            "Next",
            build_custom_id("ladder", game, int(page) + 1),
            enabled=len(entries) > LEADERBOARD_PAGE_SIZE,
        ),
    ]
    content = (
        "\n".join(lines) or "Nobody is rated yet. Play a tournament game, or `/play rated:True`."
    )
    rows = [[*buttons, HOME_BUTTON] if any(it.enabled for it in buttons) else [HOME_BUTTON]]
    return Reply(Message(content, rows, heading=f"### {PRESENTERS[game].game.title} ratings"))


@app_commands.command(
    name="profile", description="See a player's rating, record and recent games in this server"
)
@app_commands.describe(player="Leave it out for yourself", game=game_option.THREAD_GAME_OPTION_HELP)
@app_commands.choices(game=game_option.DUEL_GAME_CHOICES)
@permissions.guild_only
@sends_reply
async def show_profile(
    interaction: Interaction, player: discord.User | None = None, game: str | None = None
) -> Reply:
    game = game or await game_option.get_channel_duel_game(interaction)
    ladder, user = Ladder(interaction.guild_id or 0, game), player or interaction.user
    profile = await interaction.client.services.ratings.find_profile(
        ladder, await resolve_user_id(interaction, user.id)
    )
    if profile is None:
        title = PRESENTERS[game].game.title
        return Reply(Message(f"No finished match of {title} against a person in this server yet."))
    user_id, sides = profile.user.id, PRESENTERS[game].side_names
    games = [_get_outcome_and_side(user_id, result) for result in profile.results]
    lines = [
        "Not rated yet."
        if profile.rating is None
        else f"Rating **{profile.rating}**, rank {profile.rank}.",
        f"{_format_record(outcome for outcome, _ in games).capitalize()}.",
        *(
            f"- As the {name}: {_format_record(outcome for outcome, side in games if side == key)}"
            for key, name in sides.items()
        ),
        "**Recent games**",
        *(
            _format_result_line(profile, result, sides)
            for result in profile.results[:RECENT_RESULT_COUNT]
        ),
    ]
    return Reply(Message(text.join_lines(lines), heading=f"### {text.format_name(profile.user)}"))


def _get_outcome_and_side(user_id: int, result: MatchResult) -> tuple[str, str | None]:
    """Return "won", "drew" or "lost" for `user_id` in `result`, and their side."""
    is_winner = result.winner == user_id
    outcome = "drew" if result.level == DRAW else "won" if is_winner else "lost"
    return outcome, result.winner_side if is_winner else result.loser_side


def _format_record(outcomes: Iterable[str]) -> str:
    counts = Counter(outcomes)
    draws_text = f", drew {counts['drew']}" if counts["drew"] else ""
    return f"won {counts['won']}{draws_text}, lost {counts['lost']}"


def _format_result_line(
    profile: PlayerProfile, result: MatchResult, sides: Mapping[str, str]
) -> str:
    user_id = profile.user.id
    outcome, side = _get_outcome_and_side(user_id, result)
    opponent_name = text.format_name(
        profile.opponents[result.loser if result.winner == user_id else result.winner]
    )
    level = None if outcome == "drew" else result.level
    details = filter(None, (sides.get(side or ""), level, None if result.rated else "unrated"))
    verb = {"won": "Beat", "drew": "Drew with", "lost": "Lost to"}[outcome]
    return (
        f"- {format_timestamp(result.at, 'd')} {verb} {opponent_name} in match {result.match} "
        f"({', '.join(details)})"
    )


COMMANDS: list[Command] = [show_leaderboard, show_profile]
COMPONENT_HANDLERS: Mapping[str, Handler] = {"ladder": show_leaderboard_page}
