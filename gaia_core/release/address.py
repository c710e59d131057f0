"""A zip or a table at an http(s) address: downloaded, kept in the cache, and recorded with its hash.

Only the command line and programs give addresses. Nothing that a dashboard's visitor types may lead here.
"""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import date
from email.message import Message
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urldefrag, urlsplit

from gaia_core.errors import InputError, Problem
from gaia_core.files.atomic import write_bytes
from gaia_core.files.rows import SUFFIXES
from gaia_core.files.source import Source
from gaia_core.files.tree import is_zip
from gaia_core.paths import cache_dir
from gaia_core.progress import Progress
from gaia_core.release.downloads import cache
from gaia_core.release.downloads.client import Client, Response
from gaia_core.release.downloads.web import Failed, Unreachable, is_offline
from gaia_core.release.manifest import Origin
from gaia_core.release.model import Release

_PIN = "sha256="
_PIN_IN_FRAGMENT = re.compile(rf"(?:^|[#&]){_PIN}([^#&]*)", re.IGNORECASE)
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_WEB_PAGE = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)


@dataclass(frozen=True)
class Download:
    """The file at an address, and what a reader must know of how it was had."""

    source: Source
    address: str  # as it is shown and recorded: without a login or a query, which may hold a secret
    notices: tuple[str, ...] = ()

    def recorded_in(self, release: Release) -> Release:
        """A release that was read from this file, with the address and hash among each table's origins."""
        sha256 = self.source.sha256
        inner = [origin for origin in release.manifest.origins if origin.sha256 != sha256]
        downloaded = [Origin(table, self.source.name, sha256, url=self.address) for table in release.data]
        manifest = replace(
            release.manifest, origins=(*inner, *downloaded), source=release.manifest.source or self.address
        )
        fact = f"Downloaded from {self.address}, with the SHA-256 {sha256}."
        data = {
            name: replace(data, receipts=tuple(receipt.detailing(fact) for receipt in data.receipts))
            for name, data in release.data.items()
        }
        return replace(release, manifest=manifest, data=data, notices=(*self.notices, *release.notices))


@dataclass(frozen=True)
class _Record:
    """What an address last gave. The file itself is in the download cache."""

    name: str
    sha256: str
    day: str
    unless_changed: dict[str, str]  # the headers of a conditional request for it


def file_at(address: str, progress: Progress | None = None) -> Download:
    """The file at an address. A copy in the cache serves if the server says that it is current, or cannot be asked.

    After `#`, an address may name a workbook's sheet or a zip's folder, give `sha256=HASH`, or do both, as in
    `repo.zip#results#sha256=HASH`. With a hash no other file is accepted, and the server is not asked if the cache has
    that one. `progress` counts the bytes of a large file.
    """
    try:
        (address, fragment), shown = urldefrag(address), _shown(address)
    except ValueError:
        raise InputError("That is not a valid address.") from None
    part, pin = _split_fragment(fragment)
    if pin is not None and not re.fullmatch("[0-9a-f]{64}", pin):
        raise InputError(Problem(f"needs all 64 digits of a hash after #{_PIN}.", shown))
    record = _recall(address)
    if pin and record and (data := cache.load(pin)) is not None:
        return Download(Source(record.name, data, part), shown)
    source, notices = _current(address, shown, record, progress)
    if pin and source.sha256 != pin:
        raise InputError(Problem(f"is another file than the one asked for: its SHA-256 is {source.sha256}.", shown))
    return Download(replace(source, sheet=part), shown, notices)


def _split_fragment(fragment: str) -> tuple[str, str | None]:
    """The sheet or folder, and the hash if there is one. They may stand in either order.

    >>> _split_fragment("my%20results#sha256=AB"), _split_fragment("sha256=ab&results"), _split_fragment("Sheet#2")
    (('my results', 'ab'), ('results', 'ab'), ('Sheet#2', None))
    """
    if not (pin := _PIN_IN_FRAGMENT.search(fragment)):
        return unquote(fragment), None
    return unquote((fragment[: pin.start()] + fragment[pin.end() :]).lstrip("#&")), pin[1].lower()


def _current(
    address: str, shown: str, record: _Record | None, progress: Progress | None
) -> tuple[Source, tuple[str, ...]]:
    kept = cache.load(record.sha256) if record else None
    try:
        response = _ask(address, record.unless_changed if record and kept is not None else {}, progress)
    except Failed as error:
        if record is None or kept is None:
            raise InputError(Problem(f"cannot be had: {error}.", shown)) from error
        return Source(record.name, kept), (f"This is the copy of {shown} from {record.day}, since {error}.",)
    if response.is_unchanged and record and kept is not None:
        return Source(record.name, kept), ()
    source = Source(_name(response, address, shown), response.data)
    _keep(address, source, response)
    if record and record.sha256 != source.sha256:
        return source, (f"{shown} has changed since {record.day}. To open it as it was, add #{_PIN}{record.sha256}",)
    return source, ()


def _ask(address: str, headers: dict[str, str], progress: Progress | None) -> Response:
    if is_offline() and urlsplit(address).hostname not in _THIS_MACHINE:
        raise Unreachable("GAIA_OFFLINE is set")
    with Client(patient=True, progress=progress) as client:
        return client.get(address, headers)


def _shown(address: str) -> str:
    parts = urlsplit(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()


def _name(response: Response, address: str, shown: str) -> str:
    """The file's name, which says its format: from the server, or else from either address. It is never opened."""
    if _WEB_PAGE.match(response.data):
        advice = "Give the address of the file itself, such as that of GitHub's “Download ZIP” or “Raw” link."
        raise InputError(Problem(f"is a web page, not a zip or a table. {advice}", shown))
    header = Message()
    header["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    paths = [header.get_filename(""), *(unquote(urlsplit(url).path) for url in (address, response.address))]
    names = [name for path in paths if (name := PurePosixPath(path).name)]
    if known := [name for name in names if is_zip(name) or Source(name, b"").suffix in SUFFIXES]:
        return known[0]
    return next(iter(names), "download") + (".zip" if response.data.startswith(b"PK") else ".csv")


def _record_path(address: str) -> Path:
    return cache_dir() / "addresses" / f"{hashlib.sha256(address.encode()).hexdigest()[:32]}.json"


def _recall(address: str) -> _Record | None:
    with suppress(OSError, ValueError, TypeError):
        return _Record(**json.loads(_record_path(address).read_bytes()))
    return None


def _keep(address: str, source: Source, response: Response) -> None:
    conditions = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
    unless_changed = {asked: response.headers[sent] for asked, sent in conditions.items() if sent in response.headers}
    record = _Record(source.name, source.sha256, date.today().isoformat(), unless_changed)
    cache.store(source.data)
    with suppress(OSError):  # without its record, the file is downloaded again next time
        write_bytes(_record_path(address), json.dumps(asdict(record)).encode())
