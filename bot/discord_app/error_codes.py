"""The JSON error codes of Discord's API that the bot acts on."""

import aiohttp
import discord

REQUEST_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
"""Everything that discord.py raises for a failed request."""

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
UNKNOWN_INTERACTION = 10062
DMS_OPENED_TOO_FAST = 40003
ALREADY_ACKNOWLEDGED = 40060
MISSING_ACCESS = 50001
MISSING_PERMISSIONS = 50013
ENTRY_POINT_NOT_REMOVABLE = 50240
THREAD_EXISTS = 160004
THREAD_LOCKED = 160005

THREAD_LIMIT_REACHED = (160006, 160007)
UPLOAD_REJECTED = (20009, 40005, 50045, 400001)
"""The file is flagged as explicit or is too large, or uploads are disabled for the server."""
CONTENT_REJECTED = (20031, 50035, 200000, 200001, 240000)
"""The text is malformed, or blocked by AutoMod or one of Discord's own filters."""
MEMBER_REJECTED = (10007, 10013, 30033, MISSING_ACCESS)
"""The user has left or cannot view the channel, or the thread is full."""
