import pytest

from bot.presentation.games.rommels_war.rules_topics import TOPICS


async def test_illegal_order_changes_nothing_and_lists_legal_alternatives(harness):
    await harness.start_turn_one()
    before = await harness.services.gameplay.get_user_view(
        1, await harness.services.users.get_user_id(harness.ann.id)
    )
    response = await harness.ann.run_move("el agheila", "tobruk")
    assert response.is_private
    assert "can reach Agedabia, Benghazi or Mechili" in response.text
    assert "not your move" in (await harness.bob.run_move("tobruk", "gazala")).text
    assert "not playing" in (await harness.cat.run_move("el agheila", "agedabia")).text
    assert (
        await harness.services.gameplay.get_user_view(
            1, await harness.services.users.get_user_id(harness.ann.id)
        )
        == before
    )


async def test_autocomplete_depends_on_the_options_already_entered(harness):
    await harness.start_turn_one()
    suggest = harness.ann.get_suggestions
    assert await suggest("move", "from") == ["El Agheila"]
    assert await suggest("move", "to", "ben", from_="agheila") == ["Benghazi"]
    assert await suggest("move", "via", from_="agheila", to="mechili") == ["Agedabia"]
    assert await suggest("move", "blocks", "panzer, inf", from_="agheila") == [
        "Panzer 5, Infantry 3",
        "Panzer 5, Infantry 3, Tank 4",
        "Panzer 5, Infantry 3, Air 2",
    ]
    await harness.ann.run_move("agheila", "mechili")
    assert await suggest("attack", "at") == ["Mechili"]
    assert "Panzer 5, Tank 4, Infantry 3" in await suggest("attack", "reveal")
    assert await harness.cat.get_suggestions("move", "from") == []


async def test_a_block_is_shipped_by_a_typed_move(harness):
    await harness.start_turn_one()
    await harness.ann.end_turn()
    assert "Tobruk by sea [name the blocks]" in await harness.bob.get_suggestions(
        "move", "to", from_="alexandria"
    )
    shipped = await harness.bob.run_move("alexandria", "Tobruk by sea", "air")
    assert "shipped 1 block: Alexandria → Tobruk" in shipped.text
    assert "Tobruk → Alexandria" in (await harness.bob.run_move("tob", "alex", by_sea=True)).text


async def test_ambiguous_match_outside_a_thread_requires_selection(harness):
    await harness.start_turn_one()
    assert "**Match 1**" in (await harness.ann.run_command("hand", at="dm")).text
    await harness.start_match(axis=harness.cat, allies=harness.ann)
    response = await harness.ann.run_move("agheila", "agedabia", at="dm")
    assert "Match 2 as the Allies against Cat" in response.text
    assert "Match 1 as the Axis against Bob" in response.text
    await harness.ann.run_command("hand", at=harness.channel)
    picked = await harness.ann.select_labels(
        "Pick a match", "Match 1 as the Axis against Bob, turn 1 of 10"
    )
    assert "Panzer 5" in picked.text
    assert await harness.ann.get_suggestions("hand", "match", "ca", at=harness.channel) == [
        "Match 2 [Your move as the Allies against Cat, set-up]"
    ]
    for name in ("1", "#1", "Match 1 against Bob: Axis", " BOB"):
        assert "**Match 1**" in (await harness.ann.run_command("hand", at="dm", match=name)).text
    for name in ("2", "9" * 40, "cat"):
        assert (
            "no match called" in (await harness.bob.run_command("hand", at="dm", match=name)).text
        )


async def test_matches_between_the_same_users_are_isolated(harness):
    await harness.start_turn_one()
    first_thread, panel = harness.thread, await harness.ann.run_command("orders")
    await harness.start_turn_one()
    await harness.ann.run_move("agheila", "agedabia")
    await harness.ann.end_turn()
    assert "out of date" not in (await harness.ann.click_button("El Agheila", message=panel)).text
    assert "Agedabia" not in (await harness.ann.run_command("hand", at=first_thread)).text
    assert len(harness.list_posts(first_thread)) + 1 == len(harness.list_posts())


async def test_games_lists_whose_move_it_is_with_links(harness):
    assert "no matches" in (await harness.ann.run_command("games", at="dm")).text
    threads = []
    for _ in range(9):
        threads.append(
            await harness.start_match(axis=harness.add_member("Guest"), allies=harness.ann)
        )
    await harness.start_match()
    home = await harness.ann.run_command("games", at="dm")
    assert "Your move in 9 of 10 matches" in home.text
    assert home.text.count("🟢") == home.text.count(", due <t:") == 3
    listing = await harness.ann.click_button("All my matches")
    assert listing.text.count("Your move") == 8
    assert f"/{threads[0].id}>" in listing.text
    assert (
        "as the Axis against Bob, set-up\n> ⏳ Their move"
        in (await harness.ann.click_button("More")).text
    )


@pytest.mark.renders_pictures
async def test_the_board_is_public_in_its_thread_and_hides_a_draft(harness):
    await harness.start_turn_one()
    latest = harness.list_posts()[-1]
    await harness.ann.run_move("agheila", "agedabia")
    response = await harness.ann.run_command("board")
    assert not response.is_private
    assert response.attachments == latest.attachments
    assert (await harness.ann.run_command("board", at=harness.channel)).is_private


async def test_the_log_pages_through_the_whole_match(harness):
    await harness.start_turn_one()
    for _ in range(10):
        await harness.ann.end_turn()
        await harness.bob.end_turn()
    last_page = await harness.cat.run_command("log")
    assert "wins a standard victory by holding Tobruk" in last_page.text
    thread_text = last_page.text
    while "Earlier" in harness.cat.last_response.buttons:
        thread_text += (await harness.cat.click_button("Earlier")).text
    assert thread_text.count("ended the turn") == 20
    assert harness.ann.dms[-1].text.startswith("Match over. **")


async def test_resigning_needs_confirmation(harness):
    await harness.start_turn_one()
    await harness.bob.run_command("resign")
    await harness.bob.click_button("Play on")
    assert "Rematch" not in harness.list_posts()[-1].buttons
    confirmations = [await harness.bob.run_command("resign") for _ in range(2)]
    await harness.bob.click_button("Resign", message=confirmations[0])
    assert "**Ann (Axis)** wins by resignation" in harness.list_posts()[-1].text
    assert (
        "match is over" in (await harness.bob.click_button("Resign", message=confirmations[1])).text
    )
    assert "is over" in (await harness.ann.run_move("agheila", "agedabia")).text


@pytest.mark.parametrize(("query", "topic"), [(" TOBRUK ", "tobruk"), ("recon", "blocks")])
async def test_rules_topics_are_found_by_any_part_of_their_name(harness, query, topic):
    assert TOPICS[topic][1] in (await harness.cat.run_command("rules", at="dm", topic=query)).text


async def test_rules_in_a_thread_use_only_the_match_game(harness, monkeypatch):
    await harness.start_match()
    assert "Rommel's War has no topic" in (await harness.cat.run_command("rules", topic="zoc")).text
    monkeypatch.setattr("bot.discord_app.commands.help_commands.MAX_TOPIC_PAGE_LENGTH", 800)
    assert "(Axis base): road to" in (await harness.cat.run_command("rules", topic="map")).text
    assert "(Allied base): road to" in (await harness.cat.click_button("More")).text


async def test_help_credits_the_game_and_opens_every_topic(harness):
    help_message = await harness.cat.run_command("help", at=harness.channel)
    assert "Derek Croxton" in help_message.text
    for command in harness.cat.member.available_commands(harness.channel):
        assert command == "help" or f"`/{command.split()[0]}" in help_message.text
    for title, expected_text, *_ in TOPICS.values():
        assert expected_text in (await harness.cat.select_labels("Rules on", title)).text
