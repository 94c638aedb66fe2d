"""The text of a `UserError`, with the command hint or timestamp that services leave out."""

from bot.presentation.messages.damage_messages import describe_damage
from bot.presentation.messages.time_formatting import format_timestamp
from bot.services import errors
from bot.services.damage.detection import DamagedMatchError
from bot.services.tournaments.repository import DamagedTournamentError
from engine.core.errors import UserError
from engine.core.text import format_count

_TEMPLATES: dict[type[UserError], str] = {
    errors.CampaignStartedError: "{error} Its organiser can `/campaign admit` you.",
    errors.ErasedCampaignPlayerError: (
        "You left this campaign with `/forget-me`. Its organiser can `/campaign admit` you."
    ),
    errors.OfficialRemovalError: "{error} They can `/campaign leave`.",
    errors.NoPlayerToReplaceError: "{error} To bring someone in, use `/campaign admit`.",
    errors.NotACampaignError: "{error} Start one with `/campaign create`.",
    errors.CampaignHasNoClocksError: "{error} Its organiser can `/campaign cancel` it.",
    errors.CannotResignError: "{error} `/games` shows where it stands.",
    errors.SelfInvitationError: "To play both sides yourself, use `/solitaire`.",
    errors.RematchNotAllowedError: "{error} Try `/play`.",
    errors.RematchStartedError: "{error} `/games` has the link.",
    errors.InvitationNotFoundError: "{error} Make another with `/play`.",
    errors.OpenInvitationLimitError: "{error} Withdraw one, or all of them from `/games`.",
    errors.NotInvitedError: "{error} Start your own with `/play`.",
    errors.NoOpponentError: "{error} Take your time, or `/resign`.",
    errors.AlreadyPausedError: "{error} `/clock` can resume it.",
    errors.OpponentHasTimeError: "{error} `/clock` shows the clocks.",
    errors.NotAPlayerError: "{error} Start your own with `/play`.",
    errors.MatchFinishedError: "{error} Start another with `/play`.",
    errors.SoloUndoError: "To mend a report, press **Correct…** in `/orders`.",
    errors.MatchNotFoundError: "{error} `/games` lists yours.",
    errors.MissingThreadError: "{error} Use `/admin rebuild-thread` first.",
    errors.ErasedEntrantError: (
        "You took part in this tournament before you used `/forget-me`, so you cannot enter it "
        "again."
    ),
    errors.MissingTimeZoneError: "{error} Fill in `time_zone` as well.",
    errors.AbsenceLimitError: "{error} An opponent can also agree to `/pause`.",
    errors.SeatedCampaignSubstituteError: (
        "{error} An official or a former player comes in by `/campaign admit` instead."
    ),
    errors.UnconfirmedRemovalError: (
        "**Removing that player would end the campaign,** which cannot be undone. To play on, "
        "give their force to someone else with `/campaign substitute`."
    ),
}


def format_error(error: UserError) -> str:
    """Return the Discord markdown that reports `error` to the user."""
    match error:
        case DamagedMatchError(record=record):
            return f"Match {record.id} is damaged: {describe_damage(record)}"
        case DamagedTournamentError(is_over=False):
            return f"{error} Someone with Manage Server can end it with `/tournament cancel`."
        case errors.MissingRoleError(role_id=role_id):
            return (
                f"This tournament is for members with the <@&{role_id}> role. Its organiser can "
                "invite you."
            )
        case errors.CooldownError(retry_time=retry_time):
            return f"{error} You can make another {format_timestamp(retry_time)}."
        case errors.CheckInOpenError(missing_count=missing_count, deadline=deadline):
            return (
                f"{format_count(missing_count, 'entrant')} can still check in until "
                f"{format_timestamp(deadline, 'f')}. "
                "It can start sooner only once everyone has checked in."
            )
    return _TEMPLATES.get(type(error), "{error}").format(error=error)
