"""The pydantic models of a pack: the default forces and the German action odds."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt, field_validator

from engine.core.stored_pack import PackModel
from engine.core.text import join_words, to_slug
from engine.core.validation import Key, KeyNormaliser, StrictModel
from engine.games.solo_chq.value_types import (
    GROUP_COUNT,
    MAX_FIRE_MISSIONS,
    MAX_GROUP_UNITS,
    MAX_NAME_LENGTH,
    MAX_PLAYER_DICE,
    MAX_PLAYER_UNITS,
    GermanAction,
)


def normalise_name(text: str, max_length: int = MAX_NAME_LENGTH) -> str:
    """Return `text` with collapsed whitespace, or raise `ValueError` if it is not a valid name."""
    name = " ".join(text.split())
    if len(name) > max_length or not to_slug(name):
        raise ValueError(
            f"give a name of at most {max_length} characters, with a letter or a digit"
        )
    return name


def _expand_ampersand(value: object) -> object:
    """Replace "&" with "and" in `value`, since the rulebook writes "move & fire"."""
    return value.replace("&", " and ") if isinstance(value, str) else value


def _restrict_actions(*allowed: GermanAction) -> AfterValidator:
    """Return a validator that requires six actions, all in `allowed`."""

    def validate_faces(faces: tuple[GermanAction, ...]) -> tuple[GermanAction, ...]:
        if len(faces) != 6:
            raise ValueError(f"give six actions, one for each face of the die, not {len(faces)}")
        if disallowed := [action for action in faces if action not in allowed]:
            raise ValueError(
                f"{disallowed[0]} cannot be ordered here; use {join_words(allowed, 'or')}"
            )
        return faces

    return AfterValidator(validate_faces)


_MOVE_ACTIONS = (GermanAction.MOVE, GermanAction.DOUBLE_MOVE)
_FIRE_ACTIONS = tuple(action for action in GermanAction if action.includes_fire)

NormalisedText = Annotated[str, AfterValidator(lambda text: " ".join(text.split()))]
ValidName = Annotated[NormalisedText, AfterValidator(normalise_name)]
ActionChart = tuple[Annotated[GermanAction, KeyNormaliser, BeforeValidator(_expand_ampersand)], ...]
"""The action for each face of a D6, starting at 1."""
D6Threshold = Annotated[StrictInt, Field(ge=0, le=6)]
"""The highest D6 roll that succeeds."""


class GroupSpec(StrictModel):
    name: ValidName
    units: tuple[ValidName, ...]

    @field_validator("units")
    @classmethod
    def _validate_unit_count(cls, units: tuple[str, ...]) -> tuple[str, ...]:
        if not 1 <= len(units) <= MAX_GROUP_UNITS:
            raise ValueError(f"give 1 to {MAX_GROUP_UNITS} units, not {len(units)}")
        return units


class GermanForceSpec(StrictModel):
    fire_missions: Annotated[StrictInt, Field(ge=0, le=MAX_FIRE_MISSIONS)]
    groups: tuple[GroupSpec, ...]

    @field_validator("groups")
    @classmethod
    def _validate_group_count(cls, groups: tuple[GroupSpec, ...]) -> tuple[GroupSpec, ...]:
        if len(groups) != GROUP_COUNT:
            raise ValueError(f"give {GROUP_COUNT} command groups, not {len(groups)}")
        return groups


class CommonwealthForceSpec(StrictModel):
    units: Annotated[StrictInt, Field(ge=1, le=MAX_PLAYER_UNITS)]
    command_dice: Annotated[StrictInt, Field(ge=1, le=MAX_PLAYER_DICE)]


class SteadyCharts(StrictModel):
    medium: Annotated[ActionChart, _restrict_actions(*_FIRE_ACTIONS)]
    long: Annotated[ActionChart, _restrict_actions(*_FIRE_ACTIONS)]
    advance: Annotated[ActionChart, _restrict_actions(*_MOVE_ACTIONS)]


class DisruptedCharts(StrictModel):
    medium: Annotated[ActionChart, _restrict_actions(GermanAction.RALLY, *_FIRE_ACTIONS)]
    long: Annotated[ActionChart, _restrict_actions(GermanAction.RALLY, *_FIRE_ACTIONS)]
    advance: Annotated[ActionChart, _restrict_actions(GermanAction.RALLY, *_MOVE_ACTIONS)]


class GermanOdds(StrictModel):
    call_for_fire: D6Threshold
    buy_staff_orders: D6Threshold
    use_staff_order: D6Threshold
    use_wild_die: D6Threshold
    steady: SteadyCharts
    disrupted: DisruptedCharts


class Pack(PackModel):
    game: Key
    name: Annotated[NormalisedText, AfterValidator(lambda name: normalise_name(name, 40))]
    germans: GermanForceSpec
    commonwealth: CommonwealthForceSpec
    odds: GermanOdds

    def __repr__(self) -> str:
        return f"Pack({self.name!r})"
