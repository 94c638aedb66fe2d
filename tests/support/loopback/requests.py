"""Recorded REST requests, and the faults that can be injected into them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from tests.support.loopback.messages import RequestBody

LOGIN_ROUTE = "GET /users/@me"
GET_GATEWAY_ROUTE = "GET /gateway/bot"
SYNC_COMMANDS_ROUTE = "PUT /applications/{application}/commands"
POST_MESSAGE_ROUTE = "POST /channels/{channel}/messages"
CALLBACK_ROUTE = "POST /interactions/{id}/{token}/callback"


class RequestFault(Enum):
    RATE_LIMIT = auto()
    ERROR_500 = auto()
    ERROR_502 = auto()
    ERROR_503 = auto()
    DROP = auto()
    HANG = auto()
    """No response until the bot exits or `LoopbackDiscord.abort_hung_requests` is called."""
    STORE_THEN_502 = auto()
    STORE_THEN_DROP = auto()
    STORE_THEN_HANG = auto()

    @property
    def takes_effect(self) -> bool:
        """Whether Discord executes the request, although the bot gets no successful response."""
        return self in (
            RequestFault.STORE_THEN_502,
            RequestFault.STORE_THEN_DROP,
            RequestFault.STORE_THEN_HANG,
        )


@dataclass(eq=False)
class RecordedRequest:
    route: str
    """The method and the path pattern, such as `POST_MESSAGE_ROUTE`."""
    path_parameters: dict[str, str]
    body: RequestBody
    received_at: float
    """From `time.perf_counter`."""
    fault: RequestFault | None = None
    handled_at: float | None = None
    """When it was executed or rejected."""
    status: int | None = None
    """The HTTP status sent to the bot, or None if there was no response."""

    @property
    def is_interaction_response(self) -> bool:
        """Such a request needs no bot token, and is exempt from the limit of 50 per second."""
        return "token" in self.path_parameters


FaultPolicy = Callable[[RecordedRequest], RequestFault | None]


def fail_once(fault: RequestFault, predicate: Callable[[RecordedRequest], bool]) -> FaultPolicy:
    """Return a policy that injects `fault` into the first request that satisfies `predicate`."""
    remaining = [fault]
    return lambda request: remaining.pop() if remaining and predicate(request) else None
