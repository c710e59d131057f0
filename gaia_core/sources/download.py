"""Getting Gaia's public files: from the cache or a mirror or GitHub, and always checked against their hashes."""

import hashlib
import os
import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gaia_core.errors import InputError
from gaia_core.files.atomic import write_bytes
from gaia_core.paths import APP_ROOT, DATA, cache_dir

TIMEOUT = 4  # seconds of silence; short, so that a machine with no network reaches the example release soon
HOW_TO_GET = (
    "With a network, run “gaia-explorer fetch”. Without one, set GAIA_MIRROR to a folder or address that holds the "
    "files as <commit>/<path>."
)

Progress = Callable[[int, int], None]


class Unavailable(InputError):
    """The published data cannot be had."""


class _Unreachable(Exception):
    """The base does not answer, so no other file is worth asking for."""


@dataclass(frozen=True)
class File:
    commit: str
    path: str
    sha256: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def page(self) -> str:
        return f"{catalogue()['repository']}/blob/{self.commit}/{self.path}"

    @property
    def removed(self) -> bool:
        return self.commit != catalogue()["latest"]

    def read_from(self, folder: Path) -> bytes:
        """The file's bytes under a folder. Raises OSError if it is not there, and ValueError if it is another file."""
        data = (folder / self.commit / self.path).read_bytes()
        if hashlib.sha256(data).hexdigest() != self.sha256:
            raise ValueError(self.name)
        return data


@cache
def catalogue() -> dict[str, Any]:
    return tomllib.loads((DATA / "sources.toml").read_text("utf-8"))


def files() -> dict[str, File]:
    return {key: File(**entry) for key, entry in catalogue()["files"].items()}


def base() -> str:
    """Where files come from: GAIA_MIRROR, a mirror beside the checkout, or GitHub. Empty under GAIA_OFFLINE."""
    beside = APP_ROOT.parent / "shared" / "gaia-upstream"
    offline = os.environ.get("GAIA_OFFLINE", "").lower() not in ("", "0", "false", "no")
    return os.environ.get("GAIA_MIRROR") or (str(beside) if beside.is_dir() else "" if offline else catalogue()["base"])


def fetch(keys: Iterable[str], progress: Progress | None = None) -> tuple[dict[str, bytes], dict[str, str]]:
    """The bytes of each file that can be had, and the reason for each that cannot. Only downloads show progress."""
    wanted = {key: files()[key] for key in keys}
    found: dict[str, bytes] = {}
    for key, file in wanted.items():
        with suppress(OSError, ValueError):
            found[key] = file.read_from(cache_dir())
    needed = [key for key in wanted if key not in found]
    reasons: dict[str, str] = {}
    for done, key in enumerate(needed):
        if progress:
            progress(done, len(needed))
        try:
            found[key] = _get(wanted[key], base())
        except _Unreachable as error:
            reasons |= dict.fromkeys(needed[done:], str(error))
            break
        except ValueError:
            reasons[key] = "it does not match its SHA-256, so it is damaged or is another file"
        except OSError as error:
            reasons[key] = str(error.strerror or error).rstrip(".")
    if progress and needed:
        progress(len(needed), len(needed))
    return found, reasons


def _get(file: File, base: str) -> bytes:
    if not base:
        raise _Unreachable("GAIA_OFFLINE is set, and the files are not in the cache")
    if base.lower().startswith(("http://", "https://")):
        return _download(file, base.rstrip("/"))
    folder = Path(base.removeprefix("file://")).expanduser()
    if not (folder / file.commit / file.path).is_file():
        raise OSError("it is not in the mirror folder")
    data = file.read_from(folder)
    with suppress(OSError):  # a mirror folder serves just as well where the cache cannot be written
        write_bytes(cache_dir() / file.commit / file.path, data)
    return data


def _download(file: File, base: str) -> bytes:
    """pooch writes to a temporary file, and moves it into the cache only once its hash is right."""
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    target, url = cache_dir() / file.commit / file.path, f"{base}/{file.commit}/{file.path}"
    try:
        pooch.retrieve(url, file.sha256, target.name, target.parent, downloader=pooch.HTTPDownloader(timeout=TIMEOUT))
    except requests.HTTPError as error:
        raise OSError(f"the server answered {getattr(error.response, 'status_code', 'with an error')}") from error
    except (requests.ConnectionError, requests.Timeout) as error:
        raise _Unreachable("the server that holds the files cannot be reached") from error
    except requests.RequestException as error:
        raise OSError("the download did not complete") from error
    return file.read_from(cache_dir())
