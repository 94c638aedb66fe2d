"""`/tournament create`."""

import asyncio
from collections.abc import Mapping
from functools import partial

import discord
from discord import app_commands

from bot.discord_app import permissions
from bot.discord_app.base_client import Interaction
from bot.discord_app.commands import game_option, house_defaults, invitations, match_options
from bot.discord_app.commands.generated_options import expand_parameter
from bot.discord_app.commands.tournaments import validation
from bot.discord_app.interactions.responses import (
    Command,
    Reply,
    ResponseTarget,
    get_identity,
    sends_reply,
)
from bot.models.match_config import MatchConfig
from bot.models.tournament import TournamentConfig
from bot.presentation.games.registry import PRESENTERS, list_duel_presenters
from bot.presentation.time_parsing.dates import parse_future_time
from bot.presentation.tournaments import tournament_messages
from bot.services.catalogue import parse_pack
from bot.services.tournaments.vacations import MAX_VACATION_DAYS, resolve_vacation_days
from engine.competition.time_controls import DAY, TIME_CONTROLS
from engine.competition.tournament import (
    MAX_ROUND_ROBIN_ENTRANTS,
    SideAssignment,
    TournamentFormat,
    TournamentRules,
)
from engine.competition.tournament.rules import MIN_DIVISION_SIZE
from engine.core import features
from engine.core.errors import AuthorizationError

DEFAULT_MAX_ENTRANTS = 64
TournamentName = app_commands.Range[str, 1, validation.MAX_NAME_LENGTH]


def _build_choices(labels: Mapping[str, str]) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=label, value=str(key)) for key, label in labels.items()]


def build_create_command() -> Command:
    """Return `/tournament create`, with the options of the registered games."""
    presenters = [
        presenter
        for presenter in list_duel_presenters()
        if isinstance(presenter.game, features.HasTurnLimit)
    ]
    # Bidding is a choice of `sides`, so it has no flag.
    flag_options = match_options.build_flag_options(
        presenters, lambda option: not (option.is_bidding or option.is_advanced)
    )
    advanced_options = match_options.build_flag_options(presenters, lambda it: it.is_advanced)

    @app_commands.command(name="create", description="Post a tournament that people can join")
    @app_commands.describe(
        name="What it is called",
        format="The default is a Swiss",
        sides="How a pairing deals with the sides being unequal",
        rounds="For a Swiss. The default suits the number of players",
        cut="After a Swiss, how many go into a knockout: 2, 4, 8…",
        division_size="For a league: the most players in a division. The default is 8",
        seasons="For a league: open the next season by itself, with promotion and relegation",
        champion_role="A role that passes to the champion. It must grant no special permission",
        pace="The default is the server's, or a turn a day",
        round_days="After this, an unfinished game is lost by whoever used more time",
        vacation_days="How long each player can be away. The default is 7, or 0 with round_days",
        cap="The most players who can join",
        starts="Such as “in 3 days” or “2027-03-01 19:00 UTC”. Leave it out to start it yourself",
        check_in="Players must confirm shortly before the start",
        deputy="Someone who can rule on your own games",
        **invitations.OPTION_HELP,
    )
    @app_commands.choices(
        game=game_option.build_game_choices(presenters),
        format=_build_choices(
            {str(key): label for key, label in tournament_messages.FORMAT_LABELS.items()}
        ),
        sides=_build_choices(
            {str(key): label for key, label in tournament_messages.SIDES_LABELS.items()}
        ),
        pace=[
            choice
            for choice in invitations.TIME_CONTROL_CHOICES
            if TIME_CONTROLS[choice.value].is_timed
        ],
    )
    @app_commands.autocomplete(pack=game_option.suggest_pack)
    @sends_reply
    @expand_parameter("flags", flag_options)
    async def create_tournament(
        interaction: Interaction,
        *,
        name: TournamentName,
        game: str | None = None,
        format: str = TournamentFormat.SWISS.value,
        sides: str | None = None,
        rounds: app_commands.Range[int, 1, 15] | None = None,
        cut: app_commands.Range[int, 2, 1024] | None = None,
        division_size: app_commands.Range[int, MIN_DIVISION_SIZE, MAX_ROUND_ROBIN_ENTRANTS]
        | None = None,
        seasons: bool = False,
        champion_role: discord.Role | None = None,
        pace: str | None = None,
        round_days: app_commands.Range[float, validation.MIN_ROUND_DAYS, validation.MAX_ROUND_DAYS]
        | None = None,
        cap: app_commands.Range[int, 2, 1024] | None = None,
        starts: TournamentName | None = None,
        check_in: bool = False,
        deputy: discord.User | None = None,
        vacation_days: app_commands.Range[int, 0, MAX_VACATION_DAYS] | None = None,
        reserve_hours: app_commands.Range[int, 0, validation.MAX_RESERVE_HOURS] | None = None,
        minutes: app_commands.Range[int, validation.MIN_LIVE_MINUTES, validation.MAX_LIVE_MINUTES]
        | None = None,
        flags: house_defaults.TypedFlags,
        pack: app_commands.Range[str, 1, 100] | None = None,
    ) -> Reply:
        services, caller = interaction.client.services, get_identity(interaction.user)
        await _require_organiser(interaction)
        match_channel = await invitations.resolve_playable_channel(interaction)
        if deputy:
            permissions.require_able_to_play(interaction, deputy, match_channel.channel_id)
        settings = await house_defaults.get_server_settings(interaction)
        game = house_defaults.resolve_game(settings, game, presenters, flags)
        if sides is None:
            is_paired = features.prefers_both_sides(PRESENTERS[game].game)
            sides = SideAssignment.BOTH_SIDES if is_paired else SideAssignment.ONE_GAME
        default_cap = (
            MAX_ROUND_ROBIN_ENTRANTS
            if format == TournamentFormat.ROUND_ROBIN
            else max(DEFAULT_MAX_ENTRANTS, cut or 0)
        )
        rules = TournamentRules(
            TournamentFormat(format),
            SideAssignment(sides),
            rounds,
            cut or 0,
            cap or default_cap,
            check_in,
            division_size=division_size,
            recurring=seasons,
        )
        if champion_role:
            validation.require_valid_champion_role(interaction, champion_role, settings)
        if pace is None:
            pace = house_defaults.resolve_pace(settings.defaults, reserve_hours, needs_clock=True)
            if rules.is_league and TIME_CONTROLS[pace].is_live:
                pace = house_defaults.FALLBACK_PACE
        time_control = invitations.build_time_control(pace, reserve_hours, minutes)
        pack_file = await game_option.resolve_pack(interaction, pack, game)
        if sides == SideAssignment.BIDDING:
            bidding_key = features.find_bidding_option(pack_file.game) or sides
            flags = {**flags, match_options.to_flag_name(bidding_key): True}
        # An advanced option cannot be typed here, but its house default applies.
        flags = {**dict.fromkeys(option.name for option in advanced_options), **flags}
        options = match_options.resolve_option_keys(
            pack_file.game, house_defaults.resolve_flags(settings.defaults, game, flags)
        )
        match_config = MatchConfig(
            game=game,
            pack_name=pack_file.name,
            options=options,
            pace=time_control,
            adjutant=not time_control.is_live,
            rated=True,
        )
        time_zone, now = (
            (await services.users.update_settings(caller)).zone,
            services.uptime.read_time().wall_time,
        )
        tournament_config = TournamentConfig(
            name=name,
            rules=rules,
            match_config=match_config,
            organiser=0,
            starts=await asyncio.to_thread(parse_future_time, starts, now, time_zone)
            if starts
            else None,
            round_length=round((round_days or 0) * DAY),
            fixed_rounds=round_days is not None,
            champion_role=champion_role.id if champion_role else None,
            vacation_days=resolve_vacation_days(
                vacation_days, time_control, fixed_rounds=round_days is not None
            ),
        )
        tournament_config = validation.complete_config(
            tournament_config, pack_file.game, parse_pack(pack_file.game, pack_file.source)
        )
        tournament = await services.tournaments.create_tournament(
            caller,
            get_identity(deputy) if deputy else None,
            tournament_config,
            pack_file,
            match_channel,
        )
        return Reply(
            tournament_messages.build_entry_post(tournament),
            ResponseTarget.CHANNEL,
            on_sent=partial(
                services.organising.record_post, tournament.id, interaction.channel_id or 0
            ),
        )

    return create_tournament


async def _require_organiser(interaction: Interaction) -> None:
    role = (await house_defaults.get_server_settings(interaction)).organiser_role_id
    user, granted = interaction.user, interaction.permissions
    # Unlike `get_role`, `roles` includes @everyone.
    has_role = isinstance(user, discord.Member) and any(it.id == role for it in user.roles)
    if not (has_role or granted.manage_events or granted.manage_guild):
        raise AuthorizationError(
            "That needs Manage Events, or the role chosen with `/admin organisers`."
        )
