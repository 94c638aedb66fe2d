"""Set-up: both forces, the token shuffle and the blinds' sectors."""

from engine.core.errors import InvalidInputError
from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.event_recorder import SoloChqRecorder
from engine.games.solo_chq.pack import normalise_name
from engine.games.solo_chq.value_types import (
    BLIND_COUNT,
    GROUP_COUNT,
    MAX_FIRE_MISSIONS,
    MAX_GROUP_UNITS,
    MAX_PLAYER_DICE,
    MAX_PLAYER_UNITS,
    CommandGroup,
    Sector,
)


def set_german_force(recorder: SoloChqRecorder, order: o.Muster) -> None:
    if len(order.force) != GROUP_COUNT:
        raise InvalidInputError(
            f"The Germans need exactly {GROUP_COUNT} command groups, not {len(order.force)}."
        )
    fire_missions = (
        recorder.public_state.fire_missions if order.fire_missions is None else order.fire_missions
    )
    if not 0 <= fire_missions <= MAX_FIRE_MISSIONS:
        raise InvalidInputError(f"Give the Germans 0 to {MAX_FIRE_MISSIONS} fire missions a turn.")
    force = tuple(_normalise_group(number, group) for number, group in enumerate(order.force, 1))
    recorder.record_event(e.Mustered(force, fire_missions))


def _normalise_group(number: int, group: CommandGroup) -> CommandGroup:
    if not 1 <= len(group.units) <= MAX_GROUP_UNITS:
        raise InvalidInputError(
            f"Group {number} has {len(group.units)} units. Give it 1 to {MAX_GROUP_UNITS}."
        )
    try:
        return CommandGroup(normalise_name(group.name), tuple(map(normalise_name, group.units)))
    except ValueError as error:
        raise InvalidInputError(f"For group {number} and each of its units, {error}.") from None


def set_player_force(recorder: SoloChqRecorder, order: o.Count) -> None:
    min_units = max(recorder.public_state.own.lost_count, 1)
    if not min_units <= order.units <= MAX_PLAYER_UNITS:
        raise InvalidInputError(
            f"Give the Commonwealth {min_units} to {MAX_PLAYER_UNITS} units, "
            "counting reserves and any that are lost."
        )
    if not 1 <= order.dice <= MAX_PLAYER_DICE:
        raise InvalidInputError(f"Give the Commonwealth 1 to {MAX_PLAYER_DICE} command dice.")
    recorder.record_event(e.Counted(order.units, order.dice))


def deploy_blinds(recorder: SoloChqRecorder, order: o.Deploy) -> None:
    undrawn_tokens = list(range(1, BLIND_COUNT + 1))
    tokens = [
        undrawn_tokens.pop(recorder.roll_die("shuffle", len(undrawn_tokens)).die - 1)
        for _ in range(BLIND_COUNT)
    ]
    recorder.record_event(e.Shuffled(tuple(tokens)))
    rolls = tuple(recorder.roll_die("deployment", len(Sector)) for _ in range(BLIND_COUNT))
    recorder.record_event(e.Deployed(rolls, tuple(list(Sector)[roll.die - 1] for roll in rolls)))
