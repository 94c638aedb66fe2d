"""The checks of an upload, and its differences from the standard pack."""

import asyncio
import threading
from functools import partial
from itertools import combinations

import pytest

from bot.models.server_pack import PackOwner
from bot.presentation.games.catalogue_factory import create_catalogue
from bot.presentation.packs import panels, trial
from bot.presentation.packs.differences import list_differences
from bot.presentation.packs.upload_check import check_upload, find_static_errors
from bot.presentation.rendering.picture_key import compute_picture_key
from bot.presentation.rendering.render_executor import route_render, run_in_render_thread
from bot.services.catalogue import PackError
from tests.support.pack_sources import edit_pack

CATALOGUE = create_catalogue()


def read_edited_pack(game, *replacements, **options):
    return CATALOGUE.read_pack(edit_pack(game, *replacements, **options).encode())


@pytest.mark.parametrize("game", CATALOGUE.games)
def test_template_is_valid_and_equals_the_standard_pack(game):
    standard = CATALOGUE.get_standard_pack(game)
    file = CATALOGUE.read_pack(panels.build_template_panel(standard).document.content)
    assert file.name == panels.TEMPLATE_NAME
    assert find_static_errors(file) == list_differences(file, standard) == []


@pytest.mark.parametrize(
    ("game", "old", "new", "expected"),
    [
        ("rommels-war", '"tank", strength = 4 }', '"Tank", strength = 4, count = 1 }', []),
        (
            "rommels-war",
            "strength = 3, count = 3",
            "strength = 3, count = 5",
            ["Axis · blocks: adds 2 × infantry, strength 3"],
        ),
        ("rommels-war", "base_fort = 2", "base_fort = 3", ["Axis · base fort: 3 (standard: 2)"]),
        (
            "rommels-war",
            '["tobruk", "el-adem"]',
            '["derna", "mechili"]',
            ["Roads: adds Derna, Mechili", "Roads: drops Tobruk, El Adem"],
        ),
        (
            "desert-war",
            "[7, 7, 10]",
            "[8, 7, 10]",
            ["Axis · 5th Panzer Regiment · attack, defence, move: 8, 7, 10 (standard: 7, 7, 10)"],
        ),
        ("gazala", "draw = 3", "draw = 2", ["Scores · draw: 2 (standard: 3)"]),
        ("solo-chq", "units = 12", "units = 9", ["Commonwealth · units: 9 (standard: 12)"]),
    ],
)
def test_difference_is_described(game, old, new, expected):
    file = read_edited_pack(game, (old, new))
    assert list_differences(file, CATALOGUE.get_standard_pack(game)) == expected


@pytest.mark.parametrize(
    ("game", "old", "new", "field"),
    [
        ("gazala", "27–29 June", "@everyone", "dates[1]"),
        ("gazala", "Probing Attack", "<#1>", "missions.chart[1][2]"),
        ("gazala", "British", "a\\n# b", "allied[1]"),
        ("desert-war", "Ariete Division", "discord.gg/abc", "axis.units[5].name"),
        ("desert-war", "Tocra Pass", "a __b__", "map.passes.a __b__"),
        ("solo-chq", "Mortars", "||x||", "germans.groups[4].units[3]"),
        ("rommels-war", "Club box", "[a](https://b.c)", "name"),
    ],
)
def test_markup_is_rejected_with_its_field(game, old, new, field):
    [error] = find_static_errors(read_edited_pack(game, (old, new)))
    assert error.startswith(f"{field}: a name is plain text")


def test_dense_board_is_rejected():
    towns = [
        "el-agheila",
        "benghazi",
        "gazala",
        "bardia",
        "mersa-matruh",
        "alexandria",
        "bir-hacheim",
    ]
    links = "".join(f'["{first}", "{second}"],' for first, second in combinations(towns, 2))
    file = read_edited_pack("rommels-war", ("roads = [", f"roads = [{links}"))
    [error] = find_static_errors(file)
    assert error == "board: it has 43 roads and tracks, and the limit is 40"


def test_cost_is_limited_by_its_allowance_or_the_standard_cost():
    click = trial.Work.CLICK
    assert list(trial.find_cost_errors({click: 0.04}, {click: 0.001})) == []
    assert list(trial.find_cost_errors({click: 0.2}, {click: 0.1})) == []
    [error] = trial.find_cost_errors({click: 0.2}, {click: 0.001})
    assert error.startswith("a click takes 200 ms, and the limit is 50 ms")


def test_failed_trial_is_an_error_of_the_pack(monkeypatch):
    def run_trial(file):
        return None, {} if file.name != "Club box" else 1 / 0

    monkeypatch.setattr(trial, "run_trial", run_trial)
    with pytest.raises(PackError, match="trial game failed"):
        check_upload(edit_pack("solo-chq").encode())


def test_every_difference_is_on_a_page_that_fits_a_panel():
    source = edit_pack("desert-war").replace("aliases = [", 'aliases = ["x{}", ')
    file = CATALOGUE.read_pack(
        "".join(
            line.replace("{}", str(n)) for n, line in enumerate(source.splitlines(True))
        ).encode()
    )
    standard = CATALOGUE.get_standard_pack("desert-war")
    pages = dict.fromkeys(
        panels.build_pack_panel(file, standard, PackOwner.MATCH, 1, index).text
        for index in range(9)
    )
    assert len(pages) > 1
    assert max(map(len, pages)) < 2000
    assert sum(page.count("\n- ") for page in pages) == len(list_differences(file, standard))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("\ngame = “gazala”".encode(), "line 2.*straight quotation marks"),
        ("game =\N{NO-BREAK SPACE}1".encode(), "line 1.*no-break space"),
        (b"```toml\ngame = 1\n```", "lines of backticks"),
        (b"{\\rtf1 game", "plain text"),
        (b"# A\rgame = 1", "line endings"),
        (b"\n\nname = '\xe9'", "not UTF-8 text .at line 3"),
        (b"\n", "empty"),
    ],
)
def test_editor_artefact_is_named(content, expected):
    with pytest.raises(PackError, match=expected):
        CATALOGUE.read_pack(content)


async def test_standard_render_does_not_queue_behind_a_custom_one():
    released = threading.Event()
    blocked = route_render(partial(released.wait, 30), is_standard=False)
    results = await asyncio.gather(
        run_in_render_thread(blocked), run_in_render_thread(released.set)
    )
    assert results == [True, None]


def test_routing_keeps_the_picture_key():
    render = partial(max, "view", "highlights")
    assert compute_picture_key(1, route_render(render, is_standard=False)) == compute_picture_key(
        1, render
    )
