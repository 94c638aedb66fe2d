"""The Discord bot, its storage and its command line."""
