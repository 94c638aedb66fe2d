"""The commands are generated from what the registered games declare."""

from types import SimpleNamespace

import pytest

from bot.discord_app.commands import house_defaults, match_options, typed_orders
from bot.discord_app.commands import play as play_commands
from bot.discord_app.commands.tournaments.creation import build_create_command
from bot.models.server_settings import HouseDefaults
from bot.presentation.games import catalogue_factory
from bot.presentation.games.features import TypedCommand, TypedOption
from bot.presentation.games.registry import GAMES, PRESENTERS
from bot.services import catalogue
from engine.core.errors import InvalidInputError
from engine.core.features import MatchOption, OptionGroup
from tests.support.bot_harness import open_harness


class CoinToss:
    """Only the members that an invitation uses."""

    key = "coin-toss"
    title = "Coin Toss"
    sides = ("heads", "tails")

    def __init__(self):
        self.options = {"best-of-three": MatchOption("Best of three tosses", "toss three times")}
        coin = OptionGroup("coin", "which coin")
        self.options["penny"] = MatchOption("Penny: small", "the small one", group=coin)
        self.options["crown"] = MatchOption("Crown: large", "the large one", group=coin)
        self.options["edge"] = MatchOption("Edges count", "count edges", is_advanced=True)

    def parse_pack(self, data):
        return SimpleNamespace(name=data["name"])

    def count_turns(self, pack, options):
        return 3


class CoinTossPresenter:
    def __init__(self):
        self.game = CoinToss()
        self.side_names = {"heads": "Heads", "tails": "Tails"}
        self.commands = {
            "toss": TypedCommand("Toss the coin", {"with": TypedOption("which hand", True)})
        }

    def parse_command(self, view, command, fields):
        raise AssertionError("No match of Coin Toss is started")


@pytest.fixture
async def harness(tmp_path, monkeypatch):
    """A harness with Coin Toss added to the registry, and its pack to the assets."""
    pack_directory = tmp_path / "assets" / "packs"
    pack_directory.parent.mkdir()
    (catalogue.ASSETS_DIRECTORY / "packs").copy(pack_directory)
    (pack_directory / "coin-toss.toml").write_text('game = "coin-toss"\nname = "Penny"\n')
    monkeypatch.setattr(catalogue, "ASSETS_DIRECTORY", pack_directory.parent)
    presenter = CoinTossPresenter()
    monkeypatch.setitem(PRESENTERS, "coin-toss", presenter)
    monkeypatch.setattr(catalogue_factory, "GAMES", [*GAMES, presenter.game])
    async with open_harness(tmp_path) as harness:
        yield harness


def get_parameters(command):
    return {parameter.display_name: parameter for parameter in command.parameters}


async def test_new_game_adds_its_option_and_sides_to_play(harness):
    play, solitaire = map(get_parameters, play_commands.build_commands())
    assert play["best_of_three"].description == "Coin Toss: toss three times"
    assert "best_of_three" in get_parameters(build_create_command())
    assert "coin-toss" not in [choice.value for choice in solitaire["game"].choices]

    invitation = await harness.ann.run_command(
        "play", at=harness.channel, game="coin-toss", side="tails", best_of_three=True
    )
    assert "Best of three tosses" in invitation.text
    assert "Ann plays the Tails" in invitation.text
    assert "adjutant" not in invitation.text


async def test_option_group_is_one_command_option_with_choices(harness):
    play, create = map(get_parameters, [play_commands.build_commands()[0], build_create_command()])
    assert play["coin"].description == "Coin Toss: which coin"
    assert [choice.value for choice in create["coin"].choices] == ["penny", "crown"]
    assert "edge" in play
    assert "edge" not in create

    invitation = await harness.ann.run_command(
        "play", at=harness.channel, game="coin-toss", coin="crown"
    )
    assert "Crown: large" in invitation.text
    assert "Penny: small" not in invitation.text


async def test_typed_choice_replaces_the_house_default(harness):
    game, defaults = PRESENTERS["coin-toss"].game, HouseDefaults(options=("crown",))
    for typed, expected in [(None, ("crown",)), ("penny", ("penny",))]:
        flags = house_defaults.resolve_flags(defaults, game.key, {"coin": typed})
        assert match_options.resolve_option_keys(game, flags) == expected
    with pytest.raises(InvalidInputError, match="exclude each other"):
        match_options.resolve_option_keys(game, {"penny": True, "crown": True})


async def test_play_rejects_what_only_another_game_declares(harness):
    for options, expected in [
        ({"best_of_three": True}, "Rommel's War is not played with `best_of_three`"),
        ({"coin": "crown"}, "Rommel's War is not played with `coin`"),
        ({"side": "heads"}, "`side` must be Axis or Allies"),
        ({"game": "coin-toss", "computer": "recruit"}, "Coin Toss has no computer opponent"),
    ]:
        reply = await harness.ann.run_command("play", at=harness.channel, **options)
        assert expected in reply.text


async def test_new_game_adds_its_typed_command(harness):
    await harness.start_match()
    reply = await harness.ann.run_command("toss", at=harness.channel, **{"with": "left"})
    assert "Rommel's War has no `/toss`" in reply.text


def test_generated_options_keep_their_released_order():
    commands = [*play_commands.build_commands(), *typed_orders.build_commands()]
    assert {command.name: " ".join(get_parameters(command)) for command in commands} == {
        "play": "opponent computer game side pace reserve_hours minutes adjutant staff_plan "
        "mulligan bidding face_up_cards short scenario counterattack interactive malta length "
        "rated pack",
        "solitaire": "game short pack",
        "move": "from to blocks via by_sea match",
        "attack": "at reveal card with match",
    }
    assert " ".join(get_parameters(build_create_command())).endswith(
        "minutes mulligan face_up_cards short scenario pack"
    )
