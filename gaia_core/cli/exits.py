"""How a command ends: trouble is a message and an exit code, never a traceback."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from gaia_core.cli.common import with_flags
from gaia_core.errors import InputError
from gaia_core.release.downloads.web import Incomplete

CANNOT_RUN = 2
INCOMPLETE = 3  # the result stands, but rests on a built-in release of which some files could not be had

_NO_MEMORY = (
    "There is not enough memory for this. Close other programs, work with fewer --jobs, or raise the limit that "
    "ulimit or a job scheduler has set."
)
_SIGNS_OF_A_CAP = (  # how the loader and Python put it when a library or a thread does not fit under `ulimit -v`
    "failed to map segment",
    "cannot allocate memory",
    "can't start new thread",
)


@contextmanager
def explained() -> Iterator[None]:
    """Run a command, and give it the exit code and the last words that its trouble calls for."""
    with _incomplete_releases() as incomplete:
        try:
            yield
        except SystemExit as stopped:
            if not incomplete:
                raise
            _stop("\n".join(incomplete), stopped.code or INCOMPLETE)
        except (InputError, OSError) as error:
            _stop(str(error), CANNOT_RUN)
        except (MemoryError, ImportError, RuntimeError) as error:
            if not isinstance(error, MemoryError) and not any(sign in str(error).lower() for sign in _SIGNS_OF_A_CAP):
                raise
            _stop(_NO_MEMORY, CANNOT_RUN)


@contextmanager
def _incomplete_releases() -> Iterator[dict[str, None]]:
    """Collect the `Incomplete` warnings that a program would be shown. So no command can forget to ask."""
    collected: dict[str, None] = {}
    show_others = warnings.showwarning

    def show(message: Warning | str, *details: Any) -> None:
        if isinstance(message, Incomplete):
            collected[message.summary] = None
        else:
            show_others(message, *details)

    with warnings.catch_warnings(action="always", category=Incomplete):
        warnings.showwarning = show  # type: ignore[assignment]
        yield collected


def _stop(message: str, code: str | int) -> NoReturn:
    print(with_flags(message), file=sys.stderr)
    raise SystemExit(code) from None
