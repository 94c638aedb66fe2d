"""A destructive command acts only when confirmed: once, on the target shown, with authority."""

import pytest

from bot import simcord_internals
from bot.discord_app.interactions.confirmation import ALREADY_CONFIRMED
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.rendering.picture import Picture
from engine.competition.tournament import TournamentPhase
from tests.support.campaign_driver import CampaignDriver

REASON = "1. **a** \\* @everyone @\u200b <#1> “b” Reason: a.b/c 🏆 ".ljust(200, "_")


@pytest.fixture(autouse=True)
def _skip_rendering(monkeypatch):
    for presenter in PRESENTERS.values():
        monkeypatch.setattr(
            presenter, "render_board", lambda *_: Picture(b"", "board.jpg", "A board")
        )


@pytest.fixture
def moderator(harness):
    return harness.add_member("Mod", can_manage_guild=True)


async def start_tournament(harness, moderator):
    organiser = harness.add_member("Organiser", can_manage_events=True)
    entry_post = await organiser.run_command(
        "tournament create", at=harness.channel, name="Cup", pack="frozen"
    )
    for player in (harness.ann, harness.bob):
        await player.click_button("Join", message=entry_post)
    await moderator.run_command("tournament start", at=harness.channel)
    harness.thread = harness.channel.threads[0]


def count_posts(harness):
    return (
        len(harness.list_posts()) + len(harness.list_posts(harness.channel)) + len(harness.bob.dms)
    )


async def check_confirmation(harness, player, command, target, /, **options):
    """Check that `command` asks about `target`, and that only one of two clicks acts."""
    post_count = count_posts(harness)
    question = await player.run_command(command, confirm=False, **options)
    assert question.is_private
    assert target in question.text
    assert count_posts(harness) == post_count
    # SimCord allows one click at a time, so failing the first response keeps the button in place.
    harness.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    await player.member.click(question.handle, label=question.buttons[0])
    confirmed_post_count = count_posts(harness)
    assert confirmed_post_count > post_count
    assert (
        await player.click_button(question.buttons[0], message=question)
    ).text == ALREADY_CONFIRMED
    assert count_posts(harness) == confirmed_post_count


async def test_match_commands_require_confirmation_and_run_once(harness, moderator):
    await harness.start_match()
    await check_confirmation(harness, harness.ann, "abandon", "**Match 1**")
    players = {"player": harness.bob.member, "substitute": harness.cat.member}
    await check_confirmation(
        harness, moderator, "admin replace", f"Bob (<@{harness.bob.id}>)", **players
    )
    await check_confirmation(harness, moderator, "admin end", "**Match 1**", reason="x")


@pytest.mark.parametrize("command", ["cancel", "remove", "correct"])
async def test_tournament_commands_require_official_confirmation_and_run_once(
    harness, moderator, command
):
    await start_tournament(harness, moderator)
    options = {"reason": "x"} | ({"player": harness.bob.member} if command == "remove" else {})
    response = await harness.cat.run_command(f"tournament {command}", confirm=False, **options)
    assert "Only its organiser" in response.text
    await check_confirmation(
        harness, moderator, f"tournament {command}", "(tournament 1)", **options
    )


async def test_campaign_commands_require_confirmation_and_run_once(harness):
    organiser = (await CampaignDriver(harness).start_campaign()).organiser
    response = await organiser.run_command(
        "campaign remove", player=harness.cat.member, confirm=False
    )
    assert "does not play" in response.text
    players = {"player": harness.ann.member, "substitute": harness.cat.member}
    await check_confirmation(harness, organiser, "campaign substitute", "Cauldron", **players)
    await check_confirmation(
        harness, organiser, "campaign remove", "Bob", player=harness.bob.member
    )
    await check_confirmation(harness, organiser, "campaign cancel", "Cauldron", reason="x")


async def test_confirmation_keeps_its_target_and_reason_across_a_restart(harness, moderator):
    await harness.start_match()
    options = {"match": "Bob", "winner": harness.bob.member, "reason": REASON}
    question = await moderator.run_command(
        "admin end", at=harness.channel, confirm=False, **options
    )
    await harness.start_match()
    await harness.restart_bot()
    await moderator.click_button("End the match", message=question)
    ended, other = [
        await harness.services.gameplay.get_public_view(match_id) for match_id in (1, 2)
    ]
    assert (ended.outcome.winner, ended.metadata.reason, other.outcome) == (1, REASON, None)


async def test_confirmation_is_refused_after_authority_is_lost(harness, moderator):
    await start_tournament(harness, moderator)
    questions = [
        await moderator.run_command(command, confirm=False, reason="x", **options)
        for command, options in [
            ("admin end", {}),
            ("tournament cancel", {}),
            ("tournament correct", {}),
            ("tournament remove", {"player": harness.bob.member}),
        ]
    ]
    simcord_internals.remove_member_roles(harness.env, harness.guild.id, moderator.id)
    await harness.env.settle()
    for question in questions * 2:
        assert (
            "Manage Server"
            in (await moderator.click_button(question.buttons[0], message=question)).text
        )
    assert (await harness.services.gameplay.get_public_view(1)).outcome is None


async def test_dismissing_a_confirmation_changes_nothing(harness, moderator):
    await moderator.run_command("tournament create", at=harness.channel, name="Cup")
    await moderator.run_command("tournament cancel", at=harness.channel, reason="x", confirm=False)
    assert (await moderator.click_button("Go back")).buttons == []
    assert (await harness.services.tournaments.get_view(1)).state.phase is TournamentPhase.ENTRY
