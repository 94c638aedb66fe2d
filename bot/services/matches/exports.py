"""Exports a finished match as one JSON file, and verifies such a file."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue, ValidationError

from bot.models.log_entry import EntrySource
from bot.models.match_metadata import InheritedSeed
from bot.services.catalogue import get_initial_state
from bot.services.matches.fork_seeds import bind_seed
from bot.services.matches.match import Match
from bot.services.matches.modes.selection import select_mode
from bot.services.matches.transitions import EndReason
from bot.services.matches.unit_of_work import MAX_SEAT_COUNT
from engine.core import features
from engine.core.errors import InvalidInputError, InvalidStateError, UserError
from engine.core.game import SOLITAIRE, AnyGame, Outcome, Transition, get_start_options
from engine.core.random_source import RandomSource, SeededRandomSource, compute_seed_hash
from engine.core.validation import StrictModel, format_validation_errors

MAX_EXPORT_BYTES = 4 * 1024 * 1024
Hex256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class VerificationError(Exception):
    """An export cannot be read, or does not follow from its seed."""


class ExportedEntry(StrictModel):
    seat: Annotated[int, Field(ge=0, lt=MAX_SEAT_COUNT)] | None
    source: EntrySource
    orders: list[JsonValue]
    events: Annotated[list[JsonValue], Field(min_length=1)]


class ExportedResult(StrictModel):
    winner: int | None
    level: str
    margin: int


class ExportedSeed(StrictModel):
    seed: Hex256
    entry_count: Annotated[int, Field(ge=1)]


class MatchExport(StrictModel):
    format: Literal["sandtable-match/1"]
    game: str
    rules_version: int
    options: list[str]
    players: Annotated[list[str], Field(min_length=1, max_length=MAX_SEAT_COUNT)]
    seed: Hex256
    seed_hash: Hex256
    result: ExportedResult
    log: Annotated[list[ExportedEntry], Field(min_length=1)]
    pack: str
    # Omitted when empty, so that every other match keeps its file and its fingerprint.
    inherited_seeds: list[ExportedSeed] = Field(default=[], exclude_if=lambda seeds: not seeds)

    @property
    def fingerprint(self) -> str:
        """A hash of the whole export except the players' names, which can be erased."""
        document = self.model_dump(mode="json", exclude={"players"})
        return hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()


def build_export(match: Match, pack_source: str) -> MatchExport:
    record, game = match.record, match.game
    outcome = game.get_outcome(match.history.state)
    if outcome is None:
        raise InvalidStateError(
            "A match can be exported once it is over. Until then it holds secrets."
        )
    log = [
        {
            "seat": entry.seat,
            "source": entry.source,
            "orders": json.loads(game.orders.encode_items(entry.orders)),
            "events": json.loads(game.events.encode_items(entry.events)),
        }
        for entry in match.history.entries
    ]
    document = {
        "format": "sandtable-match/1",
        "game": game.key,
        "rules_version": record.rules_version,
        "options": record.config.options,
        "players": [seat.user.name for seat in record.seats],
        "seed": record.seed.hex(),
        "seed_hash": compute_seed_hash(record.seed),
        "result": outcome._asdict(),
        "log": log,
        "pack": pack_source,
        "inherited_seeds": [
            {"seed": inherited.seed, "entry_count": inherited.entry_count}
            for inherited in (record.metadata.origin.seeds if record.metadata.origin else ())
        ],
    }
    return MatchExport.model_validate(document)


def verify_export(
    content: bytes,
    games: Mapping[str, AnyGame],
    posted_hash: str | None = None,
    fingerprint: str | None = None,
) -> MatchExport:
    """Execute every order again from the seed, and require identical events and result."""
    exported = _parse_export(content)
    game = games.get(exported.game)
    if game is None:
        raise VerificationError("game: this Sandtable does not have that game")
    if not 1 <= exported.rules_version <= game.rules_version:
        raise VerificationError(
            f"It was played under rules version {exported.rules_version}, and this Sandtable has "
            f"version {game.rules_version}. Verify it with a release that has those rules."
        )
    if not set(exported.options) <= {*features.get_options(game), SOLITAIRE}:
        raise VerificationError("options: the game has no such option")
    seat_count = len(exported.players)
    if select_mode(game, exported.options).get_fixed_seat_count() not in (None, seat_count):
        raise VerificationError(f"players: the game has {len(game.sides)}")
    if any((entry.seat or 0) >= seat_count for entry in exported.log):
        raise VerificationError("log: it names a seat that nobody holds")
    seed = bytes.fromhex(exported.seed)
    if compute_seed_hash(seed) != exported.seed_hash:
        raise VerificationError("The seed does not match the hash in the file.")
    if posted_hash is not None and posted_hash.strip().lower() != exported.seed_hash:
        raise VerificationError("The seed does not match the hash that was posted.")
    options = get_start_options(game, exported.options, exported.rules_version)
    try:
        state = get_initial_state(game, exported.pack, options)
    except ValueError, RecursionError:
        raise VerificationError("pack: it is not a valid pack") from None
    entry_seeds = _list_entry_seeds(exported)
    for number, (entry, seed) in enumerate(zip(exported.log, entry_seeds, strict=True), 1):
        state = _verify_entry(game, state, entry, number, SeededRandomSource(seed), seat_count)
    if game.get_outcome(state) is None:
        raise VerificationError("The log stops before the match is over.")
    if game.get_outcome(state) != Outcome(**dict(exported.result)):
        raise VerificationError("The result is not the one that the orders lead to.")
    if fingerprint is not None and fingerprint.strip().lower() != exported.fingerprint:
        raise VerificationError(
            "It is a legal match, but not the one whose fingerprint was posted."
        )
    return exported


def _parse_export(content: bytes) -> MatchExport:
    if len(content) > MAX_EXPORT_BYTES:
        raise VerificationError(
            f"It is larger than an export can be ({MAX_EXPORT_BYTES >> 20} MB)."
        )
    try:
        return MatchExport.model_validate_json(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise VerificationError("It is not UTF-8 text.") from None
    except ValidationError as error:
        raise VerificationError(
            f"It is not a whole export. {'; '.join(format_validation_errors(error)[:3])}"
        ) from None


def _list_entry_seeds(exported: MatchExport) -> list[bytes]:
    """Return the seed of each log entry, or raise `VerificationError`."""
    own_seed, entry_count = bytes.fromhex(exported.seed), len(exported.log)
    inherited_seeds = [InheritedSeed(**dict(it)) for it in exported.inherited_seeds]
    if inherited_seeds and bind_seed(own_seed, inherited_seeds) != own_seed:
        raise VerificationError("inherited_seeds: they are not those that the seed commits to")
    seeds: list[bytes] = []
    for inherited in inherited_seeds:
        if not len(seeds) < inherited.entry_count < entry_count:
            raise VerificationError(
                "inherited_seeds: each entry_count must exceed the one before it, and be less "
                f"than the log's {entry_count}"
            )
        seeds += [bytes.fromhex(inherited.seed)] * (inherited.entry_count - len(seeds))
    return seeds + [own_seed] * (entry_count - len(seeds))


def _verify_entry(
    game: AnyGame,
    state: Any,
    entry: ExportedEntry,
    number: int,
    random_source: RandomSource,
    seat_count: int,
) -> Any:
    try:
        orders = game.orders.decode_items(json.dumps(entry.orders))
        recorded_events = game.events.decode_items(json.dumps(entry.events))
    except ValueError, KeyError, TypeError:
        raise VerificationError(
            f"log[{number}]: it holds an order or event that cannot be read"
        ) from None
    if orders and (number == 1 or entry.source is EntrySource.UMPIRE):
        raise VerificationError(f"log[{number}]: the umpire gives no orders")
    try:
        if number == 1:
            events, state = game.start_game(state, random_source)
        else:
            events, state = _replay_entry(
                game, state, entry, orders, recorded_events, random_source, seat_count
            )
    except UserError as error:
        raise VerificationError(f"log[{number}]: the rules refuse it. {error}") from None
    if tuple(events) != recorded_events:
        raise VerificationError(
            f"log[{number}]: the seed and the orders give other events than these"
        )
    return state


def _replay_entry(
    game: AnyGame,
    state: Any,
    entry: ExportedEntry,
    orders: Sequence[Any],
    recorded_events: Sequence[Any],
    random_source: RandomSource,
    seat_count: int,
) -> Transition[Any, Any]:
    if game.get_outcome(state):
        raise InvalidStateError("The match was already over.")
    if entry.source is EntrySource.UMPIRE:
        # Whoever resigns is the loser. Other endings cannot be checked from the log.
        endings = (
            game.terminate_game(state, winner, ending.value)
            for winner in (None, *range(seat_count))
            for ending in EndReason
            if ending is not EndReason.RESIGNATION or {winner, entry.seat} == {0, 1}
        )
        return next(
            (transition for transition in endings if tuple(transition.events) == recorded_events),
            Transition((), state),
        )
    if entry.seat is None or not orders:
        raise InvalidInputError("It has no seat, or no order.")
    events = [
        event
        for event in recorded_events[:1]
        if isinstance(game, features.HasAdjutant) and game.is_adjutant_note(event)
    ]
    for order in orders:
        new_events, state = game.execute_order(state, entry.seat, order, random_source)
        events += new_events
    return Transition(events, state)
