services:
  sandtable:
    build: .
    # With --park, a bad token waits to be fixed instead of restarting for ever.
    command: ["serve", "--park"]
    restart: unless-stopped
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?copy .env.example to .env and put the bot's token in it}
      SANDTABLE_SERVERS: ${SANDTABLE_SERVERS:-}
      SANDTABLE_WORKERS: ${SANDTABLE_WORKERS:-}
      SANDTABLE_BACKUP_HOURS: ${SANDTABLE_BACKUP_HOURS:-}
      SANDTABLE_BACKUP_COUNT: ${SANDTABLE_BACKUP_COUNT:-}
      SANDTABLE_PACKS: /packs
    volumes:
      - data:/data
      - ./packs:/packs:ro

volumes:
  data:
