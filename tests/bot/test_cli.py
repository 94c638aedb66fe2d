import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.presentation.games.registry import GAMES
from bot.services.catalogue import Catalogue, PackError, parse_pack
from bot.settings import Settings
from tests.support.rommels_war.positions import FROZEN_PACK_PATH

ROOT = Path(__file__).parents[2]
CASES = (ROOT / "tests/support/rommels_war/cases.jsonl").read_bytes().splitlines()
STANDARD_PACK_SOURCE = FROZEN_PACK_PATH.read_text().replace("Frozen", "Standard (reconstructed)")


def run_referee(lines):
    command = [sys.executable, "-m", "bot", "referee"]
    process = subprocess.run(
        command, input=b"\n".join(lines), capture_output=True, cwd=ROOT, check=True
    )
    return [json.loads(line) for line in process.stdout.splitlines()]


def run_cli(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_the_referee_answers_every_case():
    answers = run_referee(CASES)
    assert len(answers) == len(CASES) == 50
    for line, answer in zip(CASES, answers, strict=True):
        case = json.loads(line)
        assert {key: answer[key] for key in case["expect"]} == case["expect"], case["name"]


def test_referee_continues_after_invalid_lines():
    invalid_lines = [b"{", b"\xff\xfe", b"[" * 100_000, b" " * 2_500_000 + b"1", b'{"position": 1}']
    *errors, last = run_referee([*invalid_lines, b"", b"\xef\xbb\xbf" + CASES[0] + b"\r"])
    assert [list(error) for error in errors] == [["error"]] * len(invalid_lines)
    assert last["try"] == [True, True, False, False]


def test_selfplay_is_deterministic_and_replayable():
    first, second = (run_cli("selfplay", "--games", 20, "--seed", 3).stdout for _ in range(2))
    summary = json.loads(first.splitlines()[-1])
    assert summary["games"] == summary["finished"] == summary["replayed"] == 20
    assert summary["wins"]["axis"] + summary["wins"]["allied"] == 20
    assert first == second


def test_selfplay_accepts_computer_levels_as_players():
    result = run_cli("selfplay", "--games", 1, "--allied", "General", "--effort", 2)
    assert json.loads(result.stdout)["wins"] == {"axis": 0, "allied": 1}
    assert "no player called “admiral”" in run_cli("selfplay", "--axis", "admiral").stderr


def test_unknown_game_error_quotes_the_name():
    result = run_cli("selfplay", "--game", "chess")
    assert result.exit_code == 1
    assert "no game called “chess”" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "expected_error"),
    [
        ('"tank", strength = 4', '"tank", strength = 14', "axis.blocks[3].strength: "),
        ('"tank", strength = 4', '"tnak", strength = 4', "axis.blocks[3].kind: "),
        ('"tank", strength = 4', '"tank", strength = 4, cuont = 2', "axis.blocks[3].cuont: "),
        ("strength = 2, defence = 5", "strength = 2", "axis.blocks[8]: an anti-tank"),
        ("reduced = 3, turn = 6", "reduced = 3, turn = 16", "axis.blocks[2].turn: "),
        ("strength = 6, count = 2", "strength = 6", "allied.blocks: start and draws take 19"),
        ("strength = 6, count = 2", "strength = 6, count = 9", "allied.blocks: it has 26"),
        ("cards = [0, 0, 0, 1,", "cards = [1,", "axis.cards: it has 7 cards for 10 turns"),
        ("draws = [0, 2,", "draws = [2,", "axis.draws: "),
        ('["tobruk", "el-adem"]', '["tobruk", "el-adam"]', "board.roads[3]: el-adam is not"),
        ('["tobruk", "el-adem"]', '["tobruk", "gazala"]', "board.roads[3]: tobruk and gazala"),
        ('"el-alamein", "alexandria"', '"el-alamein"', "board.locations.alexandria: no road"),
        ('start = ["benghazi"', 'start = ["el-agheila"', "allied.start: "),
        ('name = "Derna"', 'name = "@everyone"', "board.locations.derna.name: "),
        ('game = "rommels-war"', 'game = "chess"', "game: it must be rommels-war"),
        ("[axis]", "[axis", "at line"),
    ],
)
def test_check_pack_reports_the_invalid_field(tmp_path, old, new, expected_error):
    assert old in STANDARD_PACK_SOURCE
    (tmp_path / "mine.toml").write_text(STANDARD_PACK_SOURCE.replace(old, new, 1))
    result = run_cli("check-pack", tmp_path / "mine.toml")
    assert result.exit_code == 1
    assert expected_error in result.stderr


def test_pack_with_bom_crlf_and_unnormalised_keys_is_parsed(tmp_path):
    text = STANDARD_PACK_SOURCE.replace('"anti-tank"', '"Anti Tank"').replace(
        '"el-adem"', '" El Adem"'
    )
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    game, _, source = Catalogue(GAMES).read_pack_file(tmp_path / "mine.toml")
    assert (
        parse_pack(game, source).model_dump() == parse_pack(game, STANDARD_PACK_SOURCE).model_dump()
    )
    assert run_cli("check-pack", tmp_path / "mine.toml").exit_code == 0


def test_unreadable_pack_error_gives_the_cause(tmp_path):
    (tmp_path / "huge.toml").write_text("#" * 300_000)
    (tmp_path / "utf16.toml").write_text(STANDARD_PACK_SOURCE, encoding="utf-16")
    for name, expected_error in [
        ("huge", "256 kB"),
        ("utf16", "UTF-8"),
        ("absent", "No such file"),
    ]:
        assert expected_error in run_cli("check-pack", tmp_path / f"{name}.toml").stderr


def test_duplicate_pack_name_is_rejected(tmp_path):
    (tmp_path / "copy.TOML").write_text(
        STANDARD_PACK_SOURCE.replace("base_fort = 2", "base_fort = 3")
    )
    with pytest.raises(PackError, match="name: another pack is called"):
        Catalogue(GAMES, tmp_path)


def test_missing_token_exits_with_a_one_line_error(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DISCORD_TOKEN", " ")
    result = run_cli("serve")
    assert result.exit_code == 78
    [line] = result.stderr.splitlines()
    assert "DISCORD_TOKEN is not set" in line
    assert list(tmp_path.iterdir()) == []


def test_token_with_bom_quotes_and_prefix_is_normalised(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    (tmp_path / ".env").write_bytes(b'\xef\xbb\xbfdiscord_token = "Bot abc.def" \r\n')
    assert Settings().token.get_secret_value() == "abc.def"
    assert "abc" not in repr(Settings())


@pytest.mark.parametrize("text", ["0", "33", "many"])
def test_invalid_worker_count_error_names_the_variable(text, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SANDTABLE_WORKERS", text)
    result = run_cli("serve")
    assert (result.exit_code, result.stderr.partition(":")[0]) == (78, "SANDTABLE_WORKERS")


def test_version_is_the_newest_in_the_changelog():
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
    newest = changelog.partition("\n## ")[2].split()[0]
    assert CliRunner().invoke(app, ["--version"]).stdout == f"sandtable {newest}\n"


def test_version_imports_no_heavy_package():
    script = (
        "import sys; from bot.cli import app; "
        "app(['--version'], standalone_mode=False); print(*sys.modules)"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[2], text=True
    )
    assert "typer" in output.split()
    assert {"PIL", "discord", "pydantic", "simcord"}.isdisjoint(output.split())
