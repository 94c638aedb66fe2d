"""A selection of blocks, as buttons, as menu options and as a short string in an action."""

from collections.abc import Callable, Iterable, Sequence

from bot.presentation.components import Button, ButtonStyle, SelectMenu, SelectOption
from bot.presentation.games.rommels_war.panels.layout import ButtonGroup
from engine.games.rommels_war.blocks import Block, sort_blocks
from engine.games.rommels_war.rules import combat, movement
from engine.games.rommels_war.views import View


class BlockSelector:
    """The selectable blocks. A selection is encoded as a hexadecimal bit mask over them."""

    def __init__(self, view: View, blocks: Iterable[Block]) -> None:
        self._view = view
        self.blocks = sort_blocks(blocks)

    def encode_mask(self, selected: Iterable[Block]) -> str:
        return f"{sum(1 << self.blocks.index(block) for block in selected):x}"

    def decode_mask(self, mask: str) -> list[Block]:
        return [block for index, block in enumerate(self.blocks) if int(mask, 16) >> index & 1]

    def filter_by_ids(self, block_ids: Sequence[str]) -> list[Block]:
        return [block for block in self.blocks if block.id in block_ids]

    def build_options(self, selected: Sequence[Block] = ()) -> list[SelectOption]:
        return [
            SelectOption(block.face.label, block.id, self._describe_block(block), block in selected)
            for block in self.blocks
        ]

    def build_toggles(
        self, selected: Sequence[Block], encode_step: Callable[[str], str], menu: SelectMenu
    ) -> ButtonGroup:
        """Return a button for each block, which adds it to `selected` or removes it.

        `encode_step` takes the new mask and returns the button's action. `menu` is the overflow
        menu, without its options. Its `max_values` also limits the buttons.
        """
        buttons = []
        for block in self.blocks:
            action = encode_step(self.encode_mask({*selected} ^ {block}))
            label = self.format_label(block)
            buttons.append(
                Button(f"✓ {label}", action, ButtonStyle.SUCCESS)
                if block in selected
                else Button(label, action, enabled=len(selected) < menu.max_values)
            )
        return ButtonGroup(buttons, menu._replace(options=self.build_options(selected)))

    def format_label(self, block: Block) -> str:
        """Return the name of `block`, with what distinguishes it from others of the same face."""
        notes = ["disorganized"] * block.disorganized + ["face up"] * block.face_up
        vias = {
            block_id: march.via
            for march, block_ids in self._view.army.assaults
            for block_id in block_ids
        }
        twin_vias = {vias.get(twin.id) for twin in self.blocks if twin.face == block.face}
        if len(twin_vias) > 1 and (via := vias.get(block.id)):
            notes.append(f"via {self._view.board.get_name(via)}")
        return f"{block.face.label} ({', '.join(notes)})" if notes else block.face.label

    def _describe_block(self, block: Block) -> str:
        notes = [f"Speed {block.face.speed}"]
        if block.face.reduced:
            notes.append(f"a loss reduces it to {block.face.reduced}")
        if block.disorganized:
            notes.append("disorganized")
        if block.face_up:
            notes.append("face up")
        for march, block_ids in self._view.army.assaults:
            if block.id in block_ids and march.via:
                notes.append(f"falls back to {self._view.board.get_name(march.via)}")
        return " · ".join(notes)


def build_move_selector(view: View, origin: str) -> BlockSelector:
    return BlockSelector(
        view, (block for block in movement.list_movable_blocks(view) if block.at == origin)
    )


def build_attack_selector(view: View, location: str) -> BlockSelector:
    return BlockSelector(view, combat.list_revealable_blocks(view, location))


def build_defender_selector(view: View) -> BlockSelector:
    return BlockSelector(
        view, (block for block in combat.list_defenders(view) if not block.face_up)
    )
