"""The replay panel's jumps and views, for every game."""

from random import Random
from types import SimpleNamespace

import pytest

from bot.presentation.components import MAX_MENU_OPTIONS, SelectMenu
from bot.presentation.games.replay_markers import BattleMarker, TurnMarker
from bot.presentation.messages import replay_menus
from bot.presentation.messages.fork_panel import AFTER_BATTLE_NOTE, build_fork_panel
from bot.presentation.messages.panel_controls import MAX_COMPONENT_COUNT, count_components
from bot.presentation.messages.replay_menus import build_jump_menus, parse_frame_index
from bot.presentation.messages.replay_panel import build_replay_button, build_replay_panel
from bot.services.matches import match_view
from bot.services.matches.replay_frames import ReplayOutline, iter_frame_ends
from engine.games.rommels_war import events as e
from tests.bot.store.releases.fixtures import fetch_rows, open_services
from tests.bot.store.releases.scenarios import play_random_orders, start_duel

MARKER_PRESENTER = SimpleNamespace(find_replay_markers=lambda view, events: events)


def list_menus(panel):
    return [row for row in panel.rows if isinstance(row, SelectMenu)]


def list_labels(panel):
    return [button.label for row in panel.rows if not isinstance(row, SelectMenu) for button in row]


def build_outline(turn_count, battles_per_turn):
    frames = [
        frame
        for turn in range(1, turn_count + 1)
        for frame in (
            (TurnMarker(turn, "Axis"),),
            (BattleMarker("Axis attack Tobruk"),) * battles_per_turn,
            (TurnMarker(turn, "Allies"),),
        )
    ]
    return ReplayOutline(None, tuple(frames))


async def play_short_match(services):
    match_id = await start_duel(services, 1, 2, options=("mulligan",))
    await play_random_orders(services, match_id, Random(3), 40)
    return match_id, await services.users.get_user_id(1)


async def test_every_game_has_jumps_and_only_hidden_state_has_views():
    expected_labels = {
        "rommels-war": ["✓ Full view", "Axis", "Allies", "Play on from here", "Review"],
        "desert-war": ["Play on from here"],
        "gazala": ["✓ Full view", "Axis", "Commonwealth"],
        "solo-chq": ["✓ Full view", "Commonwealth"],
    }
    query = "SELECT json_extract(terms, '$.game'), max(id) FROM matches GROUP BY 1"
    async with open_services("events.sqlite") as services:
        match_ids = dict(await fetch_rows(services, query))
        for game_key, labels in expected_labels.items():
            frame = await services.replays.get_frame(match_ids[game_key], 0, 1)
            panel = build_replay_panel(frame)
            assert list_labels(panel)[4:-1] == labels
            assert list_menus(panel)[0].options[0].label.startswith("Turn 1")
            for side in frame.viewable_sides:
                last_frame = await services.replays.get_frame(match_ids[game_key], 0, 9999, side)
                assert "🏁" in build_replay_panel(last_frame).text


async def test_jump_shows_the_turn_or_battle_that_it_names():
    async with open_services() as services:
        match_id, user_id = await play_short_match(services)
        panel = build_replay_panel(await services.replays.get_frame(match_id, user_id, 0))
        turns, battles = list_menus(panel)
        for option in (*turns.options, *battles.options):
            frame_index = parse_frame_index(option.value)
            view = (await services.replays.get_frame(match_id, user_id, frame_index)).audience_view
            state = view.view.public_state
            expected_label = f"Turn {state.turn}, {state.mover.noun}"
            if option in battles.options:
                [attack] = [it for it in view.new_events if isinstance(it, e.Attacked)]
                verb = "fly over" if attack.reconnaissance else "attack"
                expected_label += f" {verb} {state.board.get_name(attack.at)}"
            assert option.label == expected_label


async def test_fork_panel_warns_only_at_a_step_after_a_battle():
    async with open_services() as services:
        match_id, user_id = await play_short_match(services)
        await services.gameplay.resign_match(match_id, user_id)
        panel = build_replay_panel(await services.replays.get_frame(match_id, user_id, 0))
        for menu, expected in zip(list_menus(panel), (False, True), strict=True):
            frame_index = parse_frame_index(menu.options[0].value)
            frame = await services.replays.get_frame(match_id, user_id, frame_index, "axis")
            assert (AFTER_BATTLE_NOTE in build_fork_panel(frame, "", "axis", "").text) == expected


def test_long_match_lists_every_turn_and_battle():
    menus = build_jump_menus(MARKER_PRESENTER, build_outline(40, 2), 0)
    assert [menu.placeholder for menu in menus[:3]] == [
        "Jump to a turn: turns 1–20",
        "Jump to a turn: turns 21–40",
        "Jump to a battle: turns 1–10",
    ]
    assert menus[1].options[-1].label == "Turn 40"
    assert sum(len({option.value for option in menu.options}) for menu in menus) == 40 + 80


@pytest.mark.parametrize("frame_index", [1, 151, 295])
def test_too_many_battles_are_limited_to_the_nearest(frame_index):
    menus = build_jump_menus(MARKER_PRESENTER, build_outline(99, 5), frame_index)
    assert len(menus) == replay_menus.MAX_TURN_MENU_COUNT + replay_menus.MAX_BATTLE_MENU_COUNT
    assert max(len(menu.options) for menu in menus) <= MAX_MENU_OPTIONS
    assert frame_index in [parse_frame_index(it.value) for menu in menus for it in menu.options]


async def test_side_view_needs_a_finished_match_and_is_what_that_side_saw():
    async with open_services() as services:
        match_id, user_id = await play_short_match(services)
        get_frame = services.replays.get_frame
        running = await services.match_repository.load_match(match_id)
        for viewer_id in (user_id, 0):
            own_frame = await get_frame(match_id, viewer_id, 4)
            assert own_frame.audience_view.view.revealed_armies is None
            assert list_labels(build_replay_panel(own_frame))[4:] == ["Return to the match"]
            for side in ("axis", "allied", "full"):
                assert await get_frame(match_id, viewer_id, 4, side) == own_frame

        await services.gameplay.resign_match(match_id, user_id)
        lengths = [length for length, _ in iter_frame_ends(running)]
        for seat in (0, 1):
            expected = match_view.build_past_view(running, seat, lengths[3], lengths[4])
            frame = await get_frame(match_id, 0, 4, running.get_side(seat))
            assert frame.audience_view.view == expected.view
            assert frame.audience_view.new_events == expected.new_events
        full_frame = await get_frame(match_id, user_id, 4)
    assert full_frame.audience_view.view.revealed_armies
    panel = build_replay_panel(full_frame)
    spare_menu_count = (MAX_COMPONENT_COUNT - count_components(panel)) // 2
    assert len(list_menus(panel)) + spare_menu_count >= (
        replay_menus.MAX_TURN_MENU_COUNT + replay_menus.MAX_BATTLE_MENU_COUNT
    )


async def test_log_index_selects_a_frame_only_in_a_finished_match():
    async with open_services() as services:
        match_id, user_id = await play_short_match(services)
        with pytest.raises(ValueError, match="log_index is secret"):
            build_replay_button(await services.gameplay.get_public_view(match_id), "See", 9)
        assert (await services.replays.get_frame_before(match_id, user_id, 9)).frame_index == 0

        finished_view = await services.gameplay.resign_match(match_id, user_id)
        button = build_replay_button(finished_view, "See", 9, "axis")
        assert button.action == f"replay-at:{match_id}:9:axis"
        match = await services.match_repository.load_match(match_id)
        lengths = [length for length, _ in iter_frame_ends(match)]
        for log_index in range(1, len(match.history.entries)):
            frame = await services.replays.get_frame_before(match_id, user_id, log_index, "axis")
            assert lengths[frame.frame_index] <= log_index < lengths[frame.frame_index + 1]
            assert frame.side == "axis"
