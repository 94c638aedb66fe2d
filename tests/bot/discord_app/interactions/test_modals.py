async def test_rejected_modal_reopens_once_with_the_submitted_values(harness):
    home_panel = await harness.ann.run_command("solo-chq", at="dm")
    default_values = await harness.ann.get_modal_defaults("Change my force")
    assert (
        "Open the form again"
        in (await harness.ann.fill_modal("Change my force", "14", "lots")).text
    )
    harness.ann.last_response = home_panel
    assert "14" not in await harness.ann.get_modal_defaults("Change the Germans")
    assert await harness.ann.get_modal_defaults("Change my force") == ["14", "lots"]
    assert await harness.ann.get_modal_defaults("Change my force") == default_values


async def test_rejected_lines_prefill_the_modal_until_it_is_resubmitted(harness):
    await harness.start_match(game="desert-war")
    await harness.ann.run_command("orders")
    panel = await harness.ann.fill_modal(
        "Type orders", "dump to x; dump to x; panzer 0502;\nsavona > 2002"
    )
    assert "I kept 1 of 4 orders" in panel.text
    await harness.ann.click_button("Undo")
    for _ in range(2):
        assert await harness.ann.get_modal_defaults("Type orders") == [
            "dump to x\ndump to x\nsavona > 2002"
        ]
    await harness.ann.fill_modal("Type orders", "panzer 0502")
    await harness.ann.click_button("Overview")
    assert await harness.ann.get_modal_defaults("Type orders") == [""]
