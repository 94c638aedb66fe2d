"""The buttons that every panel has, and the ways from one match to another."""

from tests.support.campaign_driver import CampaignDriver

ENEMY_MOVE = "El Agheila → Agedabia"


async def test_enemy_turn_stays_readable_through_navigation(harness):
    ann, bob = harness.ann, harness.bob
    await harness.start_turn_one()
    await ann.run_move("el agheila", "agedabia")
    await ann.end_turn()
    await bob.run_command("orders")
    step = await bob.click_button("End turn")
    assert ENEMY_MOVE not in step.text
    assert ENEMY_MOVE in (await bob.click_button("Last turn")).text
    restored = await bob.click_button("Back")
    assert (restored.text, restored.controls) == (step.text, step.controls)
    assert ENEMY_MOVE in (await bob.click_button("Back")).text
    assert ENEMY_MOVE not in (await bob.run_move("tobruk", "derna")).text
    assert ENEMY_MOVE in (await bob.click_button("Last turn")).text
    assert ENEMY_MOVE in (await bob.run_command("undo")).text


async def test_notes_are_edited_in_a_modal_and_survive_a_restart(harness):
    ann = harness.ann
    await harness.start_match()
    await ann.run_command("orders")
    saved = await ann.fill_modal("Notes", "**Feint**\n@everyone")
    assert saved.is_private
    assert r"\*\*Feint\*\*" in saved.text
    await harness.restart_bot()
    await ann.click_button("Back")
    assert await ann.get_modal_defaults("Notes") == ["**Feint**\n@everyone"]
    assert "no notes" in (await harness.bob.run_command("notes")).text
    assert "not playing" in (await harness.cat.run_command("notes")).text
    assert (await harness.cat.run_command("orders")).shared_buttons == ["Last turn"]


async def test_next_match_games_and_pickers_put_the_earliest_deadline_first(harness):
    bob = harness.bob
    threads = [await harness.start_match(pace=pace) for pace in ("untimed", "live", "daily")]
    await harness.start_match(axis=bob, allies=harness.ann)
    picker = await bob.run_command("hand", at="dm")
    home = await bob.run_command("games", at="dm")
    assert [option["value"] for option in home.menus[0]["options"]] == ["2", "3", "1"]
    listing = await bob.click_button("All my matches")
    for message in (picker, listing):
        assert [(it["value"], it["description"]) for it in message.menus[0]["options"]] == [
            ("2", "Your move"),
            ("3", "Your move"),
            ("1", "Your move"),
            ("4", "Their move"),
        ]
    suggestions = await bob.get_suggestions("hand", "match")
    assert suggestions[0].startswith("Match 2 [Your move as")
    assert suggestions[-1].startswith("Match 4 [Their move as")

    assert "Next match" not in (await bob.run_command("orders", at=threads[2])).shared_buttons
    old_panel = await bob.run_command("orders")
    await bob.run_command("orders", at=threads[2])
    for match_id in (2, 1):
        await bob.click_button("Place them")
        assert f"**Match {match_id}**" in (await bob.click_button("Next match")).text
    assert "Next match" not in (await bob.click_button("Place them")).shared_buttons
    assert "No other match" in (await bob.click_button("Next match", message=old_panel)).text


async def test_rematch_is_offered_and_accepted_in_dms(harness):
    ann, bob = harness.ann, harness.bob
    await harness.start_match()
    await bob.run_command("resign")
    assert (await bob.click_button("Resign")).buttons == ["Rematch", "Review", "Replay", "Log"]
    assert (await harness.cat.run_command("orders")).buttons == ["Replay", "Log"]
    final_dm = ann.dms[-1]
    assert "step 1 of" in (await ann.click_button("Replay", message=final_dm)).text
    assert "🏁" in (await ann.click_button("Return to the match")).text
    await ann.click_button("Rematch", message=final_dm)
    assert "your own invitation" in (await ann.click_button("Rematch", message=final_dm)).text
    [offer] = [dm for dm in bob.dms if "offers a rematch" in dm.text]

    channel = harness.simulation.client.get_channel(harness.channel.id)
    member = await channel.guild.fetch_member(bob.id)
    await channel.set_permissions(member, view_channel=False)
    assert "cannot see" in (await bob.click_button("Accept the rematch", message=offer)).text
    await channel.set_permissions(member, view_channel=True)
    panel = await bob.click_button("Accept the rematch", message=offer)
    assert "**Match 2** as the Axis against Ann" in panel.text
    assert len(harness.channel.threads) == 2
    assert (await ann.run_command("orders")).buttons == [
        "Go to the rematch",
        "Review",
        "Replay",
        "Log",
    ]


async def test_campaign_clock_states_the_deadline_and_is_not_called_untimed(harness):
    campaign = await CampaignDriver(harness).start_campaign()
    assert "No deadline is set" in (await harness.ann.run_command("clock")).text
    await campaign.run_subcommand("deadline", when="in 3 days")
    content = (await harness.ann.run_command("clock")).text
    assert "Orders are due" in content
    assert "Untimed" not in content
    assert "No deadline" not in content
