"""The encoding of panel actions and steps. Posted controls hold it, so it must not change."""

SEPARATOR = "."


def encode_action(*parts: object) -> str:
    """Return an action or step from `parts`: its name, then its arguments."""
    return SEPARATOR.join(map(str, parts))


def decode_action(action: str) -> list[str]:
    """Return the name and the arguments of an `action` or step from `encode_action`."""
    return action.split(SEPARATOR)
