"""A message as plain data."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from bot.presentation.components import Row, SelectMenu
from bot.presentation.rendering.picture import Picture
from bot.presentation.rendering.picture_key import compute_picture_key
from bot.presentation.rendering.staged_render import run_render


class Document(NamedTuple):
    filename: str
    content: bytes


class Message(NamedTuple):
    text: str
    rows: Sequence[Row] = ()
    """Each control's `action` is its complete `custom_id`."""
    render: Callable[[], Picture] | None = None
    heading: str = ""
    """In a panel, the text above the picture."""
    pings: Sequence[int] = ()
    document: Document | None = None
    """A file to download. Only a panel can have one."""
    render_async: Callable[[], Awaitable[Picture]] | None = None
    """Replaces `render` for a picture that is too slow to run as one job on the render executor."""
    picture_key: str | None = None
    """Identifies the result of `render`. A panel that already shows that picture keeps it."""
    role_pings: Sequence[int] = ()
    """The ids of the only roles that a post may ping."""

    def with_picture_key(self, scope: object) -> Message:
        """Return a copy with a `picture_key`. `scope` identifies the pack of the rendered view."""
        return self._replace(picture_key=self.render and compute_picture_key(scope, self.render))

    @property
    def has_upload(self) -> bool:
        return bool(self.render or self.render_async or self.document)


def build_custom_id(prefix: str, *arguments: object) -> str:
    return ":".join(map(str, (prefix, *arguments)))


def prefix_actions(rows: Sequence[Row], route: str, *arguments: object) -> list[Row]:
    """Return `rows` with each action as the last argument of a `custom_id` for `route`."""
    prefix = build_custom_id(route, *arguments, "")
    return [
        row._replace(action=prefix + row.action)
        if isinstance(row, SelectMenu)
        else [
            button if button.is_link else button._replace(action=prefix + button.action)
            for button in row
        ]
        for row in rows
    ]


async def render_picture(message: Message) -> Picture | None:
    if message.render_async:
        return await message.render_async()
    return await run_render(message.render) if message.render else None


def get_upload_size(message: Message, picture: Picture | None) -> int:
    document_size = len(message.document.content) if message.document else 0
    return document_size + (len(picture.data) if picture else 0)
