"""The games that this bot hosts, and the packs that they can be played with."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from assets import ASSETS_DIRECTORY
from bot.services.pack_toml import TomlError, parse_toml
from bot.services.packs.cache import cache_by_pack, is_standard, mark_standard
from engine.core.game import AnyGame
from engine.core.stored_pack import StoredPackData
from engine.core.text import join_words, to_slug
from engine.core.validation import format_validation_errors

MAX_PACK_BYTES = 256 * 1024

PackCheck = Callable[[Any], Iterable[str]]
"""Returns a "field: message" line for each reason that a parsed pack cannot be displayed."""


class PackError(Exception):
    """A pack cannot be used. Each line of the message names an invalid field."""


class PackFile(NamedTuple):
    game: AnyGame
    name: str
    source: str


class Catalogue:
    def __init__(
        self,
        games: Iterable[AnyGame],
        extra_pack_directory: Path | None = None,
        pack_checks: Mapping[str, PackCheck] | None = None,
    ) -> None:
        """`pack_checks`, by game key, apply to each pack file after the game's own validation."""
        self._pack_checks = pack_checks or {}
        self.games: Mapping[str, AnyGame] = {game.key: game for game in games}
        self._packs: dict[str, dict[str, PackFile]] = {key: {} for key in self.games}
        for path in [
            ASSETS_DIRECTORY / "packs" / f"{key}.toml" for key in self.games
        ] + _list_toml_files(extra_pack_directory):
            self.add_pack(path)
        mark_standard(*(self.get_standard_pack(key).source for key in self.games))

    def add_pack(self, path: Path) -> PackFile:
        pack = self.read_pack_file(path)
        if self._packs[pack.game.key].setdefault(to_slug(pack.name), pack) != pack:
            raise PackError(f"{path}: name: another pack is called {pack.name}; rename one")
        return pack

    def get_packs(self, game_key: str) -> Mapping[str, PackFile]:
        """Return the game's packs by slug, the built-in one first."""
        return self._packs[game_key]

    def get_standard_pack(self, game_key: str) -> PackFile:
        return next(iter(self._packs[game_key].values()))

    def read_pack_file(self, path: Path) -> PackFile:
        try:
            with path.open("rb") as file:
                return self.read_pack(file.read(MAX_PACK_BYTES + 1))
        except PackError as error:
            lines = str(error).splitlines()
            raise PackError("\n".join(f"{path}: {line}" for line in lines)) from None
        except OSError as error:
            raise PackError(f"{path}: {error.strerror}") from None

    def read_pack(self, content: bytes) -> PackFile:
        """Return the validated pack in `content`, or raise `PackError`."""
        if len(content) > MAX_PACK_BYTES:
            raise PackError(f"a pack may be at most {MAX_PACK_BYTES // 1024} kB")
        if not content.strip():
            raise PackError("the file is empty")
        try:
            source = content.decode("utf-8-sig")
            data = parse_toml(source)
            game = self._resolve_game(data)
            pack = game.parse_pack(data)
        except ValidationError as error:
            raise PackError("\n".join(format_validation_errors(error))) from None
        except UnicodeDecodeError as error:
            line_number = error.object.count(b"\n", 0, error.start) + 1
            raise PackError(
                f"it is not UTF-8 text (at line {line_number}); save it as UTF-8"
            ) from None
        except TomlError as error:
            raise PackError(str(error)) from None
        if (check := self._pack_checks.get(game.key)) and (errors := list(check(pack))):
            raise PackError("\n".join(errors))
        return PackFile(game, pack.name, source)

    def load_stored_pack(self, source: str) -> PackFile:
        """Return the pack in `source`, which was validated before it was stored."""
        game = self._resolve_game(parse_toml(source))
        return PackFile(game, parse_pack(game, source).name, source)

    def _resolve_game(self, data: Mapping[str, object]) -> AnyGame:
        game = self.games.get(to_slug(re.sub("['’]", "", str(data.get("game", "")))))
        if game is None:
            raise PackError(f"game: it must be {join_words(self.games, 'or')}")
        return game


@cache_by_pack(max_size=32)
def parse_pack(game: AnyGame, source: str) -> Any:
    """Load a pack that `Catalogue.read_pack` once accepted, without validating it again.

    Cached, so that all the matches on one pack share one board and what is derived from it.
    """
    return game.parse_pack(StoredPackData(parse_toml(source)))


@cache_by_pack(max_size=64)
def get_initial_state(game: AnyGame, source: str, options: frozenset[str] = frozenset()) -> Any:
    """Return the state before the first event. It is immutable, so matches share it."""
    pack = parse_pack(game, source)
    state = game.create_initial_state(pack, options)
    if is_standard(source):
        # The pack's map, which keys the render caches, may be a cached property until now.
        mark_standard(*vars(pack).values())
    return state


def _list_toml_files(directory: Path | None) -> list[Path]:
    if directory is None:
        return []
    try:
        paths = directory.iterdir()
        return sorted(
            path for path in paths if path.suffix.lower() == ".toml" and path.name[0] != "."
        )
    except OSError as error:
        raise PackError(f"{directory}: cannot read the pack folder: {error.strerror}") from None
