"""Checking where a long job will write, before it starts."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from gaia_core.files.destination import Kind, check_file, refusal
from gaia_core.text import phrases


def check_output(path: Path, suffixes: Sequence[str], kind: Kind, taken: Iterable[Path | None] = ()) -> None:
    """Refuse a path that has the wrong ending, is one of the job's other files, or may not be written."""
    others = [other for other in taken if other]
    if not path.name.lower().endswith(tuple(suffixes)):
        raise refusal(path, f"must be a file whose name ends in {phrases.listing(suffixes, joiner='or')}.")
    if path.resolve() in {other.resolve() for other in others}:
        raise refusal(path, "would be written over a file that this job also uses. Choose another.")
    check_file(path, kind, others)
