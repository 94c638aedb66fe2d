"""The `commands` benchmark's steps for a server's packs."""

import asyncio
from collections.abc import Awaitable, Callable

from bot.presentation.packs.panels import CHECKING_MESSAGE
from tests.support.loopback.messages import LoopbackMessage
from tests.support.loopback.player import LoopbackPlayer
from tests.support.pack_sources import edit_pack

ResponseHandler = Callable[[str, LoopbackPlayer, LoopbackMessage], Awaitable[None]]


async def run_pack_steps(
    manager: LoopbackPlayer, match_id: int, on_response: ResponseHandler
) -> None:
    """An upload is timed to its first reply. Its check then runs in a worker process."""

    async def click_control(custom_id: str, *values: str) -> LoopbackMessage:
        response = await manager.click_custom_id(custom_id, *values)
        await on_response(f"[{custom_id.partition(':')[0]}]", manager, response)
        return response

    source = edit_pack("rommels-war", ("base_fort = 2", "base_fort = 3"))
    await on_response("/admin packs", manager, await manager.run_command("admin packs"))
    await click_control("packs")
    await click_control("pack-template", "rommels-war")
    await click_control("pack-upload:")
    panel = await manager.submit_file("pack-submit:", source.encode())
    await on_response("[pack-submit]", manager, panel)
    while panel.text == CHECKING_MESSAGE.text:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    confirm_id = panel.controls[0]["custom_id"]
    _, pack_id, _ = confirm_id.split(":")
    await click_control(confirm_id)
    await click_control("pack-select", pack_id)
    for custom_id in (
        f"pack-default:{pack_id}:1",
        f"pack-view:match:{match_id}",
        f"pack-file:match:{match_id}",
        f"pack-discard:{pack_id}",
        f"pack-remove:{pack_id}",
        f"confirm-pack-removal:{pack_id}",
    ):
        await click_control(custom_id)
