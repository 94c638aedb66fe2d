"""Plays a match between two users by clicking panel controls, and records acknowledged orders."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from random import Random
from typing import NamedTuple

from tests.support.loopback.entities import Json
from tests.support.loopback.interactions import NoResponseError
from tests.support.loopback.messages import SELECT_MENU, LoopbackMessage
from tests.support.loopback.player import LoopbackPlayer

MEAN_PAUSE_SECONDS = 0.03
"""The mean delay between clicks."""
FINISHED_MARKER = "🏁"
ORDER_TYPE_BY_ACTION = {
    "seal": "Bid",
    "mulligan": "Mulligan",
    "deploy": "Place",
    "to": "Move",
    "via": "Move",
    "strike": "Attack",
    "finish": "EndTurn",
    "stand": "Defend",
    "defend": "Defend",
    "intercept": "Intercept",
    "withdraw": "Withdraw",
    "lose": "Lose",
    "retreat": "Retreat",
}
ACTION_WEIGHTS = {
    **dict.fromkeys([*ORDER_TYPE_BY_ACTION, "offer", "from", "attack"], 1.0),
    "finish": 0.5,
    "": 0.05,  # Back, for blocks that have no legal destination.
}
"""The relative probability of choosing each action. An unlisted action is never chosen."""
_PANEL_CUSTOM_ID_PATTERN = re.compile(r"do:\d+:(?P<revision>\d+):(?P<action>[^.]*)")
_TURN_PATTERN = re.compile(r"turn (\d+) of \d+")


class OrderSummary(NamedTuple):
    """The fields of an order that are visible both on a panel and in the log."""

    discord_id: int
    turn: int
    kind: str
    target: str = ""
    """The destination of a move or an attack."""


def parse_turn_number(text: str) -> int:
    """Return the turn in the first line of a panel or a notification, or 0 for the set-up."""
    turn_match = _TURN_PATTERN.search(text.partition("\n")[0])
    return int(turn_match[1]) if turn_match else 0


class PlayProfile(NamedTuple):
    """Which game two users play, and how they choose actions."""

    play_options: Mapping[str, object]
    """The options of `/play`."""
    action_weights: Mapping[str, float]


DEFAULT_PROFILE = PlayProfile({}, ACTION_WEIGHTS)


class MatchDriver:
    def __init__(
        self,
        host: LoopbackPlayer,
        guest: LoopbackPlayer,
        rng: Random,
        mean_pause: float = MEAN_PAUSE_SECONDS,
        profile: PlayProfile = DEFAULT_PROFILE,
    ) -> None:
        self.players = host, guest
        self.match_id: int | None = None
        self.is_finished = False
        self.acknowledged_orders: list[OrderSummary] = []
        self._rng, self._mean_pause, self._profile = rng, mean_pause, profile

    async def play_match(self) -> None:
        """Play to the end. After a click that fails, request a new panel."""
        host, guest = self.players
        invitation = None
        while invitation is None or "Accept" not in invitation.button_labels:
            await self._sleep_randomly()
            with suppress(NoResponseError):
                invitation = await host.run_command(
                    "play", opponent=guest, **self._profile.play_options
                )
        while not (started := re.search(r"match (\d+):", invitation.text)):
            await self._sleep_randomly()
            with suppress(NoResponseError):
                await guest.press_button("Accept", invitation)
        self.match_id = int(started[1])
        while not self.is_finished:
            for player in self.players:
                await self._sleep_randomly()
                with suppress(NoResponseError):
                    await self.play_pending_decisions(player)

    async def resign_match(self) -> None:
        host, _ = self.players
        confirmation = await host.run_command("resign", match=str(self.match_id))
        # The match may have ended on a click that got no response.
        if "Resign" in confirmation.button_labels:
            await host.press_button("Resign", confirmation)

    async def play_pending_decisions(self, player: LoopbackPlayer) -> None:
        panel = await player.run_command("orders", match=str(self.match_id))
        action_weights = self._profile.action_weights
        while controls := [
            pair for pair in _parse_controls(panel) if pair[1]["action"] in action_weights
        ]:
            weights = [action_weights[parsed_id["action"]] for _, parsed_id in controls]
            [(control, parsed_id)] = self._rng.choices(controls, weights)
            values = []
            if control["type"] == SELECT_MENU:
                values = [self._rng.choice(control["options"])["value"]]
            turn = parse_turn_number(panel.text)
            response = await player.use_control(control, panel, values)
            if parsed_id["action"] in ORDER_TYPE_BY_ACTION and _was_order_accepted(
                panel, response, parsed_id["revision"]
            ):
                self.acknowledged_orders.append(_summarise_order(player, turn, parsed_id, values))
            panel = response
            await self._sleep_randomly()
        if (
            "Refresh" not in panel.button_labels
            and FINISHED_MARKER not in panel.text
            and panel.controls
        ):
            raise LookupError(f"No known action among {panel.controls} under: {panel.text}")
        self.is_finished = self.is_finished or FINISHED_MARKER in panel.text

    async def _sleep_randomly(self) -> None:
        await asyncio.sleep(self._rng.uniform(0, 2 * self._mean_pause))


def _parse_controls(panel: LoopbackMessage) -> list[tuple[Json, re.Match[str]]]:
    parsed_controls = [
        (control, _PANEL_CUSTOM_ID_PATTERN.match(control["custom_id"]))
        for control in panel.controls
    ]
    return [(control, parsed_id) for control, parsed_id in parsed_controls if parsed_id]


def _was_order_accepted(panel: LoopbackMessage, response: LoopbackMessage, revision: str) -> bool:
    """Return whether an order was accepted.

    An error is sent as a new message, and a further step keeps the panel's revision.
    """
    has_same_revision = any(
        parsed_id["revision"] == revision for _, parsed_id in _parse_controls(response)
    )
    return response is panel and not has_same_revision and "out of date" not in response.text


def _summarise_order(
    player: LoopbackPlayer, turn: int, parsed_id: re.Match[str], values: list[str]
) -> OrderSummary:
    order = OrderSummary(player.user.id, turn, ORDER_TYPE_BY_ACTION[parsed_id["action"]])
    match [*parsed_id.string[parsed_id.start("action") :].split("."), *values]:
        case ["to", *_, "_sea"]:
            return order._replace(kind="Ship")
        case ["to", *_, target] | ["via", *_, target, _] | ["strike", target, *_]:
            return order._replace(target=target)
        case _:
            return order
