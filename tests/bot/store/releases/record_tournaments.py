"""Records `tournaments.sqlite` and its results, `tournaments.json`. See README.md."""

import asyncio
import json
from random import Random

from bot.models.tournament import TournamentConfig
from bot.services.tournaments.officials import TournamentOfficial
from engine.competition.time_controls import DAY, HOUR
from engine.competition.tournament import SideAssignment, TournamentFormat, TournamentRules
from tests.bot.store.releases import scenarios
from tests.bot.store.releases.fixtures import (
    FIXTURE_DIRECTORY,
    START_TIME,
    delete_match_outbox_rows,
    fetch_rows,
    open_services,
)
from tests.bot.store.releases.scenarios import finish_round, finish_tournament, get_identity

ORGANISER = TournamentOfficial(get_identity(100), False)


async def create_tournament(services, name, rules, player_count, start_time=None):
    options = ("bidding",) if rules.sides is SideAssignment.BIDDING else ()
    proposal = scenarios.build_proposal(services, "rommels-war", rated=True, options=options)
    config = TournamentConfig(
        name=name,
        rules=rules,
        match_config=proposal.config,
        organiser=0,
        starts=start_time,
        round_length=14 * DAY,
    )
    view = await services.tournaments.create_tournament(
        ORGANISER.identity, get_identity(101), config, proposal.pack, proposal.match_channel
    )
    for user_id in range(1, player_count + 1):
        await services.tournaments.join_tournament(view.id, get_identity(user_id))
    return view.id


async def start_tournament(services, name, rules, player_count):
    tournament_id = await create_tournament(services, name, rules, player_count)
    await services.tournaments.start_tournament(tournament_id, ORGANISER)
    return tournament_id


async def reverse_last_result(services, tournament_id):
    *_, match_id = await scenarios.fetch_tournament_match_ids(
        services, tournament_id, finished=True
    )
    view = await services.gameplay.get_public_view(match_id)
    loser = view.players[1 - view.outcome.winner]
    await services.tournaments.correct_result(
        tournament_id,
        ORGANISER,
        match_id,
        await services.users.get_user_id(loser.discord_id),
        "Misreported",
    )


async def record_finished_tournaments(services, rng):
    rules = TournamentRules(TournamentFormat.SWISS, rounds=2, cut=2, cap=8, check_in=True)
    swiss = await start_tournament(services, "Finished Swiss", rules, 6)
    for user_id in range(1, 6):
        await services.tournaments.check_in(swiss, get_identity(user_id))
    await services.tournaments.start_tournament(swiss, ORGANISER)
    # A result is rated only if both players have sent orders.
    for match_id in await scenarios.fetch_tournament_match_ids(services, swiss, finished=False):
        await scenarios.play_random_orders(services, match_id, rng, 12)
    await finish_round(services, swiss, rng)
    await reverse_last_result(services, swiss)
    await services.tournaments.leave_tournament(swiss, get_identity(2))
    await finish_tournament(services, swiss, rng)

    rules = TournamentRules(TournamentFormat.ROUND_ROBIN, SideAssignment.BOTH_SIDES, cap=4)
    round_robin = await start_tournament(services, "Finished round robin", rules, 3)
    await finish_tournament(services, round_robin, rng)

    rules = TournamentRules(TournamentFormat.KNOCKOUT, SideAssignment.BIDDING)
    knockout = await start_tournament(services, "Finished knockout", rules, 3)
    await finish_tournament(services, knockout, rng)
    await reverse_last_result(services, knockout)


async def record_running_tournaments(services, rng):
    for tournament_format in TournamentFormat:
        rules = TournamentRules(tournament_format, cap=8)
        tournament_id = await start_tournament(services, f"Running {tournament_format}", rules, 5)
        await finish_round(services, tournament_id, rng)
        await services.tournaments.extend_round(tournament_id, ORGANISER, HOUR)
        if tournament_format is TournamentFormat.SWISS:
            await services.tournaments.remove_entrant(
                tournament_id, ORGANISER, await services.users.get_user_id(5), "Unsporting"
            )


async def record_other_phases(services):
    cancelled = await start_tournament(services, "Cancelled", TournamentRules(), 2)
    await services.tournaments.cancel_tournament(cancelled, ORGANISER, "Postponed")
    await services.tournament_scheduler.advance_tournament(
        await create_tournament(services, "Too few", TournamentRules(), 1, start_time=START_TIME)
    )
    await start_tournament(services, "Checking in", TournamentRules(check_in=True), 2)


async def record_tournaments():
    rng = Random(1)
    async with open_services(output_name="tournaments.sqlite") as services:
        await record_finished_tournaments(services, rng)
        await record_running_tournaments(services, rng)
        await record_other_phases(services)
        await delete_match_outbox_rows(services)
        query = "SELECT id, json_extract(charter, '$.name') FROM tournaments"
        summaries = {
            name: await scenarios.summarize_tournament(services, tournament_id)
            for tournament_id, name in await fetch_rows(services, query)
        }
    (FIXTURE_DIRECTORY / "tournaments.json").write_text(json.dumps(summaries, indent=1) + "\n")


if __name__ == "__main__":
    asyncio.run(record_tournaments())
