"""Records Desert War, Gazala and Solo CHQ: `python -m tests.bot.store.releases.record_games`."""

import asyncio
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.user import DiscordIdentity
from bot.presentation.games.registry import PRESENTERS
from bot.services.lobby import MatchProposal
from bot.store import files
from engine.competition.time_controls import TIME_CONTROLS
from tests.support.service_harness import open_service_harness

GAMES_FIXTURE_PATH = Path(__file__).with_name("games.sqlite")
RECORDED_ORDER_COUNT = 80


async def continue_match(harness, match_id, rng, max_order_count=10_000):
    gameplay = harness.services.gameplay
    for _ in range(max_order_count):
        if (public_view := await gameplay.get_public_view(match_id)).outcome:
            break
        user_id = public_view.players[public_view.awaited_seats[0]].id
        match_view = await gameplay.get_user_view(match_id, user_id)
        order = PRESENTERS[match_view.config.game].game.choose_random_order(match_view.view, rng)
        await gameplay.submit_order(match_id, user_id, order, match_view.revision)


async def record_games(path):
    async with open_service_harness(path) as harness:
        services, identities = (
            harness.services,
            [DiscordIdentity(discord_id, f"Player {discord_id}") for discord_id in range(1, 5)],
        )

        def build_proposal(game_key, **overrides):
            pack = services.match_repository.catalogue.get_standard_pack(game_key)
            config = MatchConfig(
                game=game_key, pack_name=pack.name, pace=TIME_CONTROLS["untimed"], **overrides
            )
            return MatchProposal(config, pack, MatchChannel(1, 2, thread_id=3))

        invitation = await services.lobby.create_invitation(
            identities[0], build_proposal("desert-war", options=("short",))
        )
        await services.lobby.accept_invitation(invitation.id, identities[1], None)
        campaign_id = await services.lobby.start_without_invitation(
            identities[0], build_proposal("gazala", title="Club")
        )
        for identity, side in zip(identities, ["axis", "allied"] * 2, strict=True):
            await services.campaigns.join_campaign(campaign_id, identity, side)
        await services.lobby.start_without_invitation(identities[0], build_proposal("solo-chq"))
        for match_id in (1, 2, 3):
            await continue_match(harness, match_id, Random(match_id), RECORDED_ORDER_COUNT)


if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        asyncio.run(record_games(Path(directory) / "live.db"))
        files.create_backup(Path(directory) / "live.db", GAMES_FIXTURE_PATH)
