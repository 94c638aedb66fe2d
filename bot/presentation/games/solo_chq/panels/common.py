"""Parts shared by every step of the panel."""

from bot.presentation.components import HOME_STEP, Button
from bot.presentation.games.solo_chq.rendering.board import render_board
from bot.presentation.panel_builder import PanelBuilder

BACK_BUTTON = Button("Back", HOME_STEP)

build_board_panel = PanelBuilder(render_board)
