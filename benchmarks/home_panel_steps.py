"""The steps of the `commands` benchmark for the home panel, open seats and commands in a DM."""

from collections.abc import Awaitable, Callable, Sequence

from tests.support.loopback.messages import LoopbackMessage
from tests.support.loopback.player import LoopbackPlayer

GAME_AND_PACE = "rommels-war:daily"

ResponseCallback = Callable[[str, LoopbackPlayer, LoopbackMessage], Awaitable[None]]


class HomePanelSteps:
    """Each step checks its response, so that an error message is never timed in its place."""

    def __init__(self, on_response: ResponseCallback) -> None:
        self._on_response = on_response

    async def _record_response(
        self, name: str, actor: LoopbackPlayer, response: LoopbackMessage, expected_text: str
    ) -> LoopbackMessage:
        if expected_text not in response.text:
            raise RuntimeError(f"{name} lacks {expected_text!r}: {response.text}")
        await self._on_response(name, actor, response)
        return response

    async def _click_custom_id(
        self, actor: LoopbackPlayer, expected_text: str, custom_id: str, *values: str
    ) -> LoopbackMessage:
        response = await actor.click_custom_id(custom_id, *values)
        name = f"[{custom_id.partition(':')[0]}]"
        return await self._record_response(name, actor, response, expected_text)

    async def run_page_steps(
        self, actor: LoopbackPlayer, tournament_id: int, match_id: int
    ) -> None:
        for step in (
            ("matches", "home"),
            ("New match", "home-new"),
            ("computer", "home-computer:rommels-war:0"),
            ("Tournaments", "home-tournaments:0"),
            ("joined", f"home-tournament:{tournament_id}"),
            ("watch", "home-watch:0"),
            (f"Match {match_id}", "home-spectate", str(match_id)),
            ("Rommel's War", "home-rules"),
            ("ratings", "home-ratings"),
            ("Notifications", "home-settings"),
            ("Solitaire", "home-more"),
            ("campaign create", "home-campaigns:0"),
            ("not away", "home-away"),
            ("will be pinged", "home-role:on"),
        ):
            await self._click_custom_id(actor, *step)
        response = await actor.submit_modal("quiet-hours", "off", "")
        await self._record_response("[quiet-hours]", actor, response, "Quiet hours")

    async def run_seat_steps(self, players: Sequence[LoopbackPlayer]) -> None:
        host, guest, third = players
        await self._click_custom_id(host, "open seat", f"home-play:{GAME_AND_PACE}")
        offer = await self._record_response(
            "/play, with a seat waiting", guest, await guest.run_command("play"), "waits"
        )
        take_id, post_id = (offer.controls[index]["custom_id"] for index in (0, -1))
        await self._click_custom_id(guest, "open seat", post_id)
        await self._click_custom_id(third, "waits", "home-seats:0")
        await self._click_custom_id(third, "against", take_id)
        await guest.click_custom_id("withdraw-all")
        await self._click_custom_id(
            third, "challenges", f"home-challenge:{GAME_AND_PACE}", str(guest.user.id)
        )
        await self._click_custom_id(host, "against", "home-level:rommels-war:recruit:0")
        await self._click_custom_id(host, "Match", "home-solo:solo-chq")
        await self._click_custom_id(third, "Match", "home-solitaire:rommels-war")

    async def run_dm_steps(self, actor: LoopbackPlayer, tournament_id: int) -> None:
        """`actor` must have joined the tournament."""
        for name, options, expected_text in (
            ("tournament info", {"tournament": f"#{tournament_id}"}, "joined"),
            ("play", {"computer": "recruit", "side": "allied"}, "against"),
        ):
            response = await actor.run_command(name, actor.dm_channel, **options)
            await self._record_response(f"/{name}, in a DM", actor, response, expected_text)
