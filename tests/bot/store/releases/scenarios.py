"""Steps that the recorders and the tests both take through the services."""

from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.user import DiscordIdentity
from bot.services.lobby import MatchProposal
from engine.competition import tournament as rules
from engine.competition.time_controls import MINUTE
from tests.bot.store.releases.fixtures import fetch_rows

GUILD_ID = 1
MATCH_CHANNEL = MatchChannel(GUILD_ID, 2, thread_id=3)


def get_identity(user_id):
    return DiscordIdentity(user_id, f"Player {user_id}")


def build_proposal(services, game_key, **overrides):
    pack = services.match_repository.catalogue.get_standard_pack(game_key)
    return MatchProposal(
        MatchConfig(game=game_key, pack_name=pack.name, **overrides), pack, MATCH_CHANNEL
    )


async def start_duel(services, host_id, guest_id, game_key="rommels-war", **overrides):
    proposal = build_proposal(services, game_key, **overrides)
    invitation = await services.lobby.create_invitation(get_identity(host_id), proposal)
    return (
        await services.lobby.accept_invitation(invitation.id, get_identity(guest_id), None)
    ).match_id


async def submit_order(services, match_id, user_id, order):
    view = await services.gameplay.get_user_view(
        match_id, await services.users.get_user_id(user_id)
    )
    await services.gameplay.submit_order(
        match_id, await services.users.get_user_id(user_id), order, view.revision
    )


async def play_random_orders(services, match_id, rng, max_order_count=10_000):
    """Play until the match ends or `max_order_count` is reached. Return its outcome or None."""
    for _ in range(max_order_count):
        public_view = await services.gameplay.get_public_view(match_id)
        if public_view.outcome:
            break
        user_id = public_view.players[public_view.awaited_seats[0]].discord_id
        user_view = await services.gameplay.get_user_view(
            match_id, await services.users.get_user_id(user_id)
        )
        order = services.match_repository.catalogue.games[
            public_view.config.game
        ].choose_random_order(user_view.view, rng)
        await services.gameplay.submit_order(
            match_id, await services.users.get_user_id(user_id), order, user_view.revision
        )
    return (await services.gameplay.get_public_view(match_id)).outcome


async def fetch_tournament_match_ids(services, tournament_id, *, finished):
    query = (
        "SELECT match FROM tournament_games JOIN matches ON matches.id = match "
        "WHERE tournament = ? AND finished = ? ORDER BY match"
    )
    return [row[0] for row in await fetch_rows(services, query, tournament_id, finished)]


async def resign_at_random(services, match_id, rng):
    players = (await services.gameplay.get_public_view(match_id)).players
    await services.gameplay.resign_match(match_id, rng.choice(players).id)


async def finish_round(services, tournament_id, rng):
    """End each running match of the tournament by resignation, and pair the next round."""
    for match_id in await fetch_tournament_match_ids(services, tournament_id, finished=False):
        await resign_at_random(services, match_id, rng)
    await services.match_repository.clock.sleep_for(MINUTE)
    await services.tournament_scheduler.advance_tournament(tournament_id)


async def finish_tournament(services, tournament_id, rng):
    for _ in range(rules.MAX_SWISS_ROUNDS):
        if (
            await services.tournaments.get_view(tournament_id)
        ).state.phase is rules.TournamentPhase.RUNNING:
            await finish_round(services, tournament_id, rng)


async def summarize_tournament(services, tournament_id):
    """Return the tournament's public results as JSON values."""
    view = await services.tournaments.get_view(tournament_id)
    state, names = view.state, {key: user.name for key, user in view.users_by_id.items()}
    return {
        "format": state.rules.format.value,
        "phase": state.phase.value,
        "rounds": len(state.rounds),
        "champion": names.get(state.champion),
        "standings": [
            f"{row.rank}. {names[row.player]}: {row.points:g} points, "
            f"{row.wins}-{row.losses}-{row.ties}, {row.byes} byes, "
            f"tie-breaks {row.buchholz:g} and {row.sonneborn_berger:g}"
            + (", dropped" if row.dropped else "")
            for row in rules.compute_standings(state)
        ],
    }
