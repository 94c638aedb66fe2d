"""Complete two-player matches, from the invitation to the result."""

import hashlib
import re
from random import Random

from bot.presentation.messages import status
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.orders import Attack, EndTurn, Move, Ship
from engine.games.rommels_war.state import Question
from tests.support.bot_harness import open_harness


def is_match_over(harness):
    return any("The seed was" in post.text for post in harness.list_posts()[-3:])


def assert_finished_by_rules(harness):
    posts = harness.list_posts()
    final_post = next(post for post in reversed(posts) if "The seed was" in post.text)
    assert re.search(r"\*\*(Ann|Bob) \((Axis|Allies)\)\*\* wins a \w+ victory", final_post.text)
    [seed] = re.findall(r"The seed was (\w+)", final_post.text)
    assert hashlib.sha256(bytes.fromhex(seed)).hexdigest() in posts[0].text
    assert sum("⚔️" in post.text for post in posts) >= 3


async def play_by_buttons(harness, rng, get_notifications, before_click=None):
    """Play a match in which each player acts only through a notification's Orders button."""
    handled_counts = {harness.ann: 0, harness.bob: 0}
    while not is_match_over(harness):
        player = next(
            player
            for player in handled_counts
            if len(get_notifications(player)) > handled_counts[player]
        )
        handled_counts[player] = len(get_notifications(player))
        await player.click_button("Orders", message=get_notifications(player)[-1])
        while {"Refresh", "Replay"}.isdisjoint(player.last_response.buttons):
            if before_click:
                await before_click()
            assert (await player.use_random_control(rng)).is_private
            assert "out of date" not in player.last_response.text


async def test_match_completes_by_buttons_across_restarts(tmp_path):
    rng, restarts = Random(1), []

    async def restart_at_random():
        if rng.random() < 0.05:
            await harness.restart_bot()
            restarts.append(True)

    async with open_harness(tmp_path) as harness:
        await harness.start_match(bidding=True, mulligan=True)
        await play_by_buttons(harness, rng, lambda player: player.dms, restart_at_random)
        assert_finished_by_rules(harness)
        assert len(restarts) > 5
        assert not any(post.pings for post in harness.list_posts()[1:])


async def test_match_completes_with_dms_closed(tmp_path):
    async with open_harness(tmp_path, renders_pictures=False) as harness:
        harness.ann.close_dms()
        harness.bob.close_dms()
        await harness.start_match(face_up_cards=True)

        def list_pings(player):
            return [
                post
                for post in harness.list_posts()
                if player.id in post.pings and not post.is_silent
            ]

        await play_by_buttons(harness, Random(2), list_pings)
        assert_finished_by_rules(harness)
        for player in (harness.ann, harness.bob):
            assert player.dms == []
            has_dm_hint = ["Privacy Settings" in ping.text for ping in list_pings(player)]
            assert has_dm_hint == [True] + [False] * (len(has_dm_hint) - 1)


async def test_match_completes_by_typed_commands_across_a_restart(tmp_path):
    rng, order_types = Random(3), set()
    async with open_harness(tmp_path, renders_pictures=False) as harness:
        await harness.start_match()
        while not is_match_over(harness):
            match_views = {
                candidate: await harness.services.gameplay.get_user_view(
                    1, await harness.services.users.get_user_id(candidate.id)
                )
                for candidate in (harness.ann, harness.bob)
            }
            player, match_view = next(
                pair for pair in match_views.items() if pair[1].seat in pair[1].awaited_seats
            )
            if match_view.view.question is not Question.TURN:
                await player.run_command("orders")
                while (
                    await harness.services.gameplay.get_user_view(
                        1, await harness.services.users.get_user_id(player.id)
                    )
                ).revision == match_view.revision:
                    await player.use_random_control(rng)
                continue
            if match_view.view.public_state.turn == 5 and match_view.draft_events:
                await harness.restart_bot()
            order = ROMMELS_WAR.choose_random_order(match_view.view, rng)
            response = await run_order_command(player, match_view.view, order)
            assert response.is_private
            assert response.text.startswith(status.format_heading(match_view)[:20]), response.text
            order_types.add(type(order))
        assert_finished_by_rules(harness)
        assert order_types >= {Move, Attack, EndTurn}


async def run_order_command(player, view, order):
    def format_blocks(ids):
        return ", ".join(block.face.label.lower() for block in view.army.get_blocks(ids))

    match order:
        case Move(blocks, destination, via):
            via_option = {"via": via} if via else {}
            return await player.run_move(
                view.army.blocks[blocks[0]].at, destination, format_blocks(blocks), **via_option
            )
        case Ship(block):
            origin = view.army.blocks[block].at
            destination = "tobruk" if origin == "alexandria" else "alex"
            return await player.run_move(origin, destination, format_blocks([block]), by_sea=True)
        case Attack(location, reveal, card):
            return await player.run_command(
                "attack", at=location, reveal=format_blocks(reveal), card=card
            )
        case EndTurn():
            return await player.end_turn()
