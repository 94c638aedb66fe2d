"""Service errors to which `bot.presentation` adds a command hint or a timestamp.

Their messages are plain text.
"""

from engine.core.errors import (
    AuthorizationError,
    IllegalOrderError,
    InvalidInputError,
    InvalidStateError,
    RateLimitError,
)


class CampaignStartedError(InvalidStateError):
    """The campaign no longer accepts players without an admission."""


class ErasedCampaignPlayerError(AuthorizationError):
    """The user held a seat in the campaign before their identity was erased."""


class OfficialRemovalError(InvalidInputError):
    """The player to remove is the campaign's organiser or deputy."""


class NoPlayerToReplaceError(InvalidInputError):
    """The user to replace has no side in the campaign."""


class NotACampaignError(InvalidInputError):
    """The request applies only to a campaign."""


class CampaignHasNoClocksError(InvalidStateError):
    """A campaign can be neither paused nor abandoned."""


class CannotResignError(InvalidStateError):
    """The user cannot resign the damaged match."""


class SelfInvitationError(InvalidInputError):
    """The host and the guest are the same user."""


class RematchNotAllowedError(AuthorizationError):
    """The user is not one of the two players of the finished match."""


class RematchStartedError(InvalidStateError):
    """The match already has a rematch."""


class InvitationNotFoundError(InvalidInputError):
    """No invitation has the given id."""


class OpenInvitationLimitError(RateLimitError):
    """The host has the maximum number of open invitations."""


class NotInvitedError(AuthorizationError):
    """The invitation names another guest."""


class NoOpponentError(InvalidStateError):
    """The request needs the consent of a human opponent."""


class AlreadyPausedError(InvalidStateError):
    """The match to pause is paused."""


class OpponentHasTimeError(InvalidStateError):
    """A win on time was claimed before the opponent's timer expired."""


class NotAPlayerError(AuthorizationError):
    """The user has no seat in the match."""


class MatchFinishedError(InvalidStateError):
    """The request needs a running match."""


class SoloUndoError(IllegalOrderError):
    """A solo match has corrections instead of undo."""


class MatchNotFoundError(InvalidInputError):
    """No match has the given id."""


class MissingThreadError(InvalidStateError):
    """A substitute must be asked in a thread that no longer exists."""


class ErasedEntrantError(AuthorizationError):
    """The user took part in the tournament before their identity was erased."""


class MissingTimeZoneError(InvalidInputError):
    """Quiet hours were set for a user who has no time zone."""


class AbsenceLimitError(RateLimitError):
    """The absence exceeds the days that the user has left."""


class SeatedSubstituteError(InvalidInputError):
    """The substitute already has a seat in the match."""


class SeatedCampaignSubstituteError(SeatedSubstituteError):
    """The substitute is an official or a former player of the campaign."""


class UnconfirmedRemovalError(InvalidStateError):
    """The removal would end the campaign, and has not been confirmed."""


class CooldownError(RateLimitError):
    """The request exceeds a frequency limit until the Unix time `retry_time`."""

    def __init__(self, message: str, retry_time: int) -> None:
        super().__init__(message)
        self.retry_time = retry_time


class CheckInOpenError(InvalidStateError):
    """`missing_count` entrants can still check in until the Unix time `deadline`."""

    def __init__(self, missing_count: int, deadline: int) -> None:
        super().__init__("The tournament cannot start while check-in is open.")
        self.missing_count = missing_count
        self.deadline = deadline


class MissingRoleError(AuthorizationError):
    """A tournament's entrants need the Discord role `role_id`."""

    def __init__(self, role_id: int) -> None:
        super().__init__("This tournament is for members with a role that you do not have.")
        self.role_id = role_id
