"""A model over a file of cases, from its factory to a table that the dashboard opens."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.atomic import write_bytes
from gaia_core.files.formats import MAX_ROWS
from gaia_core.files.reader import read_frame, read_table
from gaia_core.files.source import Source
from gaia_core.files.spreadsheet import to_csv
from gaia_core.models.outputs import check_output
from gaia_core.models.protocol import BenchmarkModel
from gaia_core.models.runner import replay
from gaia_core.models.runner.adapter import Adapter, find_adapter
from gaia_core.models.runner.cases import ERROR, Cases, Cohort, Level, read_cases
from gaia_core.models.runner.journal import Journal, open_journal
from gaia_core.models.runner.scoring import Scored, score
from gaia_core.models.runner.withhold import SUSPECT, withheld_columns
from gaia_core.models.runner.worker import Asker, Question, Reply, release_model
from gaia_core.parallel import run_all
from gaia_core.release.model import is_marked
from gaia_core.release.tables.biology import BIOLOGY, WEIGHTS
from gaia_core.text import phrases


@dataclass(frozen=True, eq=False)
class ModelRun:
    """What `run_model` returns: the rows it wrote, why each failed case failed, and what the adapter saw."""

    table: pd.DataFrame = field(repr=False)
    failures: Mapping[str, str]  # by case id
    passed: tuple[str, ...]
    withheld: Mapping[str, str]  # by column: the reason
    notices: tuple[str, ...]
    simulated: bool
    replay: bool


def run_model(
    level: Level,
    adapter: str | Callable[[], BenchmarkModel] | Callable[[], object],
    cases: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    withhold: Sequence[str] = (),
    allow: Sequence[str] = (),
    cohort: Cohort | None = None,
    weights: str | os.PathLike[str] | None = None,
    restart: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    log: Callable[[str], None] | None = None,
) -> ModelRun:
    """Put each case to the model that `adapter` makes, and write the level's table, in case order, to `output`.

    `adapter` is `module:factory`, a factory, or `released-replay`. Outcomes, stored predictions and the columns in
    `withhold` are kept from the model; `allow` passes on a column that only looks like one. A case that fails keeps
    its row, with no prediction. Finished cases are kept beside the output until all are, and calling again goes on
    from them unless `restart` is set. `progress` gets cases done and in all; `log` gets the columns, before the run.
    """
    path, output, say = Path(cases), Path(output), log or (lambda _: None)
    weights_path = _weights_path(weights, path) if level == "biology" else None
    for written in (output, _genes_path(output)):
        check_output(written, (".csv",), taken=[path, weights_path or path])
    read = read_cases(path, level, cohort, output)
    weight_rows = _read_weights(weights_path, read)
    withheld = withheld_columns(read, withhold, allow)
    found = find_adapter(adapter)
    withheld = {} if found.is_replay else withheld
    passed = [name for name in read.frame if name not in withheld]
    for line in _opening(found, passed, withheld, weights_path):
        say(line)

    records = read.records(passed)
    with open_journal(output, _identity(read, found, passed), restart) as journal:
        if journal.answers:
            say(f"Resuming, with {len(journal.answers):,} of {phrases.count(len(records), 'case')} finished.")
        questions = [Question(at, case) for at, case in enumerate(records) if at not in journal.answers]
        asker = Asker(found, f"predict_{level}", read.table.name)
        with closing(run_all(asker, questions, jobs=jobs, scheduler=scheduler, ordered=False)) as replies:
            errors = _collect(replies, journal, len(records), progress or (lambda *_: None))
        if found.is_replay and not errors and not any(journal.answers.values()):
            journal.finished = True
            raise InputError(Problem("has no stored outputs to replay.", read.file))
        scored = score(read, journal.answers, weight_rows)
        errors = dict(sorted({**errors, **scored.errors}.items()))
        table = _write(scored, errors, output, {"simulated": read.simulated, "replay": found.is_replay})
        journal.finished = not errors

    ids = read.ids
    notices = (*scored.notices, *_doubts(read, scored, journal, output))
    failures = {ids[position]: error for position, error in errors.items()}
    return ModelRun(table, failures, tuple(passed), withheld, notices, read.simulated, found.is_replay)


def _weights_path(given: str | os.PathLike[str] | None, cases: Path) -> Path | None:
    beside = cases.parent / WEIGHTS.file
    return Path(given) if given else beside if beside.is_file() else None


def _read_weights(path: Path | None, cases: Cases) -> pd.DataFrame | None:
    if path is None:
        return None
    weights = read_table(Source.from_path(path), WEIGHTS).frame
    if is_marked(weights, "simulated") and not cases.simulated:
        raise InputError(Problem("is simulated, and is never mixed with real rows.", path.name))
    return weights


def _genes_path(output: Path) -> Path:
    return output.parent / f"{output.stem}.genes.csv"


def _opening(adapter: Adapter, passed: list[str], withheld: Mapping[str, str], weights: Path | None) -> Iterator[str]:
    if adapter.is_replay:
        yield f"{replay.NAME} is given every column, to read the stored outputs."
        return
    yield f"Passed to the adapter: {', '.join(passed)}"
    for reason in dict.fromkeys(withheld.values()):
        names = ", ".join(name for name in withheld if withheld[name] == reason)
        yield f"Withheld, {reason}{' (--allow passes one on)' if reason == SUSPECT else ''}: {names}"
    if weights:
        yield f"Per-gene deltas are weighted by {weights}."


def _identity(cases: Cases, adapter: Adapter, passed: list[str]) -> dict[str, str]:
    """The cases count by content, so saving them under another name or separator does not stop a resume."""
    return {
        "other cases": hashlib.sha256(cases.table.name.encode() + to_csv(cases.frame)).hexdigest(),
        "another adapter, or another version of its code": f"{adapter.name} {adapter.digest}",
        "other columns passed on": json.dumps(passed),
    }


def _collect(
    replies: Iterator[Reply], journal: Journal, total: int, progress: Callable[[int, int], None]
) -> dict[int, str]:
    """Keep each answer the moment it arrives, and return the errors by position."""
    errors: dict[int, str] = {}
    progress(len(journal.answers), total)
    try:
        for reply in replies:
            if reply.error:
                errors[reply.position] = reply.error
            else:
                journal.add(reply.position, reply.answer)
            progress(len(journal.answers) + len(errors), total)
    finally:
        release_model()
    return errors


def _write(scored: Scored, errors: Mapping[int, str], output: Path, marks: Mapping[str, bool]) -> pd.DataFrame:
    """Per-gene deltas go beside the output, where those of an earlier run must not be left to override it."""
    marked = {mark: "yes" for mark, applies in marks.items() if applies}
    table = scored.rows.assign(**marked)
    if errors:
        table[ERROR] = [errors.get(position, "") for position in table.index]
    if len(scored.genes):
        write_bytes(_genes_path(output), to_csv(scored.genes.assign(**marked)))
    else:
        _genes_path(output).unlink(missing_ok=True)
    write_bytes(output, to_csv(table))
    return table


def _doubts(cases: Cases, scored: Scored, journal: Journal, output: Path) -> Iterator[str]:
    if unanswered := sum(not answer for answer in journal.answers.values()):
        yield f"There was no stored output to replay for {phrases.count(unanswered, 'case')}."
    if len(scored.genes):
        too_long = " It has too many rows for the dashboard to open." if len(scored.genes) > MAX_ROWS else ""
        yield f"The per-gene deltas are in {_genes_path(output)}.{too_long}"
    if cases.table is not BIOLOGY:
        yield from read_frame(scored.rows, cases.table, output.name).notices
