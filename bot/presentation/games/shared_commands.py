"""The typed commands that several games declare. Discord registers each name only once."""

from bot.presentation.games.features import TypedCommand, TypedOption

MOVE = TypedCommand(
    "Move a group of blocks or a stack of counters",
    {
        "from": TypedOption("Where they are", is_required=True),
        "to": TypedOption("Where they go", is_required=True),
        "blocks": TypedOption(
            "Which ones, such as “tank 4, infantry 3”. Leave it out for all of them"
        ),
    },
)
ATTACK = TypedCommand(
    "Fight a battle. It cannot be undone", {"at": TypedOption("The battle, if you have several")}
)
END_TURN = TypedCommand("Send your moves and end your turn")
