"""Caches rejected modal input, so that the modal reopens prefilled for correction."""

from collections.abc import Hashable, Sequence

from cachetools import FIFOCache

from bot.presentation.components import Modal
from bot.presentation.messages import status
from bot.services.matches.match_view import MatchView

MAX_ENTRY_COUNT = 200


class RejectedInputCache:
    """Each `key` identifies a user and a modal. Its entry lasts until they submit that again."""

    def __init__(self) -> None:
        self._values_by_key = FIFOCache[Hashable, Sequence[str]](MAX_ENTRY_COUNT)

    def store_values(self, key: Hashable, values: Sequence[str]) -> None:
        self._values_by_key[key] = values

    def discard_values(self, key: Hashable) -> None:
        self._values_by_key.pop(key, None)

    def prefill_modal(self, key: Hashable, modal: Modal) -> Modal:
        values = self._values_by_key.get(key)
        if values is None or len(values) != len(modal.inputs):
            return modal
        if any(text_input.default for text_input in modal.inputs):
            # Prefill only once, or the modal's default values would be unreachable.
            self.discard_values(key)
        pairs = zip(modal.inputs, values, strict=True)
        return modal._replace(
            inputs=[text_input._replace(default=value) for text_input, value in pairs]
        )


def build_order_key(discord_id: int, match_view: MatchView, action: str) -> Hashable:
    """Return the key of an order panel's modal, which changes when the turn ends."""
    stage = status.get_presenter(match_view).format_stage(match_view.view)
    return discord_id, match_view.match_id, stage, action
