"""Records `events.sqlite` and an export of each game. See README.md.

The database holds finished matches that between them contain every codec tag and random stream.
"""

import asyncio
from random import Random

from bot.models.match_metadata import MatchActionType
from bot.presentation.games.registry import GAMES
from bot.services.lobby import LobbyService
from bot.services.moderation import ProposedAction
from engine.competition.time_controls import TIME_CONTROLS
from engine.core import features
from engine.core.features import HasSoloPlayer, HasTeams
from engine.games.desert_war import standing_orders as desert_standing
from engine.games.gazala import orders as gazala_orders
from engine.games.gazala.state import Phase
from engine.games.rommels_war import orders as rommel_orders
from engine.games.rommels_war import standing_orders as rommel_standing
from engine.games.rommels_war.blocks import Side
from engine.games.rommels_war.state import Question
from tests.bot.store.releases import fixtures, scenarios
from tests.bot.store.releases.record_requests import answer_request
from tests.bot.store.releases.scenarios import get_identity, submit_order
from tests.released.random_streams import record_stream_names

CANDIDATE_COUNTS = {"rommels-war": 150, "desert-war": 6, "gazala": 20, "solo-chq": 12}
# Users 1 to 4 join a campaign in order, so each id is also a seat.
RETIRING_USER_ID = 4
STANDING_ORDERS = {
    "rommels-war": rommel_standing.StandingOrder("tobruk", rommel_standing.Stance.HOLD),
    "desert-war": desert_standing.StandingOrder(
        desert_standing.RetreatPolicy.FORTRESS, desert_standing.LossPolicy.SPARE_ARMOUR
    ),
}


async def start_campaign(services):
    """Start a campaign, with the roster orders that random play never gives."""
    proposal = scenarios.build_proposal(
        services, "gazala", pace=TIME_CONTROLS["untimed"], title="Club"
    )
    match_id = await services.lobby.start_without_invitation(get_identity(5), proposal)
    for user_id, side in enumerate(["axis", "allied"] * 2, 1):
        await services.campaigns.join_campaign(match_id, get_identity(user_id), side)
    await submit_order(services, match_id, 5, gazala_orders.SetLimit(1200))
    company = gazala_orders.Register("Reserve", "armoured", 500, "German")
    await submit_order(services, match_id, 1, company)
    await submit_order(services, match_id, 1, gazala_orders.Withdraw(company.name))
    appointment = ProposedAction(MatchActionType.APPOINT, substitute=get_identity(6))
    await services.campaigns.submit_action(match_id, get_identity(5), appointment)
    await answer_request(services, match_id, 6, agrees=True)
    await submit_order(services, match_id, 5, gazala_orders.HandOver(1))
    await submit_order(services, match_id, 5, gazala_orders.Retire())
    return match_id


async def start_match(services, game, seed):
    if isinstance(game, HasTeams):
        return await start_campaign(services)
    if isinstance(game, HasSoloPlayer) or (game.key == "rommels-war" and seed % 4 == 3):
        options = () if isinstance(game, HasSoloPlayer) else ("solitaire",)
        proposal = scenarios.build_proposal(services, game.key, options=options, adjutant=False)
        if isinstance(game, HasSoloPlayer):
            return await services.lobby.start_without_invitation(get_identity(1), proposal)
        return (await services.lobby.create_invitation(get_identity(1), proposal)).match
    match_id = await scenarios.start_duel(
        services, 1, 2, game.key, options=tuple(features.get_options(game))
    )
    await services.gameplay.update_standing_orders(
        match_id, await services.users.get_user_id(1), lambda _: [STANDING_ORDERS[game.key]]
    )
    await services.gameplay.set_adjutant_mode(
        match_id, await services.users.get_user_id(2), asks=True
    )
    return match_id


async def submit_rare_orders(services, game, match_id, rng):
    """Submit orders that random play omits, if the position allows one."""
    public_view = await services.gameplay.get_public_view(match_id)
    if game.key == "gazala":
        public_state = public_view.view.public_state
        if public_state.phase is Phase.CLOSING and not public_state.accepted_sides:
            await submit_order(services, match_id, 2, gazala_orders.Close(public_state.turn))
        elif any(battle.get_side(RETIRING_USER_ID) for battle in public_state.open_battles):
            await submit_order(services, match_id, RETIRING_USER_ID, gazala_orders.Retire())
    elif game.key == "rommels-war":
        for seat in public_view.awaited_seats:
            user_id = public_view.players[seat].discord_id
            view = (
                await services.gameplay.get_user_view(
                    match_id, await services.users.get_user_id(user_id)
                )
            ).view
            if view.question is Question.BID:
                # Equal bids make the rules draw for sides.
                await submit_order(services, match_id, user_id, rommel_orders.Bid(Side.AXIS, 1))
            elif view.question is Question.DEFEND:
                plan = rommel_standing.BattlePlan(
                    rommel_standing.WithdrawalPolicy.NEVER, towards="tobruk"
                )
                order = game.choose_random_order(view, rng)._replace(plan=plan)
                await submit_order(services, match_id, user_id, order)


async def play_match(services, game, seed):
    """Play the match that `seed` determines, and return its id."""
    lobby = LobbyService(services.match_repository, lambda: Random(seed).randbytes(32))
    services = services._replace(lobby=lobby)
    match_id = await start_match(services, game, seed)
    rng = Random(seed)
    await submit_rare_orders(services, game, match_id, rng)
    while not await scenarios.play_random_orders(services, match_id, rng, 1):
        await submit_rare_orders(services, game, match_id, rng)
    return match_id


async def select_seeds(game):
    """Return seeds whose matches cover all the tags and streams seen, by greedy set cover."""
    coverage, sizes = {}, {}
    for seed in range(CANDIDATE_COUNTS[game.key]):
        async with fixtures.open_services() as services:
            with record_stream_names() as streams:
                await play_match(services, game, seed)
            coverage[seed] = streams | await fixtures.fetch_codec_tags(services)
            sizes[seed] = sum(len(row[2]) for row in await fixtures.fetch_encoded_lists(services))
    uncovered, seeds = set().union(*coverage.values()), []
    while uncovered:
        seeds.append(
            max(
                coverage,
                key=lambda candidate: (len(coverage[candidate] & uncovered), -sizes[candidate]),
            )
        )
        uncovered -= coverage[seeds[-1]]
    return sorted(seeds, key=sizes.get)


async def record_events():
    exports = {}
    async with fixtures.open_services(output_name="events.sqlite") as services:
        for game in GAMES:
            match_ids = [
                await play_match(services, game, seed) for seed in await select_seeds(game)
            ]
            exports[game.key] = await services.replays.export_match(match_ids[0])
        await fixtures.delete_match_outbox_rows(services)
    for game_key, export in exports.items():
        path = fixtures.FIXTURE_DIRECTORY / f"export-{game_key}.json"
        path.write_text(export.model_dump_json() + "\n", encoding="utf-8")
        print(path.name, export.fingerprint)


if __name__ == "__main__":
    asyncio.run(record_events())
