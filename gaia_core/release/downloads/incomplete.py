"""The warning that a built-in release lacks files. The command line turns it into an exit code."""

from collections.abc import Sequence


class Incomplete(UserWarning):
    """Some files of a built-in release could not be had, so it opened without what rests on them."""

    def __init__(self, name: str, missing: Sequence[str], advice: str) -> None:
        self.summary = f"The {name} release is incomplete, and so is this result. {advice}"
        super().__init__(" ".join([*missing, self.summary]))
