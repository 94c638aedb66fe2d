"""The buttons through which other panels and posts reach packs."""

from bot.models.match_config import MatchConfig
from bot.models.server_pack import PackOwner
from bot.presentation.components import Button
from bot.presentation.messages.message import build_custom_id


def build_packs_button(label: str = "Packs") -> Button:
    """Return the button that opens a manager's pack panel. It is safe on a public post."""
    return Button(label, "packs")


def list_inspect_buttons(
    config: MatchConfig, owner: PackOwner, owner_id: int, label_prefix: str = ""
) -> list[Button]:
    """Return the button that shows the pack of `config`, unless that is the standard one."""
    if config.has_standard_pack:
        return []
    return [Button(f"{label_prefix}See the pack", build_custom_id("pack-view", owner, owner_id))]
