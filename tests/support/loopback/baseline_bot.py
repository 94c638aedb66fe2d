"""A minimal discord.py bot that, for each click, commits a row and encodes and sends a picture.

It takes the port argument of `bot_entry_point`. A click on "prepare" makes it read the next picture
from a file.
"""

import os
import signal
import sqlite3
import sys
from io import BytesIO

import discord
from PIL import Image

from bot.presentation.rendering.picture import encode_png
from tests.support.loopback.bot_entry_point import MAX_LIFETIME_SECONDS, restrict_to_loopback

PICTURE_FILENAME = "picture.png"
PREPARE_CUSTOM_ID = "prepare"


class BaselineBot(discord.Client):
    def __init__(self) -> None:
        super().__init__(intents=discord.Intents(guilds=True), max_messages=None)
        self._database = sqlite3.connect("bare.db", isolation_level=None)
        self._database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE clicks (id, control)"
        )

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.custom_id == PREPARE_CUSTOM_ID:
            self._picture = Image.open(PICTURE_FILENAME).copy()
            await interaction.response.edit_message(content="Ready")
            return
        row = interaction.id, interaction.custom_id
        self._database.execute("INSERT INTO clicks VALUES (?, ?)", row)
        picture = encode_png(self._picture, "")
        file = discord.File(BytesIO(picture.data), picture.filename)
        await interaction.response.edit_message(attachments=[file])


if __name__ == "__main__":
    restrict_to_loopback(int(sys.argv[1]))
    signal.alarm(MAX_LIFETIME_SECONDS)
    BaselineBot().run(os.environ["DISCORD_TOKEN"], log_handler=None)
