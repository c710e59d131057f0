"""The sheets of an xlsx, xls or ods workbook, as the text that each cell shows, unrounded."""

import io
import zipfile
from collections.abc import Callable, Iterator

from gaia_core.errors import InputError
from gaia_core.files.source import MAX_BYTES, Source, check_size
from gaia_core.files.workbook import ods, xls, xlsx
from gaia_core.files.workbook.sheet import Budget, Sheet

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(source: Source) -> bool:
    """By its first bytes, since an xlsx file and tab-separated text are both often named `.xls`."""
    if source.suffix in SUFFIXES and source.name.lower().endswith(".gz"):
        return True
    with source.open() as file:
        return file.read(4) in (_ZIP, _OLE) and source.suffix != ".zip"


def sheets(source: Source, limit: int = MAX_BYTES) -> list[Sheet]:
    """Every sheet that holds anything, hidden ones too."""
    if "sheets" not in source.parsed:
        data = source.unpacked(limit)
        try:
            every = _reader(source, data, limit)(data, Budget(source, limit))
            source.parsed["sheets"] = [sheet for sheet in every if sheet.rows]
        except (InputError, MemoryError):
            raise
        except Exception as error:  # the libraries have no one error type for a damaged file
            message = "is not a whole xlsx, xls or ods workbook. It may have been cut short, or have a password."
            raise source.error(message) from error
    return source.parsed["sheets"]


def _reader(source: Source, data: bytes, limit: int) -> Callable[[bytes, Budget], Iterator[Sheet]]:
    if data.startswith(_OLE):
        return xls.sheets
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_size(source.name, sum(member.file_size for member in archive.infolist()), limit)
    return ods.sheets if "content.xml" in archive.namelist() else xlsx.sheets
