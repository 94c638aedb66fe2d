"""The Discord adapter: the client, its commands and components, and outbox delivery."""
