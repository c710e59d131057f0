"""A study in the making: a visitor's files and choices. It belongs to the browser, so it outlasts a reload."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from secrets import token_hex
from typing import Any, Literal, TypeVar

from gaia_core.errors import InputError, Question
from gaia_core.files import schema
from gaia_core.files.asking import Answers
from gaia_core.files.source import Source
from gaia_core.release.model import Release
from gaia_core.studies.importing.choices import Choices
from gaia_core.studies.importing.making import PatientTable, study_release
from gaia_core.studies.importing.proposal import propose, value_counts
from gaia_core.tissue.regions.importing import TissueFiles, proposed_columns
from gaia_core.tissue.regions.tables import CELLS, REGIONS

BYTES_A_CELL = 64  # of a table that is held as text
_COLUMNS_OF_A_ROLE = ("id", "outcome", "time", "event", "follow_up", "arm")
_COLUMNS_OF_A_LIST = ("scores", "groups", "adjust", "keep")

Extra = Literal["reported", "regions", "cells"]
TISSUE: dict[Extra, schema.Table] = {"regions": REGIONS, "cells": CELLS}
T = TypeVar("T")


@dataclass
class Table:
    """The table of patients once it is open, and what is worked out from it for the form."""

    given: PatientTable
    proposed: Choices
    counts: dict[str, dict[str, int]] = field(default_factory=dict)

    @property
    def headers(self) -> list[str]:
        return self.given.grid.headers

    def values(self, header: str) -> dict[str, int]:
        """How often a column has each value."""
        if header and header not in self.counts:
            self.counts[header] = value_counts(self.given.grid, header)
        return self.counts.get(header, {})


class StudyDraft:
    """`fields` has what each control holds, and `upload` the id of the study that was made of it, if one was."""

    def __init__(self, source: Source) -> None:
        self.source, self.upload, self.key = source, "", token_hex(4)
        self.extras: dict[Extra, dict[str, Source]] = {"reported": {}, "regions": {}, "cells": {}}
        self.fields: dict[str, Any] = {}
        self.answers: dict[str, str] = {}
        self._outcomes: dict[str, tuple[object, list[tuple[dict[str, str], Any]]]] = {}

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        files = [self.source, *(source for sources in self.extras.values() for source in sources.values())]
        tables = (table for _, table in self._outcomes.get("table", (None, []))[1] if isinstance(table, Table))
        return sum(source.size for source in files) + sum(BYTES_A_CELL * item.given.grid.cells.size for item in tables)

    def copy(self) -> "StudyDraft":
        """A draft of the same files, whose choices change apart from this one's."""
        draft = StudyDraft(self.source)
        draft.upload, draft.fields, draft.answers = self.upload, dict(self.fields), dict(self.answers)
        draft.extras = {kind: dict(files) for kind, files in self.extras.items()}
        draft._outcomes = dict(self._outcomes)
        return draft

    def with_table(self, source: Source, *, is_edit: bool) -> "StudyDraft":
        """The draft for another file. The choices carry over, as far as its columns allow.

        After an audit, a file of another name starts another study, unless the visitor has chosen to edit this one.
        """
        is_correction = is_edit or source.name == self.source.name
        draft = self.copy() if is_correction or not self.upload else StudyDraft(source)
        draft.source, draft._outcomes = source, {}
        if not is_correction:
            draft.fields, draft.answers = dict(self.fields), {}
            draft.fields.pop("name", None)
        return draft

    def table(self, answers: dict[str, str]) -> Table:
        """Open the table of patients. Raises a `Question` that these answers leave open."""

        def read() -> Table:
            given = PatientTable.of_source(replace(self.source, answers=Answers(answers)))
            table = Table(given, propose(given.grid, self.source.stem))
            self._forget_choices_of_another_table(table.headers)
            return table

        return self._once("table", self.source, answers, read)

    def _sources(self, kind: Extra, answers: dict[str, str]) -> list[Source]:
        return [replace(source, answers=Answers(answers)) for source in self.extras[kind].values()]

    def tissue_columns(self, kind: Extra, answers: dict[str, str]) -> tuple[list[str], dict[str, str]]:
        """The headers of the first file of regions or cells, and the one that is proposed for each of our columns."""
        read = partial(proposed_columns, TISSUE[kind], self._sources(kind, answers)[0])
        return self._once(f"columns of {kind}", list(self.extras[kind].values()), answers, read)

    def tissue(self, choices: Choices, columns: dict[str, str], answers: dict[str, str]) -> TissueFiles:
        """The regions and cells. The cells, which can be millions, are not read again when a score is chosen."""

        def read(kind: Extra, **settings: Any) -> TissueFiles:
            mapped = {key: header for key, header in columns.items() if key.startswith(kind)}
            settings |= {"id": choices.id, "columns": mapped}
            sources = self._sources(kind, answers)
            files: dict[str, Any] = {kind: sources if kind == "cells" else next(iter(sources), None)}
            inputs = list(self.extras[kind].values()), settings
            return self._once(kind, inputs, answers, partial(TissueFiles.read, **files, **settings, answers=answers))

        regions, cells = read("regions", measurements=choices.scores, missing=choices.missing), read("cells")
        return TissueFiles((*regions.tables, *cells.tables), Answers(answers))

    def release(
        self, table: Table, choices: Choices, columns: dict[str, str], simulated: bool, answers: dict[str, str]
    ) -> Release:
        """The study that the choices make. Raises a `Question` that these answers leave open."""

        def make() -> Release:
            files = self._sources("reported", answers)
            reported = PatientTable.of_source(files[0], ["claim", "value"]) if files else None
            tissue = self.tissue(choices, columns, answers)
            answered = replace(choices, answers=answers)
            return study_release(table.given, answered, reported, None, simulated, tissue if tissue.tables else None)

        files = [list(files.values()) for files in self.extras.values()]
        return self._once("release", (id(table), choices, columns, simulated, files), answers, make)

    def _once(self, step: str, inputs: object, answers: dict[str, str], work: Callable[[], T]) -> T:
        """A step's result or error, which is remembered while its inputs stay. Only one result is held at a time."""
        earlier, outcomes = self._outcomes.get(step, (None, []))
        outcomes = outcomes if earlier == inputs else []
        outcome = next((outcome for known, outcome in outcomes if known == answers), None)
        if outcome is None:
            try:
                outcome = work()
            except InputError as error:
                outcome = error.with_traceback(None)
            questions = [pair for pair in outcomes if isinstance(pair[1], Question)]
            self._outcomes[step] = inputs, [*questions, (answers, outcome)]
        if isinstance(outcome, InputError):
            raise outcome.with_traceback(None)
        return outcome

    def _forget_choices_of_another_table(self, headers: Sequence[str]) -> None:
        """Choices are of another table if it lacks most of their columns."""
        named: list[str] = [self.fields[role] for role in _COLUMNS_OF_A_ROLE if self.fields.get(role)]
        named += [header for role in _COLUMNS_OF_A_LIST for header in self.fields.get(role, ())]
        if 2 * sum(name in headers for name in named) <= len(named):
            self.fields.clear()
