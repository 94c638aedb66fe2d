"""The number of sessions that a player needs for each player-turn of a daily match.

A player acts only when the outbox notifies them, and then gives random orders until they have no
pending decision. Each such notification after the opening placement is one session (a "sitting").
"""

import asyncio
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bot.models.entity_ref import EntityRef
from bot.models.outbox_message import MessageKind
from bot.models.user import UNKNOWN_USER_ID
from engine.games.rommels_war import orders as o
from engine.games.rommels_war.events import Attacked, TurnBegan
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.standing_orders import BattlePlan
from tests.support.service_harness import ServiceHarness, open_service_harness

MATCH_COUNT = 100
DEFAULT_MODE, ASK_ME_MODE = "Default settings", "Ask me"


async def _play_match(harness: ServiceHarness, mode: str, rng: Random) -> Counter[str]:
    gameplay, outbox = harness.services.gameplay, harness.services.outbox
    match_id, counts = await harness.start_match(), Counter[str]()
    user_ids = [player.id for player in (await gameplay.get_public_view(match_id)).players]
    if mode != DEFAULT_MODE:
        for user_id in user_ids:
            await gameplay.set_adjutant_mode(match_id, user_id, is_manual=True)
    last_number = 0
    while notifications := [
        delivery
        for delivery in await outbox.list_pending(EntityRef.for_match(match_id))
        if delivery.number > last_number and delivery.message.kind is MessageKind.TURN_ALERT
    ]:
        last_number, user_id = (
            notifications[0].number,
            user_ids[notifications[0].message.seat or 0],
        )
        match_view = await gameplay.get_user_view(match_id, user_id)
        counts["sittings"] += (
            match_view.seat in match_view.awaited_seats and match_view.view.public_state.turn > 0
        )
        while match_view.seat in match_view.awaited_seats:
            order = ROMMELS_WAR.choose_random_order(match_view.view, rng)
            if isinstance(order, o.Defend | o.Intercept | o.Withdraw | o.Lose):
                order = order._replace(plan=BattlePlan())
            match_view = await gameplay.submit_order(match_id, user_id, order, match_view.revision)
    final_view = await gameplay.get_user_view(match_id, UNKNOWN_USER_ID, include_all_events=True)
    assert final_view.outcome, "a match stalled with no player notified"
    counts["turns"] = sum(isinstance(event, TurnBegan) for event in final_view.new_events)
    counts["battles"] = sum(isinstance(event, Attacked) for event in final_view.new_events)
    return counts


async def _count_sittings(mode: str) -> Counter[str]:
    with TemporaryDirectory() as directory:
        async with open_service_harness(Path(directory) / "sittings.db") as harness:
            games = (_play_match(harness, mode, Random(seed)) for seed in range(MATCH_COUNT))
            return sum(await asyncio.gather(*games), Counter())


def run_benchmark() -> float:
    print(
        f"{f'{MATCH_COUNT} daily matches':24}{'player-turns':>14}{'battles':>9}{'sittings':>10}  a "
        "turn"
    )
    ratios = {}
    for mode in (DEFAULT_MODE, ASK_ME_MODE):
        counts = asyncio.run(_count_sittings(mode))
        ratios[mode] = counts["sittings"] / counts["turns"]
        columns = f"{counts['turns']:14}{counts['battles']:9}{counts['sittings']:10}"
        print(f"{mode:24}{columns}{ratios[mode]:8.2f}")
    return ratios[DEFAULT_MODE]
