"""The idea of each script: which positions it prefers, and where it may move and attack.

Scores are in the points of `PositionEvaluator`, where an ordinary block is worth about four.
"""

from abc import ABC, abstractmethod

from engine.games.rommels_war.blocks import Side
from training.scripted_opponents.position import Position, count_unsupplied_enemies, get_distances

SAFE_PORT_DEFENCE = 30


class Strategy(ABC):
    plans_supply_cuts = False
    """Whether an attack also scores for a supply cut that its success would allow."""

    @abstractmethod
    def score_position(self, position: Position) -> float:
        """Return the bonus for how well `position` suits the idea."""

    def allows_move(self, position: Position, destination: str) -> bool:
        return True

    def allows_attack(self, position: Position, target: str) -> bool:
        return True


class Garrison(Strategy):
    """Holds its base and the port, and attacks only in the last turn.

    The Axis starts without the port. Until the last turn it advances no farther than the port, and
    attacks only on that side of the board.
    """

    def score_position(self, position: Position) -> float:
        board = position.board
        port_stack, base_stack = map(position.stacks.get, (board.port, board.bases[position.side]))
        port_defence = min(port_stack.defence, SAFE_PORT_DEFENCE) if port_stack else 0
        if position.side is Side.AXIS:
            # The Axis has no port supply, so its garrison must not outweigh its supply line.
            return 0.2 * port_defence
        # A besieged port attacks with two blocks only, so the rest wait at the base.
        return 1.5 * port_defence + (0.5 * base_stack.defence if base_stack else 0)

    def allows_move(self, position: Position, destination: str) -> bool:
        if position.is_last_turn:
            return True
        if position.side is Side.ALLIED:
            return destination in (position.board.port, position.board.bases[Side.ALLIED])
        distances = position.board.distance[Side.AXIS]
        return distances[destination] <= distances[position.board.port]

    def allows_attack(self, position: Position, target: str) -> bool:
        return position.is_last_turn or (
            position.side is Side.AXIS and self.allows_move(position, target)
        )


class BaseRush(Strategy):
    """Drives at the enemy base with everything that its own base can spare."""

    def score_position(self, position: Position) -> float:
        board = position.board
        enemy_base = board.bases[position.side.enemy]
        distances = get_distances(board, enemy_base)
        start_distance = distances[board.bases[position.side]]
        progress = sum(
            stack.assault_strength * (1 - distances[location] / start_distance) ** 2
            for location, stack in position.stacks.items()
        )
        defenders = position.enemy_stacks.get(enemy_base)
        return progress - 3 * (defenders.size if defenders else 0)


class SupplyRaider(Strategy):
    """Cuts the enemy's supply line whenever it can, if need be through a weak stack."""

    plans_supply_cuts = True

    def score_position(self, position: Position) -> float:
        return count_unsupplied_enemies(position)
