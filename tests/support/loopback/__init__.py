"""A fake Discord server on 127.0.0.1, against which the real `sandtable serve` process runs.

    async with LoopbackDiscord() as discord, BotLauncher(discord, directory) as launcher:
        channel = discord.state.add_channel(discord.state.add_guild("Club"), "wargames")
        ann = LoopbackPlayer(discord, channel, "Ann")
        bot = await launcher.start_bot()
        await bot.wait_until_online()
        print((await ann.run_command("help")).text)

It follows Discord's documentation, and has not been compared with Discord itself. It has one
shard, and applies no rate limit unless a fault injects one.
"""
