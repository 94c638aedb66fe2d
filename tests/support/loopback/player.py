"""A user of the loopback Discord, who runs commands, uses controls and reads the responses."""

from collections.abc import Sequence

from tests.support.loopback.entities import Json, LoopbackChannel, LoopbackTextChannel
from tests.support.loopback.interactions import LoopbackInteraction
from tests.support.loopback.messages import (
    BUTTON,
    COMPONENTS_V2,
    EPHEMERAL,
    MEDIA_GALLERY,
    SELECT_MENU,
    LoopbackMessage,
    RequestBody,
)
from tests.support.loopback.server import LoopbackDiscord


class LoopbackPlayer:
    """Each interaction method returns the bot's response, or raises `NoResponseError`."""

    def __init__(
        self, discord: LoopbackDiscord, default_channel: LoopbackTextChannel, name: str
    ) -> None:
        self.user = discord.state.add_member(default_channel.guild, name)
        self.default_channel = default_channel
        self.last_interaction: LoopbackInteraction | None = None
        self._discord = discord

    @property
    def dm_channel(self) -> LoopbackChannel:
        return self._discord.state.get_dm_channel(self.user)

    @property
    def direct_messages(self) -> list[LoopbackMessage]:
        return self.dm_channel.messages

    @property
    def last_latency_ms(self) -> float:
        """The time from the last interaction to its complete response."""
        assert self.last_interaction
        assert self.last_interaction.responded_at
        return (self.last_interaction.responded_at - self.last_interaction.sent_at) * 1000

    async def run_command(
        self, command_name: str, channel: LoopbackChannel | None = None, /, **options: object
    ) -> LoopbackMessage:
        """Run a command, such as "play" or "admin status". Spell the option `from` as `from_`."""
        return await self._send_interaction(
            LoopbackInteraction(
                self.user,
                channel or self.default_channel,
                self._build_command_data(command_name, options),
            )
        )

    async def request_autocomplete(
        self, command_name: str, focused_option: str, /, **options: object
    ) -> LoopbackMessage:
        """Return the suggestions for `focused_option` of a command that is being typed."""
        data = node = self._build_command_data(command_name, {focused_option: "", **options})
        for _ in command_name.split()[1:]:
            [node] = node["options"]
        node["options"][0]["focused"] = True
        return await self._send_interaction(
            LoopbackInteraction(self.user, self.default_channel, data, is_autocomplete=True)
        )

    async def submit_labels(self, command_name: str, /, **prefixes: str) -> LoopbackMessage:
        """Run a command as a client that submits labels instead of values.

        Each option in `prefixes` is completed in order, and filled with its first suggestion's
        label.
        """
        labels: dict[str, str] = {}
        for option, prefix in prefixes.items():
            response = await self.request_autocomplete(
                command_name, option, **labels, **{option: prefix}
            )
            if not response.suggested_values:
                raise LookupError(f"/{command_name} has no suggestion for {option}={prefix!r}")
            labels[option] = response.content.partition("\n")[0].strip()
        return await self.run_command(command_name, **labels)

    def _build_command_data(self, command_name: str, options: Json) -> Json:
        name, *subcommands = command_name.split()
        command = self._discord.interactions.commands[name]
        values = {key.removesuffix("_"): value for key, value in options.items()}
        mentioned_users = [
            value.user for value in values.values() if isinstance(value, LoopbackPlayer)
        ]
        return {
            "id": command["id"],
            "name": name,
            "type": 1,
            "options": _build_options(command, subcommands, values),
            "resolved": {
                "users": {str(user.id): user.to_json() for user in mentioned_users},
                "members": {str(user.id): user.to_member_json() for user in mentioned_users},
            },
        }

    async def press_button(self, label: str, message: LoopbackMessage) -> LoopbackMessage:
        return await self.use_control(_find_control(message, BUTTON, "label", label), message)

    async def select_options(
        self, placeholder: str, *labels: str, message: LoopbackMessage
    ) -> LoopbackMessage:
        menu = _find_control(message, SELECT_MENU, "placeholder", placeholder)
        values = {option["label"]: option["value"] for option in menu["options"]}
        return await self.use_control(menu, message, [values[label] for label in labels])

    async def use_control(
        self, control: Json, message: LoopbackMessage, values: Sequence[str] = ()
    ) -> LoopbackMessage:
        data = {"custom_id": control["custom_id"], "component_type": control["type"]}
        if control["type"] == SELECT_MENU:
            data["values"] = list(values)
        return await self._send_interaction(
            LoopbackInteraction(self.user, message.channel, data, message)
        )

    async def click_custom_id(
        self, custom_id: str, *values: str, picture_filename: str | None = None
    ) -> LoopbackMessage:
        """Use a control on an ephemeral panel that was opened before this bot process started."""
        body = RequestBody({"flags": EPHEMERAL | COMPONENTS_V2})
        if picture_filename:
            item = {"media": {"url": f"attachment://{picture_filename}"}}
            picture_fields = {
                "attachments": [{"id": 0, "filename": picture_filename}],
                "components": [{"type": MEDIA_GALLERY, "items": [item]}],
            }
            body = RequestBody(body.fields | picture_fields, upload_sizes=(0,))
        panel = LoopbackMessage(self.default_channel, self._discord.state.bot, body)
        control = {"custom_id": custom_id, "type": SELECT_MENU if values else BUTTON}
        return await self.use_control(control, panel, values)

    async def submit_modal(self, custom_id: str, *texts: str) -> LoopbackMessage:
        panel = LoopbackMessage(
            self.default_channel, self._discord.state.bot, RequestBody({"flags": EPHEMERAL})
        )
        text_inputs = [
            {"type": 18, "component": {"type": 4, "custom_id": str(index), "value": text}}
            for index, text in enumerate(texts)
        ]
        data = {"custom_id": custom_id, "components": text_inputs}
        return await self._send_interaction(
            LoopbackInteraction(self.user, self.default_channel, data, panel)
        )

    async def submit_file(self, custom_id: str, content: bytes) -> LoopbackMessage:
        """Submit a modal that has one file input."""
        self._discord.submitted_file, url = content, self._discord.submitted_file_url
        attachment = {
            "id": "1",
            "filename": "file",
            "size": len(content),
            "url": url,
            "proxy_url": url,
        }
        file_input = {"type": 18, "component": {"type": 19, "custom_id": "file", "values": ["1"]}}
        data = {
            "custom_id": custom_id,
            "components": [file_input],
            "resolved": {"attachments": {"1": attachment}},
        }
        body = RequestBody({"flags": EPHEMERAL | COMPONENTS_V2})
        panel = LoopbackMessage(self.default_channel, self._discord.state.bot, body)
        return await self._send_interaction(
            LoopbackInteraction(self.user, self.default_channel, data, panel)
        )

    async def _send_interaction(self, interaction: LoopbackInteraction) -> LoopbackMessage:
        self.last_interaction = interaction
        return await self._discord.interactions.send_interaction(interaction)


def _find_control(message: LoopbackMessage, component_type: int, key: str, value: str) -> Json:
    for control in message.controls:
        if control["type"] == component_type and control.get(key) == value:
            return control
    raise LookupError(f"No “{value}” among {message.controls} under: {message.text}")


def _build_options(command: Json, subcommands: Sequence[str], values: Json) -> list[Json]:
    """Return the options as Discord sends them, with the types that the bot declared."""
    declared = {option["name"]: option for option in command.get("options", ())}
    if subcommands:
        name, *remaining_names = subcommands
        options = _build_options(declared[name], remaining_names, values)
        return [{"name": name, "type": declared[name]["type"], "options": options}]
    return [
        {
            "name": name,
            "type": declared[name]["type"],
            "value": str(value.user.id) if isinstance(value, LoopbackPlayer) else value,
        }
        for name, value in values.items()
    ]
