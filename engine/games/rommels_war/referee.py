"""The JSON referee: one case in, one answer out. See docs/contributors/referee.md."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    Field,
    StrictBool,
    StrictInt,
    TypeAdapter,
    ValidationError,
    create_model,
    model_validator,
)

from engine.core.errors import InvalidInputError, UserError
from engine.core.game import PUBLIC, Audience, Transition
from engine.core.record import Record
from engine.core.text import join_words
from engine.core.validation import Key, KeyNormaliser, StrictModel, format_validation_errors
from engine.games.rommels_war import orders as o
from engine.games.rommels_war.blocks import Block, BlockKind, Side
from engine.games.rommels_war.board import Board
from engine.games.rommels_war.events import Event
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.pack import Card, FaceSpec, Pack
from engine.games.rommels_war.position import FirstOptionRandomSource, create_position
from engine.games.rommels_war.state import State

MAX_POSITION_BLOCK_COUNT = 60
SideName = Annotated[Side, KeyNormaliser]


class CaseError(ValueError):
    """The line is not a valid case."""


class PlacedBlock(FaceSpec):
    id: str
    side: SideName
    at: Key
    disorganized: StrictBool = False
    face_up: StrictBool = False

    @model_validator(mode="after")
    def _validate_face_up(self) -> Self:
        if self.face_up and self.kind is not BlockKind.FORT:
            raise ValueError("only a fort can be face up")
        return self


class RefereePosition(StrictModel):
    turn: Annotated[StrictInt, Field(ge=1)]
    side: SideName
    cards: dict[SideName, list[Card]] = Field(default_factory=dict)
    blocks: Annotated[list[PlacedBlock], Field(max_length=MAX_POSITION_BLOCK_COUNT)]


class RefereeCase(BaseModel):
    position: RefereePosition
    orders: list[Any] | None = None
    tries: list[Any] | None = Field(None, alias="try")


class OrderHeader(BaseModel):
    side: SideName
    do: Key


def _create_order_model(name: str, **spec: Any) -> type[StrictModel]:
    return create_model(name, __base__=StrictModel, **spec)


_ORDER_TYPES: dict[str, tuple[type[o.Order], type[StrictModel]]] = {
    "move": (
        o.Move,
        _create_order_model("move", blocks=tuple[str, ...], to=Key, via=(Key | None, None)),
    ),
    "ship": (o.Ship, _create_order_model("ship", block=str)),
    "attack": (
        o.Attack,
        _create_order_model("attack", at=Key, reveal=tuple[str, ...], card=(StrictBool, False)),
    ),
    "end": (o.EndTurn, _create_order_model("end")),
    "defend": (o.Defend, _create_order_model("defend", reveal=tuple[str, ...])),
    "intercept": (o.Intercept, _create_order_model("intercept", accept=StrictBool)),
    "withdraw": (o.Withdraw, _create_order_model("withdraw", accept=StrictBool)),
    "lose": (o.Lose, _create_order_model("lose", block=str)),
    "retreat": (o.Retreat, _create_order_model("retreat", to=Key)),
}
_JSON_OBJECT_ADAPTER = TypeAdapter(dict[str, Any])


def judge_case(pack: Pack, line: str) -> dict[str, Any]:
    """Return the answer to the JSON case in `line`, or raise `CaseError`."""
    try:
        case = RefereeCase.model_validate_json(line)
    except ValidationError as error:
        raise CaseError("; ".join(format_validation_errors(error)[:5])) from None
    initial_events, state = _build_case_position(pack, case.position)
    events, refused_index, error_message = list(initial_events), None, None
    for index, order in enumerate(case.orders or ()):
        try:
            new_events, state = _execute_raw_order(state, order)
        except UserError as user_error:
            refused_index, error_message = index, str(user_error)
            break
        events += new_events
    public_state = state.public_state
    audiences: dict[str, Audience] = {"axis": 0, "allied": 1, "public": PUBLIC}
    return {
        "refused": refused_index,
        "why": error_message,
        "try": [_is_legal(state, order) for order in case.tries or ()],
        "awaiting": next(
            (
                {"side": public_state.sides[seat], "for": question}
                for seat, question in public_state.pending_decisions
            ),
            None,
        ),
        "blocks": {
            block.id: {
                "at": block.at,
                "strength": block.face.strength,
                "disorganized": block.disorganized,
                "face_up": block.face_up,
            }
            for army in state.armies.values()
            for block in army.blocks.values()
        },
        "result": _serialise_result(state),
        "views": {
            name: _serialise_audience_view(state, events, audience)
            for name, audience in audiences.items()
        },
    }


def _build_case_position(pack: Pack, position: RefereePosition) -> Transition[State, Event]:
    board = pack.map
    if position.turn > len(pack.turns):
        raise CaseError(f"position.turn: the game ends after turn {len(pack.turns)}")
    id_counts = Counter(block.id for block in position.blocks)
    holders = {location: side for side, location in board.bases.items()}
    for number, block in enumerate(position.blocks, 1):
        field = f"position.blocks[{number}]"
        if block.at not in board.locations:
            raise CaseError(f"{field}.at: there is no location {block.at}")
        if id_counts[block.id] > 1:
            raise CaseError(f"{field}.id: another block has the same id")
        if holders.setdefault(block.at, block.side) is not block.side:
            raise CaseError(f"{field}.at: the other side occupies {block.at}")
    blocks = {
        side: [
            Block(block.id, block.face, block.at, block.disorganized, block.face_up)
            for block in position.blocks
            if block.side is side
        ]
        for side in Side
    }
    return create_position(pack, position.turn, position.side, blocks, position.cards)


def _execute_raw_order(state: State, raw_order: object) -> Transition[State, Event]:
    try:
        fields = _JSON_OBJECT_ADAPTER.validate_python(raw_order)
        header = OrderHeader.model_validate(fields)
        if header.do not in _ORDER_TYPES:
            raise InvalidInputError(
                f"There is no such order. Use {join_words(_ORDER_TYPES, 'or')}."
            )
        order_class, model = _ORDER_TYPES[header.do]
        details = model.model_validate(
            {key: value for key, value in fields.items() if key not in ("side", "do")}
        )
    except ValidationError as error:
        raise InvalidInputError(
            f"The order is malformed. {'; '.join(format_validation_errors(error)[:5])}"
        ) from None
    seat = state.public_state.get_seat(header.side)
    return ROMMELS_WAR.execute_order(
        state, seat, order_class(**dict(details)), FirstOptionRandomSource()
    )


def _is_legal(state: State, raw_order: object) -> bool:
    try:
        _execute_raw_order(state, raw_order)
    except UserError:
        return False
    return True


def _serialise_result(state: State) -> dict[str, str] | None:
    outcome = state.public_state.outcome
    if outcome is None or outcome.winner is None:
        return None
    return {"winner": state.public_state.sides[outcome.winner], "level": outcome.level}


def _serialise_audience_view(state: State, events: Sequence[Event], audience: Audience) -> object:
    view = ROMMELS_WAR.get_view(state, audience)
    redacted_events = [ROMMELS_WAR.redact_event(event, view) for event in events]
    return to_json_value(
        {"view": view, "events": [event for event in redacted_events if event is not None]}
    )


def to_json_value(value: object) -> object:
    """Return every field of a view or event as plain data, so that any leak is visible."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {key: to_json_value(item) for key, item in value.items()}
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, Board):
        return list(value.locations)
    if isinstance(value, Record):
        fields = {name: to_json_value(getattr(value, name)) for name in value.__struct_fields__}
        return {"type": type(value).__name__, **fields}
    assert isinstance(value, tuple | list)
    items = list(map(to_json_value, value))
    names = getattr(value, "_fields", None)
    return dict(zip(names, items, strict=True)) if names else items
