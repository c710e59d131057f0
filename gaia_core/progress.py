"""How a long job reports its progress, and how it is stopped.

A loop that can take long goes through `steps`. Whoever starts the job wraps it in `watched`, so the functions between
the two pass nothing along. With no watcher, neither has any effect.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

Progress = Callable[[int, int], None]  # takes how many steps are done, and their total

PARTS = 1000  # a watcher is told how many of these are done

T = TypeVar("T")


class Cancelled(BaseException):
    """Raised by a watcher to stop its job. As with `KeyboardInterrupt`, no `except Exception` swallows it."""


@dataclass(eq=False)
class _Loop:
    total: int
    done: int = 0


@dataclass
class _Watch:
    progress: Progress
    loops: list[_Loop] = field(default_factory=list)  # those that are running, outermost first

    def report(self) -> None:
        share = 0.0
        for loop in reversed(self.loops):
            share = (loop.done + share) / loop.total
        self.progress(int(share * PARTS), PARTS)


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watched(progress: Progress) -> Iterator[None]:
    """Call `progress` at every step that this thread takes within the block. It may raise `Cancelled`."""
    token = _watch.set(_Watch(progress))
    try:
        yield
    finally:
        _watch.reset(token)


def steps(items: Collection[T]) -> Iterator[T]:
    """The items, each as a step of the job. A loop within a step counts as parts of that step.

    >>> with watched(lambda done, total: print(done / total, end=" ")):
    ...     cells = [(row, column) for row in steps("ab") for column in steps("xy")]
    0.0 0.0 0.25 0.5 0.5 0.75
    """
    watch, loop = _watch.get(), _Loop(len(items))
    if watch is None or not loop.total:
        yield from items
        return
    watch.loops.append(loop)
    try:
        for item in items:
            watch.report()
            yield item
            loop.done += 1
    finally:
        watch.loops.remove(loop)


def checkpoint() -> None:
    """Let the watcher stop the job here, in a loop whose length is not known."""
    if watch := _watch.get():
        watch.report()
