"""Play on from here: a new match against the computer, from a frame of a finished match."""

import asyncio
import json
from contextlib import asynccontextmanager
from random import Random

import pytest

from bot.models.entity_ref import EntityRef
from bot.models.match_config import MatchChannel
from bot.models.outbox_message import MessageKind
from bot.services.ai_workers import create_worker_pools
from bot.services.container import build_services
from bot.services.errors import CooldownError
from bot.services.lobby import MAX_INVITATIONS_PER_HOUR
from bot.services.matches import creation, replays
from bot.services.matches.exports import VerificationError, verify_export
from bot.services.matches.forks import ForkRequest
from bot.services.matches.replay_frames import iter_frame_ends
from bot.services.restore import restore_backup
from engine.core.errors import InvalidInputError, InvalidStateError, RateLimitError
from engine.core.game import SOLITAIRE
from engine.games.desert_war.orders import EndTurn
from tests.bot.store.releases.fixtures import fetch_rows, open_services, save_fixture
from tests.bot.store.releases.scenarios import (
    build_proposal,
    get_identity,
    play_random_orders,
    start_duel,
    submit_order,
)
from tests.support.service_harness import open_service_harness

CHANNEL = MatchChannel(1, 2)


@asynccontextmanager
async def open_recording_services(path, seed=0):
    """Yield services with a random computer, and the list of the views that it receives."""
    computer_views, rng = [], Random(seed)

    async def choose_random_orders(search):
        computer_views.append(search.view)
        return [search.game.choose_random_order(search.view, rng)]

    async with open_service_harness(path) as harness:
        repository = harness.services.match_repository
        yield (
            build_services(
                repository,
                lambda: rng.randbytes(32),
                create_worker_pools(run_search=choose_random_orders),
            ),
            computer_views,
        )


@pytest.fixture
async def services(tmp_path):
    async with open_recording_services(tmp_path / "test.db") as (services, _):
        yield services


async def resign_match(services, match_id, discord_id=1):
    await services.gameplay.resign_match(match_id, await services.users.get_user_id(discord_id))


async def play_source(services, game_key="rommels-war", order_count=16, **overrides):
    match_id = await start_duel(services, 1, 2, game_key, **overrides)
    await play_random_orders(services, match_id, Random(1), order_count)
    await resign_match(services, match_id)
    return match_id


async def start_fork(services, source_id, frame_index=3, side="axis", level="recruit", user=1):
    request = ForkRequest(source_id, frame_index, side, level)
    return await services.forks.start_fork(get_identity(user), request, CHANNEL)


async def play_fork(services, match_id, order_count=8):
    await services.gameplay.get_opening_view(match_id, await services.users.get_user_id(1))
    if not await play_random_orders(services, match_id, Random(2), order_count):
        await resign_match(services, match_id)


async def export_document(services, match_id):
    return json.loads((await services.replays.export_match(match_id)).model_dump_json())


def verify_document(services, document):
    return verify_export(json.dumps(document).encode(), services.catalogue.games)


@pytest.mark.parametrize("game_key", ["rommels-war", "desert-war", "afrika"])
async def test_fork_continues_from_the_frame_and_verifies(services, game_key):
    source_id = await play_source(services, game_key, 30, rated=True)
    source = await services.match_repository.load_match(source_id)
    frame_ends = list(iter_frame_ends(source))
    entry_count, state = frame_ends[-2]
    results = await fetch_rows(services, "SELECT * FROM results")

    fork_id = await start_fork(services, source_id, len(frame_ends) - 2, "allied")
    fork = await services.match_repository.load_match(fork_id)
    assert fork.history.state == state
    assert fork.get_side(fork.find_seat(await services.users.get_user_id(1))) == "allied"
    assert fork.record.seed[:16] != source.record.seed[:16]
    [post] = await services.outbox.list_pending(EntityRef.for_match(fork_id))
    assert (post.message.kind, post.message.since) == (MessageKind.OPENING, entry_count)

    await play_fork(services, fork_id)
    exported = verify_document(services, await export_document(services, fork_id))
    assert [dict(it) for it in exported.inherited_seeds] == [
        {"seed": source.record.seed.hex(), "entry_count": entry_count}
    ]
    assert "inherited_seeds" not in await export_document(services, source_id)
    assert await fetch_rows(services, "SELECT * FROM results") == results
    fork = await services.match_repository.load_match(fork_id)
    animated_count = len(replays.list_replay_views(fork))
    assert animated_count == len(list(iter_frame_ends(fork))) - (len(frame_ends) - 2)


async def test_fork_keeps_the_rules_version_of_its_source():
    async with open_services("rules-1.sqlite") as services:
        await resign_match(services, 1)
        fork_id = await start_fork(services, 1, 1)
        await resign_match(services, fork_id)
        exported = verify_document(services, await export_document(services, fork_id))
    assert (exported.game, exported.rules_version) == ("desert-war", 1)


async def test_computer_gets_only_the_view_and_history_of_its_side(tmp_path):
    async with open_recording_services(tmp_path / "test.db") as (services, computer_views):
        source_id = await play_source(services)
        frame = await services.replays.get_frame(source_id, 0, 3)
        [waiting_side] = list(frame.fork_seats)[1:]
        fork_id = await start_fork(services, source_id, 3, waiting_side)
        await play_fork(services, fork_id, 0)
        side_frame = await services.replays.get_frame(source_id, 0, 3, next(iter(frame.fork_seats)))
    assert computer_views[0] == side_frame.audience_view.view
    assert computer_views[0].revealed_armies is None


async def test_panel_reports_no_inherited_event(services):
    source_id = await play_source(services)
    awaited_side = next(iter((await services.replays.get_frame(source_id, 0, 3)).fork_seats))
    fork_id = await start_fork(services, source_id, 3, awaited_side, user=3)
    user_id = await services.users.get_user_id(3)
    for get_view in (
        services.gameplay.get_opening_view,
        services.gameplay.get_view_with_new_events,
    ):
        assert (await get_view(fork_id, user_id)).new_events == ()


async def test_fork_of_a_fork_keeps_its_side_and_verifies(services):
    fork_id = await start_fork(services, await play_source(services))
    await play_fork(services, fork_id)
    with pytest.raises(InvalidInputError, match="Choose axis"):
        await start_fork(services, fork_id, 4, "allied")
    for frame_index, seed_count in ((2, 1), (3, 1), (4, 2)):
        match_id = await start_fork(services, fork_id, frame_index)
        await play_fork(services, match_id, 3)
        exported = verify_document(services, await export_document(services, match_id))
        assert len(exported.inherited_seeds) == seed_count


async def test_altered_inherited_seeds_fail_verification(services):
    source_id = await play_source(services)
    fork_id = await start_fork(services, source_id)
    await play_fork(services, fork_id)
    source, fork = [await export_document(services, it) for it in (source_id, fork_id)]
    [inherited] = fork["inherited_seeds"]
    # Each entry of the last document follows from its declared seed. Only the binding detects it.
    for document, seeds, expected_text in [
        (fork, [], "other events"),
        (fork, [inherited | {"entry_count": inherited["entry_count"] + 1}], "commits to"),
        (source, [inherited], "commits to"),
    ]:
        with pytest.raises(VerificationError, match=expected_text):
            verify_document(services, document | {"inherited_seeds": seeds})


async def test_concurrent_identical_requests_start_one_fork(services):
    source_id = await play_source(services)
    match_ids = await asyncio.gather(*(start_fork(services, source_id) for _ in range(3)))
    assert set(match_ids) == {2}
    assert await start_fork(services, source_id, side="allied") == 3
    assert await start_fork(services, source_id, level="colonel") == 4
    assert await start_fork(services, source_id, 2) == 5
    await resign_match(services, 2)
    assert await start_fork(services, source_id) == 6


async def test_fork_has_the_limits_of_any_match(services, monkeypatch):
    source_id = await play_source(services)
    for _ in range(MAX_INVITATIONS_PER_HOUR - 1):
        await resign_match(services, await start_fork(services, source_id))
    with pytest.raises(CooldownError):
        await start_fork(services, source_id)
    monkeypatch.setattr(creation, "MAX_RUNNING_MATCHES", 1)
    await start_fork(services, source_id, user=2)
    with pytest.raises(RateLimitError, match="1 matches running"):
        await start_fork(services, source_id, 2, user=2)
    await services.server_settings.update_settings(1, disabled_games=frozenset(["rommels-war"]))
    with pytest.raises(InvalidStateError, match="does not offer"):
        await start_fork(services, source_id, user=3)


async def test_unplayable_requests_are_rejected(services):
    source_id = await play_source(services, options=("bidding",))
    last_index = (await services.replays.get_frame(source_id, 0, 0)).frame_count - 1
    for frame_index in (-1, 0, last_index, last_index + 1):
        with pytest.raises(InvalidStateError, match="cannot play on"):
            await start_fork(services, source_id, frame_index)
    for changes in ({"side": "neutral"}, {"level": ""}):
        with pytest.raises(InvalidInputError, match="Choose"):
            await start_fork(services, source_id, **changes)
    with pytest.raises(InvalidStateError, match="once it is over"):
        await start_fork(services, await start_duel(services, 1, 2), 0)
    proposal = build_proposal(services, "desert-war", options=(SOLITAIRE,))
    solitaire_id = (await services.lobby.create_invitation(get_identity(1), proposal)).match_id
    solo_id = await services.lobby.start_without_invitation(
        get_identity(1), build_proposal(services, "solo-chq")
    )
    for match_id in (solitaire_id, solo_id):
        await resign_match(services, match_id)
        assert not (await services.replays.get_frame(match_id, 0, 0)).can_fork
        with pytest.raises(InvalidStateError, match="cannot play on"):
            await start_fork(services, match_id, 0)


async def test_position_of_a_running_match_between_people_is_rejected(services):
    async def end_turns(match_id, turn_count):
        for _ in range(turn_count):
            view = await services.gameplay.get_public_view(match_id)
            awaited_user = view.players[view.awaited_seats[0]]
            await submit_order(services, match_id, awaited_user.discord_id, EndTurn())

    # With one seed, the same orders lead to the same position.
    services = build_services(services.match_repository, lambda: bytes(32))
    running_id = await start_duel(services, 1, 3, "desert-war")
    await end_turns(running_id, 2)
    source_id = await start_duel(services, 1, 2, "desert-war")
    await end_turns(source_id, 3)
    await resign_match(services, source_id)
    # The player of both matches, their accomplice, and their opponent.
    for user in (1, 2, 3):
        with pytest.raises(InvalidStateError, match="same position"):
            await start_fork(services, source_id, 1, user=user)
    await start_fork(services, source_id, 0)
    await start_fork(services, source_id, 3)
    await resign_match(services, running_id)
    await start_fork(services, source_id, 1)


async def test_fork_survives_restore_and_the_loss_of_its_source(tmp_path):
    path, backup_path = tmp_path / "test.db", tmp_path / "backup.db"
    async with open_recording_services(path) as (services, _):
        source_id = await play_source(services)
        fork_id = await start_fork(services, source_id)
        await services.users.erase_user(2)
        await services.match_repository.database.run_write(
            lambda tx: tx.execute("DELETE FROM log WHERE match = ?", (source_id,))
        )
    save_fixture(path, backup_path)
    await restore_backup(backup_path, path, services.catalogue)
    async with open_recording_services(path, seed=1) as (services, _):
        assert await fetch_rows(services, "SELECT id FROM matches WHERE NOT finished") == [(2,)]
        await play_fork(services, fork_id)
        document = await export_document(services, fork_id)
    assert verify_document(services, document).inherited_seeds
    assert "Player 2" not in json.dumps(document)
