"""The part of the `commands` scenario that takes every step of the officials' panel."""

from collections.abc import Awaitable, Callable, Sequence

from tests.support.loopback.messages import LoopbackMessage
from tests.support.loopback.player import LoopbackPlayer

ResponseListener = Callable[[str, LoopbackPlayer, LoopbackMessage], Awaitable[None]]


class OfficialPanelSteps:
    def __init__(
        self, official: LoopbackPlayer, tournament_id: int, on_response: ResponseListener
    ) -> None:
        self._official, self._tournament_id = official, tournament_id
        self._on_response = on_response

    async def run_entry_steps(
        self, invitee: LoopbackPlayer, entrants: Sequence[LoopbackPlayer]
    ) -> None:
        """Edit the unstarted tournament, and leave it with its original field and format."""
        home = await self._official.click_custom_id(f"manage:{self._tournament_id}")
        await self._on_response("[manage]", self._official, home)
        for step in ("start", "edit", "format", "pace", "restrict", "invite", "seed", "waiting"):
            await self._click_step(step)
        await self._click_step("form:name")
        await self._submit_step("save:name", "Renamed")
        await self._submit_step("save:start", "in 30 days")
        await self._submit_step("save:limits", "72", "", "7")
        await self._submit_step("save:rating", "0", "")
        await self._submit_step("save:cap", "1000")
        await self._submit_step("save:swiss", "", "")
        await self._click_step("set-sides", "one-game")
        for pace in ("live", "daily"):
            await self._click_step("set-pace", pace)
        await self._click_step("set-options", "mulligan")
        for step in ("set-options", "set-check-in:1", "set-check-in:0", "set-champion-role"):
            await self._click_step(step)
        await self._click_step("restrict-role", self._official.default_channel.guild.id)
        await self._click_step("set-deputy", entrants[-1].user.id)
        for step in ("set-deputy", "restrict-invited:1", "restrict-clear"):
            await self._click_step(step)
        await self._click_step("seed-add", entrants[0].user.id)
        await self._click_step("seed-add", entrants[1].user.id)
        for step in ("seed-undo", "seed-clear"):
            await self._click_step(step)
        await self._click_step("invite-add", invitee.user.id)
        for prefix in ("tournament-info", "tournament-accept"):
            response = await invitee.click_custom_id(f"{prefix}:{self._tournament_id}")
            await self._on_response(f"[{prefix}]", invitee, response)
        await invitee.click_custom_id(f"leave:{self._tournament_id}")
        await self._click_step("invite-revoke", invitee.user.id)

    async def run_league_steps(self) -> None:
        """Turn the unstarted tournament into a league, for which its field must be small enough."""
        await self._click_step("set-format", "league")
        await self._click_step("set-seasons:1")
        await self._submit_step("save:divisions", "6")

    async def run_round_steps(self, entrant: LoopbackPlayer) -> None:
        """Start and extend the tournament, and ask for each ruling without confirming it."""
        for step in ("start-now:0", "round", "extend-hours", "cancel"):
            await self._click_step(step)
        picker = await self._click_step("extend")
        match_id = next(menu for menu in picker.controls if "options" in menu)["options"][0][
            "value"
        ]
        await self._click_step("extend-game", match_id)
        await self._submit_step(f"extend-save:{match_id}", "1")
        await self._submit_step("extend-save", "1")
        await self._click_step("correct")
        await self._click_step("correct-game", match_id)
        await self._click_step(f"correct-reason:{match_id}:0")
        await self._submit_step(f"correct-ask:{match_id}:0", "A test")
        await self._click_step("remove")
        await self._click_step("remove-reason", entrant.user.id)
        await self._submit_step(f"remove-ask:{entrant.user.id}", "A test")
        await self._submit_step("cancel-ask", "A test")

    async def _click_step(self, step: str, *values: object) -> LoopbackMessage:
        custom_id = f"manage:{self._tournament_id}:{step}"
        response = await self._official.click_custom_id(custom_id, *map(str, values))
        await self._record_step(step, response)
        return response

    async def _submit_step(self, step: str, *texts: str) -> None:
        custom_id = f"manage:{self._tournament_id}:{step}"
        await self._record_step(step, await self._official.submit_modal(custom_id, *texts))

    async def _record_step(self, step: str, response: LoopbackMessage) -> None:
        # A refusal has text but no controls, and would time less work than the step does.
        if response.text and not response.controls:
            raise RuntimeError(f"The step {step} was refused: {response.text}")
        # Saving a table's extension must not hide the slower one of a round in a median.
        name = "extend-save table" if step.startswith("extend-save:") else step.partition(":")[0]
        await self._on_response(f"[manage {name}]", self._official, response)
