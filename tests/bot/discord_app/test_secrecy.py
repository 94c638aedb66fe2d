"""Two runs that differ only in one side's secrets must be indistinguishable to everyone else.

Each scenario runs twice, with the same ids, clock and seed. At each yield, the opponent and a
spectator use every available command, and all output that they have received is recorded. The
records must be identical. After its last yield a scenario makes the rules reveal the secret, and
the output must then differ, which shows that the runs had different secrets.
"""

import logging
import re
from functools import partial
from random import Random
from types import SimpleNamespace

import pytest

from bot.discord_app.interactions import responses
from bot.services import tutorial
from bot.services.lobby import LIVE_SEAT_TTL_SECONDS
from engine.core.random_source import SeededRandomSource
from engine.games.gazala.orders import Appoint, Link, TimeUp
from engine.games.rommels_war.coach import jobs, review
from engine.games.rommels_war.orders import EndTurn
from engine.games.solo_chq import orders as chq
from engine.games.solo_chq.value_types import Provocation, RangeBand
from tests.bot.discord_app.commands.tournaments.test_deadlines import place_blocks, start_game
from tests.bot.discord_app.commands.tournaments.test_tournaments import TournamentDriver
from tests.bot.discord_app.test_damage import corrupt_database
from tests.support.bot_harness import open_harness
from tests.support.campaign_driver import CampaignDriver
from tests.support.scripted_random_source import ScriptedRandomSource

AXIS_DRAWS = "Tank 4, Infantry 3, Air 2, Recon 1, Infantry 4"
ALLIED_DRAWS = "Tank 3, Infantry 3, Infantry 2, Fort 6, Recon 1, Air 3"
SCENARIOS = []


def register_scenario(scenario):
    SCENARIOS.append(scenario)
    return scenario


async def collect_visible_output(harness, observer):
    """Return all output that `observer` can request, and every message already sent to them."""
    outputs = []
    for command in (
        "board",
        "hand",
        "orders",
        "log",
        "undo",
        "clock",
        "standing-orders",
        "intel",
        "export",
        "notes",
    ):
        await observer.run_command(command)
    await observer.run_command("games")
    await observer.click_buttons("Watch", "Home", "More", "Campaigns")
    outputs.append(await observer.get_suggestions("board", "match"))
    # These take the same path for every user, and the opponent has more to show in them.
    if observer is not harness.cat:
        for command in ("profile", "leaderboard", "settings", "away", "tutorial"):
            await observer.run_command(command)
        await observer.run_command("rules", game="desert-war", topic="victory")
    for command in ("info", "export"):
        await observer.run_command(f"tournament {command}")
    if "Round" in (await observer.run_command("tournament standings")).buttons:
        await observer.click_button("Round")
    for label in ("Extend", "Correct"):
        if "Manage" not in (await observer.run_command("tournament info")).buttons:
            break
        if label in (await observer.click_button("Manage")).buttons:
            await observer.click_button(label)
    await observer.run_command("replay")
    if "Last" in observer.last_response.buttons:
        await observer.click_button("Last")
    # A running match's jumps are compared in its menus. Only a finished one has other views.
    if "✓ Full view" in (replay := observer.last_response).buttons:
        outputs.append(replay.content)
        for menu in replay.menus[:1]:
            await observer.select_values(menu, [menu["options"][-1]["value"]])
        for label in ("Axis", "Play on from here"):
            if label in observer.last_response.buttons:
                outputs.append((await observer.click_button(label)).content)
    if "See the pack" in (opening_post := harness.list_posts()[0]).buttons:
        await observer.click_button("See the pack", message=opening_post)
        await observer.click_button("Download")
    await observer.click_button("Play or watch", message=harness.list_posts()[0])
    if "Register a company" in observer.last_response.buttons:
        outputs.append(await observer.get_modal_defaults("Register a company"))
    for layer in [label for label in observer.last_response.buttons if label.endswith(" supply")]:
        await observer.click_button("Play or watch", message=harness.list_posts()[0])
        await observer.click_button(layer)
    if "Last turn" in (await observer.run_command("orders")).shared_buttons:
        await observer.click_button("Last turn")
    if "Hint" in (await observer.run_command("orders")).shared_buttons:
        await observer.click_button("Hint")
    for topic in ("map", "forces"):
        await observer.run_command("rules", topic=topic)
    await observer.run_move("tobruk", "derna", "fort 6")
    await observer.run_move("el agheila", "alexandria", "recon 9")
    await observer.run_command("attack", at="gazala")
    for command, option in [("move", "from"), ("attack", "at"), ("attack", "reveal")]:
        outputs.append(await observer.get_suggestions(command, option))
    for origin in ("el agheila", "tobruk", "alexandria"):
        for option in ("to", "blocks"):
            outputs.append(await observer.get_suggestions("move", option, from_=origin))
    outputs.append(await observer.get_suggestions("hand", "match"))
    if observer.can_manage_guild:
        outputs.append(await observer.get_suggestions("admin end", "match"))
        await observer.run_command("admin setup")
    return outputs + list_received_output(harness, observer)


async def collect_match_summary(harness, observer):
    """Return the part of `collect_visible_output` in which any revealed secret shows."""
    for command in ("board", "log", "export"):
        await observer.run_command(command)
    return list_received_output(harness, observer)


def list_received_output(harness, observer):
    """Return the messages that `observer` sees, and every response, since edits replace some."""
    messages = [*harness.list_visible_messages(harness.channel, observer.id), *observer.dms]
    messages += harness.list_visible_messages(harness.thread, observer.id)
    # A post and a private reply to the same click may arrive in either order.
    messages.sort(key=lambda message: message.is_private)
    contents = [message.content for message in (*messages, *observer.responses)]
    # The thread and the reply that starts the match take their ids in either order.
    thread_id = str(harness.thread.id)
    return [(text.replace(thread_id, "thread"), *rest) for text, *rest in contents]


@register_scenario
async def play_sealed_bid(harness, pick_variant):
    await harness.start_match(bidding=True)
    await harness.bob.run_command("orders")
    await harness.bob.click_button(pick_variant("Axis for 0", "Allies for 4"))
    await harness.bob.click_button("Seal the bid")
    await harness.bob.fill_modal("Notes", pick_variant("", "Bid high"))
    yield harness.ann
    await harness.ann.run_command("orders")
    await harness.ann.click_button("Axis for 1")
    await harness.ann.click_button("Seal the bid")


@register_scenario
async def play_allied_setup_and_drafts(harness, pick_variant):
    harness.random_source_factory.script_draws("axis", AXIS_DRAWS).script_draws(
        "allied",
        pick_variant(ALLIED_DRAWS, "Air 2, Recon 1, Recon 1, Tank 3, Tank 4, Fort 6"),
        mulligan=pick_variant("", "Anti-tank 2/4, Infantry 4, Tank 3, Infantry 3"),
        cards=[pick_variant(0, 2)],
    )
    await harness.start_match(mulligan=True)
    await harness.bob.run_command("orders")
    await harness.bob.click_button(pick_variant("Keep them", "Draw again"))
    yield harness.ann
    await harness.ann.run_command("orders")
    await harness.ann.click_button("Keep them")
    await harness.bob.run_command("orders")
    await harness.bob.place_block("Tobruk", pick_variant("Fort 6", "Tank 3"))
    await harness.bob.click_button("Place them")
    await harness.ann.end_turn()
    yield harness.ann
    for _ in range(pick_variant(0, 2)):
        await harness.bob.run_move("tobruk", "derna")
        await harness.bob.run_move("tobruk", "nowhere")
        await harness.bob.run_command("undo")
    await harness.bob.run_move("alexandria", "tobruk", pick_variant("air 3", "fort"), by_sea=True)
    await harness.bob.run_move("alexandria", "salum", pick_variant("recon", "tank 4"))
    assert "End turn" in harness.bob.last_response.buttons
    yield harness.ann
    await harness.bob.end_turn()


@register_scenario
async def play_axis_draws_and_attack_selection(harness, pick_variant):
    harness.random_source_factory.script_draws("allied", ALLIED_DRAWS).script_draws(
        "axis", pick_variant(AXIS_DRAWS, "Fort 2, Anti-tank 2/5, Tank 3, Air 3, Infantry 2")
    )
    await harness.start_turn_one()
    await harness.ann.run_move(
        "el agheila", "agedabia", pick_variant("tank 4, air", "fort, panzer")
    )
    await harness.ann.end_turn()
    await harness.bob.run_move("tobruk", "benghazi")
    await harness.bob.end_turn()
    yield harness.bob
    await harness.ann.run_move("el agheila", "benghazi")
    await harness.ann.run_command("attack", reveal=pick_variant("panzer, recon", "infantry 2"))
    yield harness.bob
    await harness.bob.run_command("orders")
    await harness.bob.click_buttons("More choices…", "Back", "Hold")


@register_scenario
async def play_base_warning_against_hidden_speed(harness, pick_variant):
    """From Mechili, a tank could reach El Agheila and infantry could not."""
    mechili_block = pick_variant("Tank 4", "Infantry 4")
    harness.random_source_factory.script_draws("axis", AXIS_DRAWS).script_draws(
        "allied", f"{mechili_block}, Infantry 3, Infantry 2, Fort 6"
    )
    await harness.start_match()
    await harness.bob.run_command("orders")
    await harness.bob.place_block("Mechili", mechili_block)
    await harness.bob.place_block("Benghazi", "Infantry 2")
    await harness.bob.click_button("Place them")
    await harness.ann.run_command("orders")
    await harness.ann.click_button("El Agheila")
    await harness.ann.run_command("orders")
    await harness.ann.click_buttons("El Agheila", "⚔️ Benghazi", "Attack Benghazi")
    await harness.ann.run_command("orders")
    assert "could take El Agheila" in (await harness.ann.click_button("End turn")).text
    yield harness.ann
    await harness.ann.run_command("resign")
    await harness.ann.click_button("Resign")


async def stack_blocks_at_benghazi(harness, pick_variant, second_blocks, **options):
    """Put Infantry 3 in Benghazi, with a second block that differs between the runs."""
    harness.random_source_factory.script_draws("axis", AXIS_DRAWS, cards=[0, 2])
    harness.random_source_factory.script_draws(
        "allied", f"Infantry 3, Recon 1, Infantry 3, {pick_variant(*second_blocks)}"
    )
    await harness.start_match(**options)
    await harness.bob.run_command("orders")
    await harness.bob.place_block("Benghazi", "Infantry 3")
    await harness.bob.place_block("Mechili", "Recon 1")
    await harness.bob.place_block("Tobruk", pick_variant(*second_blocks))
    await harness.bob.click_button("Place them")
    await harness.ann.end_turn()
    await harness.bob.run_move("tobruk", "benghazi")
    await harness.bob.end_turn()


@register_scenario
async def play_reconnaissance_of_hidden_aircraft(harness, pick_variant):
    await stack_blocks_at_benghazi(harness, pick_variant, ["Air 3", "Tank 4"])
    await harness.ann.run_move("el agheila", "benghazi", "air")
    await harness.ann.run_command("attack")
    yield harness.ann
    await harness.bob.run_command("orders")
    await harness.bob.click_button("Let them look")


@register_scenario
async def play_lost_battle_with_hidden_block(harness, pick_variant):
    await stack_blocks_at_benghazi(harness, pick_variant, ["Fort 6", "Infantry 2"])
    await harness.ann.run_move("el agheila", "benghazi", "panzer, infantry 3")
    await harness.ann.run_command("attack")
    await harness.bob.run_command("orders")
    await harness.bob.click_buttons(
        "More choices…", pick_variant("✓ Fort 6", "✓ Infantry 2"), "Ask me at each step"
    )
    yield harness.ann
    await harness.bob.click_button("Derna")
    yield harness.ann
    await harness.ann.run_move("el agheila", "agedabia", "tank 4")
    await harness.ann.end_turn()
    await harness.bob.end_turn()
    await harness.ann.run_move("benghazi", "derna")
    await harness.ann.run_command("attack")


@register_scenario
async def play_standing_orders_and_adjutant_notes(harness, pick_variant):
    await stack_blocks_at_benghazi(harness, pick_variant, ["Fort 6", "Infantry 4"], pace="daily")
    await harness.bob.run_command("standing-orders")
    for _ in range(pick_variant(0, 1)):
        await harness.bob.select_labels("Orders for", "Orders for Benghazi")
        await harness.bob.select_labels("Line of retreat", "Retreat through the desert")
    await harness.bob.select_labels("Stance", pick_variant("Keep the fort hidden", "Delay"))
    yield harness.ann
    await harness.ann.run_move("el agheila", "benghazi", "panzer, infantry 3")
    assert "retreated to Derna" in (await harness.ann.run_command("attack")).text
    await harness.ann.end_turn()
    yield harness.ann
    await harness.bob.end_turn()
    await harness.ann.run_move("benghazi", "derna")
    await harness.ann.run_command("attack")
    await harness.ann.end_turn()


@register_scenario
async def play_draft_with_timeouts_and_rulings(harness, pick_variant):
    harness.random_source_factory.script_draws("allied", ALLIED_DRAWS).script_draws(
        "axis", pick_variant(AXIS_DRAWS, "Fort 2, Recon 1, Tank 3")
    )
    await harness.ann.run_command("settings", at=harness.channel, notify="thread")
    await harness.start_turn_one(pace="daily", reserve_hours=0)
    for _ in range(pick_variant(0, 1)):
        await harness.ann.run_move("el agheila", "agedabia")
    await harness.env.advance_time(25 * 3600)
    moderator = harness.add_member("Mod", can_manage_guild=True)
    await moderator.run_command("admin grant-time", player=harness.ann.member, hours=1.0)
    await harness.ann.run_command("pause")
    await harness.ann.run_command("away", days=2)
    yield harness.bob
    await harness.ann.end_turn()


@register_scenario
async def play_with_official_as_player(harness, pick_variant):
    harness.random_source_factory.script_draws(
        "axis", pick_variant(AXIS_DRAWS, "Fort 2, Recon 1, Tank 3"), cards=[pick_variant(0, 2)]
    )
    harness.random_source_factory.script_draws("allied", ALLIED_DRAWS)
    organiser = harness.add_member("Boss", can_manage_guild=True)
    post = await organiser.run_command(
        "tournament create",
        at=harness.channel,
        name="Open",
        pack="frozen",
        deputy=harness.ann.member,
    )
    for player in (harness.ann, organiser):
        await player.click_button("Join", message=post)
    await organiser.run_command("tournament start", at=harness.channel)
    [harness.thread] = harness.channel.threads
    allies, axis = (
        (organiser, harness.ann)
        if "Place them" in (await organiser.run_command("orders")).buttons
        else (harness.ann, organiser)
    )
    await allies.run_command("orders")
    await allies.click_button("Place them")
    yield allies
    await axis.end_turn()


@register_scenario
async def play_draft_with_tournament_reminders(harness, pick_variant):
    harness.random_source_factory.script_draws("axis", AXIS_DRAWS).script_draws(
        "allied", pick_variant(ALLIED_DRAWS, "Fort 6, Recon 1, Tank 3")
    )
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(0, round_days=2.0, rounds=1)
    for name in ("Dee", "Eve"):  # As officials, both can open the tournament's panel.
        await tournament.add_entrant(harness.add_member(name, can_manage_guild=True))
    await tournament.run_subcommand("start")
    [(axis, allies)], [harness.thread] = (
        (await tournament.get_running_matches()).values(),
        harness.channel.threads,
    )
    for _ in range(pick_variant(0, 1)):
        await allies.run_command("orders")
    await tournament.advance_time(45 * 3600)
    yield axis
    await tournament.advance_time(4 * 3600)
    await tournament.run_subcommand("correct", match="1", winner=allies.member, reason="Away")


@register_scenario
async def play_live_tournament_game(harness, pick_variant):
    harness.random_source_factory.script_draws("axis", AXIS_DRAWS).script_draws(
        "allied", pick_variant(ALLIED_DRAWS, "Fort 6, Recon 1, Tank 3")
    )
    tournament, axis, allies = await start_game(harness, pace="live")
    await axis.run_command("orders")
    await place_blocks(allies)
    yield axis
    await tournament.resign_match(1, allies)


@register_scenario
async def play_league_game(harness, pick_variant):
    harness.random_source_factory.script_draws("axis", AXIS_DRAWS).script_draws(
        "allied", pick_variant(ALLIED_DRAWS, "Fort 6, Recon 1, Tank 3")
    )
    tournament = TournamentDriver(harness)
    await tournament.create_tournament(2, format="league", seasons=True)
    await tournament.run_subcommand("start")
    await tournament.advance_time()
    [(axis, allies)], [harness.thread] = (
        (await tournament.get_running_matches()).values(),
        harness.channel.threads,
    )
    yield axis
    await tournament.resign_match(1, allies)
    await tournament.advance_time()


@register_scenario
async def play_draft_with_greeting_expired_seat_and_champions(harness, pick_variant):
    ann = harness.ann
    harness.random_source_factory.script_draws("axis", AXIS_DRAWS).script_draws(
        "allied", ALLIED_DRAWS
    )
    tournament, _, allies = await start_game(harness)
    await tournament.resign_match(1, allies, after_playing=True)
    await tournament.advance_time()
    await harness.start_match(pace="daily")
    await harness.bob.run_command("orders")
    await harness.bob.place_block("Tobruk", pick_variant("Fort 6", "Tank 3"))
    await harness.bob.click_button("Place them")
    await harness.services.greetings.queue_greeting(harness.guild.id, harness.channel.id)
    await ann.run_command("play", at=harness.channel, pace="live")
    await harness.env.advance_time(LIVE_SEAT_TTL_SECONDS + 10)
    [greeting] = [
        post for post in harness.list_posts(harness.channel) if "Find a game" in post.buttons
    ]
    await ann.click_button("Find a game", message=greeting)
    await ann.click_button("Play the computer", message=ann.dms[-1])
    await ann.run_command("games")
    assert "Open" in (await ann.click_buttons("Tournaments", "Champions")).text
    yield ann
    await ann.run_command("resign")
    await ann.click_button("Resign")


@register_scenario
async def play_with_moderator_as_player(harness, pick_variant):
    harness.random_source_factory.script_draws("allied", ALLIED_DRAWS).script_draws(
        "axis", pick_variant(AXIS_DRAWS, "Fort 2, Recon 1, Tank 3")
    )
    moderator = harness.add_member("Mod", can_manage_guild=True)
    await harness.start_match(allies=moderator, pace="daily")
    await moderator.run_command("orders")
    await moderator.click_button("Place them")
    for _ in range(pick_variant(0, 1)):
        await harness.ann.run_move("el agheila", "agedabia")
    await moderator.run_command("admin grant-time", player=harness.ann.member, hours=1.0)
    await moderator.run_command(
        "admin replace", player=harness.ann.member, substitute=harness.cat.member
    )
    await moderator.run_command("admin end", reason="To see", winner=moderator.member)
    yield moderator
    await harness.ann.end_turn()


@register_scenario
async def play_hidden_computer_blocks(harness, pick_variant):
    async def choose_passive_orders(game, view, level):
        return [
            game.choose_random_order(view, Random(0)) if view.public_state.turn == 0 else EndTurn()
        ]

    harness.choose_computer_orders = choose_passive_orders
    await harness.restart_bot()
    harness.random_source_factory.script_draws("axis", AXIS_DRAWS).script_draws(
        "allied", pick_variant(ALLIED_DRAWS, "Air 2, Recon 1, Recon 1, Tank 3, Tank 4, Fort 6")
    )
    await harness.ann.run_command(
        "play", at=harness.channel, computer="general", side="axis", pack="frozen"
    )
    [harness.thread] = harness.channel.threads
    await harness.ann.end_turn()
    assert "Hint" in harness.ann.last_response.shared_buttons
    yield harness.ann
    await harness.ann.run_command("resign")
    await harness.ann.click_button("Resign")


@register_scenario
async def play_unsent_draft_past_match_end(harness, pick_variant):
    harness.random_source_factory.script_draws("axis", AXIS_DRAWS).script_draws(
        "allied", ALLIED_DRAWS
    )
    await harness.start_turn_one(pace="daily")
    await harness.ann.run_command("standing-orders")
    await harness.ann.select_labels("Stance", pick_variant("Keep the fort hidden", "Delay"))
    await harness.ann.run_move("el agheila", pick_variant("agedabia", "mechili"), "recon")
    await harness.bob.run_command("resign")
    await harness.bob.click_button("Resign")
    yield harness.bob
    await harness.ann.run_command(
        "solitaire", at=harness.channel, pack=pick_variant("frozen", "standard")
    )
    harness.thread = harness.channel.threads[-1]


@register_scenario
async def play_desert_war_draft(harness, pick_variant):
    await harness.start_match(game="desert-war")
    await harness.ann.run_command("orders")
    await harness.ann.fill_modal(
        "Type orders", pick_variant("panzer to 0902\nariete to nowhere", "savona 0202")
    )
    for _ in range(pick_variant(0, 1)):
        await harness.ann.run_move("staff", "bengasi")
        await harness.ann.run_command("undo")
        for label in ("Staff plan", "Undo plan", "Staff plan", "Change a move"):
            panel = await harness.ann.click_button(label)
        await harness.ann.click_button(next(iter(panel.buttons)))
        await harness.ann.click_button("Other hex")
        await harness.ann.click_button("Back")
    yield harness.bob
    await harness.ann.end_turn()


@register_scenario
async def play_desert_war_standing_orders(harness, pick_variant):
    await harness.start_match(game="desert-war", pace="daily")
    await harness.bob.run_command("standing-orders")
    await harness.bob.click_buttons(
        pick_variant("✓ Retreat into supply", "Retreat towards the base"),
        pick_variant("Spare the armour", "Spare the infantry"),
    )
    yield harness.ann
    harness.random_source_factory.script_dice("axis", 3)
    await harness.ann.run_move("0302", "0902")
    await harness.ann.run_command("attack")
    assert "Falling back to 1202" in (await harness.ann.click_button("Roll at 1-1")).text
    await harness.ann.click_button("Stay put")
    yield harness.ann
    await pick_variant(harness.ann, harness.bob).run_command("resign")
    await pick_variant(harness.ann, harness.bob).click_button("Resign")


async def click_by_prefix(player, *prefixes):
    for prefix in prefixes:
        labels = player.last_response.buttons
        await player.click_button(next(label for label in labels if label.startswith(prefix)))


@register_scenario
async def play_afrika_drafts_standing_orders_and_commitments(harness, pick_variant):
    """A commitment is public once it is made, but the units that were considered are not."""
    await harness.start_match(
        game="afrika", pack="standard", pace="daily", counterattack="counterattack-committed"
    )
    await harness.bob.run_command("standing-orders")
    await harness.bob.click_button(pick_variant("✓ Keep units alive", "Spare armour"))
    await harness.ann.end_turn()
    await harness.bob.run_command("orders")
    for _ in range(pick_variant(0, 1)):
        await harness.bob.click_buttons("🚚 Feed the army", "Boxes and rations")
        await click_by_prefix(harness.bob, "Box at")
        await harness.bob.run_move("matruh", "fuka")
    yield harness.ann
    while "Undo" in (await harness.bob.run_command("orders")).buttons:
        await harness.bob.click_button("Undo")
    await harness.bob.end_turn()
    await harness.ann.run_move("capuzzo", "4610", "cirene, 1 libyan")
    await harness.ann.click_button("Overview")
    await harness.ann.click_buttons("End movement", "End movement anyway")
    await click_by_prefix(harness.ann, "⚔️", "Attack at")
    harness.random_source_factory.script_stream("battle", 4, 4)
    await click_by_prefix(harness.ann, "No air")
    await harness.bob.run_command("orders")
    await click_by_prefix(harness.bob, "⚔️", pick_variant("Leave Hus", "Leave 7SG"))
    yield harness.ann
    await click_by_prefix(harness.bob, "Commit at")


async def submit_secret_marches(harness, pick_variant):
    """Draft, send and change the Axis orders. Only the last order reveals them."""
    campaign = await CampaignDriver(harness).start_campaign()
    await campaign.run_subcommand("deadline", when="in 2 days")
    await campaign.submit_march(harness.ann, pick_variant("Gazala", "Alem Hamza"))
    await campaign.submit_order(campaign.organiser, Link("Encounter", "https://example.com/a"))
    for _ in range(pick_variant(0, 1)):
        await campaign.submit_hold(harness.ann)
        await campaign.submit_march(harness.bob, "151 Brigade", send=False)
    yield campaign
    await campaign.submit_hold(harness.bob)


@register_scenario
async def play_team_orders_observed_by_opponent(harness, pick_variant):
    async for campaign in submit_secret_marches(harness, pick_variant):
        yield campaign.dan


@register_scenario
async def play_team_orders_observed_by_organiser(harness, pick_variant):
    async for campaign in submit_secret_marches(harness, pick_variant):
        yield campaign.organiser


@register_scenario
async def orders_around_a_namesakes_substitution(harness, pick_variant):
    campaign, namesake = await CampaignDriver(harness).start_campaign(), harness.add_member("ANN")
    for _ in range(pick_variant(1, 3)):
        await campaign.submit_march(harness.ann, "Gazala")
    await campaign.run_subcommand(
        "substitute", player=harness.ann.member, substitute=namesake.member
    )
    request = next(post for post in reversed(harness.list_posts()) if "Agree" in post.buttons)
    await namesake.click_button("Agree", message=request)
    await pick_variant(campaign.submit_hold, partial(campaign.submit_march, destination="Gazala"))(
        namesake
    )
    yield campaign.dan
    await campaign.submit_hold(harness.bob)


@register_scenario
async def play_final_orders_with_attempted_removal(harness, pick_variant):
    """Without Bob the turn would resolve, and with no battle that would end the campaign."""
    campaign = await CampaignDriver(harness).start_campaign()
    await campaign.submit_order(campaign.organiser, Appoint(3))
    for _ in range(11):
        await campaign.submit_order(campaign.organiser, TimeUp())
    await campaign.submit_hold(campaign.dan)
    await pick_variant(campaign.submit_hold, partial(campaign.submit_march, destination="Gazala"))(
        harness.ann
    )
    await campaign.dan.run_command("campaign remove", player=harness.bob.member)
    yield campaign.dan
    await campaign.submit_hold(harness.bob)


@register_scenario
async def play_rejected_modal_input(harness, pick_variant):
    await harness.cat.run_command("campaign create", at=harness.channel, name="Cauldron")
    [harness.thread] = harness.channel.threads
    await harness.bob.run_command("campaign join", side="allied")
    await harness.ann.run_command("campaign join", side="axis")

    async def register_company(points):
        await harness.ann.run_command("orders")
        await harness.ann.fill_modal(
            "Register a company", pick_variant("Lion", "Fox"), "tank", points, "German"
        )

    await register_company("lots")
    yield harness.bob
    await register_company("1500")


@register_scenario
async def play_hidden_blind_contents(harness, pick_variant):
    class VariantShuffleSource(SeededRandomSource):
        def draw_index(self, stream, counter, option_count):
            return (
                pick_variant(0, option_count - 1)
                if "shuffle" in stream
                else super().draw_index(stream, counter, option_count)
            )

    async def submit_order(order):
        match_view = await harness.services.gameplay.get_user_view(
            1, await harness.services.users.get_user_id(harness.ann.id)
        )
        await harness.services.gameplay.submit_order(
            1, await harness.services.users.get_user_id(harness.ann.id), order, match_view.revision
        )
        await harness.wait_for_delivery(1)

    harness.random_source_factory = VariantShuffleSource
    await harness.restart_bot()
    await harness.ann.run_command("solo-chq", at=harness.channel)
    [harness.thread] = harness.channel.threads
    for order in (chq.Deploy(), chq.ReportRange(1, RangeBand.LONG), chq.RollForMe()):
        await submit_order(order)
    while (await harness.services.gameplay.get_public_view(1)).view.germans_have_dice:
        await submit_order(chq.NextChain())
    for order in (chq.Provoke(1, next(iter(Provocation))), chq.EndTurn(), chq.RollForMe()):
        await submit_order(order)
    await harness.ann.run_command("orders")
    for label in ("Blind 1", "I spotted it…"):
        await harness.ann.click_button(label)
    yield harness.ann
    await submit_order(chq.Spot(1))


@pytest.mark.fails_on_purpose
async def test_damage_messages_reveal_nothing(tmp_path):
    outputs = []
    for index, blocks in enumerate(
        (AXIS_DRAWS, "Fort 2, Anti-tank 2/5, Tank 3, Air 3, Infantry 2")
    ):
        async with open_harness(
            tmp_path / str(index),
            random_source_factory=ScriptedRandomSource().script_draws("axis", blocks),
        ) as harness:
            await harness.start_match()
            await corrupt_database(harness, "UPDATE log SET events = events || 'x'")
            answers = [
                await harness.bob.run_command(command) for command in ("games", "orders", "resign")
            ]
            answers.append(await harness.bob.click_button("Resign"))
            outputs.append(
                [seen.content for seen in (*answers, *harness.bob.dms, *harness.list_posts())]
            )
    assert "is damaged" in repr(outputs[0])
    assert outputs[0] == outputs[1]


async def test_review_judges_a_decision_without_the_opponents_secrets(tmp_path, monkeypatch):
    """The chart and the replay use what the match's end revealed. A decision's page must not."""
    judge_decision = jobs.judge_decision
    monkeypatch.setattr(jobs, "judge_decision", lambda *args: judge_decision(*args[:-1], effort=4))
    for name in ("MIN_CANDIDATE_COST", "MIN_REPORTED_COST"):
        monkeypatch.setattr(review, name, 0)
    pages, final_boards = [], []
    for index, draws in enumerate(
        (ALLIED_DRAWS, "Air 2, Recon 1, Recon 1, Tank 3, Tank 4, Fort 6")
    ):
        random_source = ScriptedRandomSource().script_draws("axis", AXIS_DRAWS)
        random_source.script_draws("allied", draws, cards=[2 * index])
        async with open_harness(
            tmp_path / str(index), random_source_factory=random_source
        ) as harness:
            await harness.start_turn_one()
            await harness.ann.end_turn()
            await harness.ann.run_command("resign")
            final_boards.append((await harness.ann.click_button("Resign")).attachments)
            pages.append((await harness.ann.click_buttons("Review", "Decision 1")).content)
    assert pages[0] == pages[1]
    assert final_boards[0] != final_boards[1]


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.__name__)
async def test_secret_is_unobservable_until_revealed(scenario, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "bot")
    # A stall of the machine would otherwise defer a response in only one of the runs.
    monkeypatch.setattr(responses, "DEFER_TIMEOUT_SECONDS", 600)
    monkeypatch.setattr(tutorial, "secrets", SimpleNamespace(token_hex=lambda size: "same"))
    hidden_outputs, revealed_outputs = ([], []), ([], [])
    for run_index in (0, 1):
        caplog.clear()
        async with open_harness(
            tmp_path / str(run_index), random_source_factory=ScriptedRandomSource()
        ) as harness:
            steps = scenario(harness, lambda *variants, run_index=run_index: variants[run_index])
            async for opponent in steps:
                for observer in (opponent, harness.cat):
                    hidden_outputs[run_index].append(
                        await collect_visible_output(harness, observer)
                    )
                # The host's log may hold no more than a spectator sees.
                hidden_outputs[run_index].append(caplog.messages)
            for observer in (opponent, harness.cat):
                revealed_outputs[run_index].append(await collect_match_summary(harness, observer))
        assert "Match 1 began" in caplog.text
        assert not re.search(r"\b(Ann|Bob|Cat|Club)\b", caplog.text)
    for first_output, second_output in zip(*hidden_outputs, strict=True):
        assert first_output == second_output
    for first_output, second_output in zip(*revealed_outputs, strict=True):
        assert first_output != second_output
