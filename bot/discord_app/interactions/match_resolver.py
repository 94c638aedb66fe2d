"""Resolves which match a command refers to. Ambiguous input is rejected, never guessed."""

import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from discord import app_commands

from bot.discord_app.base_client import Interaction
from bot.discord_app.interactions import name_index
from bot.discord_app.interactions.autocomplete import (
    MAX_CHOICE_COUNT,
    Suggestions,
    build_completer,
    strip_notes,
)
from bot.discord_app.interactions.name_index import (
    MatchFilter,
    NamesById,
    is_campaign,
    read_match_names,
)
from bot.discord_app.interactions.responses import Reply
from bot.discord_app.interactions.user_lookup import get_caller_id, resolve_user_id
from bot.models.match_record import MatchRecord
from bot.presentation.components import SelectMenu
from bot.presentation.messages import match_list
from bot.services.matches.match_view import MatchView
from engine.core.bidi import isolate_text
from engine.core.errors import AuthorizationError, InvalidInputError, InvalidStateError, UserError
from engine.core.text import (
    build_references,
    find_exact_names,
    quote_input,
    resolve_name,
    suggest_names,
)

MATCH_OPTION_HELP = "Which match, if you have several and are not in its thread"
PUBLIC_MATCH_HELP = "A match's number or a player's name: one of yours, or one to watch"
SERVER_MATCH_HELP = "The match's number or a player's name. Leave it out in the match's thread"
MatchName = app_commands.Range[str, 1, 100]

_REFERENCE_PATTERN = re.compile(r"(?:match)?\s*#?\s*(\d+)", re.IGNORECASE)
_MENTION_PATTERN = re.compile(r"<@!?([0-8]?[0-9]{1,18})>")
_LABEL_PATTERN = re.compile(r"\s*match\s*#?(\d+)\b", re.IGNORECASE)


class MatchCommand(NamedTuple):
    """A command whose only option is the match."""

    description: str
    handler: Callable[[Interaction, MatchView], Awaitable[Reply]]
    public: bool = False
    """Whether it accepts any match that the user can spectate."""


class MatchScope(NamedTuple):
    """The matches that a command can name."""

    is_allowed: MatchFilter
    """Whether a match can be named by its number."""
    names: NamesById
    fallbacks: Sequence[Callable[[], Awaitable[NamesById]]] = ()
    """Further names in descending priority. They can be many, so they are read on demand."""


def require_seat(match_view: MatchView) -> None:
    if match_view.seat is None:
        raise AuthorizationError(
            "You are not playing in this match. For one of your own, fill in `match`."
        )


def require_running(match_view: MatchView, *user_ids: int) -> None:
    """Raise a `UserError` if the match is over, or one of `user_ids` has no seat in it."""
    if match_view.outcome:
        raise InvalidStateError("That match is over.")
    if not {user.discord_id for user in match_view.players}.issuperset(user_ids):
        raise InvalidInputError("That person does not play in that match.")


class AmbiguousMatchError(InvalidInputError):
    """Several matches fit the input, so the user must choose one."""

    def __init__(self, match_views: list[MatchView]) -> None:
        lines = "".join(
            f"\n- {match_list.format_match_label(match_view)}" for match_view in match_views[:10]
        )
        ellipsis = "\n- …" if len(match_views) > 10 else ""
        hint = "Fill in `match` from its suggestions, or use its thread."
        super().__init__(f"Which match? {hint}{lines}{ellipsis}")
        self.match_views = match_views

    def build_menu(self, command: str) -> SelectMenu:
        return match_list.build_match_menu(self.match_views, "Pick a match…", command)


def _can_access(interaction: Interaction, record: MatchRecord, *, public: bool) -> bool:
    if any(seat.user.discord_id == interaction.user.id for seat in record.seats):
        return True
    return public and bool(
        name_index.can_view_channel(interaction, record.match_channel.channel_id)
    )


async def _read_own_names(
    interaction: Interaction, include: MatchFilter, *, finished: bool
) -> NamesById:
    ids = await name_index.list_own_matches(interaction, finished=finished)
    return await read_match_names(interaction, ids, include, omit_user=True)


async def _read_finished_names(
    interaction: Interaction, include: MatchFilter, query: str
) -> NamesById:
    """A number competes only with exact names, so most of a long history need not be read."""
    if (parsed := _parse_reference(query)) is None:
        return await _read_own_names(interaction, include, finished=True)
    ids = await name_index.list_own_campaigns(interaction, finished=True, or_name_part=parsed[1])
    return await read_match_names(interaction, ids, include, omit_user=True)


async def _read_campaign_names(interaction: Interaction, *, finished: bool) -> NamesById:
    ids = await name_index.list_own_campaigns(interaction, finished=finished)
    return await read_match_names(interaction, ids, is_campaign, omit_user=True)


async def _read_running_names(interaction: Interaction, include: MatchFilter) -> NamesById:
    ids = await name_index.list_running_matches(interaction)
    return await read_match_names(interaction, ids, include)


async def _build_player_scope(interaction: Interaction, query: str, *, public: bool) -> MatchScope:
    is_allowed = partial(_can_access, interaction, public=public)
    fallbacks: list[Callable[[], Awaitable[NamesById]]] = [
        partial(_read_finished_names, interaction, is_allowed, query)
    ]
    if public:
        fallbacks.append(partial(_read_running_names, interaction, is_allowed))
    return MatchScope(
        is_allowed, await _read_own_names(interaction, is_allowed, finished=False), fallbacks
    )


async def build_campaign_scope(interaction: Interaction) -> MatchScope:
    is_allowed = partial(_can_access, interaction, public=True)
    names = await _read_running_names(
        interaction, lambda record: is_campaign(record) and is_allowed(record)
    )
    names |= await _read_campaign_names(interaction, finished=False)
    return MatchScope(
        is_allowed, names, [partial(_read_campaign_names, interaction, finished=True)]
    )


def _is_in_server(interaction: Interaction, record: MatchRecord) -> bool:
    return record.match_channel.guild_id == interaction.guild_id


async def build_server_scope(interaction: Interaction) -> MatchScope:
    is_allowed = partial(_is_in_server, interaction)
    return MatchScope(is_allowed, await _read_running_names(interaction, is_allowed))


async def build_tournament_scope(interaction: Interaction) -> MatchScope:
    """Return the games of visible tournaments. Those of unfinished tournaments have priority."""
    is_allowed = partial(_is_in_server, interaction)
    tournaments, unfinished = await name_index.read_tournament_names(interaction)

    async def read_names(tournament_ids: Sequence[int]) -> NamesById:
        ids = await name_index.list_tournament_matches(interaction, tournament_ids)
        return await read_match_names(interaction, ids, is_allowed)

    finished = [id for id in tournaments if id not in unfinished]
    return MatchScope(is_allowed, await read_names(unfinished), [partial(read_names, finished)])


async def _find_by_number(
    interaction: Interaction, scope: MatchScope, parsed: re.Match[str] | None
) -> list[int] | None:
    """Return the allowed match with the `parsed` number, if any. None means no number was typed."""
    if parsed is None:
        return None
    record = await name_index.get_match_record(interaction, int(parsed[1]))
    return [record.id] if record and scope.is_allowed(record) else []


def _parse_reference(query: str) -> re.Match[str] | None:
    return _REFERENCE_PATTERN.fullmatch(strip_notes(query).strip())


async def _find_by_player(
    interaction: Interaction, scope: MatchScope, discord_id: int
) -> list[int]:
    """Return the allowed running matches of the user with `discord_id`."""
    search = interaction.client.services.search
    ids = await search.list_user_matches(
        await resolve_user_id(interaction, discord_id), finished=False
    )
    return [record.id for record in await search.list_records(ids) if scope.is_allowed(record)]


async def _find_matches(interaction: Interaction, scope: MatchScope, query: str) -> list[int]:
    if mention := _MENTION_PATTERN.fullmatch(query.strip()):
        return await _find_by_player(interaction, scope, int(mention[1]))
    by_id = await _find_by_number(interaction, scope, _parse_reference(query))
    # A bare number of a match outside `scope.names` competes with the fallbacks' names too.
    is_unambiguous = by_id and (by_id[0] in scope.names or not query.strip().isdecimal())
    groups = [scope.names]
    if not (is_unambiguous or find_exact_names(query, scope.names)):
        groups += [await read_names() for read_names in scope.fallbacks]
    resolved_ids = resolve_name(query, *groups, by_id=by_id)
    return (
        resolved_ids or await _find_by_number(interaction, scope, _LABEL_PATTERN.match(query)) or []
    )


async def _load_match_views(
    ids: Sequence[int], load_view: Callable[[int], Awaitable[MatchView]]
) -> list[MatchView]:
    match_views = []
    for match_id in ids[:MAX_CHOICE_COUNT]:
        with suppress(UserError):  # One match that cannot be loaded must not hide the others.
            match_views.append(await load_view(match_id))
    return match_views


async def _require_single_match(
    ids: Sequence[int], load_view: Callable[[int], Awaitable[MatchView]]
) -> MatchView:
    if len(ids) == 1:
        return await load_view(ids[0])
    if match_views := await _load_match_views(ids, load_view):
        raise AmbiguousMatchError(match_views)
    numbers = ", ".join(map(str, ids[:MAX_CHOICE_COUNT]))
    raise InvalidInputError(
        f"Which match? These are all damaged: {numbers}. Fill in `match` with one."
    )


def _get_loader(interaction: Interaction) -> Callable[[int], Awaitable[MatchView]]:
    async def load_view(match_id: int) -> MatchView:
        return await interaction.client.services.gameplay.get_user_view(
            match_id, await get_caller_id(interaction)
        )

    return load_view


async def _find_default_matches(
    interaction: Interaction, *, campaigns_only: bool = False
) -> list[int]:
    """Return this thread's match, else the user's running ones, else their finished ones."""
    if thread_match_id := await interaction.client.services.gameplay.find_match_in_thread(
        interaction.channel_id or 0
    ):
        return [thread_match_id]
    list_ids = name_index.list_own_campaigns if campaigns_only else name_index.list_own_matches
    for finished in (False, True):
        if ids := await list_ids(interaction, finished=finished):
            return ids
    return []


async def resolve_match(
    interaction: Interaction, query: str | None, *, public: bool = False
) -> MatchView:
    """Return the match that `query` names, else this thread's, else the user's only running one."""
    if query is None:
        if not (ids := await _find_default_matches(interaction)):
            raise InvalidStateError("You have no match. Start one with `/play`.")
    else:
        scope = await _build_player_scope(interaction, query, public=public)
        if not (ids := await _find_matches(interaction, scope, query)):
            raise InvalidInputError(
                f"You have no match called {quote_input(query)}, of your own or to watch. "
                "`/games` lists both."
                if public
                else f"You have no match called {quote_input(query)}. `/games` lists yours."
            )
    return await _require_single_match(ids, _get_loader(interaction))


async def get_selected_match(interaction: Interaction, match_id: int, *, public: bool) -> MatchView:
    """Return the match selected in a menu, whose value is never parsed as a name."""
    record = await name_index.get_match_record(interaction, match_id)
    if record is None or not _can_access(interaction, record, public=public):
        raise InvalidInputError(
            f"You have no match called {quote_input(str(match_id))}. `/games` lists yours."
        )
    return await _get_loader(interaction)(match_id)


async def resolve_campaign(interaction: Interaction, query: str | None) -> MatchView:
    """Return the campaign that `query` names, else this thread's, else the user's only one."""
    if query is None:
        ids = await _find_default_matches(interaction, campaigns_only=True)
    else:
        ids = await _find_matches(interaction, await build_campaign_scope(interaction), query)
    if not ids:
        raise InvalidInputError("I found no such campaign. Use its thread, or pick one in `match`.")
    match_view = await _require_single_match(ids, _get_loader(interaction))
    match_view.mode.require_teams()
    return match_view


async def resolve_server_match(
    interaction: Interaction,
    query: str | None,
    build_scope: Callable[[Interaction], Awaitable[MatchScope]] = build_server_scope,
) -> MatchView:
    """Return the public view of the match that `query` names, or else of this thread's."""
    services = interaction.client.services
    if query:
        if not (ids := await _find_matches(interaction, await build_scope(interaction), query)):
            raise InvalidInputError("This server has no such match.")
    elif thread_match_id := await services.gameplay.find_match_in_thread(
        interaction.channel_id or 0
    ):
        ids = [thread_match_id]
    else:
        raise InvalidInputError("Fill in `match` with a match's number, or use this in its thread.")
    return await _require_single_match(
        ids,
        lambda match_id: services.moderation.get_public_view(match_id, interaction.guild_id or 0),
    )


async def _find_suggestions(
    interaction: Interaction, scope: MatchScope, query: str
) -> tuple[dict[int, str], NamesById]:
    """Return the unambiguous value of each match to suggest, and the names that were searched."""
    by_id = await _find_by_number(interaction, scope, _parse_reference(query))
    names = scope.names
    for read_names in scope.fallbacks:
        if suggest_names(query, names, by_id):
            break
        names = await read_names()
    ids = suggest_names(query, names, by_id)[:MAX_CHOICE_COUNT]
    return build_references("Match ", ids, scope.names), names


async def suggest_in_scope(interaction: Interaction, scope: MatchScope, query: str) -> Suggestions:
    references, _ = await _find_suggestions(interaction, scope, query)
    names = await read_match_names(interaction, references, lambda _: True, labels_only=True)
    return {value: _join_names(names[match_id]) for match_id, value in references.items()}


def _join_names(names: Sequence[str]) -> str:
    return (" v " if len(names) == 2 else ", ").join(map(isolate_text, names))


@build_completer
async def suggest_campaign(interaction: Interaction, query: str) -> Suggestions:
    scope = await build_campaign_scope(interaction)
    references, names = await _find_suggestions(interaction, scope, query)
    return {value: isolate_text(names[id][0]) for id, value in references.items() if id in names}


@build_completer
async def suggest_match(interaction: Interaction, query: str) -> Suggestions:
    scope = await _build_player_scope(interaction, query, public=False)
    return await _suggest_with_status(interaction, scope, query)


@build_completer
async def suggest_public_match(interaction: Interaction, query: str) -> Suggestions:
    """Suggest the user's matches, and then the running ones that they can spectate."""
    suggestions = await _suggest_with_status(
        interaction, await _build_player_scope(interaction, query, public=False), query
    )
    if len(suggestions) >= MAX_CHOICE_COUNT:
        return suggestions

    def is_spectated(record: MatchRecord) -> bool:
        return _can_access(interaction, record, public=True) and not _can_access(
            interaction, record, public=False
        )

    scope = MatchScope(is_spectated, await _read_running_names(interaction, is_spectated))
    return {**suggestions, **await suggest_in_scope(interaction, scope, query)}


async def _suggest_with_status(
    interaction: Interaction, scope: MatchScope, query: str
) -> Suggestions:
    references, _ = await _find_suggestions(interaction, scope, query)
    match_views = await _load_match_views(list(references), _get_loader(interaction))
    # The status comes first, since a long note is truncated.
    return {
        references[match_view.match_id]: f"{match_list.format_turn_status(match_view)} "
        f"{match_list.describe_match(match_view, plain=True)}"
        for match_view in match_views
    }
