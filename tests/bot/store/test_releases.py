"""Each release's database still opens, renders, and can be played to the end."""

import shutil
from pathlib import Path
from random import Random

import pytest

from bot.discord_app.commands import order_panel
from bot.models.entity_ref import EntityRef
from bot.presentation.messages import posts
from bot.services.matches.exports import verify_export
from bot.store import matches
from engine.games.rommels_war.standing_orders import Stance
from engine.games.rommels_war.state import Question
from tests.bot.store.releases.record import play_until
from tests.bot.store.releases.record_games import GAMES_FIXTURE_PATH, continue_match
from tests.support.service_harness import open_service_harness

RELEASES_DIRECTORY = Path(__file__).with_name("releases")


@pytest.mark.parametrize(
    "name", sorted(path.name for path in RELEASES_DIRECTORY.glob("format-*.sqlite"))
)
async def test_released_matches_resume_from_every_decision_type(tmp_path, name):
    shutil.copy(RELEASES_DIRECTORY / name, tmp_path / "old.db")
    async with open_service_harness(tmp_path / "old.db") as harness:
        services, rng = harness.services, Random(0)
        running_ids = await services.match_repository.database.run_read(
            lambda tx: matches.list_running(tx, 1)
        )
        match_views = [
            await play_until(harness, match_id, rng, lambda match_view: True)
            for match_id in running_ids
        ]
        assert {match_view.view.question for match_view in match_views} == set(Question)
        assert all(
            order_panel.build_order_panel(match_view).message.rows for match_view in match_views
        )

        [draft_view] = [
            match_view
            for match_view in match_views
            if match_view.players[match_view.seat].name == "Zoë"
        ]
        assert draft_view.draft_events
        assert draft_view.standing_orders[0].stance is Stance.HOLD
        assert draft_view.clocks[draft_view.seat].away_until
        assert draft_view.metadata.requests
        for delivery in await services.outbox.list_pending(
            EntityRef.for_match(draft_view.match_id)
        ):
            context, message = (
                await services.outbox.load_delivery_context(delivery),
                delivery.message,
            )
            if message.seat is None:
                assert all(post.text for post in posts.build_thread_posts(context, message))
            else:
                assert posts.build_direct_message(context, message).text

        for match_id in running_ids:
            await play_until(harness, match_id, rng, lambda match_view: False)
            assert (await services.gameplay.get_public_view(match_id)).outcome.winner in (0, 1)


@pytest.mark.parametrize(
    ("match_id", "game_key"), [(1, "desert-war"), (2, "gazala"), (3, "solo-chq")]
)
async def test_released_match_of_each_other_game_finishes_and_verifies(
    tmp_path, match_id, game_key
):
    shutil.copy(GAMES_FIXTURE_PATH, tmp_path / "old.db")
    async with open_service_harness(tmp_path / "old.db") as harness:
        match_view = await harness.services.gameplay.get_user_view(
            match_id, await harness.services.users.get_user_id(1), include_all_events=True
        )
        assert (match_view.config.game, match_view.outcome) == (game_key, None)
        assert order_panel.build_order_panel(match_view).message.rows
        await continue_match(harness, match_id, Random(0))
        export = await harness.services.replays.export_match(match_id)
        verify_export(
            export.model_dump_json().encode(), harness.services.match_repository.catalogue.games
        )
