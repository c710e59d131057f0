"""Getting pinned files: from the cache or a mirror or GitHub, and always checked against their hashes."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import quote

from gaia_core.errors import InputError
from gaia_core.paths import APP_ROOT
from gaia_core.progress import Progress
from gaia_core.release.downloads import cache
from gaia_core.release.downloads.pins import PinnedFile
from gaia_core.release.downloads.web import Failed, Unreachable, is_address, is_offline
from gaia_core.text import phrases

GITHUB = "https://raw.githubusercontent.com"


class Unavailable(InputError):
    """Built-in data cannot be had."""


def unavailable(name: str, reasons: Iterable[str]) -> Unavailable:
    """The error for a release or suite that cannot be made of the files at hand."""
    causes = phrases.listing(dict.fromkeys(reasons))
    return Unavailable(f"The {name} data cannot be had: {causes}. {how_to_get(name)}")


def how_to_get(name: str = "") -> str:
    """What to do about files that could not be had. `name` is what `fetch` knows them by."""
    command = "gaia-explorer fetch" if name in ("", "published") else f"gaia-explorer fetch {name}"
    return (
        f"To try again, run “{command}”. Without a network, set GAIA_MIRROR to a copy of another machine's cache, "
        "or to a folder or address that holds the files as <commit>/<path>."
    )


def mirror() -> str:
    """The folder or address that stands in for GitHub: GAIA_MIRROR, or a mirror beside the checkout. Or empty."""
    beside = APP_ROOT.parent / "shared" / "gaia-upstream"
    return os.environ.get("GAIA_MIRROR") or (str(beside) if beside.is_dir() else "")


def address(file: PinnedFile) -> str:
    """Where a file is downloaded from, when the mirror is no folder."""
    base = mirror().rstrip("/") or f"{GITHUB}/{file.repository}"
    return f"{base}/{file.commit}/{quote(file.path)}"


def at_hand(files: Iterable[PinnedFile]) -> bool:
    """Whether every file is in the cache or in a mirror folder. Hashes are checked only when files are read."""
    folder = _mirror_folder()
    return all(is_cached(file) or (folder and _is_file(_in_mirror(folder, file))) for file in files)


def is_cached(file: PinnedFile) -> bool:
    """Whether the cache has the file."""
    return _is_file(cache.path_of(file.sha256))


def fetch(
    files: Iterable[PinnedFile], progress: Progress | None = None
) -> tuple[dict[PinnedFile, bytes], dict[PinnedFile, str]]:
    """The bytes of each file that can be had, and the reason for each that cannot.

    Progress counts the files that were not in the cache. Once a server proves unreachable, it is asked for no more.
    """
    wanted = list(dict.fromkeys(files))
    contents = {file: data for file in wanted if (data := cache.load(file.sha256)) is not None}
    absent = [file for file in wanted if file not in contents]
    reasons: dict[PinnedFile, str] = {}
    with _getter(absent) as get:
        for done, file in enumerate(absent):
            if progress:
                progress(done, len(absent))
            try:
                contents[file] = _checked(file, get(file))
                cache.store(contents[file])
            except Unreachable as error:
                reasons |= dict.fromkeys(absent[done:], str(error))
                break
            except Failed as error:
                reasons[file] = str(error)
    if progress and absent:
        progress(len(absent), len(absent))
    return contents, reasons


def fetch_all(name: str, files: Mapping[str, PinnedFile], progress: Progress | None = None) -> dict[str, bytes]:
    """The bytes of every file, by key, or else `Unavailable`. `name` is what the command `fetch` knows them by."""
    contents, reasons = fetch(files.values(), progress)
    if reasons:
        raise unavailable(name, reasons.values())
    return {key: contents[file] for key, file in files.items()}


def causes(reasons: Mapping[PinnedFile, str], among: Iterable[PinnedFile]) -> tuple[str, ...]:
    """A sentence for each cause of files that could not be had. Files of one name are told apart by their folders."""
    namesakes = Counter(file.name for file in set(among))
    names: dict[str, list[str]] = {}
    for file, reason in reasons.items():
        shown = file.name if namesakes[file.name] == 1 else "/".join(file.path.split("/")[-2:])
        names.setdefault(reason, []).append(shown)
    return tuple(f"{phrases.listing(files, 12)} could not be had: {reason}." for reason, files in names.items())


def _mirror_folder() -> Path | None:
    if not mirror() or is_address(mirror()):
        return None
    return Path(mirror().removeprefix("file://")).expanduser()


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (`Path.is_file` raises for a folder that may not be read)


def _in_mirror(folder: Path, file: PinnedFile) -> Path:
    """A mirror folder is a copy of a cache, or else holds files as their repositories do."""
    by_hash = cache.path_of(file.sha256, folder)
    return by_hash if _is_file(by_hash) else file.under(folder)


@contextmanager
def _getter(absent: list[PinnedFile]) -> Iterator[Callable[[PinnedFile], bytes]]:
    """What gives the files that the cache lacks, or raises `Failed`."""
    if folder := _mirror_folder():
        yield partial(_from_folder, folder)
    elif not absent or (is_offline() and not mirror()):
        yield _from_nowhere
    else:
        from gaia_core.release.downloads.client import Client

        with Client() as client:
            yield lambda file: client.get(address(file), is_whole=file.matches).data


def _from_folder(folder: Path, file: PinnedFile) -> bytes:
    try:
        return _in_mirror(folder, file).read_bytes()
    except (FileNotFoundError, NotADirectoryError) as error:
        raise Failed("it is not in the mirror folder") from error
    except OSError as error:
        raise Failed(f"it cannot be read from the mirror folder ({error.strerror})") from error


def _from_nowhere(file: PinnedFile) -> bytes:
    raise Unreachable("GAIA_OFFLINE is set, and the files are not in the cache")


def _checked(file: PinnedFile, data: bytes) -> bytes:
    if not file.matches(data):
        raise Failed("it does not match its SHA-256, so it is damaged or is another file")
    return data
