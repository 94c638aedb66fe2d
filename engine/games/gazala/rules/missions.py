"""Lookups in the mission selector chart (rule E.4)."""

from engine.core.record import Record
from engine.core.text import to_slug
from engine.games.gazala.battles import Battle, BattleStage, ChartShift
from engine.games.gazala.forces import CompanyType, Side
from engine.games.gazala.pack import ARMOURED_ENCOUNTER, ENCOUNTER, FREE_FOR_ALL, RECON, SCOUT
from engine.games.gazala.state import PublicState

COLUMN_SHIFT_COST = 1


class ShiftOption(Record, frozen=True):
    shift: ChartShift
    row: int
    column: int
    cost: int
    mission: str


def get_mission(public_state: PublicState, battle: Battle) -> str:
    """Return the final mission of `battle`, or else the one at its current chart cell."""
    return battle.mission or _get_chart_mission(public_state, battle, battle.row, battle.column)


def get_electable_mission(public_state: PublicState, battle: Battle) -> str | None:
    """Return the mission that a recon attacker may play instead of the chart's, if any."""
    if battle.attacker.company.arm is not CompanyType.RECON:
        return None
    missions = public_state.pack.missions
    chart_mission = to_slug(missions.chart[battle.row][battle.column])
    if chart_mission in (to_slug(FREE_FOR_ALL), to_slug(ENCOUNTER)):
        return SCOUT
    return RECON if chart_mission in map(to_slug, missions.defensive) else None


def list_shift_options(public_state: PublicState, battle: Battle, side: Side) -> list[ShiftOption]:
    """Return the adjustments available to `side`, starting with the pass."""
    if (
        battle.stage is not BattleStage.ADJUST
        or battle.get_combatant(side) not in battle.pending_adjusters
    ):
        return []
    row, column = battle.row, battle.column
    cells = [(ChartShift.PASS, row, column, 0)]
    if battle.leader is side:
        cells += [(ChartShift.UP, row - 1, column, 0), (ChartShift.DOWN, row + 1, column, 0)]
    if public_state.compute_vp(side) >= COLUMN_SHIFT_COST:
        cells.append((ChartShift.ACROSS, row, 1 - column, COLUMN_SHIFT_COST))
    return [
        ShiftOption(
            shift,
            to_row,
            to_column,
            cost,
            _get_chart_mission(public_state, battle, to_row, to_column),
        )
        for shift, to_row, to_column, cost in cells
        if 0 <= to_row < len(public_state.pack.missions.chart)
    ]


def _get_chart_mission(public_state: PublicState, battle: Battle, row: int, column: int) -> str:
    name = public_state.pack.missions.chart[row][column]
    are_both_armoured = all(
        combatant.company.arm is CompanyType.ARMOURED for combatant in battle.combatants
    )
    return ARMOURED_ENCOUNTER if are_both_armoured and to_slug(name) == to_slug(ENCOUNTER) else name
