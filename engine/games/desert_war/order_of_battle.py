"""The pack models that validate one side's order of battle."""

import re
import unicodedata
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictInt,
    StringConstraints,
    model_validator,
)

from engine.core.text import to_slug
from engine.core.validation import KeyNormaliser, StrictModel
from engine.games.desert_war.scenario import MAX_TURNS
from engine.games.desert_war.units import Nation, Side, Unit, UnitKind

MAX_HEADQUARTERS = 4
MAX_DUMPS = 6


def _validate_characters(text: str) -> str:
    if not re.fullmatch(r"[^\W_]([^\W_]|[ .'’/-])*", text):
        raise ValueError("use letters, digits, and after the first also spaces and . ' / -")
    return text


def _normalise_text(value: object) -> object:
    return (
        unicodedata.normalize("NFC", " ".join(value.split())) if isinstance(value, str) else value
    )


UnitName = Annotated[
    str,
    Field(max_length=28),
    BeforeValidator(_normalise_text),
    AfterValidator(_validate_characters),
]
UnitLabel = Annotated[
    str, Field(max_length=5), BeforeValidator(_normalise_text), AfterValidator(_validate_characters)
]
LocationName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]
"""A place's name or alias, or a hex number."""
TurnNumber = Annotated[StrictInt, Field(ge=1, le=MAX_TURNS)]
CombatFactor = Annotated[StrictInt, Field(ge=0, le=20)]
MoveFactor = Annotated[StrictInt, Field(ge=1, le=20)]


def _reject_dump_kind(kind: UnitKind) -> UnitKind:
    if kind is UnitKind.DUMP:
        raise ValueError("dumps are not listed here; use dumps and most_dumps")
    return kind


class UnitConfig(StrictModel):
    name: UnitName
    label: UnitLabel
    aliases: Annotated[tuple[UnitName, ...], Field(max_length=8)] = ()
    kind: Annotated[UnitKind, KeyNormaliser, AfterValidator(_reject_dump_kind)]
    nation: Annotated[Nation, KeyNormaliser]
    factors: tuple[CombatFactor, CombatFactor, MoveFactor]
    at: LocationName | None = None
    turn: TurnNumber | None = None

    @model_validator(mode="after")
    def _validate_consistency(self) -> Self:
        if (self.at is None) == (self.turn is None):
            raise ValueError("give either at, to set it up, or turn, for it to arrive")
        if self.kind is UnitKind.HEADQUARTERS and any(self.factors[:2]):
            raise ValueError("factors: a headquarters has an attack and a defence of 0")
        if self.kind is not UnitKind.HEADQUARTERS and not all(self.factors):
            raise ValueError("factors: a formation has an attack and a defence of at least 1")
        return self


class ForceConfig(StrictModel):
    base: LocationName
    supply_range: Annotated[StrictInt, Field(ge=1, le=10)]
    most_dumps: Annotated[StrictInt, Field(ge=1, le=MAX_DUMPS)]
    dump_move: MoveFactor
    dumps: Annotated[tuple[LocationName, ...], Field(max_length=MAX_DUMPS)] = ()
    """Where dumps are set up."""
    units: Annotated[tuple[UnitConfig, ...], Field(min_length=1, max_length=60)]

    @model_validator(mode="after")
    def _validate_limits_and_names(self) -> Self:
        if len(self.dumps) > self.most_dumps:
            raise ValueError(f"dumps: most_dumps allows only {self.most_dumps}")
        if sum(unit.kind is UnitKind.HEADQUARTERS for unit in self.units) > MAX_HEADQUARTERS:
            raise ValueError(f"units: a side has at most {MAX_HEADQUARTERS} headquarters")
        used_names: set[str] = set()
        for unit, _, field in reversed(self.build_counters(Side.AXIS)):
            spellings = {
                to_slug(name).replace("-", "") for name in (unit.name, unit.label, *unit.aliases)
            }
            if duplicates := spellings & used_names:
                raise ValueError(f"{field}: another counter is also called {min(duplicates)}")
            used_names |= spellings
        return self

    def build_counters(self, side: Side) -> list[tuple[Unit, str | None, str]]:
        """Return each counter with its set-up location and its field path for error messages."""
        units = [
            (_build_unit(side, config), config.at, f"units[{ordinal}]")
            for ordinal, config in enumerate(self.units, 1)
        ]
        dump_locations = dict(enumerate(self.dumps, 1))
        dumps = [
            (self._build_dump(side, ordinal), dump_locations.get(ordinal), f"dumps[{ordinal}]")
            for ordinal in range(1, self.most_dumps + 1)
        ]
        return units + dumps

    def _build_dump(self, side: Side, ordinal: int) -> Unit:
        name, nation = f"Dump {ordinal}", self.units[0].nation
        return Unit(
            f"{side}-dump-{ordinal}",
            name,
            f"D{ordinal}",
            (),
            side,
            UnitKind.DUMP,
            nation,
            0,
            0,
            self.dump_move,
        )


def _build_unit(side: Side, config: UnitConfig) -> Unit:
    attributes = config.name, config.label, config.aliases, side, config.kind, config.nation
    return Unit(
        f"{side}-{to_slug(config.label)}",
        *attributes,
        *config.factors,
        arrival_turn=config.turn or 0,
    )
