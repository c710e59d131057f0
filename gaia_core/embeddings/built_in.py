"""The suites that come with the explorer. Each is made in the cache on first use.

Every page asks which of them are at hand, so this module imports nothing heavy.
"""

import hashlib
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from filelock import FileLock

from gaia_core.files.atomic import atomic_path
from gaia_core.files.destination import check_file
from gaia_core.paths import cache_dir
from gaia_core.progress import Progress
from gaia_core.release.downloads import pinned, pins
from gaia_core.release.downloads.pins import PinnedFile

NOT_BLIND_NOTE = "This suite is not blind: its labels are public, so a model may have been fitted to them."
_CHECKSUMS = "SHA256SUMS"


@dataclass(frozen=True, eq=False)
class BuiltInSuite:
    """A suite that is known by name.

    Attributes:
        name: What `--suite` calls it.
        title: What a page calls it.
        note: What a reader must know beside its scores.
        cache_name: Its folder in the cache. Count it up if labels or vectors change: it also names the results file.
        write: Writes the suite into a new folder, reporting the progress of any downloads.
        entries: The models that fill its boards, each with its file in the folder.
        trial_submission: A file in the folder that is on no board, for a first try.
        credit: Whose data it is made of, to be found at `url`.
        downloads: The files that it is made of, by key.
    """

    name: str
    title: str
    note: str
    cache_name: str
    write: Callable[[Path, Progress | None], None]
    entries: Mapping[str, str]
    trial_submission: str = ""
    credit: str = ""
    url: str = ""
    downloads: Callable[[], Mapping[str, PinnedFile]] = dict

    def is_made(self) -> bool:
        """Whether it is in the cache, with every file as it was written."""
        folder = cache_dir() / self.cache_name
        try:
            listed = (folder / _CHECKSUMS).read_text("utf-8")
            return listed == _checksums(folder)
        except (OSError, ValueError):
            return False

    def at_hand(self) -> bool:
        """Whether it can be opened without a network."""
        return pinned.at_hand(self.downloads().values()) or self.is_made()

    def folder(self, progress: Progress | None = None) -> Path:
        """Its folder, made anew if it is absent or damaged. Raises `Unavailable` if a download cannot be had."""
        folder = cache_dir() / self.cache_name
        if self.is_made():
            return folder
        check_file(lock := folder.with_name(f"{folder.name}.lock"))
        with FileLock(lock):
            if not self.is_made():  # otherwise another process was quicker
                shutil.rmtree(folder, ignore_errors=True)
                with atomic_path(folder) as draft:
                    self.write(draft, progress)
                    (draft / _CHECKSUMS).write_text(_checksums(draft), "utf-8")
        return folder


def _checksums(folder: Path) -> str:
    """Of the files that a suite is read from, in the form of `sha256sum`."""
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".yaml", ".csv", ".h5ad"))
    digests = {path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
    return "".join(f"{digest}  {name}\n" for name, digest in digests.items())


def _write_example(folder: Path, progress: Progress | None) -> None:
    from gaia_core.embeddings.authoring.example import write_example

    write_example(folder, progress)


def _write_compass(folder: Path, progress: Progress | None) -> None:
    from gaia_core.embeddings.authoring.compass import write_compass

    write_compass(folder, pinned.fetch_all("compass", _compass_files(), progress))


def _compass_files() -> dict[str, PinnedFile]:
    """The fine-tuned models' scores are left out, since they were fitted to the labels."""
    study = pins.needed("compass")
    signatures = {key: study[key] for key in study if key.endswith("_scores") and not key.startswith("compass_")}
    return {"clinical": study["clinical"], **pins.needed("compass-suite"), **signatures}


EXAMPLE = BuiltInSuite(
    name="example",
    title="Simulated example",
    note="Simulated suite: its patients, labels and encoders are made up, and say nothing about any real model.",
    cache_name="example-suite-1",
    write=_write_example,
    entries={
        "Simulated encoder, sharp": "models/sharp.csv",
        "Simulated encoder, blurred": "models/blurred.csv",
        "Simulated encoder, gut only": "models/gut-only.csv",
    },
    trial_submission="submission.csv",
)
COMPASS = BuiltInSuite(
    name="compass",
    title="COMPASS immunotherapy cohorts",
    note=(
        "This suite is not blind: its labels are public, so a model may have been fitted to them. "
        "It has no expression and so no gene baseline; random vectors are the reference."
    ),
    cache_name="compass-suite-1",
    write=_write_compass,
    entries={
        "COMPASS, 43 concepts": "models/concepts.csv",
        "COMPASS, 132 gene sets": "models/gene_sets.csv",
        "22 published signatures": "models/signatures.csv",
    },
    credit=(
        "Embeddings, signature scores and labels from Shen et al., “Generalizable AI predicts immunotherapy outcomes "
        "across cancers and treatments” (medRxiv 2025.05.01.25326820; mims-harvard/COMPASS, MIT licence). "
        "The labels are those of the original studies."
    ),
    url="https://github.com/mims-harvard/COMPASS",
    downloads=_compass_files,
)
BUILT_IN = {suite.name: suite for suite in (EXAMPLE, COMPASS)}


def find_built_in(suite: str | PathLike[str]) -> BuiltInSuite | None:
    """The built-in suite that a user means, if any. A folder of such a name is `./example`, or a `Path`.

    A folder named `compass` that holds a suite wins over the built-in one, since it was a host's to name.
    """
    built_in = BUILT_IN.get(suite) if isinstance(suite, str) else None
    if built_in is not EXAMPLE and Path(suite, "datasets.yaml").is_file():
        return None
    return built_in


def suite_folder(suite: str | PathLike[str], progress: Progress | None = None) -> Path:
    """The folder of a built-in suite, or else the folder that is named."""
    built_in = find_built_in(suite)
    return built_in.folder(progress) if built_in else Path(suite)
