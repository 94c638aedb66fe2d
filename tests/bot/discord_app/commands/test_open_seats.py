import asyncio

import pytest

from bot import simcord_internals
from bot.models.match_config import MatchChannel, MatchConfig
from bot.models.user import DiscordIdentity
from bot.services import lobby, open_seats
from bot.services.lobby import MatchProposal
from tests.support.bot_harness import open_harness


async def request_seat(user, **options):
    return await user.run_command("play", **{"at": user.harness.channel, **options})


async def advance_to_expiry(harness, seconds=lobby.INVITATION_TTL_SECONDS):
    await harness.env.advance_time(seconds + 10)


async def test_play_offers_a_compatible_seat_and_taking_it_updates_its_post(harness):
    post = await request_seat(harness.ann, side="axis")
    offer = await request_seat(harness.bob)
    assert offer.is_private
    assert offer.buttons == ["Play Ann", "Post my own seat"]
    assert "You play the Allies" in offer.text
    late_offer = await request_seat(harness.cat)
    assert "as the Allies against Ann" in (await harness.bob.click_button("Play Ann")).text
    assert "match 1: Ann v Bob" in post.handle.content
    assert "no longer open" in (await harness.cat.click_button("Play Ann", message=late_offer)).text
    assert len(harness.channel.threads) == 1


async def test_incompatible_and_own_seats_are_not_offered(harness):
    await request_seat(harness.ann, side="axis")
    for options in ({"side": "axis"}, {"pace": "live"}, {"game": "desert-war"}):
        assert not (await request_seat(harness.bob, **options)).is_private
    assert not (await request_seat(harness.ann, side="axis")).is_private


async def test_draft_keeps_its_terms_across_a_restart_and_is_posted_once(harness):
    await request_seat(harness.ann)
    offer = await request_seat(harness.bob, mulligan=True, pace="relaxed")
    await harness.restart_bot()
    post = await harness.bob.click_button("Post my own seat", message=offer)
    assert not post.is_private
    assert "Mulligan" in post.text
    assert "Relaxed" in post.text
    repeat = await harness.bob.click_button("Post my own seat", message=offer)
    assert "already posted" in repeat.text


async def test_draft_is_offered_a_seat_that_was_posted_after_it(harness):
    await request_seat(harness.ann)
    offer = await request_seat(harness.bob)
    await request_seat(harness.cat)
    await harness.cat.click_button("Post my own seat")
    new_offer = await harness.bob.click_button("Post my own seat", message=offer)
    assert new_offer.buttons == ["Play Cat", "Post my own seat"]


async def test_simultaneous_requests_post_one_seat(harness):
    pack = harness.services.catalogue.get_standard_pack("rommels-war")
    config = MatchConfig(game="rommels-war", pack_name=pack.name)
    proposal = MatchProposal(config, pack, MatchChannel(harness.guild.id, harness.channel.id))
    first, second = await asyncio.gather(
        *(
            harness.services.open_seats.request_seat(identity, proposal, lambda _: True)
            for identity in (DiscordIdentity(1, "Ann"), DiscordIdentity(2, "Bob"))
        )
    )
    assert [seat.id for seat in second.compatible_seats] == [first.invitation.id]


async def test_seat_role_is_pinged_hourly_and_daily_for_each_host(harness):
    role = harness.guild.create_role("Opponents", mentionable=True)
    await harness.services.server_settings.update_settings(harness.guild.id, seat_role_id=role.id)

    async def list_pinged_roles(user):
        post = await request_seat(user, side="axis")
        return list(simcord_internals.get_stored_message(post.handle).ping_role_ids)

    assert await list_pinged_roles(harness.ann) == [role.id]
    await harness.restart_bot()
    assert await list_pinged_roles(harness.bob) == []
    await harness.env.advance_time(open_seats.SERVER_PING_INTERVAL_SECONDS + 1)
    assert await list_pinged_roles(harness.ann) == []
    assert await list_pinged_roles(harness.bob) == [role.id]


async def test_expiry_updates_the_post_and_notifies_the_host_once(harness, monkeypatch):
    post = await request_seat(harness.ann)

    async def keep_row(*_):
        await harness.env.external_wait(asyncio.Event().wait(), reason="simulated crash")

    # The process stops after both requests, and before it marks either as delivered.
    monkeypatch.setattr(harness.services.outbox, "complete_delivery", keep_row)
    await advance_to_expiry(harness)
    assert len(await harness.services.outbox.list_pending_keys()) == 2
    await harness.restart_bot()
    await advance_to_expiry(harness)
    assert await harness.services.outbox.list_pending_keys() == []
    assert "has expired" in post.handle.content
    assert harness.list_posts(harness.channel)[0].buttons == []
    [notification] = harness.ann.dms
    await harness.ann.click_button("Play the computer", message=notification)
    assert "Match 1" in (await harness.ann.click_button("Recruit")).text
    assert len(harness.channel.threads) == 1


async def test_live_seat_expires_in_an_hour_and_a_closed_dm_becomes_a_ping(harness):
    await request_seat(harness.ann, pace="live")
    harness.ann.close_dms()
    await advance_to_expiry(harness, lobby.LIVE_SEAT_TTL_SECONDS)
    _, ping = harness.list_posts(harness.channel)
    assert ping.pings == [harness.ann.id]
    assert "Play the computer" in ping.buttons


async def test_computer_match_and_its_rematch_are_played_in_a_dm(harness):
    ann = harness.ann
    assert "in a server" in (await ann.run_command("play", at="dm")).text
    panel = await ann.run_command("play", at="dm", computer="recruit", side="allied")
    assert "Place them" in panel.buttons
    await ann.run_command("resign", at="dm")
    final_panel = await ann.click_button("Resign")
    match_view = await harness.services.gameplay.get_public_view(1)
    assert match_view.seed_hash in panel.text
    assert f"The seed was {match_view.seed}" in final_panel.text
    assert "Match 2" in (await ann.click_button("Rematch")).text
    assert harness.list_posts(harness.channel) == []


@pytest.mark.parametrize(("servers", "expected_text"), [((), "an hour"), ((1,), "in DMs")])
async def test_dm_matches_obey_the_allowed_servers_and_the_rate_limit(
    tmp_path, monkeypatch, servers, expected_text
):
    monkeypatch.setattr(lobby, "MAX_INVITATIONS_PER_HOUR", 1)
    async with open_harness(
        tmp_path, servers=frozenset(servers), renders_pictures=False
    ) as harness:
        for _ in range(2):
            response = await harness.ann.run_command(
                "play", at="dm", computer="recruit", side="allied"
            )
        assert expected_text in response.text
