"""The optional protocols of a presenter. A presenter inherits from those that it implements."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from bot.presentation.components import ActionResult, DraftStatus, Panel, PanelContent
from bot.presentation.games.presenter import Fields, Presenter
from bot.presentation.identity_cache import cache_by_identity
from bot.presentation.rendering.picture import Picture
from bot.services.tutorial import Lesson


class StandingOrdersEditor(NamedTuple):
    """The panel in which a game's standing orders are set."""

    guide: str
    """What they are, for a player's first DM."""
    panel: Callable[[Any, tuple[Any, ...], str], PanelContent]
    """From a view, the standing orders and a step, to that step of the panel."""
    amend: Callable[[tuple[Any, ...], str, Sequence[str]], tuple[tuple[Any, ...], str]]
    """From the orders, a control's action and its values, to the new orders and the next step."""


class TypedOption(NamedTuple):
    """An option of a typed command: a string, or a boolean if `is_flag` is true."""

    help_text: str
    is_required: bool = False
    is_flag: bool = False


class TypedCommand(NamedTuple):
    """A slash command that gives an order. Games that declare the same name share one command."""

    description: str
    options: Mapping[str, TypedOption] = {}

    def with_options(self, options: Mapping[str, TypedOption]) -> TypedCommand:
        """Return a copy that has `options` after its own."""
        return self._replace(options={**self.options, **options})


@runtime_checkable
class HasTypedCommands(Protocol):
    commands: Mapping[str, TypedCommand]

    def parse_command(self, view: Any, command: str, fields: Fields) -> ActionResult:
        """Return the effect of a typed order, or raise a `UserError` if it cannot be parsed."""


@runtime_checkable
class HasAutocomplete(Protocol):
    def suggest_values(
        self, view: Any, command: str, field: str, fields: Fields
    ) -> Mapping[str, str]:
        """Return completions for `field` of a typed order, each with a note that may be empty."""


@runtime_checkable
class HasStandingOrders(Protocol):
    """For a game that implements `HasAdjutant`."""

    adjutant: StandingOrdersEditor


@runtime_checkable
class HasDraftPanel(Protocol):
    """For a game that implements `HasStaffPlan`."""

    def build_draft_panel(self, view: Any, step: str, draft: DraftStatus) -> Panel:
        """Return what `build_panel` does, with the controls that `draft` allows."""


@runtime_checkable
class HasOrderDisplay(Protocol):
    """For a game that implements `HasCoach`. Each method takes the view before the orders."""

    def format_orders(self, view: Any, orders: Sequence[Any]) -> list[str]:
        """Return one imperative sentence for each of `orders`."""

    def summarise_orders(self, view: Any, orders: Sequence[Any]) -> str:
        """Return a short phrase that identifies `orders`, such as "attacking Tobruk"."""

    def render_orders(self, view: Any, orders: Sequence[Any]) -> Picture:
        """Return the board with a numbered arrow for each move of `orders`."""


@runtime_checkable
class HasHintPanel(HasOrderDisplay, Protocol):
    """For a game that implements `HasHints`."""

    def build_hint_step(self, view: Any, order: Any, *, can_undo: bool) -> Panel:
        """Return the usual step for `order`, which commits, with a line that suggests it."""


@runtime_checkable
class HasSolitaire(Protocol):
    solitaire: str
    """What playing both sides is like, for the match's first post."""


@runtime_checkable
class HasTutorial(Protocol):
    lessons: Sequence[Lesson]


@runtime_checkable
class HasLayers(Protocol):
    layers: Mapping[str, str]
    """What can be drawn over the board on request, each with its button's label."""

    def render_layer(self, view: Any, layer: str) -> Picture:
        """Return the board with `layer`, a key of `layers`, drawn over it."""


@runtime_checkable
class HasBriefing(Protocol):
    def format_briefing(self, view: Any) -> list[str]:
        """Return the new secret information for a seat whose turn has just begun."""


@runtime_checkable
class HasIntelligence(Protocol):
    def format_intelligence(self, view: Any) -> list[str]:
        """Return what the seat can deduce about the enemy."""


@runtime_checkable
class HasHelpLine(Protocol):
    help_line: str
    """A line of `/help`, for a game that is started by a command of its own."""


@runtime_checkable
class HasPackChecks(Protocol):
    """A presenter whose pictures or menus limit what a new pack may hold."""

    def find_pack_errors(self, pack: Any) -> Iterable[str]:
        """Return a "field: message" line for each part of `pack` that cannot be displayed."""


def build_panel(presenter: Presenter, view: Any, step: str, draft: DraftStatus) -> Panel:
    if draft_presenter := _find_draft_presenter(presenter):
        return draft_presenter.build_draft_panel(view, step, draft)
    return presenter.build_panel(view, step, can_undo=bool(draft.events))


@cache_by_identity
def _find_draft_presenter(presenter: Presenter) -> HasDraftPanel | None:
    """Cached, since every click needs it and a protocol check that fails is slow."""
    return presenter if isinstance(presenter, HasDraftPanel) else None


def get_typed_commands(presenter: Presenter) -> Mapping[str, TypedCommand]:
    return presenter.commands if isinstance(presenter, HasTypedCommands) else {}


def get_layers(presenter: Presenter) -> Mapping[str, str]:
    return presenter.layers if isinstance(presenter, HasLayers) else {}


def format_briefing(presenter: Presenter, view: Any) -> list[str]:
    return presenter.format_briefing(view) if isinstance(presenter, HasBriefing) else []
