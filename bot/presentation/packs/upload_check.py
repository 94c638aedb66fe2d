"""Validates an uploaded pack. It runs in a worker process, since its cost is unknown."""

import logging
import re
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel

from bot.presentation.games.catalogue_factory import create_catalogue
from bot.presentation.games.pack_profile import get_pack_profile
from bot.presentation.games.registry import PRESENTERS
from bot.presentation.messages.escaping import strip_control_characters
from bot.presentation.packs import trial
from bot.presentation.rendering.picture import Picture
from bot.services.catalogue import PackError, PackFile, parse_pack

_MARKUP_PATTERN = re.compile(r"[\\*_~`|<>@\[\]]|^(?:#|[-+] |\d+\. )|://|\.[^\W\d]\w+/")

logger = logging.getLogger(__name__)


class CheckedUpload(NamedTuple):
    game: str
    name: str
    source: str
    board: Picture


def check_upload(content: bytes) -> CheckedUpload:
    """Return the pack in `content` with its board, or raise `PackError`."""
    catalogue = create_catalogue()
    file = catalogue.read_pack(content)
    if errors := find_static_errors(file):
        raise PackError("\n".join(errors))
    _, standard_costs = trial.run_trial(catalogue.get_standard_pack(file.game.key))
    try:
        board, costs = trial.run_trial(file)
    except PackError:
        raise
    except Exception as error:
        logger.warning("The trial of an uploaded %s pack failed", file.game.key, exc_info=True)
        raise PackError(
            f"its fields are valid, but a trial game failed ({type(error).__name__}); undo your "
            "changes one at a time to find the cause"
        ) from None
    if errors := list(trial.find_cost_errors(costs, standard_costs)):
        raise PackError("\n".join(errors))
    return CheckedUpload(file.game.key, file.name, file.source, board)


def find_static_errors(file: PackFile) -> list[str]:
    """Return the errors that an upload has, beyond those of a host's pack file."""
    profile = get_pack_profile(PRESENTERS[file.game.key])
    pack = parse_pack(file.game, file.source)
    markup_errors = (
        f"{path}: a name is plain text, with no {problem}"
        for path, text in _iter_strings(pack, "")
        if not path.startswith(profile.symbol_fields) and (problem := _describe_markup(text))
    )
    return list(dict.fromkeys([*profile.find_size_errors(pack), *markup_errors]))


def _iter_strings(value: object, path: str) -> Iterator[tuple[str, str]]:
    """Yield each string in `value` with its path, including the keys that an author chose."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, tuple):
        for number, item in enumerate(value, 1):
            yield from _iter_strings(item, f"{path}[{number}]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _iter_strings(key, f"{path}.{key}")
            yield from _iter_strings(item, f"{path}.{key}")
    elif isinstance(value, BaseModel):
        for field in type(value).model_fields:
            yield from _iter_strings(getattr(value, field), f"{path}.{field}".lstrip("."))


def _describe_markup(text: str) -> str | None:
    if strip_control_characters(text) != text.strip():
        return "line break or control character"
    if match := _MARKUP_PATTERN.search(text):
        return "link" if match[0].endswith("/") else f"“{match[0].strip()}”"
    return None
