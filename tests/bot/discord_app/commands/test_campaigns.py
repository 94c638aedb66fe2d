"""`/campaign`: membership, deadlines and the organiser's permissions."""

import pytest

from engine.competition.time_controls import DAY, HOUR
from engine.games.gazala import orders as o
from engine.games.gazala.battles import BattleResult
from engine.games.gazala.forces import Side
from tests.support.campaign_driver import CampaignDriver


@pytest.fixture
async def campaign(harness):
    return await CampaignDriver(harness).start_campaign()


def find_latest_request(harness):
    return next(post for post in reversed(harness.list_posts()) if "Agree" in post.buttons)


async def test_players_join_from_the_post_until_the_start(harness):
    await harness.ann.run_command(
        "campaign create", at=harness.channel, name="**Cauldron** @everyone"
    )
    [harness.thread] = harness.channel.threads
    post = harness.list_posts(harness.channel)[0]
    assert "\\*\\*Cauldron\\*\\* @\u200beveryone" in post.text
    assert "as the Axis in" in (await harness.bob.click_button("Join the Axis", message=post)).text
    assert "already play" in (await harness.bob.click_button("Join the Axis", message=post)).text
    assert (
        "as the Commonwealth"
        in (await harness.bob.run_command("campaign join", side="allied")).text
    )
    assert (
        "Only the campaign's organiser"
        in (await harness.bob.run_command("campaign deadline", when="in 2 days")).text
    )


async def test_named_organiser_is_appointed_after_consenting(harness):
    await harness.ann.run_command(
        "campaign create", at=harness.channel, name="Club", organiser=harness.bob.member
    )
    [harness.thread] = harness.channel.threads
    await harness.ann.run_command("campaign join", side="axis")
    await harness.bob.run_command("campaign join", side="allied")
    await harness.bob.click_button("Agree", message=find_latest_request(harness))
    assert "organised by Bob" in (await harness.cat.run_command("board")).text
    assert (
        "Only the campaign's" in (await harness.ann.run_command("campaign cancel", reason="x")).text
    )


async def test_deadline_sends_a_reminder_and_defaults_missing_orders_to_hold(harness, campaign):
    assert (
        "at least an hour" in (await campaign.run_subcommand("deadline", when="in 5 minutes")).text
    )
    assert (
        "less than 90 days" in (await campaign.run_subcommand("deadline", when="in 13 weeks")).text
    )
    await campaign.run_subcommand("deadline", when="in 3 days")
    assert "has set the deadline" in harness.bob.dms[-1].text
    await campaign.submit_march(harness.ann, "Gazala")
    await campaign.submit_march(harness.bob, "151 Brigade", send=False)
    await harness.env.advance_time(2 * DAY + HOUR)
    assert "You have a draft" in harness.bob.dms[-1].text
    await harness.simulate_downtime(2 * DAY)
    assert not (await campaign.get_public_state()).history
    await harness.env.advance_time(DAY)
    [turn] = (await campaign.get_public_state()).history
    assert ([move.to for move in turn.movements], turn.missing) == (["gazala"], (2,))
    match_view = await harness.services.gameplay.get_user_view(
        1, await harness.services.users.get_user_id(harness.bob.id)
    )
    assert (match_view.draft_events, match_view.deadline) == ((), None)


async def test_deadline_is_cleared_by_turn_end_or_by_the_organiser(harness, campaign):
    await campaign.run_subcommand("deadline", when="in 3 days")
    assert "no deadline" in (await campaign.run_subcommand("deadline", when=" Off ")).text
    await campaign.run_subcommand("deadline", when="in 3 days")
    for player in (harness.ann, harness.bob):
        await campaign.submit_hold(player)
    await harness.env.advance_time(4 * DAY)
    assert (await campaign.get_public_state()).turn == 2


async def test_invalidated_draft_is_discarded_without_a_panel_error(harness, campaign):
    await campaign.submit_march(harness.ann, "Gazala", send=False)
    await campaign.run_subcommand("remove", player=harness.ann.member)
    assert (
        await harness.services.gameplay.get_user_view(
            1, await harness.services.users.get_user_id(harness.ann.id)
        )
    ).draft_events == ()
    assert "Something went wrong" not in (await harness.ann.run_command("orders")).text


async def test_joining_after_the_start_requires_admission(harness, campaign):
    assert "/campaign admit" in (await harness.cat.run_command("campaign join", side="axis")).text
    response = await campaign.run_subcommand("admit", player=harness.ann.member, side="axis")
    assert "That person is already playing" in response.text
    await campaign.run_subcommand("admit", player=harness.cat.member, side="axis")
    assert (
        "already been asked"
        in (await campaign.run_subcommand("admit", player=harness.cat.member, side="axis")).text
    )
    assert harness.cat.dms == []
    await harness.cat.click_button("Agree", message=find_latest_request(harness))
    assert "as the Axis" in (await harness.cat.run_command("orders")).text


async def test_substitute_inherits_the_force_and_former_player_cannot_switch_sides(
    harness, campaign
):
    await campaign.run_subcommand(
        "substitute", player=harness.ann.member, substitute=harness.cat.member
    )
    await harness.cat.click_button("Agree", message=find_latest_request(harness))
    assert harness.cat.dms[-1].text.startswith("Your move as the Axis in Cauldron")
    await campaign.submit_march(harness.cat, "Gazala")
    for command, options in [
        ("admit", {"player": harness.ann.member, "side": "allied"}),
        ("substitute", {"player": campaign.dan.member, "substitute": harness.ann.member}),
    ]:
        assert "knows its secrets" in (await campaign.run_subcommand(command, **options)).text


async def test_playing_official_cannot_admit_to_the_other_team_without_consent(harness, campaign):
    await campaign.run_subcommand("deputy", person=campaign.dan.member)
    await campaign.dan.click_button("Agree", message=find_latest_request(harness))
    await campaign.dan.run_command("campaign admit", player=harness.cat.member, side="axis")
    request = find_latest_request(harness)
    assert "yet to answer" in (await harness.cat.click_button("Agree", message=request)).text
    await harness.ann.click_button("Decline", message=request)
    assert "not playing" in (await harness.cat.run_command("hand")).text


async def test_non_playing_deputy_succeeds_an_erased_organiser(harness, campaign):
    await campaign.run_subcommand("deputy", person=harness.cat.member)
    await harness.cat.click_button("Agree", message=find_latest_request(harness))
    await campaign.organiser.run_command("forget-me")
    await campaign.organiser.click_button("Forget me")
    assert "organised by Cat" in (await harness.bob.run_command("board")).text
    await harness.cat.run_command("campaign deadline", when="in 2 hours")
    await harness.env.advance_time(3 * HOUR)
    assert (await campaign.get_public_state()).turn == 2


async def test_former_player_can_rejoin_only_the_same_side(harness, campaign):
    await harness.ann.run_command("campaign leave")
    await harness.ann.click_button("Leave")
    response = await campaign.run_subcommand("admit", player=harness.ann.member, side="allied")
    assert "changes sides" in response.text
    await campaign.run_subcommand("admit", player=harness.ann.member, side="axis")
    await harness.ann.click_button("Agree", message=find_latest_request(harness))
    assert "as the Axis" in (await harness.ann.run_command("orders")).text


async def test_two_player_commands_are_rejected_in_a_campaign(harness, campaign):
    for command, expected_text in [
        ("pause", "no clocks"),
        ("abandon", "no clocks"),
        ("standing-orders", "no standing orders"),
        ("attack", "has no `/attack`"),
    ]:
        assert expected_text in (await campaign.dan.run_command(command)).text
    before = len(harness.list_posts())
    await harness.ann.run_command("away", days=2)
    assert len(harness.list_posts()) == before
    await campaign.run_subcommand("cancel", reason="No table")
    assert "no winner, by a ruling: “No table”" in "".join(
        post.text for post in harness.list_posts()
    )
    assert "Rematch" not in harness.list_posts()[-1].buttons


@pytest.fixture
async def playing_deputy(harness, campaign):
    """Ann plays the Axis, and is the deputy."""
    await campaign.run_subcommand("deputy", person=harness.ann.member)
    await harness.ann.click_button("Agree", message=find_latest_request(harness))
    return harness.ann


@pytest.mark.parametrize("subcommand", ["remove", "substitute", "cancel"])
async def test_playing_official_requires_consent_of_the_other_team(
    harness, campaign, playing_deputy, subcommand
):
    options = {
        "remove": {"player": campaign.dan.member},
        "substitute": {"player": campaign.dan.member, "substitute": harness.cat.member},
        "cancel": {"reason": "Losing"},
    }[subcommand]
    await playing_deputy.run_command(f"campaign {subcommand}", **options)
    if subcommand == "remove":
        await playing_deputy.click_button("Remove and end it")
    request = find_latest_request(harness)
    for non_approver in (harness.cat, harness.bob):
        await non_approver.click_button("Agree", message=request)
    match_view = await harness.services.gameplay.get_public_view(1)
    assert (match_view.outcome, match_view.players[3].name) == (None, "Dan")
    await campaign.dan.click_button("Agree", message=campaign.dan.dms[-1])
    match_view = await harness.services.gameplay.get_public_view(1)
    assert match_view.outcome or match_view.players[3].name == "Cat"


async def test_stale_admission_cannot_move_a_player_to_the_other_side(harness, campaign):
    await campaign.run_subcommand("admit", player=harness.cat.member, side="allied")
    invitation = find_latest_request(harness)
    for outgoing, incoming in [(harness.ann, harness.cat), (harness.cat, harness.ann)]:
        await campaign.run_subcommand(
            "substitute", player=outgoing.member, substitute=incoming.member
        )
        await incoming.click_button("Agree", message=find_latest_request(harness))
    assert "knows its secrets" in (await harness.cat.click_button("Agree", message=invitation)).text


async def test_request_and_draft_persist_across_unrelated_actions(harness, campaign):
    await campaign.run_subcommand(
        "substitute", player=harness.bob.member, substitute=harness.cat.member
    )
    await campaign.submit_hold(harness.bob)
    await harness.cat.click_button("Agree", message=find_latest_request(harness))
    assert "as the Axis" in (await harness.cat.run_command("orders")).text
    await campaign.submit_march(harness.ann, "Gazala", send=False)
    await campaign.run_subcommand("deputy", person=harness.ann.member)
    await harness.ann.click_button("Agree", message=find_latest_request(harness))
    assert (
        await harness.services.gameplay.get_user_view(
            1, await harness.services.users.get_user_id(harness.ann.id)
        )
    ).draft_events


async def test_deadline_without_a_time_defaults_to_end_of_day(harness, campaign):
    await campaign.run_subcommand("deadline", when="Tomorrow UTC")
    assert (await harness.services.gameplay.get_public_view(1)).deadline % DAY == DAY - 60


async def test_a_removal_that_would_end_the_campaign_is_confirmed_first(harness, campaign):
    assert "would end" in (await campaign.run_subcommand("remove", player=campaign.dan.member)).text
    assert (await campaign.get_public_state()).outcome is None
    await campaign.organiser.click_button("Remove and end it")
    assert "**The Axis** wins" in harness.list_posts()[-1].text


async def test_draft_is_kept_when_a_teammate_takes_its_superseded_destination(harness, campaign):
    await campaign.submit_march(harness.ann, "Gazala")
    await campaign.submit_march(harness.bob, "151 Brigade")
    for battle in (1, 2):
        await campaign.submit_order(campaign.organiser, o.Settle(battle, BattleResult(Side.AXIS)))
    for zone in ("Acroma", "69 Brigade"):
        await campaign.submit_march(harness.bob, zone, send=False)
    await campaign.submit_march(harness.ann, "Acroma")
    assert "Draft: 151 Brigade → 69 Brigade" in (await harness.bob.run_command("orders")).text
    assert "rule out your march" in (await harness.bob.run_command("undo")).text
