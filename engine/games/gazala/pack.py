"""The schema of a pack: the map, calendar and tables."""

from typing import Annotated, Self

from pydantic import Field, StrictInt, field_validator, model_validator

from engine.core.stored_pack import PackModel, PackName
from engine.core.text import quote_input, to_slug
from engine.core.validation import Key, KeyNormaliser, StrictModel
from engine.games.gazala.forces import MAX_POINTS_LIMIT, Side, UnitLoss
from engine.games.gazala.zones import ShortName, ZoneKind, ZoneMap

ENCOUNTER = "Encounter"
FREE_FOR_ALL = "Free for All"
ARMOURED_ENCOUNTER = "Armoured Encounter"
SCOUT = "Scout"
RECON = "Recon"

VictoryPoints = Annotated[StrictInt, Field(ge=0, le=20)]
Losses = Annotated[tuple[Annotated[UnitLoss, KeyNormaliser], ...], Field(max_length=6)]
Nationalities = Annotated[tuple[ShortName, ...], Field(min_length=1, max_length=12)]


class AttritionTables(StrictModel):
    """The unit lost on a roll of 1, 2 and so on. A roll beyond the table loses nothing."""

    track: Losses
    minefield: Losses


class MissionTables(StrictModel):
    chart: Annotated[tuple[tuple[ShortName, ShortName], ...], Field(min_length=6, max_length=6)]
    defensive: tuple[ShortName, ...]

    @model_validator(mode="after")
    def _validate_defensive_missions(self) -> Self:
        chart_missions = {to_slug(name) for name in self.names}
        if unknown_names := [
            name for name in self.defensive if to_slug(name) not in chart_missions
        ]:
            raise ValueError(f"defensive: {quote_input(unknown_names[0])} is not on the chart")
        return self

    @property
    def names(self) -> tuple[str, ...]:
        """Every mission that can be played."""
        chart_missions = (name for row in self.chart for name in row)
        return tuple(dict.fromkeys((*chart_missions, ARMOURED_ENCOUNTER, SCOUT, RECON)))


class ScoreTable(StrictModel):
    wins: Annotated[
        tuple[tuple[VictoryPoints, VictoryPoints], ...], Field(min_length=1, max_length=6)
    ]
    """The winner's and the loser's VP, by how many platoons the winner lost."""
    draw: VictoryPoints


class Pack(PackModel):
    game: Key
    name: PackName
    points_limit: Annotated[StrictInt, Field(ge=1, le=MAX_POINTS_LIMIT)]
    dates: Annotated[tuple[ShortName, ...], Field(min_length=1, max_length=24)]
    """One for each turn."""
    axis: Nationalities
    allied: Nationalities
    attrition: AttritionTables
    missions: MissionTables
    scores: ScoreTable
    map: ZoneMap

    def __repr__(self) -> str:
        return f"Pack({self.name!r})"

    @field_validator("axis", "allied")
    @classmethod
    def _validate_distinct_nationalities(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len({to_slug(name) for name in names} - {""}) < len(names):
            raise ValueError("give each nationality once, with a letter or a digit in its name")
        return names

    @model_validator(mode="after")
    def _validate_axis_starts(self) -> Self:
        axis_nationalities = {to_slug(name) for name in self.axis}
        for zone_number, zone in enumerate(self.map.zones, 1):
            if unknown_names := [name for name in zone.starts if name not in axis_nationalities]:
                raise ValueError(
                    f"map.zones[{zone_number}].starts: {quote_input(unknown_names[0])} is not in "
                    "`axis`"
                )
        entries = (
            self.map.zones_by_key[key] for key in self.map.list_zones_of_kind(ZoneKind.ENTRY)
        )
        if not any(axis_nationalities <= set(zone.starts) for zone in entries):
            raise ValueError("map.zones: one entry must have every Axis nationality in `starts`")
        return self

    @property
    def turn_count(self) -> int:
        return len(self.dates)

    def get_nationalities(self, side: Side) -> tuple[str, ...]:
        return self.axis if side is Side.AXIS else self.allied
