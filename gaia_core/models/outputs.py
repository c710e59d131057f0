"""Checking where a long job will write, before it starts."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from gaia_core.errors import InputError, Problem
from gaia_core.text import phrases


def check_output(path: Path, suffixes: Sequence[str], taken: Iterable[Path] = ()) -> None:
    """Refuse a path that has the wrong ending, is one of the job's other files, or cannot be written."""
    if path.is_dir() or not path.name.lower().endswith(tuple(suffixes)):
        endings = phrases.listing(suffixes, joiner="or")
        raise InputError(Problem(f"must be a file whose name ends in {endings}.", str(path)))
    if path.resolve() in {other.resolve() for other in taken}:
        raise InputError(Problem("would be written over a file that this job also uses. Choose another.", str(path)))
    try:
        tempfile.TemporaryFile(dir=next(folder for folder in path.resolve().parents if folder.exists())).close()
    except OSError as error:
        raise InputError(Problem(f"cannot be written: {error.strerror}.", str(path))) from error
