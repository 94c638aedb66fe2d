"""The bot's messages: request bodies, stored fields, and the text and controls that users see."""

import json
import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tests.support.loopback.entities import (
    Json,
    LoopbackChannel,
    LoopbackUser,
    format_snowflake_time,
    generate_snowflake,
)
from tests.support.loopback.errors import ApiError, ApiErrorCode

BUTTON, SELECT_MENU, TEXT_DISPLAY, MEDIA_GALLERY = 2, 3, 10, 12
EPHEMERAL, SILENT, COMPONENTS_V2 = 1 << 6, 1 << 12, 1 << 15
MAX_CONTENT_LENGTH = 2000


class RequestBody(NamedTuple):
    fields: Any
    """The JSON of a request."""
    upload_sizes: tuple[int, ...] = ()
    """The size of each file. Keeping the bytes would exhaust memory in a long benchmark."""


def parse_body(content_type: str, data: bytes) -> tuple[RequestBody, list[bytes]]:
    """Return the request body and the contents of its files."""
    if not content_type.startswith("multipart/"):
        return RequestBody(json.loads(data) if data else {}), []
    # Splitting takes a fraction of the time of aiohttp's streaming reader.
    boundary = b"\r\n--" + content_type.partition("boundary=")[2].strip('"').encode()
    fields, uploads = {}, []
    for part in data.split(boundary)[:-1]:
        headers, _, content = part.partition(b"\r\n\r\n")
        if b'name="payload_json"' in headers:
            fields = json.loads(content)
        else:
            uploads.append(content)
    return RequestBody(fields, tuple(map(len, uploads))), uploads


class LoopbackMessage:
    def __init__(self, channel: LoopbackChannel, author: LoopbackUser, body: RequestBody) -> None:
        self.id, self.channel, self.author = generate_snowflake(), channel, author
        self.posted_at = time.perf_counter()
        self.content, self.flags = "", 0
        self.components: list[Json] = []
        self.attachments: list[Json] = []
        self.suggested_values: list[str] = []
        """The values that an autocomplete offered."""
        self.apply_edit(body)
        allowed_user_ids = (body.fields.get("allowed_mentions") or {}).get("users", ())
        self.pinged_user_ids = [
            int(user_id) for user_id in allowed_user_ids if f"<@{user_id}>" in self.content
        ]

    def apply_edit(self, body: RequestBody) -> None:
        fields = body.fields
        if len(fields.get("content") or "") > MAX_CONTENT_LENGTH:
            raise ApiError(ApiErrorCode.INVALID_BODY)
        attachments = self._resolve_attachments(body)
        if "components" in fields:
            self.components = _resolve_media(fields["components"] or [], attachments)
        self.attachments = attachments
        self.content = fields.get("content", self.content) or ""
        self.flags |= fields.get("flags") or 0

    def _resolve_attachments(self, body: RequestBody) -> list[Json]:
        """Return the files that `body` uploads, whose ids are indexes, and those that it keeps."""
        if "attachments" not in body.fields:
            return self.attachments
        existing = {(file["id"], file["filename"]): file for file in self.attachments}
        attachments = []
        for file in body.fields["attachments"]:
            if (index := int(file["id"])) < len(body.upload_sizes):
                file_id, size = str(generate_snowflake()), body.upload_sizes[index]
                url = f"/cdn/attachments/{file_id}/{file['filename']}?ex=0"
                attachments.append(
                    {**file, "id": file_id, "size": size, "url": url, "proxy_url": url}
                )
            elif retained := existing.get((str(file["id"]), file.get("filename"))):
                attachments.append(retained)
            else:
                raise ApiError(ApiErrorCode.INVALID_BODY)
        return attachments

    @property
    def is_ephemeral(self) -> bool:
        return bool(self.flags & EPHEMERAL)

    @property
    def is_silent(self) -> bool:
        return bool(self.flags & SILENT)

    @property
    def text(self) -> str:
        texts = [
            component["content"]
            for component in _walk_components(self.components)
            if component["type"] == TEXT_DISPLAY
        ]
        return "\n".join(filter(None, [self.content, *texts]))

    @property
    def controls(self) -> list[Json]:
        """The enabled buttons and select menus."""
        return [
            component
            for component in _walk_components(self.components)
            if component["type"] in (BUTTON, SELECT_MENU)
            and "custom_id" in component
            and not component.get("disabled")
        ]

    @property
    def button_labels(self) -> list[str]:
        return [control["label"] for control in self.controls if control["type"] == BUTTON]

    def to_json(self) -> Json:
        """Return the message as channel history has it, without a nonce."""
        return {
            "id": str(self.id),
            "type": 0,
            "channel_id": str(self.channel.id),
            "author": self.author.to_json(),
            "content": self.content,
            "components": self.components,
            # Discord omits the files that components refer to.
            "attachments": [] if self.flags & COMPONENTS_V2 else self.attachments,
            "flags": self.flags,
            "timestamp": format_snowflake_time(self.id),
            "edited_timestamp": None,
            "embeds": [],
            "mentions": [],
            "mention_roles": [],
            "mention_everyone": False,
            "pinned": False,
            "tts": False,
        }


def _resolve_media(components: list[Json], attachments: list[Json]) -> list[Json]:
    """Return `components` with each gallery's `attachment://` URL resolved to an attachment."""
    attachments_by_url = {f"attachment://{file['filename']}": file for file in attachments}

    def resolve_item(item: Json) -> Json:
        if (file := attachments_by_url.get(item["media"]["url"])) is None:
            raise ApiError(ApiErrorCode.INVALID_BODY)
        return {**item, "media": {"url": file["url"], "attachment_id": file["id"]}}

    return [
        {**component, "items": list(map(resolve_item, component["items"]))}
        if component["type"] == MEDIA_GALLERY
        else component
        for component in components
    ]


def _walk_components(components: Iterable[Json]) -> Iterator[Json]:
    for component in components:
        yield component
        yield from _walk_components(component.get("components", ()))
