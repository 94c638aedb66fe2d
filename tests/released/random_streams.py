"""Observes the random stream names that the rules draw from."""

import re
from contextlib import contextmanager
from unittest.mock import patch

from bot.services.matches.exports import verify_export
from engine.competition import tournament
from engine.core.random_source import SeededRandomSource
from tests.bot.store.releases.fixtures import fetch_rows, open_services
from tests.bot.store.releases.scenarios import start_duel


@contextmanager
def record_stream_names():
    """Yield a set that collects each stream name, with numbers and zones as placeholders."""
    names, original_draw = set(), SeededRandomSource.draw_index

    def record_draw(source, stream, *arguments):
        name = re.sub(r"/(mission|lot|high|settle)/[^/]+", r"/\1/ZONE", stream)
        names.add(re.sub(r"\d+", "N", name))
        return original_draw(source, stream, *arguments)

    with patch.object(SeededRandomSource, "draw_index", record_draw):
        yield names


async def collect_random_streams():
    """Return the streams drawn from by the recorded matches, the lobby and a tournament."""
    streams = {}
    async with open_services("events.sqlite") as services:
        for [match_id] in await fetch_rows(services, "SELECT id FROM matches"):
            export = await services.replays.export_match(match_id)
            with record_stream_names() as names:
                verify_export(
                    export.model_dump_json().encode(), services.match_repository.catalogue.games
                )
            streams.setdefault(export.game, set()).update(names)
        with record_stream_names() as streams["new match"]:
            await start_duel(services, 1, 2)
    state = tournament.create_tournament(tournament.TournamentRules())
    for player in (1, 2):
        state = tournament.add_player(state, player, 25.0).state
    with record_stream_names() as streams["tournament"]:
        tournament.start_tournament(state, SeededRandomSource(bytes(32)))
    return {owner: sorted(names) for owner, names in streams.items()}
