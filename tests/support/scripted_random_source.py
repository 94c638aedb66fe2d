"""A random source that draws the blocks, cards and dice that a test specifies."""

from engine.games.rommels_war.blocks import Side
from tests.support.rommels_war.positions import PACK


class ScriptedRandomSource:
    """A draw that is not scripted returns the first remaining block or card."""

    def __init__(self):
        self._scripted_indexes = {}

    def __call__(self, seed):
        return self

    def draw_index(self, stream, counter, option_count):
        return self._scripted_indexes.get((stream, counter), 0)

    def script_draws(self, side, labels, *, mulligan="", cards=()):
        """`labels` are the opening draw and then the reinforcements, separated by commas."""
        force = PACK.get_force(Side(side))
        pool = [block.face.label for block, turn in PACK.list_blocks(Side(side)) if turn is None]
        labels, opening_count = labels.split(", "), len(force.start)
        self._script_blocks(f"{side}/blocks", pool, labels[:opening_count])
        if mulligan:
            self._script_blocks(f"{side}/mulligan", pool, mulligan.split(", "))
            pool += labels[:opening_count]
        self._script_blocks(f"{side}/blocks", pool, labels[opening_count:])
        deck = list(force.cards)
        for turn, card in enumerate(cards, 1):
            self._scripted_indexes[f"{side}/cards", turn] = deck.index(card)
            deck.remove(card)
        return self

    def script_dice(self, side, *dice):
        """Script the battle dice of `side` in The Desert War."""
        return self.script_stream(f"{side}/battle", *dice)

    def script_stream(self, stream, *dice):
        for counter, die in enumerate(dice):
            self._scripted_indexes[stream, counter] = die - 1
        return self

    def _script_blocks(self, stream, pool, labels):
        for label in labels:
            self._scripted_indexes[stream, len(pool)] = pool.index(label)
            pool.remove(label)
