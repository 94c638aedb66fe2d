"""Creates the catalogue of every hosted game, with the presenters' pack checks."""

from pathlib import Path

from bot.presentation.games.features import HasPackChecks
from bot.presentation.games.registry import GAMES, PRESENTERS
from bot.services.catalogue import Catalogue, PackCheck


def create_catalogue(extra_pack_directory: Path | None = None) -> Catalogue:
    pack_checks: dict[str, PackCheck] = {
        key: presenter.find_pack_errors
        for key, presenter in PRESENTERS.items()
        if isinstance(presenter, HasPackChecks)
    }
    return Catalogue(GAMES, extra_pack_directory, pack_checks)
