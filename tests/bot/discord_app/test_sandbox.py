"""`sandtable sandbox`, played in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from assets import ASSETS_DIRECTORY
from bot import simcord_internals
from bot.presentation.games.registry import GAMES
from bot.presentation.games.rommels_war.lessons import LESSONS
from bot.sandbox.session import HUMAN, open_sandbox
from bot.services.catalogue import Catalogue
from tests.bot.discord_app.commands.test_tutorial import SOLUTIONS
from tests.support.sandbox_browser import CHROMIUM, launch_chromium, start_sandbox

END_TURN_PATTERN = re.compile(r"^End turn")
LONG_THREAD_MESSAGE_COUNT = 14


def build_one_turn_pack():
    source = (ASSETS_DIRECTORY / "packs" / "rommels-war.toml").read_text()
    source = re.sub(r"turns = \[.*?\]", 'turns = ["Apr 1941"]', source, flags=re.DOTALL)
    source = re.sub(r"draws = \[.*?\]", "draws = [0]", source)
    return source.replace(", turn = 6", "").replace("Standard (reconstructed)", "Short")


def end_turn(sandbox):
    while sandbox.panel.get_by_role("button", name=END_TURN_PATTERN, disabled=False).count():
        sandbox.press_button(END_TURN_PATTERN)


def lengthen_alt_text(route):
    """Pad each board's alt text to a crowded board's length, which is taller than the picture."""
    response = route.fetch()
    padded_start = '"The board' + " with many blocks" * 45
    route.fulfill(response=response, body=response.text().replace('"The board', padded_start))


# Class scope saves start-ups. A wider one would leave Playwright's event loop running in the
# async tests.
@pytest.fixture(scope="class")
def chromium():
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    with launch_chromium() as browser:
        yield browser


@pytest.fixture(scope="class")
def rommels_war(chromium, tmp_path_factory):
    pack = tmp_path_factory.mktemp("packs") / "short.toml"
    pack.write_text(build_one_turn_pack())
    with start_sandbox(chromium, "--pack", pack, "--opponent", HUMAN) as sandbox:
        yield sandbox


class TestInChromium:
    """The tests that share `rommels_war` each open their own panel, so they can run in
    any order.
    """

    def test_tutorial_lessons_are_passed_in_order(self, rommels_war):
        rommels_war.run_command("tutorial")
        for lesson in LESSONS:
            expect(rommels_war.panel).to_contain_text(f"of {len(LESSONS)}: {lesson.title}")
            for step in SOLUTIONS[lesson.title]:
                rommels_war.press_button(re.compile(f"^{re.escape(step)}$"))
            expect(rommels_war.panel).to_contain_text("Well done")
            if lesson is not LESSONS[-1]:
                rommels_war.press_button("Next lesson")

    def test_match_is_played_from_both_seats(self, rommels_war):
        panel = rommels_war.panel
        rommels_war.open_orders()
        rommels_war.press_button("Place them")
        rommels_war.switch_viewer("Player 2")
        rommels_war.open_orders()
        rommels_war.press_button("Standing orders")
        rommels_war.press_button("Use the adjutant")
        rommels_war.open_menu("Stance")
        assert rommels_war.get_ticked_labels() == ["Use judgement"]
        rommels_war.page.keyboard.press("Escape")
        rommels_war.open_orders()
        rommels_war.press_button("El Agheila")
        rommels_war.press_button("Agedabia")
        expect(panel).to_contain_text("Not sent yet")
        expect(panel.locator(".gallery-image")).not_to_have_js_property("naturalWidth", 0)
        expect(panel.get_by_role("button", name=END_TURN_PATTERN)).to_be_in_viewport()
        end_turn(rommels_war)
        rommels_war.switch_viewer("Player 1")
        rommels_war.open_orders()
        end_turn(rommels_war)
        expect(panel).to_contain_text("Player 1 (Allies) wins a standard victory")
        expect(panel.get_by_role("button", name="Rematch")).to_be_visible()

    def test_menu_opens_in_a_long_thread(self, rommels_war):
        page = rommels_war.page
        while page.locator(".channel-message").count() < LONG_THREAD_MESSAGE_COUNT:
            rommels_war.open_orders()
        page.route("**/api/state", lengthen_alt_text)
        try:
            rommels_war.run_command("rules")
            rommels_war.choose_options("Rules on", "Supply")
        finally:
            page.unroute_all(behavior="wait")
        expect(rommels_war.panel).to_contain_text("A block needs a line")

    def test_reply_to_a_typed_command_stays_in_the_viewport(self, chromium):
        with start_sandbox(chromium, "--game", "gazala") as sandbox:
            for command in [("campaign deadline", "in 3 days"), ("campaign cancel", "Closed")]:
                sandbox.run_command(*command)
                sandbox.page.wait_for_timeout(1000)  # SimCord corrects the offset asynchronously.
                expect(sandbox.panel).to_be_in_viewport(ratio=0.9, timeout=1000)

    def test_dump_follows_its_stack_to_the_same_hex(self, chromium):
        with start_sandbox(chromium, "--game", "desert-war") as sandbox:
            sandbox.open_orders()
            sandbox.press_button("5Pz")
            sandbox.press_button("Leave D2")
            sandbox.press_button("Next to enemy")
            expect(sandbox.panel).to_contain_text("DAK, 5Pz, 3Rec, 200: Mersa Brega → 0")
            sandbox.press_button("Follow 5Pz")
            expect(sandbox.panel).to_contain_text("DAK, 5Pz, 3Rec, 200, D2: Mersa Brega → 0")


async def test_select_id_changes_when_an_interaction_leaves_its_message_unedited():
    def get_select_ids(message):
        return {
            component["id"]
            for component in simcord_internals.walk_components(message.components)
            if "options" in component
        }

    catalogue = Catalogue(GAMES)
    async with open_sandbox(
        catalogue, catalogue.get_standard_pack("desert-war"), HUMAN, None
    ) as preview:
        player = preview.viewers[0]
        panel = (await player.slash(preview.channel, "orders")).response
        stored_panel = simcord_internals.get_stored_message(panel)
        previous_ids = get_select_ids(stored_panel)
        assert (await player.click(panel, label="Type orders")).modal
        assert previous_ids
        assert previous_ids.isdisjoint(get_select_ids(stored_panel))


@pytest.mark.parametrize("game", ["desert-war", "gazala", "solo-chq"])
async def test_each_other_game_opens_ready_to_play(game):
    catalogue = Catalogue(GAMES)
    async with open_sandbox(catalogue, catalogue.get_standard_pack(game), HUMAN, None) as preview:
        match_view = await preview.env.bot.services.gameplay.get_public_view(1)
    assert (
        match_view.config.game,
        match_view.outcome,
        bool(match_view.match_channel.thread_id),
    ) == (game, None, True)
