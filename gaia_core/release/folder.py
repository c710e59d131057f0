"""Reading a release from a folder, a zip, a workbook, loose files or one table file."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from gaia_core.errors import InputError, Option, Problem, Question
from gaia_core.features import RECOGNITIONS
from gaia_core.files.asking import Answers
from gaia_core.files.reader import TableData
from gaia_core.files.schema import fold
from gaia_core.files.source import MAX_BYTES, Source, split_part
from gaia_core.files.tree import is_zip
from gaia_core.release.declaring import OTHER_COMMANDS
from gaia_core.release.gather import MAX_ZIP_BYTES, Gathered, gather_folder, gather_sources
from gaia_core.release.identify import Mappings, TableChoices, find_tables
from gaia_core.release.manifest import FILE, Manifest, Origin
from gaia_core.release.merge import with_studies, with_table
from gaia_core.release.model import Release, is_marked
from gaia_core.release.recognition import TableFile, Unrecognised
from gaia_core.text import phrases


def read_path(path: Path, answers: Mapping[str, object] | None = None) -> Release:
    """The release in a folder, a zip or one file. `book.xlsx#Final` is one sheet, and `repo.zip#results` one folder."""
    if path.is_dir():
        return _release(gather_folder(path, Answers.of(answers)), path.resolve().name)
    file, part = split_part(path)
    source = Source.from_path(file, MAX_ZIP_BYTES if is_zip(file.name) else MAX_BYTES, part, answers)
    return read_sources([source], file.stem)


def read_sources(
    sources: Iterable[Source],
    name: str,
    *,
    base: Release | None = None,
    tables: TableChoices | None = None,
    mappings: Mappings | None = None,
    lenient: bool = False,
) -> Release:
    """A release from files, or `base` with them added. `tables` says which table a file is, where that was asked.

    In a zip, a workbook or a `lenient` set of files, what is no table is passed over with a notice.
    """
    gathered = gather_sources(sources)
    return _release(replace(gathered, lenient=lenient or gathered.lenient), name, base, tables, mappings)


def _release(
    gathered: Gathered,
    name: str,
    base: Release | None = None,
    choices: TableChoices | None = None,
    mappings: Mappings | None = None,
) -> Release:
    manifest, choices, mappings = gathered.manifest(), choices or {}, mappings or {}
    columns = {table: {**manifest.columns.get(table, {}), **mappings.get(table, {})} for table in mappings}
    studies = (*manifest.studies, *(base.manifest.studies if base else ()))
    known = replace(manifest, columns={**manifest.columns, **columns}, studies=studies)
    files = [_as_stored(source, manifest) for source in gathered.files] if gathered.is_stored else gathered.files
    table_files = [item for source in files for item in find_tables(source, known, choices)]
    read, passed_over = _read_all(table_files, gathered.lenient, choices)
    _check_whole(read, manifest, name, [*passed_over, *map(Problem, gathered.notices)])

    if base is None:
        simulated = manifest.simulated or all(is_marked(data.frame, "simulated") for _, data in read)
        base = Release(replace(manifest, name=manifest.name or name, simulated=simulated, columns={}))
    elif manifest.simulated and not base.simulated:
        raise InputError(Problem("is simulated, and is never mixed with real rows.", name))
    else:
        base = with_studies(base, manifest)
    unused = [table for table in manifest.columns if table not in {item.table.name for _, item in read}]
    notices = (
        *gathered.notices,
        *(f"Passed over {problem}" for problem in passed_over),
        *(f"Passed over [columns.{table}] in {FILE}: there is no such table here." for table in unused),
    )
    release = replace(base, notices=(*base.notices, *notices), holders=(*base.holders, *gathered.receipts))
    tables = {**release.data, **{data.table.name: data for _, data in read}}
    for source, data in read:
        for recognition in RECOGNITIONS:
            data = recognition.linked(data, tables, release.manifest)
        release = with_table(release, data, [Origin(data.table.name, source.name, source.sha256)])
    answers = {key: answer for source in (*gathered.files, *files) for key, answer in source.answers.by_key.items()}
    for recognition in RECOGNITIONS:
        release = recognition.link(release, Answers(answers, gathered.is_stored))
    return release


def _as_stored(source: Source, manifest: Manifest) -> Source:
    """A stored release is read by its own answers alone, and is never asked."""
    return replace(source, answers=Answers(manifest.answers.get(fold(source.stem), {}), is_stored=True))


def _check_whole(read: list[tuple[Source, TableData]], manifest: Manifest, name: str, others: list[Problem]) -> None:
    present = {data.table.name for _, data in read}
    if absent := [study for study in manifest.studies if study.table.name not in present]:
        raise InputError(Problem(f"has the study {s.name}, but there is no {s.table.file}.", FILE) for s in absent)
    if not read:
        raise InputError([Problem("holds no table of a release, such as cohort_orr.csv.", name), *others])


def _read_all(
    table_files: list[TableFile], lenient: bool, choices: TableChoices
) -> tuple[list[tuple[Source, TableData]], list[Problem]]:
    """What is read, and what is passed over. A table's own name comes first, so that a sample sheet completes it."""
    read: list[tuple[Source, TableData]] = []
    problems: list[Problem] = []
    passed_over: list[Problem] = []
    first: dict[str, TableFile] = {}
    for item in sorted(_one_sheet_each(table_files), key=lambda item: not item.is_named):
        place = item.source.place
        is_stray = (lenient or item.is_one_of_several or place in choices) and not item.is_named
        twin = first.setdefault(item.table.name, item) if item.table and not item.table.completion else item
        if twin is not item:
            same = Problem(f"is the same table as {twin.source.place}.", place)
            (passed_over if is_stray and twin.is_named else problems).append(same)
            continue
        try:
            read.append((item.source, item.read()))
        except Unrecognised as error:
            if is_stray:
                passed_over.append(error.problems[0])
            else:
                is_lone_table = len(table_files) == 1 and error.has("unknown_table")
                problems += [*error.problems, Problem(OTHER_COMMANDS)] if is_lone_table else error.problems
        except Question:
            raise
        except InputError as error:
            hint = item.table.hint if item.table and error.has("missing_column") else ""
            if len(table_files) == 1 and not hint:
                raise
            problems += [*error.problems, Problem(hint)] if hint else error.problems
    if problems:
        raise InputError(problems)
    return read, passed_over


def _one_sheet_each(table_files: list[TableFile]) -> Iterator[TableFile]:
    """Where sheets of one workbook could be the same table, and none is named for it, the user says which is."""
    for item in table_files:
        book, table = item.source, item.table
        twins = [other for other in table_files if other.table is table and other.source.parsed is book.parsed]
        if table and not table.completion and len(twins) > 1 and not any(twin.is_named for twin in twins):
            sheets = [twin.source.sheet for twin in twins]
            cause = (
                f"{table.name} could be on sheet {phrases.listing(sheets, 12, 'or')}. "
                f"One sheet alone opens as {book.name}#{sheets[0]}."
            )
            question = Question(Problem(cause, book.name), f"{table.name}:sheet", map(Option, sheets))
            if book.answers.to(question) != book.sheet:
                continue
        yield item
