from assets import ASSETS_DIRECTORY
from bot.services import selfplay
from engine.games.rommels_war.game import ROMMELS_WAR

PACK_SOURCE = (ASSETS_DIRECTORY / "packs" / "rommels-war.toml").read_text("utf-8")


def test_seeded_games_are_independent_of_cpu_count(monkeypatch):
    players, results = {"axis": "recruit", "allied": "general"}, []
    for cpu_count in (1, 2):
        monkeypatch.setattr(selfplay, "_count_cpus", lambda cpu_count=cpu_count: cpu_count)
        results.append(
            list(selfplay.play_games(ROMMELS_WAR, PACK_SOURCE, players, 2, seed=5, effort=2))
        )
    serial_results, parallel_results = results
    assert serial_results == parallel_results
    assert serial_results[0].log != serial_results[1].log
    assert all(result.finished and result.replayed for result in serial_results)
