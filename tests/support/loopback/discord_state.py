"""The guilds, channels and users on Discord, and the changes that moderators can make to them."""

from collections.abc import Callable

from tests.support.loopback.entities import (
    Json,
    LoopbackChannel,
    LoopbackDmChannel,
    LoopbackGuild,
    LoopbackTextChannel,
    LoopbackThread,
    LoopbackUser,
    Permission,
)


class DiscordState:
    """Calls `dispatch` for each change that a bot with the guilds intent would receive."""

    def __init__(self, dispatch: Callable[[str, Json], None]) -> None:
        self.bot = LoopbackUser("Sandtable", bot=True)
        self.users: dict[int, LoopbackUser] = {}
        self.guilds: list[LoopbackGuild] = []
        """The guilds that the bot is a member of."""
        self.channels: dict[int, LoopbackChannel] = {}
        self._dm_channels: dict[LoopbackUser, LoopbackDmChannel] = {}
        self._dispatch = dispatch

    def add_guild(self, name: str) -> LoopbackGuild:
        guild = LoopbackGuild(name, self.bot, set())
        self.add_bot(guild)
        return guild

    def add_bot(self, guild: LoopbackGuild) -> None:
        self.guilds.append(guild)
        self._dispatch("GUILD_CREATE", self.build_guild_payload(guild))

    def remove_bot(self, guild: LoopbackGuild) -> None:
        self.guilds.remove(guild)
        self._dispatch("GUILD_DELETE", {"id": str(guild.id)})

    def set_outage(self, guild: LoopbackGuild, *, unavailable: bool) -> None:
        guild.unavailable = unavailable
        if unavailable:
            self._dispatch("GUILD_DELETE", {"id": str(guild.id), "unavailable": True})
        else:
            self._dispatch("GUILD_CREATE", self.build_guild_payload(guild))

    def deny_to_members(self, channel: LoopbackTextChannel, permissions: Permission) -> None:
        channel.denied_to_members = permissions
        self._dispatch("CHANNEL_UPDATE", channel.to_json())

    def add_member(self, guild: LoopbackGuild, name: str) -> LoopbackUser:
        user = LoopbackUser(name)
        self.users[user.id] = user
        guild.members.add(user)
        return user

    def remove_member(self, guild: LoopbackGuild, user: LoopbackUser) -> None:
        guild.members.remove(user)

    def add_channel(self, guild: LoopbackGuild, name: str) -> LoopbackTextChannel:
        channel = LoopbackTextChannel(guild, name)
        self.channels[channel.id] = channel
        self._dispatch("CHANNEL_CREATE", channel.to_json())
        return channel

    def deny_to_bot(self, channel: LoopbackTextChannel, permissions: Permission) -> None:
        """Deny `permissions` to the bot in `channel`, and restore all others."""
        channel.denied_to_bot = permissions
        self._dispatch("CHANNEL_UPDATE", channel.to_json())

    def add_thread(
        self, parent: LoopbackTextChannel, name: str, starter_message_id: int
    ) -> LoopbackThread:
        thread = LoopbackThread(parent, name, starter_message_id)
        self.channels[thread.id] = thread
        self._dispatch("THREAD_CREATE", {**thread.to_json(), "newly_created": True})
        return thread

    def update_thread(
        self, thread: LoopbackThread, *, archived: bool = False, locked: bool = False
    ) -> None:
        thread.archived, thread.locked = archived, locked
        self._dispatch("THREAD_UPDATE", thread.to_json())

    @property
    def threads(self) -> list[LoopbackThread]:
        return [
            channel for channel in self.channels.values() if isinstance(channel, LoopbackThread)
        ]

    def get_dm_channel(self, user: LoopbackUser) -> LoopbackDmChannel:
        if user not in self._dm_channels:
            self._dm_channels[user] = channel = LoopbackDmChannel(user)
            self.channels[channel.id] = channel
        return self._dm_channels[user]

    def build_guild_payload(self, guild: LoopbackGuild) -> Json:
        """Return the GUILD_CREATE payload, which omits archived threads."""
        guild_channels = [channel for channel in self.channels.values() if channel.guild is guild]
        return {
            **guild.to_json(),
            "channels": [
                item.to_json() for item in guild_channels if isinstance(item, LoopbackTextChannel)
            ],
            "threads": [
                thread.to_json()
                for thread in guild_channels
                if isinstance(thread, LoopbackThread) and not thread.archived
            ],
        }
