"""Released pauses, requests, rulings and outbox rows keep their meaning."""

from random import Random

import pytest

from bot.discord_app.commands import order_panel
from bot.models.entity_ref import EntityRef
from bot.presentation.messages import posts
from engine.competition.time_controls import DAY
from tests.bot.store.releases.fixtures import START_TIME, open_services
from tests.bot.store.releases.record_requests import advance_time, answer_request
from tests.bot.store.releases.scenarios import get_identity, play_random_orders

MATCH_IDS = TIMED_OUT, PAUSED, REQUESTED, REPLACED, CAMPAIGN = range(1, 6)


@pytest.fixture
async def services():
    async with open_services("requests.sqlite") as services:
        yield services


async def test_paused_match_stays_paused_then_resumes_and_finishes(services):
    await advance_time(services, 10 * DAY)
    view = await services.gameplay.get_public_view(PAUSED)
    assert view.metadata.paused
    assert [(clock.reserve, clock.deadline) for clock in view.clocks] == [(3 * DAY, None)] * 2
    assert not (
        await services.clocks.resume_match(PAUSED, await services.users.get_user_id(3))
    ).metadata.paused
    assert await play_random_orders(services, PAUSED, Random(0))


async def test_expired_clock_can_be_claimed(services):
    view = await services.gameplay.get_public_view(TIMED_OUT)
    assert view.metadata.idle_warned
    [seat] = [seat for seat, clock in enumerate(view.clocks) if not clock.is_expired]
    outcome = (await services.clocks.claim_win_on_time(TIMED_OUT, view.players[seat].id)).outcome
    assert (outcome.winner, outcome.level) == (seat, "time")


async def test_pending_abandonment_can_be_accepted(services):
    await answer_request(services, REQUESTED, 5, agrees=True)
    assert (await services.gameplay.get_public_view(REQUESTED)).outcome.level == "abandoned"


async def test_pending_admission_can_be_accepted(services):
    assert (await services.gameplay.get_public_view(CAMPAIGN)).deadline == START_TIME + 2 * DAY
    for user_id in (11, 12):
        await answer_request(services, CAMPAIGN, user_id, agrees=True)
    assert (
        await services.gameplay.get_user_view(CAMPAIGN, await services.users.get_user_id(12))
    ).view.side == "allied"


async def test_replacement_is_as_recorded(services):
    view = await services.gameplay.get_public_view(REPLACED)
    assert {player.name for player in view.players} == {"Player 7", "Player 9"}
    assert (view.config.rated, view.metadata.unrated, view.metadata.thread_lost) == (
        True,
        True,
        True,
    )
    assert len(view.metadata.past_holders) == 1


async def test_open_invitation_can_be_accepted(services):
    [invitation] = await services.lobby.list_open_invitations(await services.users.get_user_id(13))
    accepted = await services.lobby.accept_invitation(invitation.id, get_identity(14), None)
    assert accepted.match_id == len(MATCH_IDS) + 1


async def test_panels_and_pending_notifications_render(services):
    notification_types = set()
    for match_id in MATCH_IDS:
        user_id = (await services.gameplay.get_public_view(match_id)).players[0].discord_id
        assert order_panel.build_order_panel(
            await services.gameplay.get_user_view(
                match_id, await services.users.get_user_id(user_id)
            )
        ).message.rows
        for delivery in await services.outbox.list_pending(EntityRef.for_match(match_id)):
            context, message = (
                await services.outbox.load_delivery_context(delivery),
                delivery.message,
            )
            if message.seat is None:
                assert all(post.text for post in posts.build_thread_posts(context, message))
            else:
                assert posts.build_direct_message(context, message).text
            if message.notification:
                notification_types.add(message.notification.notification_type)
    assert notification_types == {
        *("reminder", "time-up", "idle", "away", "thread-lost"),
        *("requested", "declined", "ruled", "deadline"),
    }
