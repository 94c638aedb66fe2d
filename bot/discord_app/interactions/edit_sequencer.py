"""Ordering the edits of one message, so that a slow edit never overwrites a newer one."""

import asyncio
from weakref import WeakValueDictionary


class _MessageEdits:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.latest_version = 0


class EditTicket:
    """One version of a message. Hold `lock` for each request, and skip it if `is_superseded`."""

    def __init__(self, edits: _MessageEdits, message_id: int) -> None:
        self.message_id = message_id
        edits.latest_version += 1
        self.lock = edits.lock
        self._edits, self._version = edits, edits.latest_version

    @property
    def is_superseded(self) -> bool:
        return self._version < self._edits.latest_version

    async def wait_for_earlier_edit(self, timeout_seconds: float) -> bool:
        """Return whether the request in progress, if any, ended within `timeout_seconds`."""
        try:
            async with asyncio.timeout(timeout_seconds), self.lock:
                return True
        except TimeoutError:
            return False


class EditSequencer:
    def __init__(self) -> None:
        self._edits = WeakValueDictionary[int, _MessageEdits]()

    def issue_ticket(self, message_id: int) -> EditTicket:
        """Return a ticket that supersedes all earlier ones for `message_id`."""
        return EditTicket(self._edits.setdefault(message_id, _MessageEdits()), message_id)
