"""Review, from its button to its pages. A stub replaces the search."""

import asyncio
from unittest.mock import AsyncMock

import pytest

from bot.discord_app.interactions.responder import Responder
from bot.presentation.messages.replay_panel import DECISION_NOTE
from bot.presentation.messages.review_panel import build_review_panel, format_chance
from bot.services.errors import CooldownError, NotAPlayerError
from bot.services.matches.reviews import ReviewResponse
from engine.core.errors import InvalidStateError
from engine.core.review import Judgement
from engine.games.rommels_war.coach import jobs
from engine.games.rommels_war.orders import EndTurn


@pytest.fixture
def judged_views(monkeypatch):
    """The view of each decision that has been judged. Every decision costs 30 points."""
    views = []

    def judge_decision(view, orders, seed, effort):
        views.append(view)
        return Judgement((EndTurn(),), 0.31, 0.61, "It loses Tobruk.")

    monkeypatch.setattr(jobs, "judge_decision", judge_decision)
    monkeypatch.setattr(jobs, "estimate_win_probabilities", lambda states, _: [0.5] * len(states))
    return views


async def resign_match(user):
    await user.run_command("resign")
    await user.click_button("Resign")


async def play_short_match(harness):
    await harness.start_turn_one()
    await harness.ann.end_turn()
    await resign_match(harness.bob)


async def request_review(harness, user, seat=None):
    user_id = await harness.services.users.get_user_id(user.id)
    return await harness.services.reviews.request_review(1, user_id, seat)


async def test_review_opens_from_the_dm_the_panel_and_the_replay(harness, judged_views):
    ann = harness.ann
    await play_short_match(harness)
    chart_page = await ann.click_button("Review", message=ann.dms[-1])
    assert chart_page.is_private
    assert "wins by resignation. The chart stops there." in chart_page.text
    assert "1: making no move** cut your chances from about 60% to about 30%" in chart_page.text
    decision_page = await ann.click_button("Decision 1")
    assert "**Better** (about 60% to win)\n- End the turn." in decision_page.text
    assert "**Why:** It loses Tobruk." in decision_page.text
    replay = await ann.click_button("Open in the replay")
    assert "Only what the Axis knew" in replay.text
    assert DECISION_NOTE in replay.text
    assert DECISION_NOTE not in (await ann.click_button("Next")).text
    assert (await ann.click_button("Review")).text == chart_page.text
    assert "**Review** finds" in (await ann.click_button("Return to the match")).text
    assert (await ann.click_button("Review")).text == chart_page.text
    assert len(judged_views) == 2, "one run judges the decision once in each pass"
    assert "You made no move" in (await harness.bob.click_button("Review")).text
    refusal = await harness.cat.click_button("Review", message=harness.list_posts()[-1])
    assert "Only a match's players" in refusal.text


async def test_running_match_is_never_analysed(harness, judged_views):
    await harness.start_turn_one()
    await harness.ann.end_turn()
    for user in (harness.ann, harness.bob, harness.cat):
        for command in ("orders", "replay"):
            assert "Review" not in (await user.run_command(command)).buttons
        for seat in (None, 0, 1):
            with pytest.raises(InvalidStateError, match="only once it is over"):
                await request_review(harness, user, seat)
    assert judged_views == []


async def test_concurrent_clicks_share_a_run_and_each_gets_its_progress(harness, judged_views):
    await play_short_match(harness)
    responses = await asyncio.gather(*(request_review(harness, harness.ann) for _ in range(2)))
    assert "Checking your decisions" in build_review_panel(responses[0].status).text
    for response in responses:
        assert [status async for status in response.updates][-1].review.decision_count == 1
    assert len(judged_views) == 2
    with pytest.raises(NotAPlayerError):
        await request_review(harness, harness.ann, seat=1)


async def test_custom_packs_review_runs_in_its_own_pool(harness, judged_views, monkeypatch):
    await play_short_match(harness)
    standard_submit = AsyncMock()
    monkeypatch.setattr(harness.services.worker_pools.standard_pack, "run_job", standard_submit)
    review_status, updates = await request_review(harness, harness.ann)
    assert not review_status.match_view.config.has_standard_pack
    assert [status async for status in updates][-1].review.findings
    standard_submit.assert_not_called()


async def test_newer_click_stops_the_progress_edits(harness, judged_views, monkeypatch):
    await play_short_match(harness)
    status, resumed = (await request_review(harness, harness.bob)).status, asyncio.Event()

    async def iter_updates():
        yield status._replace(completed_step_count=1)
        await harness.env.external_wait(resumed.wait(), reason="the next update")
        yield status._replace(completed_step_count=2)

    responses = [
        ReviewResponse(status, iter_updates()),
        ReviewResponse(status._replace(completed_step_count=3)),
    ]
    monkeypatch.setattr(
        harness.services.reviews, "request_review", AsyncMock(side_effect=responses)
    )
    assert "25%" in (await harness.bob.click_button("Review")).text
    await harness.bob.click_button("Refresh")
    resumed.set()
    await harness.env.settle()
    texts = [it.text for it in harness.list_visible_messages(harness.thread, harness.bob.id)]
    [progress_text] = [text for text in texts if "Checking your decisions" in text]
    assert "75%" in progress_text


async def test_click_during_the_first_response_stops_the_progress_edits(
    harness, judged_views, monkeypatch
):
    await play_short_match(harness)
    status = (await request_review(harness, harness.bob)).status

    async def iter_updates():
        yield status._replace(completed_step_count=2)

    responses = [
        ReviewResponse(status._replace(completed_step_count=0)),
        ReviewResponse(status._replace(completed_step_count=1), iter_updates()),
    ]
    monkeypatch.setattr(
        harness.services.reviews, "request_review", AsyncMock(side_effect=responses)
    )
    await harness.bob.click_button("Review")
    send_message = Responder.send_message

    async def send_and_supersede(responder, message, **options):
        await send_message(responder, message, **options)
        responder._interaction.client.edits.issue_ticket(responder.panel_id)

    monkeypatch.setattr(Responder, "send_message", send_and_supersede)
    assert "25%" in (await harness.bob.click_button("Refresh")).text


@pytest.mark.fails_on_purpose
async def test_failure_offers_a_retry_which_counts_towards_the_limit(
    harness, judged_views, monkeypatch
):
    monkeypatch.setattr(harness.services.reviews._rate_limiter, "max_count", 2)
    await play_short_match(harness)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "judge_decision", lambda *_: 1 / 0)
        await harness.ann.click_button("Review", message=harness.ann.dms[-1])
        assert (await harness.ann.click_button("Try again")).buttons == ["Try again"]
    with pytest.raises(CooldownError):
        await request_review(harness, harness.ann)
    await harness.restart_bot()
    failure_page = harness.ann.last_response
    assert (
        "Decision 1" in (await harness.ann.click_button("Try again", message=failure_page)).buttons
    )


async def test_substitute_and_former_player_each_review_their_own_decisions(harness, judged_views):
    await harness.start_turn_one()
    await harness.ann.end_turn()
    await harness.bob.end_turn()
    moderator = harness.add_member("Mod", can_manage_guild=True)
    await moderator.run_command(
        "admin replace", player=harness.ann.member, substitute=harness.cat.member
    )
    request = harness.list_posts()[-1]
    for user in (harness.ann, harness.cat):
        await user.click_button("Agree", message=request)
    await harness.cat.end_turn()
    await resign_match(harness.bob)
    for user, turn in ((harness.ann, 1), (harness.cat, 2)):
        await user.click_button("Review", message=harness.list_posts()[-1])
        assert {view.public_state.turn for view in judged_views} == {turn}
        judged_views.clear()


async def test_adjutants_answers_and_a_forks_inherited_orders_are_not_judged(harness, judged_views):
    ann, bob = harness.ann, harness.bob
    await harness.start_turn_one(pace="daily")
    await ann.end_turn()
    await bob.run_move("tobruk", "benghazi")
    await bob.end_turn()
    await ann.run_move("el agheila", "benghazi")
    await ann.run_command("attack")
    await resign_match(bob)
    assert "your 1 decision" in (await bob.click_button("Review")).text
    await bob.click_buttons("Return to the match", "Replay", "Last", "Back", "Play on from here")
    await bob.click_buttons("Recruit", "Start")
    harness.thread = harness.channel.threads[-1]
    await resign_match(bob)
    fork_page = await bob.click_button("Review")
    assert "Review of match 2" in fork_page.text
    assert "You made no move" in fork_page.text


async def test_solitaire_reviews_either_side(harness, judged_views):
    ann = harness.ann
    await ann.run_command("solitaire", at=harness.channel, pack="frozen")
    [harness.thread] = harness.channel.threads
    await ann.click_button("Place them")
    await ann.end_turn()
    await resign_match(ann)
    assert "as the Allies" in (await ann.click_button("Review")).text
    assert "Decision 1" in (await ann.click_button("Review the Axis")).buttons


async def test_match_that_ended_in_the_setup_has_nothing_to_review(harness, judged_views):
    await harness.start_match(bidding=True)
    await resign_match(harness.bob)
    assert "nothing to review" in (await harness.bob.click_button("Review")).text


@pytest.mark.parametrize(
    ("probability", "expected"),
    [(0, "under 5%"), (0.03, "about 5%"), (0.624, "about 60%"), (0.98, "over 95%")],
)
def test_chance_is_rounded_and_never_certain(probability, expected):
    assert format_chance(probability) == expected
