"""A typed name resolves to its match or tournament, or prompts for a choice if it is ambiguous."""

import pytest

from bot.discord_app.interactions import match_resolver, tournament_resolver
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.rendering.picture import Picture


@pytest.fixture(autouse=True)
def _skip_rendering(monkeypatch):
    for presenter in PRESENTERS.values():
        monkeypatch.setattr(
            presenter, "render_board", lambda *_: Picture(b"", "board.jpg", "A board")
        )


async def get_text(player, command, **options):
    return (await player.run_command(command, at=player.harness.channel, **options)).text


async def test_tournament_name_has_priority_and_ambiguity_prompts_for_a_choice(
    harness, monkeypatch
):
    monkeypatch.setattr(tournament_resolver, "MAX_CHOICE_COUNT", 4)
    moderator = harness.add_member("Mod", can_manage_guild=True)
    for name in ("Café Open", "Weekly #1", "Weekly #2", "#2", "Cup", "Cup"):
        await get_text(moderator, "tournament create", name=name)

    async def ask_to_cancel(query):
        return await get_text(
            moderator, "tournament cancel", tournament=query, reason="x", confirm=False
        )

    expected_ids = {"Weekly #2": 3, " cafeOPEN": 1, "#02": 2, "#4": 4, "#5": 5}
    for query, expected_id in expected_ids.items():
        assert f"(tournament {expected_id})" in await ask_to_cancel(query)
    for query, references in {"#2": ["`#02`", "`#4`"], "cup": ["`#6`", "`#5`"]}.items():
        question, *lines = (await ask_to_cancel(query)).splitlines()
        assert question.startswith("Which tournament?")
        assert [line.split()[1] for line in lines] == references
    assert "no tournament called" in await ask_to_cancel("#8")
    suggested = await moderator.get_suggestions(
        "tournament cancel", "tournament", "caf", at=harness.channel
    )
    assert suggested == ["#1 [Café Open]"]


async def test_tournament_thread_selects_its_tournament_and_games_resolve_by_player(harness):
    moderator = harness.add_member("Mod", can_manage_guild=True)
    entry_post = await moderator.run_command(
        "tournament create", at=harness.channel, name="First", pack="frozen"
    )
    for player in (harness.ann, harness.bob):
        await player.click_button("Join", message=entry_post)
    await get_text(moderator, "tournament start")
    await get_text(moderator, "tournament create", name="Second")
    assert "Which tournament?" in await get_text(moderator, "tournament info")
    assert (
        "**First**"
        in (await moderator.run_command("tournament info", at=harness.channel.threads[0])).text
    )
    question = await get_text(
        moderator, "tournament correct", match="BOB", reason="x", confirm=False
    )
    assert "**Match 1**" in question


async def test_match_number_equal_to_a_player_name_is_ambiguous_in_every_scope(harness):
    moderator = harness.add_member("Mod", can_manage_guild=True)
    for name in ("2", "88 Flak", "Match 1"):
        await harness.start_match(allies=harness.add_member(name))
    for player, command in [(harness.ann, "clock"), (harness.cat, "log")]:
        question = await player.run_command(command, at=harness.channel, match="2")
        [menu] = question.menus
        assert [option["value"] for option in menu["options"]] == ["2", "1"]
        assert "**Match 2**" in (await player.select_values(menu, ["2"])).text
        assert "**Match 2**" in await get_text(player, command, match="88flák")
    options = {"reason": "x", "confirm": False}
    assert "Which match?" in await get_text(moderator, "admin end", match="2", **options)
    assert "**Match 2**" in await get_text(moderator, "admin end", match="88 Flak", **options)
    for label in await harness.ann.get_suggestions("clock", "match", "Match 1"):
        expected_id = 3 if "against Match 1" in label else 1
        assert f"**Match {expected_id}**" in await get_text(harness.ann, "clock", match=label)


async def test_exact_name_in_finished_match_has_priority_over_prefix_in_running_match(
    harness, monkeypatch
):
    monkeypatch.setattr(match_resolver, "MAX_CHOICE_COUNT", 1)
    for match_id, opponent in enumerate([harness.bob, harness.cat], 1):
        await harness.start_match(allies=opponent)
        await harness.services.gameplay.resign_match(
            match_id, await harness.services.users.get_user_id(opponent.id)
        )
        await harness.wait_for_delivery(match_id)
    await harness.start_match(allies=harness.add_member("Bobby"))
    assert "**Match 1**" in await get_text(harness.ann, "log", match="bob")
    assert "**Match 3**" in await get_text(harness.ann, "log", match="bo")
    assert "no match called" in await get_text(harness.ann, "log", match="?!")


async def test_non_participant_joins_campaign_by_name(harness):
    for name in ("Cauldron", "Cauldron II", "Gazala", "Gazala"):
        await get_text(harness.ann, "campaign create", name=name)
    assert "Which match?" in await get_text(
        harness.bob, "campaign join", side="axis", match="gazala"
    )
    assert "**Match 1**" in await get_text(
        harness.bob, "campaign join", side="axis", match="cauldron"
    )
