"""Records a database in the current format: `python -m tests.bot.store.releases.record`.

Run it once for each new format. An existing file is never overwritten.
"""

import asyncio
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bot.models.match_metadata import MatchActionType
from bot.models.user import DiscordIdentity
from bot.store import files, migrations
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.standing_orders import Stance, StandingOrder
from engine.games.rommels_war.state import Question
from tests.support.service_harness import open_service_harness


async def play_until(harness, match_id, rng, predicate):
    """Play at random until the view of the player to act satisfies `predicate`, and return it."""
    gameplay = harness.services.gameplay
    while (public_view := await gameplay.get_public_view(match_id)).awaited_seats:
        discord_id = public_view.players[public_view.awaited_seats[0]].discord_id
        match_view = await gameplay.get_user_view(
            match_id, await harness.services.users.get_user_id(discord_id)
        )
        if predicate(match_view):
            return match_view
        await gameplay.submit_order(
            match_id,
            await harness.services.users.get_user_id(discord_id),
            ROMMELS_WAR.choose_random_order(match_view.view, rng),
            match_view.revision,
        )
    return None


async def record_database(path):
    rng = Random(1)
    async with open_service_harness(path) as harness:
        services = harness.services
        for question in Question:
            while True:
                match_id = await harness.start_match(
                    options=list(ROMMELS_WAR.options), adjutant=False
                )
                if await play_until(
                    harness,
                    match_id,
                    rng,
                    lambda candidate, expected=question: candidate.view.question is expected,
                ):
                    break
        await play_until(harness, await harness.start_match(), rng, lambda match_view: False)
        match_id = await harness.start_match()
        match_view = await play_until(
            harness,
            match_id,
            rng,
            lambda candidate: candidate.draft and candidate.view.public_state.turn == 4,
        )
        discord_id, opponent_id = (
            match_view.players[seat].discord_id for seat in (match_view.seat, 1 - match_view.seat)
        )
        await services.gameplay.update_standing_orders(
            match_id,
            await services.users.get_user_id(discord_id),
            lambda _: [StandingOrder("tobruk", Stance.HOLD)],
        )
        await services.users.update_settings(
            DiscordIdentity(discord_id, "Zoë"), zone="UTC", quiet_from=0, quiet_until=9
        )
        await services.absences.set_absence(DiscordIdentity(discord_id, "Zoë"), 3)
        await services.clocks.offer_action(
            match_id, await services.users.get_user_id(opponent_id), MatchActionType.PAUSE
        )


if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        asyncio.run(record_database(Path(directory) / "live.db"))
        name = f"format-{len(migrations.MIGRATIONS)}.sqlite"
        files.create_backup(Path(directory) / "live.db", Path(__file__).with_name(name))
