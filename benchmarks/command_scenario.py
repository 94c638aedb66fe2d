"""A scenario in which one user runs every command, autocomplete and type of button."""

import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from benchmarks.home_panel_steps import HomePanelSteps
from benchmarks.large_database import PanelClick
from benchmarks.official_panel_steps import OfficialPanelSteps
from benchmarks.pack_steps import run_pack_steps
from bot.services.matches.reviews import MAX_RUNS_PER_USER
from tests.support.loopback.entities import Json
from tests.support.loopback.messages import BUTTON, LoopbackMessage
from tests.support.loopback.player import LoopbackPlayer


class ScenarioSetup(NamedTuple):
    test_user: LoopbackPlayer
    opponent: LoopbackPlayer
    """The opponent in all of `test_user`'s running matches."""
    moderator: LoopbackPlayer
    running_ids: Sequence[int]
    """Matches at the start of a turn of `test_user`, in which `click` is valid."""
    click: PanelClick
    overdue_ids: Sequence[int]
    """Matches in which `opponent`'s clock has expired."""
    finished_ids: Sequence[int]
    tournament: int
    entrants: Sequence[LoopbackPlayer]


def list_autocompletes(commands: Mapping[str, Json]) -> Iterator[tuple[str, str]]:
    """Yield `(command name, option name)` for each option that has an autocomplete."""
    for command_name, command in flatten_commands(commands).items():
        yield from (
            (command_name, option["name"])
            for option in command.get("options", ())
            if option.get("autocomplete")
        )


def flatten_commands(commands: Mapping[str, Json]) -> dict[str, Json]:
    flattened: dict[str, Json] = {}
    for name, command in commands.items():
        subcommands = [option for option in command.get("options", ()) if option["type"] == 1]
        flattened |= {f"{name} {subcommand['name']}": subcommand for subcommand in subcommands} or {
            name: command
        }
    return flattened


class CommandScenario:
    """Awaits `on_response` after each interaction, with its name, player and response."""

    def __init__(
        self,
        setup: ScenarioSetup,
        on_response: Callable[[str, LoopbackPlayer, LoopbackMessage], Awaitable[None]],
    ) -> None:
        self._setup, self._on_response = setup, on_response
        self._test_user = setup.test_user

    async def run_steps(self, commands: Mapping[str, Json]) -> None:
        await self._run_read_only_steps()
        for command_name, option in list_autocompletes(commands):
            actor = self._setup.moderator if command_name.startswith("admin") else self._test_user
            needs_match = command_name in ("move", "attack") and option != "match"
            options = {"match": str(self._setup.running_ids[0])} if needs_match else {}
            await self._on_response(
                f"/{command_name} {option}:…",
                actor,
                await actor.request_autocomplete(command_name, option, **options),
            )
        await self._run_replay_steps()
        await self._run_home_panel_steps()
        await self._run_gameplay_steps()
        await self._run_clock_steps()
        await self._run_moderation_steps()
        await self._run_tournament_steps()
        await self._run_other_game_steps()
        await run_pack_steps(self._setup.moderator, self._setup.finished_ids[0], self._on_response)
        await self._run_lobby_and_user_steps()

    async def _run_command(
        self, command_name: str, actor: LoopbackPlayer | None = None, /, **options: object
    ) -> LoopbackMessage:
        actor = actor or self._test_user
        response = await actor.run_command(command_name, **options)
        await self._on_response(f"/{command_name}", actor, response)
        for control in response.controls:
            if (custom_id := control.get("custom_id", "")).startswith("confirm-"):
                # The button is pressed on its own message, which holds the reason.
                confirmation = await actor.press_button(control["label"], response)
                await self._on_response(f"[{custom_id.partition(':')[0]}]", actor, confirmation)
                return confirmation
        return response

    async def _click_custom_id(
        self, custom_id: str, *values: str, actor: LoopbackPlayer | None = None
    ) -> LoopbackMessage:
        actor = actor or self._test_user
        response = await actor.click_custom_id(custom_id, *values)
        await self._on_response(f"[{custom_id.partition(':')[0]}]", actor, response)
        return response

    async def _run_read_only_steps(self) -> None:
        for command_name in ("games", "help", "rules", "profile", "leaderboard"):
            await self._run_command(command_name)
        for command_name, match_id in zip(
            ("log", "replay", "export"), self._setup.finished_ids, strict=False
        ):
            await self._run_command(command_name, match=str(match_id))
        for custom_id in (f"log:{match_id}:0", f"replay:{match_id}:20", "games:1", "lesson:1"):
            await self._click_custom_id(custom_id)
        await self._click_custom_id("ladder:rommels-war:1")
        await self._click_custom_id("topic", "supply")
        await self._click_custom_id("topic-page:rommels-war:supply:0")
        await self._click_custom_id(_find_custom_id(await self._run_command("tutorial"), "learn"))

    async def _run_replay_steps(self) -> None:
        match_id, spectator = self._setup.finished_ids[0], self._setup.entrants[0]
        await self._click_custom_id(f"replay-at:{match_id}:20:axis")
        # A spectator's default side is the awaited one, so no search is timed.
        panel = await self._click_custom_id(f"replay-jump:{match_id}::0", "3/0", actor=spectator)
        for prefix in ("fork", "start-fork"):
            panel = await self._click_custom_id(_find_custom_id(panel, prefix), actor=spectator)
        fork_id = _find_custom_id(panel, "do").split(":")[1]
        await spectator.click_custom_id(f"resign:{fork_id}")

    async def _run_home_panel_steps(self) -> None:
        setup, steps = self._setup, HomePanelSteps(self._on_response)
        await steps.run_page_steps(self._test_user, setup.tournament, setup.running_ids[-1])
        await steps.run_seat_steps(setup.entrants[-3:])
        await steps.run_dm_steps(setup.entrants[-2], setup.tournament)

    async def _run_gameplay_steps(self) -> None:
        match_id, click = str(self._setup.running_ids[0]), self._setup.click
        for command_name in (
            "orders",
            "board",
            "hand",
            "intel",
            "standing-orders",
            "clock",
            "notes",
            "resign",
        ):
            await self._run_command(command_name, match=match_id)
        await self._click_custom_id("pick:orders", match_id)
        for custom_id in (f"orders:{match_id}", f"standing:{match_id}"):
            await self._click_custom_id(custom_id)
        for prefix in ("last-turn", "step"):
            await self._click_custom_id(f"{prefix}:{match_id}:{click.revision}:")
        for prefix in ("next-match", "notes"):
            await self._click_custom_id(f"{prefix}:{match_id}")
        response = await self._test_user.submit_modal(f"save-notes:{match_id}", "A note")
        await self._on_response("[save-notes]", self._test_user, response)
        await self._click_custom_id(f"instruct:{match_id}:stance._army", "hold")
        await self._click_custom_id(f"delegate:{match_id}:off")
        await self._click_custom_id(f"do:{match_id}:{click.revision}:{click.action}", *click.values)
        origin = (
            await self._test_user.request_autocomplete("move", "from", match=match_id)
        ).suggested_values[0]
        destination = (
            await self._test_user.request_autocomplete("move", "to", match=match_id, from_=origin)
        ).suggested_values[0]
        await self._run_command("move", match=match_id, from_=origin, to=destination)
        for command_name in ("attack", "undo", "end-turn"):
            await self._run_command(command_name, match=match_id)
        await self._click_custom_id(f"resign:{match_id}")

    async def _run_clock_steps(self) -> None:
        running_ids, overdue_ids = self._setup.running_ids, self._setup.overdue_ids
        await self._run_command("pause", match=str(running_ids[1]))
        clock_panel = await self._setup.opponent.run_command("clock", match=str(running_ids[1]))
        await self._click_custom_id(
            _find_custom_id(clock_panel, "request"), actor=self._setup.opponent
        )
        await self._click_custom_id(f"resume:{running_ids[1]}")
        await self._run_command("abandon", match=str(running_ids[2]))
        await self._click_custom_id(f"offer:{running_ids[3]}:pause")
        await self._click_custom_id("dismiss")
        await self._click_custom_id(f"keep-open:{running_ids[3]}")
        await self._click_custom_id(f"give-time:{overdue_ids[0]}")
        await self._click_custom_id(f"claim:{overdue_ids[1]}")

    async def _run_moderation_steps(self) -> None:
        actor, match_id = self._setup.moderator, str(self._setup.running_ids[4])
        await self._run_command("admin setup", actor)
        await self._click_custom_id("setup:defaults", actor=actor)
        await self._click_custom_id("setup-change:pace", "daily", actor=actor)
        await self._run_command("admin channel", actor)
        await self._run_command("admin organisers", actor)
        await self._run_command(
            "admin grant-time", actor, match=match_id, player=self._test_user, hours=1.0
        )
        substitute = self._setup.entrants[0]
        await self._run_command(
            "admin replace", actor, match=match_id, player=self._test_user, substitute=substitute
        )
        await self._run_command("admin rebuild-thread", actor, match=match_id)
        await self._run_command("admin end", actor, match=match_id, reason="A test")

    async def _run_tournament_steps(self) -> None:
        actor, tournament_id, entrants = (
            self._setup.moderator,
            self._setup.tournament,
            self._setup.entrants,
        )
        selector = {"tournament": f"#{tournament_id}"}
        await self._run_command("tournament info", **selector)
        await self._click_custom_id(f"join:{tournament_id}")
        await self._click_custom_id(f"leave:{tournament_id}")
        await self._click_custom_id(f"stay:{tournament_id}")
        await self._test_user.click_custom_id(f"leave:{tournament_id}")
        await self._click_custom_id("champions:0")
        await self._run_command("tournament create", actor, name="Cup", check_in=True)
        newest_id = max(
            int(value[1:])
            for value in (
                await actor.request_autocomplete("tournament info", "tournament")
            ).suggested_values
        )
        await self._test_user.click_custom_id(f"join:{newest_id}")
        await OfficialPanelSteps(actor, newest_id, self._on_response).run_league_steps()
        # This opens check-in. The panel starts the large tournament, through the same service.
        await self._run_command("tournament start", actor, tournament=f"#{newest_id}")
        await self._click_custom_id(f"check-in:{newest_id}")
        panel_steps = OfficialPanelSteps(actor, tournament_id, self._on_response)
        await panel_steps.run_entry_steps(self._test_user, entrants)
        await panel_steps.run_round_steps(entrants[1])
        await self._run_command("tournament standings", **selector)
        await self._click_custom_id(f"table:{tournament_id}")
        await self._run_round_steps(entrants[-1])
        await self._run_command("tournament export", **selector)
        await self._run_command("tournament extend", actor, hours=1.0, **selector)
        await self._correct_result()
        await self._run_command(
            "tournament remove", actor, player=entrants[1], reason="A test", **selector
        )
        await self._run_command("tournament cancel", actor, reason="A test", **selector)

    async def _run_round_steps(self, entrant: LoopbackPlayer) -> None:
        tournament_id = self._setup.tournament
        await self._click_custom_id(f"round:{tournament_id}", actor=entrant)
        await self._click_custom_id(f"round-division:{tournament_id}", "1", actor=entrant)
        for choice in ("on", "off"):
            await self._click_custom_id(f"bye:{tournament_id}:2:{choice}", actor=entrant)
        await self._click_custom_id(f"ready:{tournament_id}", actor=entrant)
        await self._run_command("games", entrant)
        for days in (2, 0):
            await self._run_command("away", entrant, days=days)

    async def _correct_result(self) -> None:
        actor = self._setup.moderator
        suggestions = await actor.request_autocomplete("admin end", "match")
        match_id = suggestions.suggested_values[0].removeprefix("Match ")
        names = re.findall(r"\w+", suggestions.text.partition("\n")[0])
        entrant = next(player for player in self._setup.entrants if player.user.name in names)
        await entrant.click_custom_id(f"resign:{match_id}")
        await self._run_command(
            "tournament correct", actor, match=match_id, winner=entrant, reason="A test"
        )

    async def _run_other_game_steps(self) -> None:
        actor, (first, second, third) = self._setup.opponent, self._setup.entrants[2:5]
        match_id = _parse_match_id(await actor.run_command("solitaire", game="desert-war"))
        await self._click_custom_id(f"layer:{match_id}:axis", actor=actor)
        await self._on_response(
            "[fill]", actor, await actor.submit_modal(f"fill:{match_id}:lines", "5pz to 0617")
        )
        hint_id = _find_custom_id(await first.run_command("solitaire"), "hint")
        # A response is timed up to the progress message, which the search follows.
        for custom_id in (f"accept-{hint_id}", hint_id):
            await self._click_custom_id(custom_id, actor=first)
        await self._run_command("solo-chq", actor)
        match_id = _parse_match_id(await self._run_command("campaign create", actor, name="Club"))
        await self._click_custom_id(f"enlist:{match_id}:axis", actor=first)
        await self._run_command("campaign join", second, side="allied", match=match_id)
        await self._run_command("campaign leave", second, match=match_id)
        await third.run_command("campaign join", side="allied", match=match_id)
        await self._click_custom_id(f"expel:{match_id}:{third.user.id}", actor=actor)
        for command_name, options in _list_organiser_commands(first, third, self._test_user):
            await self._run_command(f"campaign {command_name}", actor, match=match_id, **options)

    async def _run_lobby_and_user_steps(self) -> None:
        opponent = self._setup.opponent
        await self._click_custom_id(
            _find_custom_id(await self._run_command("play", opponent=opponent), "accept"),
            actor=opponent,
        )
        await self._click_custom_id(
            _find_custom_id(await self._test_user.run_command("play", opponent=opponent), "decline")
        )
        await self._click_custom_id(f"rematch:{self._setup.running_ids[0]}")
        await self._click_custom_id("withdraw-all")
        await self._run_command("solitaire")
        await self._run_command("settings", notify="silent-dm")
        await self._run_command("away", days=1)
        await self._click_custom_id("back")
        await self._run_command("forget-me")

    async def start_reviews(self) -> None:
        """Start as many reviews as may run at once. Each response is the progress message."""
        for match_id in self._setup.finished_ids[:MAX_RUNS_PER_USER]:
            await self._click_custom_id(f"review:{match_id}")

    async def erase_test_user(self) -> None:
        """Confirm `/forget-me`. This ends about 20 matches, whose final posts keep the bot busy."""
        await self._click_custom_id("forget")


def _list_organiser_commands(
    player: LoopbackPlayer, new_player: LoopbackPlayer, substitute: LoopbackPlayer
) -> list[tuple[str, Json]]:
    return [
        ("deadline", {"when": "in 3 days"}),
        ("admit", {"player": new_player, "side": "axis"}),
        ("substitute", {"player": player, "substitute": substitute}),
        ("deputy", {"person": player}),
        ("remove", {"player": player}),
        ("cancel", {"reason": "A test"}),
    ]


def _parse_match_id(panel: LoopbackMessage) -> str:
    return str(re.findall(r"Match (\d+)", panel.text)[0])


def _find_custom_id(message: LoopbackMessage, prefix: str) -> str:
    custom_ids = (control["custom_id"] for control in message.controls if control["type"] == BUTTON)
    return str(next(custom_id for custom_id in custom_ids if custom_id.startswith(f"{prefix}:")))
