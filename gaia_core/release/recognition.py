"""What a feature tells the reader of a release about its files, beyond what its tables declare."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from gaia_core.errors import InputError
from gaia_core.files.asking import Answers
from gaia_core.files.grid import Grid
from gaia_core.files.reader import TableData
from gaia_core.files.schema import Table
from gaia_core.files.source import Source
from gaia_core.release.manifest import Manifest
from gaia_core.release.model import Release


class Unrecognised(InputError):
    """A file that is not plainly any one table."""


@dataclass(frozen=True)
class TableFile:
    """A file or a sheet, and the table that it is. If there is none, `read` raises `Unrecognised` to say why.

    It `is_named` if its name or the user says which table it is. It `has_columns` if a user could map them.
    """

    source: Source
    table: Table | None
    read: Callable[[], TableData]
    is_named: bool = False
    has_columns: bool = True
    is_one_of_several: bool = False  # sheets


Layout = Callable[[Source, Grid, Manifest], TableFile]


@dataclass(frozen=True, eq=False)
class Recognition:
    """The first four give None for what is not the feature's."""

    table_named: Callable[[str], Table | None] = lambda name: None  # a family of tables, whose names follow a pattern
    by_name: Callable[[Source, Manifest, str], TableFile | None] = lambda source, manifest, name: None
    by_content: Callable[[Source], TableFile | None] = lambda source: None  # a format that has no header row
    by_header: Callable[[Source, Manifest], TableFile | None] = lambda source, manifest: None  # a file too big to load
    readers: Mapping[Table, Callable[[Source, Manifest], TableData]] = field(default_factory=dict)  # for `read_table`
    layouts: Mapping[Table, Layout] = field(default_factory=dict)  # by the header that fits. These are tried first
    link: Callable[[Release, Answers], Release] = lambda release, answers: release  # once all its tables are read
    linked: Callable[[TableData, Mapping[str, TableData], Manifest], TableData] = lambda data, tables, manifest: data
