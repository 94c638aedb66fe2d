"""The visible state, which is the same for every audience, and the reports that are legal now."""

from itertools import pairwise

from engine.core.game import Audience
from engine.core.record import Record
from engine.games.solo_chq import events as e
from engine.games.solo_chq.state import BattlePhase, Blind, PublicState, State
from engine.games.solo_chq.value_types import GROUP_COUNT, PLAYER_SEAT, CommandGroup, Side


class View(Record, frozen=True):
    public_state: PublicState
    is_player: bool
    """Whether this is the player's view."""
    tokens: tuple[int, ...] = ()
    """The token of each blind. Empty except in a full view."""

    def get_known_group(self, blind: Blind) -> CommandGroup | None:
        """Return the group of `blind`, or None if this view shows none."""
        return (
            get_token_group(self.public_state, self.tokens[blind.number - 1])
            if self.tokens
            else blind.group
        )

    @property
    def can_report(self) -> bool:
        """Whether reports and corrections are accepted: during a turn and between turns."""
        return self.is_player and self.public_state.phase in (BattlePhase.ROLL, BattlePhase.TURN)

    @property
    def reportable_blinds(self) -> tuple[Blind, ...]:
        """The blinds whose range or sector can be reported."""
        return self.public_state.blinds_on_table if self.can_report else ()

    @property
    def spottable_blinds(self) -> tuple[Blind, ...]:
        return tuple(blind for blind in self.reportable_blinds if blind.hidden)

    @property
    def provokable_blinds(self) -> tuple[Blind, ...]:
        return self.reportable_blinds if self.public_state.phase is BattlePhase.TURN else ()

    @property
    def disruptable_groups(self) -> tuple[Blind, ...]:
        """The revealed groups, including destroyed ones, since a loss can be corrected."""
        return tuple(blind for blind in self.public_state.blinds if blind.group and self.can_report)

    @property
    def can_report_loss(self) -> bool:
        return self.can_report and self.public_state.own.lost_count < self.public_state.own.units

    @property
    def can_retract_loss(self) -> bool:
        return self.can_report and self.public_state.own.lost_count > 0

    @property
    def can_correct_dice(self) -> bool:
        """Whether the dice were reported by the player, who has not yet requested a
        German chain.
        """
        command = self.public_state.command
        if not (self.is_player and command and command.initiative):
            return False
        germans_went_first = any(
            isinstance(event, e.InitiativeSettled) and event.first is Side.AXIS
            for event in self.public_state.chronicle
        )
        return (
            not command.initiative.own.dice
            and _count_effective_chains(self.public_state.chronicle) <= germans_went_first
        )

    @property
    def germans_have_dice(self) -> bool:
        """Whether the turn continues with `NextChain`, instead of `EndTurn`."""
        return bool(self.public_state.command and self.public_state.command.dice_left)

    @property
    def latest_chain_events(self) -> tuple[e.Event, ...]:
        """The events from the latest German chain onwards, or the whole turn's if there is none."""
        events = self.public_state.chronicle
        # Chains with nothing to activate are played automatically, and must not hide the last
        # orders.
        searched = (
            events
            if self.public_state.unactivated_blinds
            else events[: _find_last_index(e.Ordered, events)]
        )
        return events[_find_last_index(e.ChainDrawn, searched) :]


def is_auto_played(next_event: e.Event | None) -> bool:
    """Return whether a chain had nothing to activate, given the event after its `ChainDrawn`."""
    unrolled = isinstance(next_event, e.StaffBought) and next_event.roll is None
    return unrolled or isinstance(next_event, e.DiceLapsed)


def _count_effective_chains(events: tuple[e.Event, ...]) -> int:
    """Return the number of chains in `events` that had something to activate."""
    return sum(
        isinstance(event, e.ChainDrawn) and not is_auto_played(next_event)
        for event, next_event in pairwise(events)
    )


def _find_last_index(event_type: type, events: tuple[e.Event, ...]) -> int:
    """Return the index of the last `event_type` in `events`, or 0 if there is none."""
    return max(
        (index for index, event in enumerate(events) if isinstance(event, event_type)), default=0
    )


def get_token_group(public_state: PublicState, token: int) -> CommandGroup | None:
    """Return the group that `token` represents, or None for a dummy."""
    return public_state.force[token - 1] if token <= GROUP_COUNT else None


def get_view(state: State, audience: Audience) -> View:
    return View(state.public_state, audience == PLAYER_SEAT)


def get_full_view(state: State, audience: Audience) -> View:
    return View(state.public_state, audience == PLAYER_SEAT, state.tokens)


def redact_event(event: e.Event, view: View) -> e.Event:
    return e.Shuffled(()) if isinstance(event, e.Shuffled) else event
