"""Runs the real bot in a simulated server, with simulated users who act through Discord."""

import asyncio
import hashlib
import re
from contextlib import asynccontextmanager
from functools import cached_property
from itertools import count

import discord
import simcord

from bot import simcord_internals
from bot.models.entity_ref import EntityRef
from bot.presentation.games.registry import PRESENTERS
from bot.simulation import open_simulation
from engine.core.random_source import SeededRandomSource
from tests.support.catalogues import copy_catalogue
from tests.support.harness_patches import PLACEHOLDER_PICTURE, apply_patches
from tests.support.rommels_war.positions import FROZEN_PACK_PATH

FROZEN_DESERT_PACK_PATH = FROZEN_PACK_PATH.parents[1] / "desert_war" / "frozen.toml"
NON_ADVANCING_LABELS = ("Back", "Undo", "Standing orders")
MODAL_BUTTON_LABELS = ("Type orders", "By hex number")
SHARED_ROUTES = ("last-turn", "notes", "next-match", "hint")
DATABASE_TAG_PATTERN = re.compile(r"#[0-9a-f]{8}/")
BUTTON_TYPE, SELECT_MENU_TYPE, TEXT_INPUT_TYPE, TEXT_DISPLAY_TYPE = 2, 3, 4, 10
MENU_TYPES = (SELECT_MENU_TYPE, 5, 6, 8)
"""The component types of option, user, role and channel selects."""


@asynccontextmanager
async def open_harness(
    directory,
    *,
    random_source_factory=SeededRandomSource,
    packs_directory=None,
    renders_pictures=True,
    greets_servers=False,
    **options,
):
    harness = BotHarness(random_source_factory)
    catalogue = copy_catalogue(FROZEN_PACK_PATH, FROZEN_DESERT_PACK_PATH)
    for path in sorted(packs_directory.glob("*.toml")) if packs_directory else ():
        catalogue.add_pack(path)
    seeds = (hashlib.sha256(bytes([n])).digest() for n in count())
    async with (
        apply_patches(renders_pictures),
        open_simulation(
            directory,
            catalogue=catalogue,
            greets_servers=greets_servers,
            seeds=lambda: next(seeds),
            # Late binding lets a test replace `random_source_factory` and `choose_computer_orders`.
            random_source=lambda seed: harness.random_source_factory(seed),
            thinker=lambda search: harness.run_search(search),
            **options,
        ) as simulation,
    ):
        harness.simulation, harness.env, harness.clock = (
            simulation,
            simulation.env,
            simulation.clock,
        )
        harness.path = simulation.database_path
        harness.env.settle_timeout = 30
        harness.guild = harness.env.create_guild("Club")
        harness.channel = harness.guild.create_text_channel("wargames")
        harness.ann, harness.bob, harness.cat = (
            harness.add_member(name) for name in ("Ann", "Bob", "Cat")
        )
        yield harness
        harness.env.raise_errors()


class BotHarness:
    def __init__(self, random_source_factory):
        self.random_source_factory = random_source_factory
        self._search_counter = count()

    @property
    def services(self):
        return self.simulation.client.services

    @property
    def database(self):
        return self.services.match_repository.database

    async def run_search(self, search):
        game, view, level = search.game, search.view, search.level
        if search.seed is None:
            return await self.choose_computer_orders(game, view, level)
        return game.choose_orders(view, level, search.seed, 4)

    async def choose_computer_orders(self, game, view, level):
        """Run the computer's search in this process, with minimal effort."""
        return game.choose_orders(view, level, str(next(self._search_counter)), 4)

    async def submit_random_order(self, match_id, rng):
        """Submit one random order directly to the service."""
        public_view = await self.services.gameplay.get_public_view(match_id)
        user_id = public_view.players[public_view.awaited_seats[0]].id
        match_view = await self.services.gameplay.get_user_view(match_id, user_id)
        order = PRESENTERS[match_view.config.game].game.choose_random_order(match_view.view, rng)
        await self.services.gameplay.submit_order(match_id, user_id, order, match_view.revision)
        await self.wait_for_delivery(match_id)

    async def wait_for_delivery(self, match_id):
        """Wait until the match's outbox is empty. SimCord does not, after a direct service call."""
        while await self.services.outbox.list_pending(EntityRef.for_match(match_id)):  # noqa: ASYNC110
            await asyncio.sleep(0.001)

    async def restart_bot(self):
        """Simulate a new process: only the database file is kept."""
        await self.simulation.restart()

    def add_member(self, name, *, can_manage_guild=False, can_manage_events=False):
        permissions = discord.Permissions(
            manage_guild=can_manage_guild, manage_events=can_manage_events
        )
        roles = [self.guild.create_role(name, permissions=permissions)] if permissions.value else []
        return SimulatedUser(
            self, self.guild.add_member(self.env.create_user(name), roles=roles), can_manage_guild
        )

    async def simulate_downtime(self, seconds):
        """Stop the bot, advance the clock by `seconds`, and restart it."""
        await self.simulation.stop()
        await self.env.advance_time(seconds)
        await self.restart_bot()

    async def start_match(self, axis=None, allies=None, **options):
        """Start a match, by default a live one with Ann as the Axis and Bob as the Allies."""
        options = {"pace": "live", "pack": "frozen", **options}
        axis, allies = axis or self.ann, allies or self.bob
        if not options.get("bidding"):
            options["side"] = "axis"
        invitation = await axis.run_command(
            "play", at=self.channel, opponent=allies.member, **options
        )
        await allies.click_button("Accept", message=invitation)
        self.thread = self.channel.threads[-1]
        return self.thread

    async def start_turn_one(self, placement=None, **options):
        """`placement` maps locations to the Allied faces that replace the default ones."""
        await self.start_match(**options)
        await self.bob.run_command("orders")
        for location, face in (placement or {}).items():
            await self.bob.place_block(location, face)
        await self.bob.click_button("Place them")

    def list_posts(self, channel=None):
        """Return the public messages in `channel`, by default the newest match's thread."""
        return [
            snapshot
            for snapshot in self.list_visible_messages(channel or self.thread)
            if not snapshot.is_private
        ]

    def list_visible_messages(self, channel, viewer_id=None):
        stored_messages = simcord_internals.list_stored_messages(self.env, channel.id)
        return [
            MessageSnapshot(self, message)
            for message in stored_messages
            if message.visible_to(viewer_id) and message.type in (0, 19, 20)
        ]


class MessageSnapshot:
    """The content of a message at the time of construction."""

    def __init__(self, harness, stored_message):
        self._harness, self._stored_message = harness, stored_message
        self.handle = simcord.ResponseMessage(harness.env, stored_message)
        self.is_private = self.handle.ephemeral
        self.pings = stored_message.ping_user_ids
        self.is_silent = self.handle.flags.suppress_notifications
        # An edit replaces these values, so they can be parsed lazily.
        self._content, self._components = stored_message.content, stored_message.components
        self._attachments = [
            (
                file["filename"],
                file["description"],
                simcord_internals.read_attachment(harness.env, file["url"]),
            )
            for file in stored_message.attachments
        ]

    @cached_property
    def text(self):
        parts = simcord_internals.walk_components(self._components)
        texts = [part["content"] for part in parts if part["type"] == TEXT_DISPLAY_TYPE]
        return "\n".join(filter(None, [self._content, *texts]))

    @cached_property
    def controls(self):
        return [
            {key: value for key, value in part.items() if key != "id"}
            for part in simcord_internals.walk_components(self._components)
            if part["type"] in (BUTTON_TYPE, *MENU_TYPES) and "url" not in part
        ]

    @cached_property
    def links(self):
        """The URL of each link button, by label."""
        parts = simcord_internals.walk_components(self._components)
        return {
            part["label"]: part["url"]
            for part in parts
            if part["type"] == BUTTON_TYPE and "url" in part
        }

    @property
    def attachments(self):
        assert all(data != PLACEHOLDER_PICTURE.data for _, _, data in self._attachments), (
            "The picture is a placeholder. Add the `renders_pictures` marker to this test."
        )
        return self._attachments

    @property
    def buttons(self):
        """The labels of the enabled buttons, except `shared_buttons`."""
        return self._list_button_labels(is_shared=False)

    @property
    def shared_buttons(self):
        """The labels of the buttons that every game's panel has, which give no order."""
        return self._list_button_labels(is_shared=True)

    def _list_button_labels(self, *, is_shared):
        return [
            control["label"]
            for control in self.controls
            if control["type"] == BUTTON_TYPE
            and not control.get("disabled")
            and (control["custom_id"].partition(":")[0] in SHARED_ROUTES) == is_shared
        ]

    @property
    def menus(self):
        return [control for control in self.controls if control["type"] in MENU_TYPES]

    def get_menu(self, placeholder):
        [menu] = [menu for menu in self.menus if menu["placeholder"].startswith(placeholder)]
        return menu

    def get_option_labels(self, placeholder):
        return [option["label"] for option in self.get_menu(placeholder)["options"]]

    @property
    def content(self):
        """Everything that a user receives, without Discord's ids and the database tag."""
        controls = DATABASE_TAG_PATTERN.sub("#", repr(self.controls))
        text = "\n".join([self.text, *map(" ".join, self.links.items())])
        return text, controls, self.attachments, self.is_private, self.pings, self.is_silent


class SimulatedUser:
    def __init__(self, harness, member, can_manage_guild=False):
        self.harness, self.member, self.id, self.can_manage_guild = (
            harness,
            member,
            member.id,
            can_manage_guild,
        )
        self.last_response = None
        """The response to this user's latest interaction."""
        self.responses = []

    @property
    def dms(self):
        return self.harness.list_posts(self.member.user.dm_channel)

    def close_dms(self):
        path = f"/channels/{self.member.user.dm_channel.id}/messages"
        self.harness.env.inject_error("POST", path, status=403, code=50007, times=None)

    async def run_command(self, command, *, at=None, confirm=True, **options):
        """Run `command`. If `confirm` is true, also click any `confirm-` button in its response."""
        response = await self._submit_command(command, at, options)
        labels = [
            control["label"]
            for control in response.controls
            if control["custom_id"].startswith("confirm-")
        ]
        return await self.click_button(labels[0]) if confirm and labels else response

    async def _submit_command(self, command, at, options):
        options = {name.removesuffix("_"): value for name, value in options.items()}
        if at == "dm":
            return self._record_response(await self.member.user.slash(command, **options))
        if isinstance(at, str):  # The option of /attack, not a channel.
            at, options = None, {**options, "at": at}
        return self._record_response(
            await self.member.slash(at or self.harness.thread, command, **options)
        )

    async def get_suggestions(self, command, option, query="", *, at=None, **options):
        options = {name.removesuffix("_"): value for name, value in options.items()}
        at = at or self.harness.thread
        choices = await self.member.autocomplete(at, command, option, query, **options)
        return [choice["name"] for choice in choices]

    async def run_move(self, origin, destination, blocks=None, **options):
        if blocks:
            options["blocks"] = blocks
        return await self.run_command("move", from_=origin, to=destination, **options)

    async def end_turn(self):
        if "End turn anyway" in (await self.run_command("end-turn")).buttons:
            await self.click_button("End turn anyway")
        return self.last_response

    async def click_button(self, label, *, message=None):
        """Click the first enabled button with `label`."""
        message = message or self.last_response
        target = {"label": label}
        matches = [control for control in message.controls if control.get("label") == label]
        if len(matches) > 1:
            target = {
                "custom_id": next(it for it in matches if not it.get("disabled"))["custom_id"]
            }
        return self._record_response(await self._get_actor(message).click(message.handle, **target))

    async def click_buttons(self, *labels):
        for label in labels:
            await self.click_button(label)
        return self.last_response

    async def place_block(self, location, face):
        """Swap a block with `face` into `location`, in the placement of Rommel's War."""
        labels = self.last_response.buttons
        if f"{location}: {face}" not in labels:
            await self.click_buttons(
                next(label for label in labels if label.startswith(f"{location}: ")),
                next(label for label in reversed(labels) if label.endswith(f": {face}")),
            )

    async def select_labels(self, placeholder, *labels, message=None):
        menu = (message or self.last_response).get_menu(placeholder)
        options, values = list(menu["options"]), []
        for label in labels:
            option = next(option for option in options if option["label"] == label)
            options.remove(option)
            values.append(option["value"])
        return await self.select_values(menu, values, message=message)

    async def select_entities(self, placeholder, *handles, message=None):
        """Choose SimCord's `handles` in a user, role or channel select."""
        menu = (message or self.last_response).get_menu(placeholder)
        return await self.select_values(menu, handles, message=message)

    async def select_values(self, menu, values, *, message=None):
        message = message or self.last_response
        selection = self._get_actor(message).select(
            message.handle, values, custom_id=menu["custom_id"]
        )
        return self._record_response(await selection)

    async def fill_modal(self, label, *inputs):
        """Click the button `label` to open a modal, and submit it with `inputs`."""
        return await self.submit_modal(await self.open_modal(label), *inputs)

    async def open_modal(self, label):
        return await self._get_actor(self.last_response).click(
            self.last_response.handle, label=label
        )

    async def get_modal_defaults(self, label):
        """Return the initial values of the modal that the button `label` opens."""
        parts = simcord_internals.walk_components(
            (await self.open_modal(label)).modal["components"]
        )
        return [part.get("value") or "" for part in parts if part["type"] == TEXT_INPUT_TYPE]

    async def submit_modal(self, modal, *inputs):
        values = {str(index): value for index, value in enumerate(inputs)}
        return self._record_response(
            await self._get_actor(self.last_response).submit_modal(modal, values)
        )

    async def use_random_control(self, rng):
        """Use a random control of the panel, preferring those that advance the game."""
        response = self.last_response
        buttons = [
            label for label in response.buttons if label not in (*MODAL_BUTTON_LABELS, "Tutorial")
        ]
        advancing_labels = [
            label for label in buttons if label not in (*NON_ADVANCING_LABELS, "End turn")
        ]
        if rng.random() < 0.15 or not (advancing_labels or response.menus):
            advancing_labels = [label for label in buttons if label != "Standing orders"]
        if response.menus and (not advancing_labels or rng.random() < 0.3):
            menu = response.menus[-1] if rng.random() < 0.8 else rng.choice(response.menus)
            values = [option["value"] for option in menu["options"]]
            value_count = rng.randint(menu["min_values"], menu["max_values"])
            return await self.select_values(menu, rng.sample(values, value_count))
        return await self.click_button(rng.choice(advancing_labels))

    def _get_actor(self, snapshot):
        is_dm = simcord_internals.is_dm_channel(self.harness.env, snapshot.handle.channel_id)
        return self.member.user if is_dm else self.member

    def _record_response(self, result):
        assert result.acknowledged
        response = (result.followups or [result.response])[-1]
        self.last_response = MessageSnapshot(
            self.harness, simcord_internals.get_stored_message(response)
        )
        self.responses.append(self.last_response)
        return self.last_response
