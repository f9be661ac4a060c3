"""What arguments are rebuilt with, wherever a case is run."""

import sys
from collections.abc import Mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Lookup:
    """A callable argument, as a table from its argument (or tuple of arguments) to its result."""

    def __init__(self, table: "Mapping[Any, Any]") -> None:
        self.table = dict(table)

    def __call__(self, *args: object, **named: object) -> "Any":
        given = (*args, *named.values())
        key = given[0] if len(given) == 1 else given
        try:
            return self.table[key]
        except (KeyError, TypeError):
            known = ", ".join(map(repr, self.table))
            raise ValueError(f"this function takes one of {known}, but got {key!r}") from None


def rebuild(cls: type, state: dict[str, object]) -> object:
    """An instance of a support class with these attributes, made without its __init__."""
    instance: object = cls.__new__(cls)  # type: ignore[call-overload]
    for name, value in state.items():
        object.__setattr__(instance, name, value)
    return instance


def named(module: str, name: str) -> "Any":
    """A public function or class."""
    __import__(module)
    return getattr(sys.modules[module], name)


def array(items: object, dtype: str, shape: list[int]) -> object:
    return named("numpy", "array")(items, dtype).reshape(shape)
