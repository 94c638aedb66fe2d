"""Submitting an autocomplete label has the effect of submitting its value, in every command."""

import re
from itertools import product
from random import Random

import pytest
from discord import AppCommandOptionType, app_commands

from assets import ASSETS_DIRECTORY
from bot.discord_app.interactions.autocomplete import build_choice, strip_notes
from bot.presentation.games.registry import PRESENTERS
from engine.core.features import HasTeams
from engine.core.random_source import SeededRandomSource
from tests.support.bot_harness import open_harness
from tests.support.campaign_driver import CampaignDriver
from tests.support.dry_run import open_dry_run

LONG_NAME = "1st Battalion [of] the King's Royal Rifle Corps, Second Line"
USER_NAMES = ["2 Para", "88 Flak", "88 Flak", LONG_NAME * 2]
TOURNAMENT_NAMES = ["Weekly #2", "2 Para", "2 Para", "#1", "Cup (#1)", LONG_NAME]
PACK_NAMES = ["2 Para", "88 Flak", "88Flak", "Weekly #2", LONG_NAME[:40]]
ORDER_COMMANDS = ("move", "attack")
OPTION_ENTRY_SEQUENCES = [("match", "from", "blocks"), ("match", "from", "to")]
SAMPLE_PREFIXES = {"time_zone": ["new y", "utc+2", "gmt-11", "hong"]}


@pytest.fixture
async def harness(tmp_path):
    async with open_harness(
        tmp_path, random_source_factory=SeededRandomSource, renders_pictures=False
    ) as harness:
        harness.ann, harness.bob = (
            harness.add_member("2 Para", can_manage_guild=True),
            harness.add_member("88 Flak"),
        )
        yield harness


def find_autocomplete_options(harness):
    """Return each (command, parameter) of the bot's command tree that has autocomplete."""
    return [
        (command, parameter)
        for command in harness.env.bot.tree.walk_commands()
        if isinstance(command, app_commands.Command)
        for parameter in command.parameters
        if parameter.autocomplete
    ]


def build_required_options(harness, command):
    samples = {AppCommandOptionType.string: "off", AppCommandOptionType.user: harness.bob.member}
    return {
        parameter.display_name: parameter.choices[0].value
        if parameter.choices
        else samples.get(parameter.type, parameter.min_value)
        for parameter in command.parameters
        if parameter.required
    }


async def get_choices(player, channel, command, option, entered_options, prefix=""):
    """Return each suggested value with its label as a client would submit it."""
    choices = await player.member.autocomplete(channel, command, option, prefix, **entered_options)
    labels = {choice["value"]: choice["name"][:100].strip() for choice in choices}
    assert len(set(labels.values())) == len(labels) == len(choices)
    return labels


def add_packs(harness, directory):
    for game in PRESENTERS:
        source = (ASSETS_DIRECTORY / "packs" / f"{game}.toml").read_text()
        for index, name in enumerate(PACK_NAMES):
            path = directory / f"{game}-{index}.toml"
            path.write_text(re.sub(r"(?m)^name = .*", f'name = "{name}"', source, count=1))
            harness.services.match_repository.catalogue.add_pack(path)


async def create_tournaments(harness):
    for name in TOURNAMENT_NAMES:
        await harness.ann.run_command("tournament create", at=harness.channel, name=name)


async def test_labels_equal_values_in_every_option_outside_orders(harness, tmp_path):
    for name in USER_NAMES:
        await harness.start_match(allies=harness.add_member(name))
    for _ in range(2):
        await harness.ann.run_command("campaign create", at=harness.channel, name="2 Para")
    await create_tournaments(harness)
    await harness.ann.run_command(
        "tournament create", at=harness.channel, name="Open", sides="both-sides"
    )
    entry_post = harness.ann.last_response
    for player in (harness.bob, harness.cat):
        await player.click_button("Join", message=entry_post)
    await harness.ann.run_command("tournament start", at=harness.channel, tournament="Open")
    add_packs(harness, tmp_path)
    checked_completers = set()
    with open_dry_run(harness) as dry_run:
        for command, parameter in find_autocomplete_options(harness):
            name, option = command.qualified_name, parameter.display_name
            if name in ORDER_COMMANDS and option != "match":
                continue
            required = build_required_options(harness, command)
            labels = {}
            for prefix in SAMPLE_PREFIXES.get(option, [""]):
                labels |= await get_choices(harness.ann, harness.channel, name, option, {}, prefix)
            assert len(labels) > 1, f"/{name} {option} needs a position with suggestions"
            assert max(map(len, labels.values())) <= parameter.max_value

            # Commands that share a completer share its labels, so two samples are enough.
            completer = command._params[parameter.name].autocomplete
            values = list(labels)[:2] if completer in checked_completers else labels
            checked_completers.add(completer)
            effects = []
            for value in values:
                expected, actual = [
                    await dry_run.submit_command(
                        harness.ann, harness.channel, name, {**required, option: text}
                    )
                    for text in (value, labels[value])
                ]
                assert actual == expected, (name, labels[value])
                assert "Type a little more" not in actual.response_text, (name, value)
                assert actual not in effects, f"/{name} reads {value!r} as another suggestion"
                effects.append(actual)


async def check_order_labels(harness, dry_run, player, command, rng, first_options):
    """Fill each option of `command` in turn, by value and by label. Return the labels used."""
    values, labels = {}, {}
    options = [
        parameter.display_name
        for tree_command, parameter in find_autocomplete_options(harness)
        if tree_command.qualified_name == command
    ]
    required = {"from", "to"} if command == "move" else set()
    for option in sorted(options, key=lambda name: [name != first for first in first_options]):
        choices = await get_choices(player, harness.channel, command, option, values)
        assert await get_choices(player, harness.channel, command, option, labels) == choices
        if not choices:
            continue
        values_with_notes = [value for value, label in choices.items() if label != value]
        values[option] = rng.choice(values_with_notes or list(choices))
        labels[option] = choices[values[option]]
    if required <= values.keys():
        expected = await dry_run.submit_command(player, harness.channel, command, values)
        assert await dry_run.submit_command(player, harness.channel, command, labels) == expected, (
            labels
        )
        # If `to` is chosen first, the blocks chosen afterwards may be unable to reach it.
        if "blocks" in first_options:
            assert expected.attempted_write or expected.response_controls, (values, expected)
        return labels
    return {}


async def advance_to_attack(harness, rng):
    """Play random orders until the awaited player can attack, and return that player."""
    for _ in range(300):
        public_view = await harness.services.gameplay.get_public_view(1)
        user_id = public_view.players[public_view.awaited_seats[0]].discord_id
        match_view = await harness.services.gameplay.get_user_view(
            1, await harness.services.users.get_user_id(user_id)
        )
        if PRESENTERS[match_view.config.game].suggest_values(match_view.view, "attack", "at", {}):
            return harness.ann if user_id == harness.ann.id else harness.bob
        await harness.submit_random_order(1, rng)
    raise AssertionError("No attack was possible within 300 orders")


ORDER_GAMES = [
    key for key, presenter in PRESENTERS.items() if presenter.commands.keys() & ORDER_COMMANDS
]


@pytest.mark.parametrize("game", ORDER_GAMES)
async def test_labels_equal_values_in_every_order_option(harness, game):
    rng, presenter = Random(4), PRESENTERS[game]
    if isinstance(presenter.game, HasTeams):
        await CampaignDriver(harness).start_campaign()
    elif game == "afrika":
        await harness.start_match(game=game, pack="standard", scenario="race-for-tobruk")
    else:
        await harness.start_match(game=game)
    expected_options = {
        (command.name, parameter.display_name)
        for command, parameter in find_autocomplete_options(harness)
        if command.qualified_name in presenter.commands
        and parameter.display_name in presenter.commands[command.qualified_name].options
    }
    commands = sorted({command for command, _ in expected_options})
    submitted_labels = []
    # Afrika's moves and attacks are in separate phases.
    for round_commands in (["move"], ["attack"]) if game == "afrika" else (commands, commands):
        if isinstance(presenter.game, HasTeams):
            player = harness.bob
        elif game == "afrika" and "move" in round_commands:
            player = harness.ann
        else:
            player = await advance_to_attack(harness, rng)
        with open_dry_run(harness) as dry_run:
            for command, order in product(round_commands, OPTION_ENTRY_SEQUENCES):
                labels = await check_order_labels(harness, dry_run, player, command, rng, order)
                submitted_labels += [(command, *item) for item in labels.items()]
        if isinstance(presenter.game, HasTeams):
            break
        await harness.submit_random_order(1, rng)
    assert expected_options <= {(command, option) for command, option, _ in submitted_labels}
    assert any("[" in label for _, option, label in submitted_labels if option != "match")


async def test_every_order_option_with_autocomplete_belongs_to_a_game(harness):
    options = {
        (command.name, parameter.display_name)
        for command, parameter in find_autocomplete_options(harness)
        if command.qualified_name in ORDER_COMMANDS and parameter.name != "match"
    }
    assert options <= {
        (name, field)
        for presenter in PRESENTERS.values()
        for name, command in presenter.commands.items()
        for field in command.options
    }


async def test_stale_match_label_selects_its_match_after_a_restart(harness):
    await harness.start_match()
    await harness.start_match(allies=harness.cat)
    [label] = await harness.ann.get_suggestions("hand", "match", "1")
    await harness.submit_random_order(1, Random(1))
    await harness.restart_bot()
    assert await harness.ann.get_suggestions("hand", "match", label) not in ([label], [])
    assert "**Match 1**" in (await harness.ann.run_command("hand", match=label)).text


async def test_numbers_in_typed_names_are_not_read_as_ids(harness):
    await harness.start_match()
    await harness.start_match(axis=harness.cat)
    await create_tournaments(harness)
    assert "**Match 1**" in (await harness.bob.run_command("clock", match="2 Para")).text
    assert (
        "Weekly" in (await harness.bob.run_command("tournament info", tournament="Weekly #2")).text
    )


@pytest.mark.parametrize("note", ["", " padded ", "[TAG] Bob]", "x" * 200])
@pytest.mark.parametrize("value", ["0602", "Cup [2027]", "x" * 96, "x" * 97, "x" * 100])
def test_label_fits_and_reduces_to_its_value(value, note):
    choice = build_choice(value, note, 100)
    assert len(choice.name) <= 100
    assert strip_notes(choice.name) == choice.value


def test_text_typed_after_a_label_is_kept():
    assert strip_notes("5Pz [5th Panzer Regiment], 3Rec") == "5Pz, 3Rec"
