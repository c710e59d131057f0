"""An input file's name and bytes, within the size limit."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from gaia_core.errors import InputError, Problem
from gaia_core.files.asking import Answers

MB = 1_000_000
MAX_BYTES = 200 * MB
_GZIP = b"\x1f\x8b"
_NOT_TEXT = {  # by a file's first bytes
    rb"version https://git-lfs": "is a Git LFS pointer, and not the file itself. Run `git lfs pull`, or download it.",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)": "is a web page or XML, and not a table. If a spreadsheet "
    "opens it, save it from there as CSV or xlsx. If it was downloaded, get the file itself.",
    rb"PAR1[\x15\x00]": "is a Parquet file. End its name in .parquet.",
    rb"(?s)(?!\xff\xfe|\xfe\xff).{0,15}\x00": "is not text. Save the table as CSV in UTF-8, or as a workbook.",
}


def check_size(name: str, size: int, limit: int = MAX_BYTES) -> None:
    """Refuse a file, or what it unpacks to, past the limit."""
    if size > limit:
        raise InputError(Problem(f"is over the limit of {limit // MB:,} MB, counted unpacked.", name))


def split_part(path: Path) -> tuple[Path, str]:
    """The file and the sheet that `book.xlsx#Final` names. A path that exists is never split."""
    text = str(path)
    if not path.exists():
        for mark in re.finditer("#", text):
            if (file := Path(text[: mark.start()])).is_file():
                return file, text[mark.end() :].replace("\\", "/")
    return path, ""


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(Problem(f"cannot be read: {error.strerror}.", str(path))) from error


@dataclass(frozen=True)
class Source:
    """A file from disk, a zip or an upload. `name` is only ever shown, never opened.

    `content` is its bytes, or the path that they are read from on first use, within `limit`. `sheet` is the sheet of a
    workbook that was asked for. `parsed` is shared by the sources of one file's sheets, so that it is read once.
    """

    name: str
    content: bytes | Path = field(repr=False)
    sheet: str = ""
    parsed: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    answers: Answers = field(default_factory=Answers, kw_only=True)
    limit: int = field(default=MAX_BYTES, kw_only=True)

    @classmethod
    def from_path(
        cls, path: Path, limit: int = MAX_BYTES, sheet: str | None = None, answers: Mapping[str, object] | None = None
    ) -> "Source":
        """A file on disk. Its `sheet` may also be given in the path, as in `book.xlsx#Final`."""
        with _readable(path):
            path, part = split_part(path)
            with path.open("rb") as file:
                content = path if path.is_file() else file.read(limit + 1)  # a pipe can be read only once
        return cls(path.name, content, sheet or part, answers=Answers.of(answers), limit=limit)

    @property
    def path(self) -> Path | None:
        return self.content if isinstance(self.content, Path) else None

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    @property
    def data(self) -> bytes:
        if not isinstance(self.content, Path):
            return self.content
        if "data" not in self.parsed:
            with _readable(self.content):
                check_size(self.name, self.size, self.limit)
                self.parsed["data"] = self.content.read_bytes()
        return self.parsed["data"]

    def open(self) -> BinaryIO:
        """The bytes as a stream, whatever their size."""
        if not isinstance(self.content, Path):
            return io.BytesIO(self.content)
        with _readable(self.content):
            return self.content.open("rb")

    @property
    def _unzipped_name(self) -> PurePosixPath:
        return PurePosixPath(self.name[:-3] if self.name.lower().endswith(".gz") else self.name)

    @property
    def suffix(self) -> str:
        """The lower-case ending that names the format, ignoring `.gz`."""
        return self._unzipped_name.suffix.lower()

    @property
    def stem(self) -> str:
        return self._unzipped_name.stem

    @property
    def place(self) -> str:
        """Its name in a message."""
        return f"{self.name}, sheet {self.sheet}" if self.sheet else self.name

    @property
    def sha256(self) -> str:
        if "sha256" not in self.parsed:
            with io.BytesIO(self.data) if "data" in self.parsed else self.open() as file:
                self.parsed["sha256"] = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        return self.parsed["sha256"]

    def error(self, message: str, line: int | None = None, column: str = "") -> InputError:
        return InputError(Problem(message, self.place, line, column))

    def unpacked(self, limit: int = MAX_BYTES, until: bytes = b"") -> bytes:
        """The bytes, gunzipped if they are gzip. Unpacking stops at `until`, if that is given and found.

        The name does not decide, since a browser may unpack a `.gz` file as it downloads it.
        """
        check_size(self.name, len(self.data), limit)
        if not self.data.startswith(_GZIP):
            return self.data
        stream, data = gzip.GzipFile(fileobj=io.BytesIO(self.data)), bytearray()
        try:
            while block := stream.read(MB):
                data += block
                check_size(self.name, len(data), limit)
                if until and (end := data.find(until, -len(block) - len(until))) >= 0:
                    return bytes(data[:end])
        except (OSError, EOFError, zlib.error) as error:
            raise self.error("is not a whole gzip file. It may have been cut short.") from error
        return bytes(data)

    def text(self, limit: int = MAX_BYTES, until: bytes = b"") -> str:
        """The file as text: UTF-8, UTF-16 with its mark, or the Windows encoding that spreadsheets save."""
        from bs4 import UnicodeDammit

        if not (data := self.unpacked(limit, until)):
            return ""
        for start, message in _NOT_TEXT.items():
            if re.match(start, data):
                raise self.error(message)
        decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
        lost = ", less some bytes that are no text in it" if decoded.contains_replacement_characters else ""
        self.parsed["encoding"] = f"{decoded.original_encoding}{lost}"
        return decoded.unicode_markup or ""
