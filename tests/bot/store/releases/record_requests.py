"""Records `requests.sqlite`: pauses, requests, rulings and their outbox rows. See README.md."""

import asyncio

from bot.models.match_metadata import MatchActionType
from bot.services import scheduler
from bot.services.matches.unit_of_work import IDLE_WARNING_SECONDS
from bot.services.moderation import ProposedAction
from engine.competition.time_controls import DAY, HOUR, TIME_CONTROLS
from tests.bot.store.releases.fixtures import open_services
from tests.bot.store.releases.scenarios import GUILD_ID, build_proposal, get_identity, start_duel

MODERATOR = get_identity(100)


async def answer_request(services, match_id, user_id, *, agrees):
    [request] = (await services.gameplay.get_public_view(match_id)).metadata.requests
    await services.clocks.answer_request(
        match_id, await services.users.get_user_id(user_id), request.number, consents=agrees
    )


async def advance_time(services, seconds):
    await services.match_repository.clock.sleep_for(seconds)
    await scheduler.process_due_matches(services.match_repository)


async def record_requests():
    async with open_services(output_name="requests.sqlite") as services:
        clock_service, moderation = services.clocks, services.moderation

        timed_out = await start_duel(services, 1, 2)
        await advance_time(services, 21 * HOUR)
        await advance_time(services, IDLE_WARNING_SECONDS)

        paused = await start_duel(services, 3, 4)
        await clock_service.offer_action(
            paused, await services.users.get_user_id(3), MatchActionType.PAUSE
        )
        await answer_request(services, paused, 4, agrees=True)

        requested = await start_duel(services, 5, 6, pace=TIME_CONTROLS["relaxed"])
        await clock_service.offer_action(
            requested, await services.users.get_user_id(5), MatchActionType.PAUSE
        )
        await answer_request(services, requested, 6, agrees=False)
        await clock_service.offer_action(
            requested, await services.users.get_user_id(6), MatchActionType.ABANDON
        )
        await services.absences.set_absence(get_identity(5), 3)

        replaced = await start_duel(services, 7, 8, rated=True)
        grant = ProposedAction(
            MatchActionType.GRANT_TIME,
            player_id=await services.users.get_user_id(7),
            seconds=HOUR,
            reason="Power cut",
        )
        await moderation.submit_action(replaced, GUILD_ID, MODERATOR, grant)
        replacement = ProposedAction(
            MatchActionType.REPLACE,
            player_id=await services.users.get_user_id(8),
            substitute=get_identity(9),
        )
        await moderation.submit_action(replaced, GUILD_ID, MODERATOR, replacement)
        for user_id in (8, 9):
            await answer_request(services, replaced, user_id, agrees=True)
        await services.outbox.set_thread_status(replaced, lost=True)

        proposal = build_proposal(services, "gazala", pace=TIME_CONTROLS["untimed"], title="Club")
        campaign = await services.lobby.start_without_invitation(get_identity(10), proposal)
        await services.campaigns.join_campaign(campaign, get_identity(10), "axis")
        await services.campaigns.join_campaign(campaign, get_identity(11), "allied")
        deadline = services.match_repository.clock.now() + 2 * DAY
        await services.campaigns.set_deadline(
            campaign, await services.users.get_user_id(10), deadline
        )
        admission = ProposedAction(
            MatchActionType.ADMIT, substitute=get_identity(12), side="allied"
        )
        await services.campaigns.submit_action(campaign, get_identity(10), admission)

        await services.lobby.create_invitation(
            get_identity(13), build_proposal(services, "rommels-war")
        )
        assert (timed_out, paused, requested, replaced, campaign) == (1, 2, 3, 4, 5)


if __name__ == "__main__":
    asyncio.run(record_requests())
