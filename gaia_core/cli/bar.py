"""The one progress bar of a command, on standard error."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

QUICK = 2.0  # seconds, within which a job needs no bar


class _Bar:
    """It appears once work has gone on for a while, and goes before anything is printed."""

    def __init__(self) -> None:
        self.descriptions: list[str] = []  # of the jobs that are running, outermost first
        self._shown: tuple[Progress, threading.Timer] | None = None

    def update(self, done: int, total: int | None) -> None:
        if not self._shown:
            bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False)
            bar.add_task("", total=None)
            self._shown = bar, threading.Timer(QUICK, self._show, [bar])
            self._shown[1].start()
        bar = self._shown[0]
        bar.update(bar.task_ids[0], description=(self.descriptions or ["Working"])[-1], completed=done, total=total)

    def _show(self, bar: Progress) -> None:
        """A log or a pipe gets one line."""
        if bar.console.is_terminal:
            bar.start()
        else:
            bar.console.print(f"{(self.descriptions or ['Working'])[-1]}…")

    def hide(self) -> None:
        if self._shown:
            (bar, delay), self._shown = self._shown, None
            delay.cancel()
            delay.join()
            if bar.live.is_started:
                bar.stop()


BAR = _Bar()


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Name a part of a command's work. Yields the `(done, total)` callback that the core's long jobs take."""
    BAR.descriptions.append(description)
    try:
        yield BAR.update
    finally:
        BAR.descriptions.pop()
        BAR.hide()
