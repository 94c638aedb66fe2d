"""The HTTP server: it logs the bot in, routes and records its requests, and injects faults."""

import asyncio
import json
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Self

from aiohttp import web

from tests.support.loopback.channels import ChannelEndpoints
from tests.support.loopback.discord_state import DiscordState
from tests.support.loopback.entities import Json
from tests.support.loopback.errors import ApiError, ApiErrorCode
from tests.support.loopback.gateway import LoopbackGateway
from tests.support.loopback.interactions import InteractionEndpoints
from tests.support.loopback.messages import RequestBody, parse_body
from tests.support.loopback.requests import (
    CALLBACK_ROUTE,
    GET_GATEWAY_ROUTE,
    LOGIN_ROUTE,
    POST_MESSAGE_ROUTE,
    SYNC_COMMANDS_ROUTE,
    FaultPolicy,
    RecordedRequest,
    RequestFault,
)
from tests.support.loopback.uplink import SimulatedUplink

HOST = "127.0.0.1"
UNKNOWN_ROUTE = "* /{path:.*}"
RETRY_AFTER_SECONDS = 0.1
MAX_REQUEST_BYTES = 25 << 20
_STATUS_BY_FAULT = {
    RequestFault.ERROR_500: 500,
    RequestFault.ERROR_502: 502,
    RequestFault.ERROR_503: 503,
    RequestFault.STORE_THEN_502: 502,
}
_RESPONSE_HEADERS = {
    # discord.py requires no charset here, and treats a 429 without Via as a ban.
    "Content-Type": "application/json",
    "Via": "1.1 loopback",
    # Without these it would send one request at a time on each route.
    "X-RateLimit-Limit": "1000",
    "X-RateLimit-Remaining": "999",
    "X-RateLimit-Reset-After": "1",
}

Endpoint = Callable[..., object]
"""Takes the request body and the path parameters, and returns the response's JSON."""


class LoopbackDiscord:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(48)
        self.gateway = LoopbackGateway(
            lambda token: token == self.token, self._generate_initial_events, self._query_members
        )
        self.state = DiscordState(self.gateway.dispatch_event)
        self.channels = ChannelEndpoints(self.state)
        self.interactions = InteractionEndpoints(self.state.bot, self.gateway)
        self.requests: list[RecordedRequest] = []
        self.fault_policy: FaultPolicy = lambda request: None
        """Chooses the fault, if any, for each request."""
        self.uplink = SimulatedUplink()
        self.is_bot_public = False
        self.latency = 0.0
        """Seconds added to each request: half before it is handled and half after."""
        self.last_response_file = b""
        """The file in the latest interaction response that had one."""
        self.submitted_file = b""
        """The file that a user last attached to a modal, served at `submitted_file_url`."""
        self._hung_requests: set[asyncio.Event] = set()

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=MAX_REQUEST_BYTES)
        app.router.add_get("/gateway", self.gateway.handle_connection)
        app.router.add_get("/submitted-file", self._get_submitted_file)
        for route, endpoint in self._build_routes().items():
            method, path = route.split()
            app.router.add_route(
                method, f"/api{path}", partial(self._handle_request, route, endpoint)
            )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, 0).start()
        self.port: int = self._runner.addresses[0][1]
        self.gateway_url = f"ws://{HOST}:{self.port}/gateway"
        self.submitted_file_url = f"http://{HOST}:{self.port}/submitted-file"
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.handle_bot_exit()
        await self._runner.cleanup()

    async def _get_submitted_file(self, request: web.Request) -> web.Response:
        return web.Response(body=self.submitted_file)

    def abort_hung_requests(self) -> None:
        while self._hung_requests:
            self._hung_requests.pop().set()

    def handle_bot_exit(self) -> None:
        """End the session and all waits immediately, as Discord would after a timeout."""
        self.gateway.end_session()
        self.interactions.fail_pending_interactions()
        self.abort_hung_requests()

    def _build_routes(self) -> Mapping[str, Endpoint]:
        channels, interactions = self.channels, self.interactions
        return {
            LOGIN_ROUTE: lambda body: self.state.bot.to_json(),
            "GET /oauth2/applications/@me": self._get_application,
            GET_GATEWAY_ROUTE: self._get_gateway_info,
            "GET /applications/{application}/commands": interactions.list_commands,
            SYNC_COMMANDS_ROUTE: interactions.sync_commands,
            CALLBACK_ROUTE: interactions.create_response,
            "POST /webhooks/{application}/{token}": interactions.create_follow_up,
            "PATCH /webhooks/{application}/{token}/messages/@original": interactions.edit_original,
            "POST /users/@me/channels": channels.open_dm,
            "GET /guilds/{guild}": self._get_guild,
            "GET /guilds/{guild}/members/{user}": self._get_member,
            "PUT /guilds/{guild}/members/{user}/roles/{role}": lambda body, **ids: {},
            "GET /channels/{channel}": channels.get_channel,
            "GET /channels/{channel}/messages": channels.list_messages,
            POST_MESSAGE_ROUTE: channels.create_message,
            "PATCH /channels/{channel}/messages/{message}": channels.edit_message,
            "POST /channels/{channel}/messages/{message}/threads": channels.start_thread,
            "PATCH /channels/{channel}": channels.edit_thread,
            "PUT /channels/{channel}/thread-members/{user}": channels.add_thread_member,
            UNKNOWN_ROUTE: _reject_unknown_route,
        }

    async def _handle_request(
        self, route: str, endpoint: Endpoint, http_request: web.Request
    ) -> web.Response:
        try:
            data = await http_request.read()
        except ConnectionError:  # The bot was killed in the middle of an upload.
            return _abort_connection(http_request)
        await self.uplink.transmit_request(len(data))
        body = RequestBody(dict(http_request.query))
        if data:
            body, files = parse_body(http_request.headers["Content-Type"], data)
            if files and "token" in http_request.match_info:
                self.last_response_file = files[0]
        request = RecordedRequest(route, dict(http_request.match_info), body, time.perf_counter())
        self.requests.append(request)
        request.fault = fault = self.fault_policy(request)
        await asyncio.sleep(self.latency / 2)
        if fault is None or fault.takes_effect:
            status, payload = self._call_endpoint(
                request, endpoint, http_request.headers.get("Authorization")
            )
            request.handled_at = time.perf_counter()
        await asyncio.sleep(self.latency / 2)
        if fault is RequestFault.RATE_LIMIT:
            status, payload = 429, {"message": "Rate limited", "retry_after": RETRY_AFTER_SECONDS}
        elif fault in _STATUS_BY_FAULT:
            status, payload = _STATUS_BY_FAULT[fault], {"message": "Server error", "code": 0}
        elif fault:
            if fault in (RequestFault.HANG, RequestFault.STORE_THEN_HANG):
                self._hung_requests.add(released := asyncio.Event())
                await released.wait()
            return _abort_connection(http_request)
        request.status = status
        return web.Response(
            status=status, body=json.dumps(payload).encode(), headers=_RESPONSE_HEADERS
        )

    def _call_endpoint(
        self, request: RecordedRequest, endpoint: Endpoint, authorization: str | None
    ) -> tuple[int, object]:
        try:
            if not request.is_interaction_response and authorization != f"Bot {self.token}":
                raise ApiError(ApiErrorCode.UNAUTHORIZED)
            return 200, endpoint(request.body, **request.path_parameters)
        except ApiError as error:
            return error.status, {"message": str(error), "code": error.code}

    def _get_application(self, body: RequestBody) -> Json:
        return {
            "id": str(self.state.bot.id),
            "name": self.state.bot.name,
            "description": "",
            "icon": None,
            "bot_public": self.is_bot_public,
            "bot_require_code_grant": False,
            "owner": self.state.bot.to_json(),
            "verify_key": "",
        }

    def _get_guild(self, body: RequestBody, guild: str) -> Json:
        for candidate in self.state.guilds:
            if candidate.id == int(guild):
                return candidate.to_json()
        raise ApiError(ApiErrorCode.UNKNOWN_GUILD)

    def _get_member(self, body: RequestBody, guild: str, user: str) -> Json:
        [members] = (it.members for it in self.state.guilds if it.id == int(guild))
        if member := next((it for it in members if it.id == int(user)), None):
            return member.to_member_json()
        raise ApiError(ApiErrorCode.UNKNOWN_MEMBER)

    def _query_members(self, query: Json) -> Json:
        [guild] = (guild for guild in self.state.guilds if guild.id == int(query["guild_id"]))
        user_ids = set(map(int, query["user_ids"]))
        return {
            "guild_id": str(guild.id),
            "members": [user.to_member_json() for user in guild.members if user.id in user_ids],
            "chunk_index": 0,
            "chunk_count": 1,
            "nonce": query["nonce"],
        }

    def _get_gateway_info(self, body: RequestBody) -> Json:
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return {"url": self.gateway_url, "shards": 1, "session_start_limit": limit}

    def _generate_initial_events(self, session_id: str) -> Iterator[tuple[str, Json]]:
        ready = {
            "user": self.state.bot.to_json(),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in self.state.guilds],
            "session_id": session_id,
            "resume_gateway_url": self.gateway_url,
            "shard": [0, 1],
        }
        yield "READY", ready
        for guild in self.state.guilds:
            if not guild.unavailable:
                yield "GUILD_CREATE", self.state.build_guild_payload(guild)


def _reject_unknown_route(body: RequestBody, path: str) -> None:
    raise ApiError(ApiErrorCode.NO_SUCH_ROUTE)


def _abort_connection(http_request: web.Request) -> web.Response:
    if http_request.transport:
        http_request.transport.abort()
    return web.Response()
