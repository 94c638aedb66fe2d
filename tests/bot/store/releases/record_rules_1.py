"""Records `rules-1.sqlite` and `export-rules-1-GAME.json` on commit 599233c. See README.md.

The database holds two running matches in positions that rules version 2 treats differently.
"""

import asyncio

from engine.competition.time_controls import TIME_CONTROLS
from engine.games.desert_war.orders import EndTurn, Move
from engine.games.desert_war.rules import movement
from engine.games.desert_war.units import Side
from engine.games.gazala import orders as gazala_orders
from engine.hexgrid.coordinates import compute_distance
from engine.hexgrid.terrain import GRID
from tests.bot.store.releases import fixtures, scenarios
from tests.bot.store.releases.scenarios import get_identity, submit_order

FIXTURE_NAME = "rules-1.sqlite"
DESERT_WAR_ID, GAZALA_ID = 1, 2
BENGASI, DERNA = 806, 2502
CUT_OFF_USER_ID, RELIEF_USER_ID, ORGANISER_ID = 1, 2, 5


async def end_desert_war_turn(services):
    public = await services.gameplay.get_public_view(DESERT_WAR_ID)
    user_id = public.players[public.awaited_seats[0]].discord_id
    await submit_order(services, DESERT_WAR_ID, user_id, EndTurn())


async def start_desert_war(services):
    """Play to the last Allied turn. The only Axis formation to enter Bengasi starves there."""
    await scenarios.start_duel(services, 1, 2, "desert-war", options=("short",))
    while True:
        public = await services.gameplay.get_public_view(DESERT_WAR_ID)
        table = public.view.public_state
        if table.turn == table.scenario.turns and table.mover is Side.ALLIED:
            return
        label, goal = ("3Rec", BENGASI) if table.mover is Side.AXIS else ("9Aus", DERNA)
        if table.control[BENGASI] is Side.ALLIED:
            ids = tuple(
                unit.id for unit in table.list_formations(table.mover) if unit.label == label
            )
            to = min(
                GRID.list_hexes(movement.compute_destinations(table, ids)),
                key=lambda at: compute_distance(at, goal),
            )
            user_id = public.players[public.awaited_seats[0]].discord_id
            await submit_order(services, DESERT_WAR_ID, user_id, Move(ids, to))
        await end_desert_war_turn(services)


async def start_gazala(services):
    """Play to turn 2, with a force cut off at Bir Hacheim and a relief march sent to it."""
    proposal = scenarios.build_proposal(
        services, "gazala", pace=TIME_CONTROLS["untimed"], title="Club"
    )
    await services.lobby.start_without_invitation(get_identity(ORGANISER_ID), proposal)
    for user_id, side, nationality, zone in [
        (CUT_OFF_USER_ID, "axis", "German", "Bir Hacheim"),
        (RELIEF_USER_ID, "axis", "German", "Segnali Rotunda"),
        (3, "allied", "British", "Tobruk"),
    ]:
        await services.campaigns.join_campaign(GAZALA_ID, get_identity(user_id), side)
        company = gazala_orders.Register("First", "infantry", 500, nationality)
        for order in (company, gazala_orders.Deploy(zone)):
            await submit_order(services, GAZALA_ID, user_id, order)
    await submit_order(services, GAZALA_ID, ORGANISER_ID, gazala_orders.Start())
    await hold_gazala_turn(services)
    for order in (gazala_orders.March(2, "Bir Hacheim"), gazala_orders.Send(2)):
        await submit_order(services, GAZALA_ID, RELIEF_USER_ID, order)


async def hold_gazala_turn(services):
    """Send a hold for each player who still owes orders this turn."""
    public = await services.gameplay.get_public_view(GAZALA_ID)
    for seat in public.awaited_seats:
        order = gazala_orders.Send(public.view.public_state.turn)
        await submit_order(services, GAZALA_ID, public.players[seat].discord_id, order)


async def finish_desert_war(services):
    await end_desert_war_turn(services)
    return await services.replays.export_match(DESERT_WAR_ID)


async def finish_gazala(services):
    while not (await services.gameplay.get_public_view(GAZALA_ID)).outcome:
        await hold_gazala_turn(services)
    return await services.replays.export_match(GAZALA_ID)


async def record_rules_1():
    async with fixtures.open_services(output_name=FIXTURE_NAME) as services:
        await start_desert_war(services)
        await start_gazala(services)
    async with fixtures.open_services(FIXTURE_NAME) as services:
        exports = [await finish_desert_war(services), await finish_gazala(services)]
    for export in exports:
        path = fixtures.FIXTURE_DIRECTORY / f"export-rules-1-{export.game}.json"
        path.write_text(export.model_dump_json() + "\n", encoding="utf-8")
        print(path.name, export.fingerprint, export.result)


if __name__ == "__main__":
    asyncio.run(record_rules_1())
