from functools import partial
from random import Random

import pytest

from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.result import Ladder
from bot.models.user import DiscordIdentity
from bot.services import ratings
from bot.services.lobby import MatchProposal
from bot.store import results
from engine.competition.ratings import INITIAL_RATING, update_ratings
from engine.core.game import DRAW
from engine.games.rommels_war.game import ROMMELS_WAR
from tests.support.service_harness import open_service_harness

LADDER = Ladder(1, ROMMELS_WAR.key)


async def play_rated_match(services, discord_ids, rng):
    pack = services.match_repository.catalogue.get_standard_pack(ROMMELS_WAR.key)
    config = MatchConfig(game=ROMMELS_WAR.key, pack_name=pack.name, rated=True)
    host, guest = (
        DiscordIdentity(discord_id, f"Player {discord_id}") for discord_id in discord_ids
    )
    invitation = await services.lobby.create_invitation(
        host, MatchProposal(config, pack, MatchChannel(LADDER.guild, 2))
    )
    match_id = (await services.lobby.accept_invitation(invitation.id, guest, None)).match_id
    while (
        public_view := await services.gameplay.get_public_view(match_id)
    ).view.public_state.turn < 3:
        discord_id = public_view.players[public_view.awaited_seats[0]].discord_id
        match_view = await services.gameplay.get_user_view(
            match_id, await services.users.get_user_id(discord_id)
        )
        await services.gameplay.submit_order(
            match_id,
            await services.users.get_user_id(discord_id),
            ROMMELS_WAR.choose_random_order(match_view.view, rng),
            match_view.revision,
        )
    await services.gameplay.resign_match(match_id, await services.users.get_user_id(discord_ids[0]))
    return await services.match_repository.load_match(match_id)


async def read_ratings(tx):
    return {
        entry.user.id: await results.get_rating(tx, LADDER, entry.user.id)
        for entry in await results.list_top_entries(tx, LADDER, 0, 10)
    }


@pytest.mark.parametrize("seed", range(3))
async def test_corrected_ratings_equal_a_full_recomputation(tmp_path, seed):
    rng = Random(seed)
    async with open_service_harness(tmp_path / "club.db") as harness:
        database = harness.services.match_repository.database
        matches = [
            await play_rated_match(harness.services, rng.sample(range(1, 6), 2), rng)
            for _ in range(7)
        ]
        for _ in range(20):
            match, winner = rng.choice(matches), rng.choice([0, 1, None])
            level = rng.choice(["ruling", DRAW])
            await database.run_write(
                partial(ratings.correct_result, match=match, winner=winner, level=level)
            )
            expected = {}
            games = await database.run_read(lambda tx: results.list_rated_results(tx, LADDER, 0))
            for _, level, winner_id, loser_id in games:
                expected[winner_id], expected[loser_id] = update_ratings(
                    expected.get(winner_id, INITIAL_RATING),
                    expected.get(loser_id, INITIAL_RATING),
                    drawn=level == DRAW,
                )
            stored = await database.run_read(read_ratings)
            assert stored == expected
