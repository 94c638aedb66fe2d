"""An order panel as plain data, and the effects that its controls can have."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from bot.presentation.rendering.picture import Picture

MAX_MENU_OPTIONS = 25
"""Discord's limit on the options of a select menu."""

HOME_STEP = ""
"""The step that shows the current decision from its start."""

UNDO = "undo"
STANDING_ORDERS = "standing-orders"
TUTORIAL = "tutorial"
STAFF_PLAN = "staff-plan"
UNDO_STAFF_PLAN = "undo-plan"
"""The last of the five actions that shared code handles instead of the game."""

NOT_SENT = "Not sent yet"
HINT_PREFIX = "💡 **Hint:**"


class ButtonStyle(Enum):
    SECONDARY = auto()
    PRIMARY = auto()
    SUCCESS = auto()
    DANGER = auto()
    LINK = auto()
    """The button opens its `action`, which is a URL, and sends no interaction."""


class Button(NamedTuple):
    label: str
    action: str
    style: ButtonStyle = ButtonStyle.SECONDARY
    enabled: bool = True

    @property
    def is_link(self) -> bool:
        return self.style is ButtonStyle.LINK


def build_link_button(label: str, url: str) -> Button:
    return Button(label, url, ButtonStyle.LINK)


def build_radio_button(label: str, action: str, *, is_selected: bool) -> Button:
    """Return one of a row of alternatives. The selected one is marked."""
    if is_selected:
        return Button(f"✓ {label}", action, ButtonStyle.PRIMARY)
    return Button(label, action)


class SelectOption(NamedTuple):
    label: str
    value: str
    description: str | None = None
    is_selected: bool = False


class SelectSource(Enum):
    """What a select menu lists. Discord supplies all but `OPTIONS`, and submits their ids."""

    OPTIONS = auto()
    USERS = auto()
    ROLES = auto()
    TEXT_CHANNELS = auto()


class SelectMenu(NamedTuple):
    placeholder: str
    action: str
    options: Sequence[SelectOption] = ()
    min_values: int = 1
    max_values: int = 1
    source: SelectSource = SelectSource.OPTIONS
    selected_ids: Sequence[int] = ()
    """The Discord ids of the users, roles or channels that are selected at first."""


Row = SelectMenu | Sequence[Button]


class PanelContent(NamedTuple):
    text: str
    rows: Sequence[Row]


class Panel(NamedTuple):
    text: str
    rows: Sequence[Row]
    render: Callable[[], Picture]
    """Rendering costs more than the rest of a panel, so it is deferred until the picture is sent.
    """


class DraftStatus(NamedTuple):
    events: Sequence[Any] = ()
    """The events of the seat's unsent orders."""
    allows_plan: bool = False
    """Whether the match has the staff plan."""
    has_plan: bool = False
    """Whether the draft has an order from a staff plan."""


class Navigate(NamedTuple):
    """Go to another step of the panel. Nothing is stored."""

    step: str


class SubmitOrder(NamedTuple):
    order: Any


class DraftOrders(NamedTuple):
    """Append `orders`, none of which commits, to the draft, and go to `step`."""

    orders: Sequence[Any]
    step: str


class RemoveOrders(NamedTuple):
    """Take `orders` out of the draft, keep the others, and go to `step`."""

    orders: Sequence[Any]
    step: str


class TextInput(NamedTuple):
    """A text field of a modal."""

    label: str
    """At most 45 characters."""
    placeholder: str = ""
    """Shown while it is empty, at most 100 characters."""
    default: str = ""
    max_length: int = 100
    is_multiline: bool = False
    required: bool = True


class Modal(NamedTuple):
    """Open a modal of up to five text inputs.

    Their contents are submitted as the values of `action`.
    """

    title: str
    action: str
    inputs: Sequence[TextInput]
    file_label: str = ""
    """If set, the label of a file input, which follows the text inputs."""


class DraftLines(NamedTuple):
    """Draft an order for each line that can be parsed and executed, and report the others."""

    text: str
    parse: Callable[[Any, str], Any]
    """Takes the view after the earlier lines, and a line. Returns an order or raises `UserError`.
    """


ActionResult = Navigate | SubmitOrder | DraftOrders | RemoveOrders | Modal | DraftLines
