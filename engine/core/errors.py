"""Errors whose message is written for the user."""


class UserError(Exception):
    """A request cannot be executed. The message is for the user: the cause, and what would work."""


class InvalidInputError(UserError):
    """The input is malformed, out of range, ambiguous, or names something that does not exist."""


class IllegalOrderError(UserError):
    """The game's rules forbid the order in this position."""


class InvalidStateError(UserError):
    """The match, tournament or server is not in a state that allows the request."""


class AuthorizationError(UserError):
    """The user or the bot lacks the role or the permission that the request needs."""


class RateLimitError(UserError):
    """The request exceeds a limit on frequency or on a number of open items."""
