import pytest

from bot.models.server_settings import HouseDefaults

HOUSE = HouseDefaults(game="desert-war", pace="live", rated=True, options=("short", "bidding"))


async def update_settings(harness, **changes):
    await harness.services.server_settings.update_settings(harness.guild.id, **changes)


async def propose_match(harness, **options):
    await harness.ann.run_command("play", at=harness.channel, **options)
    user_id = await harness.services.users.get_user_id(harness.ann.id)
    [invitation] = await harness.services.lobby.list_open_invitations(user_id)
    await harness.services.lobby.withdraw_all(user_id)
    config = invitation.config
    return config.game, config.pace.name, config.rated, config.options


async def test_server_without_settings_has_the_released_defaults(harness):
    """The commands' signatures have None for these, so the snapshot cannot pin them."""
    assert await propose_match(harness) == ("rommels-war", "daily", False, ())
    assert await propose_match(harness, game="desert-war") == ("desert-war", "daily", False, ())
    await harness.ann.run_command("solitaire", at=harness.channel)
    config = (await harness.services.search.find_record(1)).config
    assert (config.game, config.options) == ("rommels-war", ("solitaire",))
    organiser = harness.add_member("Dan", can_manage_events=True)
    await organiser.run_command("tournament create", at=harness.channel, name="Cup")
    config = (await harness.services.tournaments.get_view(1)).config.match_config
    assert (config.game, config.pace.name, config.options) == ("rommels-war", "daily", ())


async def test_seat_for_a_withdrawn_game_is_not_listed(harness):
    await harness.ann.run_command("play", at=harness.channel)
    await update_settings(harness, disabled_games=frozenset({"rommels-war"}))
    assert "Open seats" in (await harness.bob.run_command("games", at=harness.channel)).buttons


async def test_house_defaults_apply_unless_an_option_is_typed(harness):
    await update_settings(harness, defaults=HOUSE)
    for options, expected in [
        ({}, ("desert-war", "live", True, ("short",))),
        ({"short": False, "rated": False, "pace": "daily"}, ("desert-war", "daily", False, ())),
        ({"game": "rommels-war"}, ("rommels-war", "live", True, ("bidding",))),
        ({"mulligan": True, "side": "axis"}, ("rommels-war", "live", True, ("mulligan",))),
        ({"staff_plan": True, "reserve_hours": 5}, ("desert-war", "daily", False, ("short",))),
    ]:
        assert await propose_match(harness, **options) == expected


@pytest.mark.parametrize(("pace", "expected"), [("relaxed", "relaxed"), ("untimed", "daily")])
async def test_tournament_takes_house_defaults_but_needs_a_clock(harness, pace, expected):
    await update_settings(harness, defaults=HOUSE.with_changes(pace=pace))
    organiser = harness.add_member("Dan", can_manage_events=True)
    await organiser.run_command("tournament create", at=harness.channel, name="Cup")
    config = (await harness.services.tournaments.get_view(1)).config.match_config
    assert (config.game, config.pace.name, config.options) == ("desert-war", expected, ("short",))


async def test_withdrawn_game_cannot_be_started_but_its_match_goes_on(harness):
    await harness.start_match()
    open_seat = await harness.cat.run_command("play", at=harness.channel)
    await update_settings(harness, disabled_games=frozenset({"rommels-war", "gazala", "solo-chq"}))
    manager = harness.add_member("Dan", can_manage_guild=True)
    for command, options in [
        ("play", {"game": "rommels-war"}),
        ("solitaire", {"game": "rommels-war"}),
        ("solo-chq", {}),
        ("campaign create", {"name": "Cauldron"}),
        ("tournament create", {"name": "Cup", "game": "rommels-war"}),
    ]:
        reply = await manager.run_command(command, at=harness.channel, **options)
        assert "does not offer" in reply.text
    assert "does not offer" in (await manager.click_button("Accept", message=open_seat)).text
    assert (await propose_match(harness))[0] == "desert-war"
    await harness.bob.run_command("orders")
    await harness.bob.click_button("Place them")
    await harness.bob.run_command("resign")
    await harness.bob.click_button("Resign")
    final_post = next(post for post in harness.list_posts() if "Rematch" in post.buttons)
    rematch = await harness.ann.click_button("Rematch", message=final_post)
    assert "does not offer" in rematch.text
