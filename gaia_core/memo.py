"""Remembering what has been worked out."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class _Itself:
    identity: int
    value: object = field(compare=False)  # held, so that no other object can take its identity


def _key(argument: object) -> Hashable:
    try:
        hash(argument)  # a tuple or a frozen record claims to be hashable, whatever it holds
    except TypeError:
        return _Itself(id(argument), argument)
    return argument


def _call(function: Callable[..., T], *keys: Hashable) -> T:
    return function(*(key.value if isinstance(key, _Itself) else key for key in keys))


class Memo:
    """Calls a function once for each set of arguments, and keeps the latest `size` results, or all of them.

    Callers share a result, so it is never changed in place. An argument that cannot be hashed, such as a frame, is
    known by its identity: pass one that is remembered too.
    """

    def __init__(self, size: int | None = None) -> None:
        self._size = size
        self._results = lru_cache(size)(_call)

    def __call__(self, function: Callable[..., T], *args: object) -> T:
        return self._results(function, *map(_key, args))

    def __reduce__(self) -> tuple[type["Memo"], tuple[int | None]]:
        """A copy, in this process or another, starts empty."""
        return Memo, (self._size,)
