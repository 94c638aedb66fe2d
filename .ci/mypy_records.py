"""A mypy plugin that checks the keywords with which a record or a stored struct is copied."""

from collections.abc import Callable

from mypy.expandtype import expand_type_by_instance
from mypy.plugin import MethodSigContext, Plugin
from mypy.typeops import bind_self
from mypy.types import CallableType, FunctionLike, Instance

COPY_METHOD_SUFFIXES = ("._replace", ".with_changes")


def get_copy_signature(context: MethodSigContext) -> FunctionLike:
    """Return the signature of the `__replace__` that mypy derives from the receiver's fields."""
    receiver = context.type
    method = isinstance(receiver, Instance) and receiver.type.get_method("__replace__")
    if not (method and isinstance(method.type, CallableType)):
        return context.default_signature
    signature = expand_type_by_instance(bind_self(method.type, receiver), receiver)
    return signature.copy_modified(ret_type=context.default_signature.ret_type)


class RecordPlugin(Plugin):
    def get_method_signature_hook(
        self, fullname: str
    ) -> Callable[[MethodSigContext], FunctionLike] | None:
        return get_copy_signature if fullname.endswith(COPY_METHOD_SUFFIXES) else None


def plugin(version: str) -> type[Plugin]:
    return RecordPlugin
