"""Loads a pinned pack without the checks for new packs, which a later release may tighten."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, StringConstraints
from pydantic_core import SchemaValidator

from engine.core.text import to_slug
from engine.core.validation import StrictModel

_CONSTRAINTS = {"ge", "gt", "le", "lt", "multiple_of", "min_length", "max_length", "pattern"}


class StoredPackData(dict[str, Any]):
    """Marks the parsed TOML of a pack that was validated when it was first read."""


def _validate_pack_name(name: str) -> str:
    if not to_slug(name):
        raise ValueError("give the pack a name with a letter or a digit in it")
    return name


PackName = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=40),
    AfterValidator(_validate_pack_name),
]


class PackModel(StrictModel):
    """The root model of a pack.

    For `StoredPackData`, types, defaults and conversions apply, but no constraint or check does.
    A before-validator is a conversion, so it must reject only what it cannot convert.
    """

    @classmethod
    def model_validate(cls, obj: Any, **options: Any) -> Self:
        if isinstance(obj, StoredPackData):
            return load_unchecked(cls, obj)
        return super().model_validate(obj, **options)


def load_unchecked[Model: BaseModel](model: type[Model], data: object) -> Model:
    """Convert `data` to `model`, without the constraints and checks of it or any nested model."""
    instance: Model = _build_loader(model).validate_python(data)
    return instance


@cache
def _build_loader(model: type[BaseModel]) -> SchemaValidator:
    # By default pydantic would reuse each nested model's own validator, with its checks.
    return SchemaValidator(_remove_checks(model.__pydantic_core_schema__), _use_prebuilt=False)


def _remove_checks(node: Any) -> Any:
    """Return a copy of the core schema `node` in which no check can fail."""
    if isinstance(node, list):
        return [_remove_checks(item) for item in node]
    if not isinstance(node, dict):
        return node
    # A `fields` mapping has no string "type", and its keys are field names, not constraints.
    is_schema = isinstance(node.get("type"), str)
    schema = {
        key: value if is_schema and key in ("default", "metadata") else _remove_checks(value)
        for key, value in node.items()
        if not (is_schema and key in _CONSTRAINTS)
    }
    if is_schema and schema["type"] == "function-after":
        validator = schema["function"]
        validator["function"] = _ignore_rejection(validator["function"])
    return schema


def _ignore_rejection(validator: Callable[..., Any]) -> Callable[..., Any]:
    def convert_value(value: Any, *info: Any) -> Any:
        # A model's validator only checks. A field's may also normalize, so it has to run.
        if isinstance(value, BaseModel):
            return value
        try:
            return validator(value, *info)
        except ValueError:
            return value

    return convert_value
