"""The id of the match that an interaction last loaded, for its log messages."""

from contextvars import ContextVar

# A list, so that a handler's task shares it with the task that sends the reply.
_match_ids: ContextVar[list[int]] = ContextVar("match_ids")


def reset_context() -> None:
    _match_ids.set([])


def record_match_id(match_id: int) -> None:
    _match_ids.get([])[:] = [match_id]


def format_context() -> str:
    """Return a suffix such as " in match 12", or "" if no match was loaded."""
    return "".join(f" in match {match_id}" for match_id in _match_ids.get([]))
