"""Restrictions on a user survive `forget` until their match or tournament ends."""

import pytest

from bot.models.match_metadata import MatchActionType
from bot.services.errors import ErasedCampaignPlayerError, ErasedEntrantError
from bot.services.matches.transitions import commit_order, resign_seat
from bot.services.moderation import ProposedAction
from bot.services.tournaments.officials import TournamentOfficial
from bot.store import files
from engine.competition.tournament import TournamentFormat, TournamentPhase, TournamentRules
from engine.core.errors import UserError
from engine.games.gazala import orders
from tests.bot.discord_app.test_backups import restore_backup
from tests.bot.services.test_erasure import OTHER_USER, USER, start_match
from tests.bot.store.releases.fixtures import fetch_rows
from tests.bot.store.releases.record_requests import MODERATOR
from tests.bot.store.releases.record_tournaments import create_tournament
from tests.bot.store.releases.scenarios import GUILD_ID, build_proposal, get_identity
from tests.support.service_harness import open_service_harness

ADMIN, USER_AS_ADMIN = TournamentOfficial(MODERATOR, True), TournamentOfficial(USER, True)
SUBSTITUTE = get_identity(7)


@pytest.fixture
async def services(tmp_path):
    async with open_service_harness(tmp_path / "test.db") as table:
        yield table.services


async def fetch_hashes(services):
    return await fetch_rows(services, "SELECT key, digest FROM identity_hashes")


async def create_swiss(services, *entrants):
    id = await create_tournament(
        services, "Cup", TournamentRules(TournamentFormat.SWISS, rounds=3), 0
    )
    for entrant in (OTHER_USER, *map(get_identity, range(3, 7)), *entrants):
        await services.tournaments.join_tournament(id, entrant)
    return id


@pytest.mark.parametrize("role", ["removed", "dropped", "arbiter"])
async def test_forgotten_user_cannot_enter_tournament_again(services, role):
    id = await create_swiss(services, *([] if role == "arbiter" else [USER]))
    if role == "removed":
        await services.tournaments.remove_entrant(
            id, ADMIN, await services.users.get_user_id(USER.discord_id), ""
        )
    else:
        await services.tournaments.start_tournament(id, ADMIN)
    if role == "arbiter":
        await services.tournaments.extend_round(id, USER_AS_ADMIN, 60)
    await services.users.erase_user(USER.discord_id)
    with pytest.raises(ErasedEntrantError):
        await services.tournaments.join_tournament(id, USER)
    await services.tournaments.join_tournament(id, SUBSTITUTE)
    await services.tournaments.cancel_tournament(id, ADMIN, "")
    assert await fetch_hashes(services) == []


async def test_no_hash_is_stored_without_a_restriction(services):
    await create_swiss(services, USER)
    await start_match(services)
    await services.users.erase_user(USER.discord_id)
    assert await fetch_hashes(services) == []


async def test_official_cannot_both_enter_and_remove_before_start(services):
    id = await create_swiss(services, USER)
    with pytest.raises(UserError, match="Another official"):
        await services.tournaments.remove_entrant(
            id, USER_AS_ADMIN, await services.users.get_user_id(OTHER_USER.discord_id), ""
        )
    await services.tournaments.leave_tournament(id, USER)
    await services.tournaments.remove_entrant(
        id, USER_AS_ADMIN, await services.users.get_user_id(OTHER_USER.discord_id), ""
    )
    with pytest.raises(UserError, match="made a ruling"):
        await services.tournaments.join_tournament(id, USER)


async def test_entered_official_can_cancel_before_start(services):
    id = await create_swiss(services, USER)
    assert (
        await services.tournaments.cancel_tournament(id, USER_AS_ADMIN, "")
    ).state.phase is TournamentPhase.CANCELLED


async def test_replaced_user_cannot_take_other_seat_after_forget(services):
    id = await start_match(services)

    async def propose_replacement(player, substitute):
        motion = ProposedAction(
            MatchActionType.REPLACE, await services.users.get_user_id(player.discord_id), substitute
        )
        await services.moderation.submit_action(id, GUILD_ID, MODERATOR, motion)

    await propose_replacement(USER, SUBSTITUTE)
    [request] = (await services.match_repository.load_match(id)).record.metadata.requests
    for user in (USER, SUBSTITUTE):
        await services.clocks.answer_request(
            id, await services.users.get_user_id(user.discord_id), request.number, consents=True
        )
    await services.users.erase_user(USER.discord_id)
    with pytest.raises(UserError, match="other side"):
        await propose_replacement(OTHER_USER, USER)
    await propose_replacement(SUBSTITUTE, USER)
    await services.moderation.submit_action(
        id, GUILD_ID, MODERATOR, ProposedAction(MatchActionType.END)
    )
    assert await fetch_hashes(services) == []


async def test_restored_campaigns_have_distinct_hashes_and_add_no_seat(tmp_path):
    path, backup = tmp_path / "live.db", tmp_path / "backup.db"
    async with open_service_harness(path) as table:
        services = table.services
        for _ in range(3):
            id = await services.lobby.start_without_invitation(
                OTHER_USER, build_proposal(services, "gazala")
            )
            await services.campaigns.join_campaign(id, USER, "axis")
        files.create_backup(path, backup)
        await services.users.erase_user(USER.discord_id)
        await services.moderation.submit_action(
            1, GUILD_ID, MODERATOR, ProposedAction(MatchActionType.END)
        )
    await restore_backup(path, backup)
    async with open_service_harness(path) as table:
        first, second = await fetch_hashes(table.services)
        assert set(first).isdisjoint(second)
        with pytest.raises(ErasedCampaignPlayerError):
            await table.services.campaigns.join_campaign(id, USER, "axis")
        assert len((await table.services.match_repository.load_match(id)).record.seats) == 2


async def test_leaving_and_rejoining_campaign_reuses_seat(services):
    id = await services.lobby.start_without_invitation(
        OTHER_USER, build_proposal(services, "gazala")
    )
    for side in ("axis", "allied"):
        await services.campaigns.join_campaign(id, USER, side)
        async with services.match_repository.begin_unit_of_work(id) as change:
            resign_seat(change, 1)
    assert len(change.seats) == 2


async def test_forgotten_campaign_player_is_admitted_only_to_former_side(services):
    id = await services.lobby.start_without_invitation(
        MODERATOR, build_proposal(services, "gazala")
    )
    for user, side in [(USER, "axis"), (SUBSTITUTE, "axis"), (OTHER_USER, "allied")]:
        await services.campaigns.join_campaign(id, user, side)
    async with services.match_repository.begin_unit_of_work(id) as change:
        for seat, nationality in enumerate(["german", "german", "british"], 1):
            commit_order(
                change, seat, orders.Register(f"Company {seat}", "infantry", 1000, nationality)
            )
        for seat, zone in enumerate(["bir-hacheim", "Segnali Rotunda", "tobruk"], 1):
            commit_order(change, seat, orders.Deploy(zone))
        commit_order(change, 0, orders.Start())
    await services.users.erase_user(USER.discord_id)
    admission = ProposedAction(MatchActionType.ADMIT, substitute=USER, side="allied")
    with pytest.raises(UserError, match="other side"):
        await services.campaigns.submit_action(id, MODERATOR, admission)
    await services.campaigns.submit_action(id, MODERATOR, admission._replace(side="axis"))
    assert len((await services.match_repository.load_match(id)).record.metadata.requests) == 1
