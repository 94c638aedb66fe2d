"""Finds the picture that a panel already shows, so that an edit can keep it."""

from pathlib import PurePosixPath
from typing import Any, override
from urllib.parse import urlsplit

import discord


class RetainedAttachment(discord.Attachment):
    """A reference to an uploaded file, for the `attachments` of an edit."""

    def __init__(self, attachment_id: int, filename: str, description: str | None) -> None:
        self.id, self.filename, self.description = attachment_id, filename, description

    @override
    def to_dict(self) -> Any:
        # An `attachment://` URL resolves only to an entry that has its filename.
        return {"id": self.id, "filename": self.filename}


def build_keyed_filename(filename: str, picture_key: str) -> str:
    """Return `filename` with `picture_key` as its stem, so that no state is kept in memory."""
    return PurePosixPath(filename).with_stem(picture_key).name


def find_attachment(message: discord.Message, picture_key: str) -> RetainedAttachment | None:
    """Return the picture in the panel `message`, if it was uploaded with `picture_key`."""
    # `message.attachments` omits the files that components refer to.
    for component in message.components:
        if isinstance(component, discord.MediaGalleryComponent):
            item = component.items[0]
            path = PurePosixPath(urlsplit(item.media.url).path)
            if item.media.attachment_id and path.stem == picture_key:
                return RetainedAttachment(item.media.attachment_id, path.name, item.description)
    return None
