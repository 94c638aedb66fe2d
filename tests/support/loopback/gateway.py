"""The websocket that sends events to the bot, and the session that outlives a connection."""

import asyncio
import json
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.support.loopback.entities import Json, generate_snowflake

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
REQUEST_GUILD_MEMBERS = 8
AUTHENTICATION_FAILED = 4004
MAX_REPLAY_EVENT_COUNT = 1000


@dataclass
class GatewaySession:
    id: str = field(default_factory=lambda: str(generate_snowflake()))
    sequence: int = 0
    recent_frames: deque[tuple[int, str]] = field(
        default_factory=lambda: deque(maxlen=MAX_REPLAY_EVENT_COUNT)
    )


@dataclass
class GatewayConnection:
    socket: web.WebSocketResponse
    transport: asyncio.Transport
    outgoing: asyncio.Queue[str] = field(default_factory=asyncio.Queue)

    def send_frame(self, op: int, data: object = None) -> None:
        self.outgoing.put_nowait(json.dumps({"op": op, "d": data}))

    async def write_forever(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self.socket.send_str(await self.outgoing.get())


class LoopbackGateway:
    """`get_initial_events` returns the events that open the session with a given id."""

    def __init__(
        self,
        is_valid_token: Callable[[str], bool],
        get_initial_events: Callable[[str], Iterable[tuple[str, Json]]],
        query_members: Callable[[Json], Json],
    ) -> None:
        self.identify_count = self.resume_count = self.replayed_event_count = 0
        self.resume_delay = 0.0
        """Seconds by which a resume is delayed, during which the bot misses events."""
        self.close_codes: list[int | None] = []
        self._is_valid_token, self._get_initial_events = is_valid_token, get_initial_events
        self._query_members = query_members
        self._session: GatewaySession | None = None
        self._connection: GatewayConnection | None = None

    @property
    def has_session(self) -> bool:
        return self._session is not None

    def dispatch_event(self, event: str, data: Json) -> None:
        if session := self._session:
            session.sequence += 1
            frame = json.dumps({"op": DISPATCH, "t": event, "s": session.sequence, "d": data})
            session.recent_frames.append((session.sequence, frame))
            if self._connection:
                self._connection.outgoing.put_nowait(frame)

    def abort_connection(self) -> None:
        """Abort the connection without a close frame. The session can be resumed."""
        if self._connection:
            self._connection.transport.abort()
            self._connection = None

    def end_session(self) -> None:
        self._session = None
        self.abort_connection()

    async def handle_connection(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        if request.transport is None:
            return socket
        connection = GatewayConnection(socket, request.transport)
        writer_task = asyncio.create_task(connection.write_forever())
        try:
            await socket.prepare(request)
            connection.send_frame(HELLO, {"heartbeat_interval": 41250})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._handle_frame(connection, **frame.json())
        finally:
            writer_task.cancel()
            self.close_codes.append(socket.close_code)
            if self._connection is connection:
                self._connection = None
        return socket

    async def _handle_frame(self, connection: GatewayConnection, op: int, d: Json) -> None:
        if op == HEARTBEAT:
            connection.send_frame(HEARTBEAT_ACK)
        elif op in (IDENTIFY, RESUME) and not self._is_valid_token(d["token"]):
            await connection.socket.close(code=AUTHENTICATION_FAILED)
        elif op == IDENTIFY:
            self.identify_count += 1
            self._session, self._connection = GatewaySession(), connection
            for event, data in self._get_initial_events(self._session.id):
                self.dispatch_event(event, data)
        elif op == REQUEST_GUILD_MEMBERS:
            self.dispatch_event("GUILD_MEMBERS_CHUNK", self._query_members(d))
        elif op == RESUME:
            await asyncio.sleep(self.resume_delay)
            self._resume_session(connection, d["session_id"], d["seq"] or 0)

    def _resume_session(
        self, connection: GatewayConnection, session_id: str, last_sequence: int
    ) -> None:
        session = self._session
        if (
            session is None
            or session.id != session_id
            or session.sequence - last_sequence > MAX_REPLAY_EVENT_COUNT
        ):
            connection.send_frame(INVALID_SESSION, False)
            return
        for sequence, frame in session.recent_frames:
            if sequence > last_sequence:
                connection.outgoing.put_nowait(frame)
                self.replayed_event_count += 1
        self.resume_count += 1
        self._connection = connection
        self.dispatch_event("RESUMED", {})
