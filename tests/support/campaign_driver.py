"""A campaign on its first turn: Ann and Bob against Dan, with Boss as the organiser."""

from engine.core.random_source import SeededRandomSource
from engine.games.gazala import orders as o


class CampaignDriver:
    def __init__(self, harness):
        self.harness, self.organiser, self.dan = (
            harness,
            harness.add_member("Boss", can_manage_guild=True),
            harness.add_member("Dan"),
        )

    async def start_campaign(self):
        harness = self.harness
        harness.random_source_factory = (
            SeededRandomSource  # Scripted dice would tie every roll-off.
        )
        await harness.restart_bot()
        await self.organiser.run_command("campaign create", at=harness.channel, name="Cauldron")
        harness.thread = harness.channel.threads[-1]
        for player, side, nationality, zone in [
            (harness.ann, "axis", "Italian", "Hex 1"),
            (harness.bob, "axis", "German", "Segnali"),
            (self.dan, "allied", "British", "Tobruk"),
        ]:
            await player.run_command("campaign join", side=side)
            await self.submit_order(player, o.Register("Rifles", "infantry", 1500, nationality))
            await self.submit_order(player, o.Deploy(zone))
        await self.submit_order(self.organiser, o.Start())
        return self

    async def run_subcommand(self, command, **options):
        return await self.organiser.run_command(f"campaign {command}", **options)

    async def submit_order(self, player, order):
        match_view = await self.harness.services.gameplay.get_user_view(
            1, await self.harness.services.users.get_user_id(player.id)
        )
        await self.harness.services.gameplay.submit_order(
            1, await self.harness.services.users.get_user_id(player.id), order, match_view.revision
        )
        await self.harness.wait_for_delivery(1)

    async def submit_march(self, player, destination, *, send=True):
        turn = (await self.get_public_state()).turn
        await self.submit_order(player, o.March(turn, destination))
        if send:
            await self.submit_order(player, o.Send(turn))

    async def submit_hold(self, player):
        turn = (await self.get_public_state()).turn
        await self.submit_order(player, o.Hold(turn))
        await self.submit_order(player, o.Send(turn))

    async def get_public_state(self):
        return (await self.harness.services.gameplay.get_public_view(1)).view.public_state
