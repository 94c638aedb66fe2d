"""Compares the messages sent on Discord with the log of each finished match.

It reads neither the outbox nor the stored positions up to which a match has been posted.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from engine.core.random_source import compute_seed_hash
from tests.support.loopback.discord_state import DiscordState
from tests.support.loopback.match_driver import MatchDriver, OrderSummary, parse_turn_number
from tests.support.loopback.messages import LoopbackMessage
from tests.support.loopback.player import LoopbackPlayer
from tests.support.loopback.transcript import GAME_OVER_TURN, MatchTranscript

TRUNCATION_MARKER = "Earlier events are in"


class FindingType(StrEnum):
    LOST = "acknowledged orders lost"
    MISSING = "posts missing"
    DUPLICATED = "posts duplicated"
    OUT_OF_ORDER = "posts out of order"


class AuditFinding(NamedTuple):
    finding_type: FindingType
    evidence: str


def audit_match(
    state: DiscordState,
    driver: MatchDriver,
    transcript: MatchTranscript,
    drafted: list[OrderSummary],
) -> Iterator[AuditFinding]:
    """Yield each defect. `drafted` are the unsent orders just before the match was resigned."""
    stored_orders = Counter([*transcript.list_sent_orders(), *drafted])
    for order in (Counter(driver.acknowledged_orders) - stored_orders).elements():
        yield AuditFinding(FindingType.LOST, str(order))

    # Search every thread, in case two were created for one match.
    thread_posts = _filter_match_posts(
        transcript, (post for thread in state.threads for post in thread.messages)
    )
    yield from _check_event_posts(transcript, [post for post in thread_posts if post.is_silent])
    for player in driver.players:
        pings = [
            post
            for post in thread_posts
            if player.user.id in post.pinged_user_ids and not post.is_silent
        ]
        yield from _check_notifications(
            transcript, player, _filter_match_posts(transcript, player.direct_messages), pings
        )


def _filter_match_posts(
    transcript: MatchTranscript, posts: Iterable[LoopbackMessage]
) -> list[LoopbackMessage]:
    pattern = re.compile(rf"\w+:{transcript.id}\b")
    return [
        post
        for post in posts
        if any(pattern.match(control["custom_id"]) for control in post.controls)
    ]


def _check_event_posts(
    transcript: MatchTranscript, posts: Sequence[LoopbackMessage]
) -> Iterator[AuditFinding]:
    """Check that `posts`, concatenated, equal a spectator's `/log`."""
    for name, marker in (
        ("opening", compute_seed_hash(transcript.seed)),
        ("result", transcript.seed.hex()),
    ):
        if not any(marker in post.text for post in posts):
            yield AuditFinding(FindingType.MISSING, f"the {name}")
    log_lines = transcript.format_public_log()
    posted, next_index, post_keys = [False] * len(log_lines), 0, set()
    for post in posts:
        lines = [line for line in post.text.splitlines() if line in log_lines]
        start_indexes = [
            index
            for index in range(len(log_lines) - len(lines) + 1)
            if log_lines[index : index + len(lines)] == lines
            and not any(posted[index : index + len(lines)])
        ]
        if _get_post_key(post) in post_keys or not start_indexes:
            yield AuditFinding(FindingType.DUPLICATED, post.text)
        elif lines:
            start = next(
                (index for index in start_indexes if index >= next_index), start_indexes[-1]
            )
            if start < next_index:
                yield AuditFinding(FindingType.OUT_OF_ORDER, post.text)
            end = start + len(lines)
            if TRUNCATION_MARKER in post.text:
                start = min(start, next_index)
            posted[start:end], next_index = [True] * (end - start), end
        post_keys.add(_get_post_key(post))
    for was_posted, group in groupby(zip(posted, log_lines, strict=True), key=lambda pair: pair[0]):
        if not was_posted:
            yield AuditFinding(FindingType.MISSING, "\n".join(line for _, line in group))


def _get_post_key(post: LoopbackMessage) -> tuple[str, ...]:
    """Return the text and custom ids. Distinct posts can share text, but not button stamps too."""
    return post.text, *(control["custom_id"] for control in post.controls)


def _check_notifications(
    transcript: MatchTranscript, player: LoopbackPlayer, *destinations: Sequence[LoopbackMessage]
) -> Iterator[AuditFinding]:
    """Check that each hand-over is notified once, by DM or else by a ping."""
    name, sent = player.user.name, Counter[int]()
    for posts in destinations:
        turns = [turn for post in posts if (turn := _parse_notification_turn(post)) is not None]
        sent.update(turns)
        for earlier, later in pairwise(turns):
            if later < earlier:
                yield AuditFinding(
                    FindingType.OUT_OF_ORDER, f"{name} was notified of turn {later} after {earlier}"
                )
    expected = Counter(transcript.list_hand_over_turns(player.user.id))
    for finding_type, wrong_turns in (
        (FindingType.MISSING, expected - sent),
        (FindingType.DUPLICATED, sent - expected),
    ):
        for turn in wrong_turns.elements():
            when = "at the end" if turn == GAME_OVER_TURN else f"in turn {turn}"
            yield AuditFinding(finding_type, f"a notification to {name} {when}")


def _parse_notification_turn(post: LoopbackMessage) -> int | None:
    if "Match over" in post.text:
        return GAME_OVER_TURN
    return parse_turn_number(post.text) if "Your move" in post.text else None
