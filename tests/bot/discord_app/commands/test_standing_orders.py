async def prepare_benghazi_attack(harness, **options):
    """Play to turn 2, with Tank 3 and Infantry 2 in Benghazi and the Axis about to attack them."""
    await harness.start_turn_one({"Benghazi": "Tank 3", "Tobruk": "Infantry 2"}, **options)
    await harness.ann.end_turn()
    await harness.bob.run_move("tobruk", "benghazi")
    await harness.bob.end_turn()
    await harness.ann.run_move("el agheila", "benghazi", "tank 4, infantry 3")


async def test_the_invitation_says_whether_the_adjutant_is_on(harness):
    for options, expected_text in [
        ({}, "plus 72 hours of extra time for the whole match\n- The adjutant is on"),
        ({"pace": "live", "minutes": 10}, "10 minutes each, plus 1 minute at each hand-over"),
        ({"pace": "live"}, "The adjutant is off"),
        (
            {"pace": "relaxed", "adjutant": False},
            "7 days of extra time for the whole match\n- The adjutant is off",
        ),
        ({"minutes": 5}, "`minutes` is for live play"),
    ]:
        assert (
            expected_text
            in (await harness.ann.run_command("play", at=harness.channel, **options)).text
        )


async def test_adjutant_is_introduced_in_the_first_dm_only(harness):
    await prepare_benghazi_attack(harness, pace="daily")
    for player in (harness.ann, harness.bob):
        assert ["your adjutant defends" in dm.text for dm in player.dms] == [True, False]
    assert (
        "Whole army"
        in (await harness.bob.click_button("Standing orders", message=harness.bob.dms[0])).text
    )


async def test_turn_with_adjutant_produces_one_post_and_one_dm(harness):
    await prepare_benghazi_attack(harness, pace="daily")
    await harness.bob.run_command("standing-orders")
    await harness.bob.select_labels("Stance", "Hold")
    await harness.restart_bot()
    post_count, dm_count = len(harness.list_posts()), len(harness.bob.dms)
    assert "Axis won" in (await harness.ann.run_command("attack")).text
    await harness.ann.run_move("el agheila", "mechili", "panzer, infantry 4")
    await harness.ann.run_command("attack")
    assert (len(harness.list_posts()), len(harness.bob.dms)) == (post_count, dm_count)
    await harness.ann.end_turn()
    [post], [dm] = harness.list_posts()[post_count:], harness.bob.dms[dm_count:]
    assert post.text.count("⚔️") == dm.text.count("⚔️") == 2
    assert "adjutant" not in post.text
    assert "Your adjutant revealed everything, as your order was to hold" in dm.text
    assert "Your adjutant took the loss that costs you least" in dm.text


async def test_a_location_has_its_own_orders_until_they_are_cleared(harness):
    await harness.start_turn_one(pace="daily")
    await harness.ann.run_command("orders")
    await harness.ann.click_button("Standing orders")
    await harness.ann.select_labels("Line of retreat", "Retreat along the road")
    await harness.ann.select_labels("Orders for", "Orders for Gazala")
    response = await harness.ann.select_labels("Stance", "Delay")
    assert "**Whole army:** Use judgement; retreat along the road." in response.text
    assert "**Gazala:** Delay; retreat along the road." in response.text
    assert (
        "**Gazala:**" not in (await harness.ann.click_button("Follow the army's orders here")).text
    )


async def test_disabled_adjutant_shows_one_panel_for_the_whole_battle(harness):
    await prepare_benghazi_attack(harness, pace="daily")
    await harness.bob.run_command("standing-orders")
    assert (await harness.bob.click_button("Ask me instead")).menus == []
    await harness.ann.run_command("attack")
    await harness.bob.click_button("Orders", message=harness.bob.dms[-1])
    response = await harness.bob.click_buttons(
        "More choices…", "If beaten: lose Infantry 2 ↻", "Hold"
    )
    assert "Allies lost Tank 3.\n> 1 Allied block retreated to Derna" in response.text
    assert "Waiting for **Ann" in response.text


async def test_enabling_the_adjutant_resolves_a_pending_decision(harness):
    await prepare_benghazi_attack(harness)
    await harness.ann.run_command("attack")
    await harness.bob.run_command("standing-orders")
    assert "Your adjutant" in (await harness.bob.click_button("Use the adjutant")).text
    assert "Benghazi is in Axis hands" in harness.ann.dms[-1].text
