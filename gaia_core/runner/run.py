"""A model over a file of cases, from its factory to a table that the dashboard opens."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import pandas as pd

from gaia_core.biology.tables import WEIGHTS
from gaia_core.errors import InputError, Problem, setting
from gaia_core.files.atomic import write_bytes
from gaia_core.files.reader import TableData, read_table
from gaia_core.files.receipt import Receipt
from gaia_core.files.spreadsheet import to_csv
from gaia_core.parallel import WorkersLost, run_all
from gaia_core.release.declaring import FOLD
from gaia_core.release.model import is_marked
from gaia_core.runner import replay
from gaia_core.runner.adapter import Adapter, find_adapter
from gaia_core.runner.cases import ERROR, Cases, answered_source, read_cases
from gaia_core.runner.folds import Folds, batches, describe, read_folds
from gaia_core.runner.journal import Journal, open_journal
from gaia_core.runner.levels import LevelName, level_named
from gaia_core.runner.protocol import BenchmarkModel
from gaia_core.runner.scoring import cleared
from gaia_core.runner.withhold import SUSPECT, withheld_columns
from gaia_core.runner.worker import Batch, CaseResult, ModelWorker, PendingCase
from gaia_core.runner.writing import check_table, marked, write_genes
from gaia_core.text import phrases
from gaia_core.text.notebook import result_html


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
    folds: str | None = None  # the column whose values were held out in turn
    receipts: tuple[Receipt, ...] = ()  # of the cases and any weights

    def _repr_html_(self) -> str:
        mark = "Simulated: " if self.simulated else ""
        failed = f", of which {len(self.failures):,} failed" if self.failures else ""
        notes = [
            replay.NOTICE if self.replay else "",
            f"Each prediction is from a model that was fitted without its {self.folds}." if self.folds else "",
            f"Withheld from the model: {phrases.listing(self.withheld, 20)}." if self.withheld else "",
        ]
        headline = f"{mark}{phrases.count(len(self.table), 'case')}{failed}"
        return result_html(headline, self.table, [*notes, *self.notices])


def run_model(
    level: LevelName,
    adapter: str | Callable[[], BenchmarkModel] | Callable[[], object],
    cases: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    withhold: Sequence[str] = (),
    allow: Sequence[str] = (),
    folds: str | None = None,
    cohort: str | None = None,
    weights: str | os.PathLike[str] | None = None,
    restart: bool = False,
    answers: Mapping[str, object] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    log: Callable[[str], None] | None = None,
    on_read: Callable[[Sequence[Receipt]], None] | None = None,
) -> ModelRun:
    """Put each case to the model that `adapter` makes, and write the level's table, in case order, to `output`.

    `adapter` is `module:factory`, a factory, or `released-replay`. Outcomes, stored predictions and the columns in
    `withhold` are kept from the model; `allow` passes on a column that only looks like one. A case that fails keeps
    its row, with no prediction. Finished cases are kept beside the output until all are, and calling again goes on
    from them unless `restart` is set. `progress` gets cases done and in all. Before the run, `log` gets the columns
    that are passed on, and `on_read` the receipts of the files. `answers` settle any question about them.

    With `folds`, each value of that column is held out in turn: a fresh model is fitted to the other cases and their
    outcomes, and is then asked for the held-out ones. `allow` may then name the historical prior.

        run_model("cohort", "ridge:Model", "cohort_orr.csv", "ridge.csv", folds="drug", allow=["prior_orr_pct"])
    """
    task, path, output, say = level_named(level), Path(cases), Path(output), log or (lambda _: None)
    weights_path = _weights_path(weights, path) if task.has_genes else None
    check_table(output, [path, weights_path])
    read = read_cases(path, task, cohort, output, answers)
    weighting = _read_weights(weights_path, read, answers) if weights_path else None
    receipts = (read.receipt, *(weighting.receipts if weighting else ()))
    if on_read:
        on_read(receipts)
    withheld = withheld_columns(read, withhold, allow, out_of_fold=folds is not None)
    held_out = None if folds is None else read_folds(read, folds, withheld)
    model_adapter = find_adapter(adapter)
    withheld = {} if model_adapter.is_replay else withheld
    passed = [name for name in read.frame if name not in withheld]
    for line in _opening(model_adapter, passed, withheld, weights_path):
        say(line)
    if held_out:
        say(describe(read, held_out, passed))

    records = read.records(passed)
    with open_journal(output, _identity(read, model_adapter, passed, held_out), restart) as journal:
        if journal.answers:
            say(f"Resuming, with {len(journal.answers):,} of {phrases.count(len(records), 'case')} finished.")
        pending = [PendingCase(at, case) for at, case in enumerate(records) if at not in journal.answers]
        work = batches(read, held_out, records, pending) if held_out else (Batch([one]) for one in pending)
        worker = ModelWorker(model_adapter, task.name, read.table.name)
        results = run_all(worker, work, jobs=jobs, scheduler=scheduler, ordered=False, finish=worker.release)
        with closing(results):
            errors = _collect(results, journal, len(records), progress or (lambda *_: None))
        if model_adapter.is_replay and not errors and not any(journal.answers.values()):
            journal.finished = True
            raise InputError(Problem("has no stored outputs to replay.", read.file))
        rows = cleared(read.frame, read.table, task.baselines)
        scored = task.score(rows, journal.answers, weighting.frame if weighting else None)
        errors = dict(sorted({**errors, **scored.errors}.items()))
        marks = {"simulated": read.simulated, "replay": model_adapter.is_replay}
        table = _annotated(marked(scored.rows, marks), held_out, errors)
        notices = [notice for receipt in receipts for notice in receipt.notices]
        notices += [*scored.notices, *_unanswered(journal)]
        if task.has_genes:
            notices += write_genes(marked(scored.genes, marks), output, [path, weights_path])
        write_bytes(output, to_csv(table))
        journal.finished = not errors

    ids, column = read.ids, held_out.column if held_out else None
    failures = {ids[position]: error for position, error in errors.items()}
    return ModelRun(
        table,
        failures,
        tuple(passed),
        withheld,
        tuple(notices),
        read.simulated,
        model_adapter.is_replay,
        column,
        receipts,
    )


def _weights_path(weights: str | os.PathLike[str] | None, cases: Path) -> Path | None:
    beside = cases.parent / WEIGHTS.file
    return Path(weights) if weights else beside if beside.is_file() else None


def _read_weights(path: Path, cases: Cases, answers: Mapping[str, object] | None) -> TableData:
    weights = read_table(answered_source(path, answers)[0], WEIGHTS)
    if is_marked(weights.frame, "simulated") and not cases.simulated:
        raise InputError(Problem("is simulated, and is never mixed with real rows.", path.name))
    return weights


def _opening(adapter: Adapter, passed: list[str], withheld: Mapping[str, str], weights: Path | None) -> Iterator[str]:
    if adapter.is_replay:
        yield f"{replay.NAME} is given every column, to read the stored outputs."
        return
    yield f"Passed to the adapter: {', '.join(passed)}"
    for reason in dict.fromkeys(withheld.values()):
        names = ", ".join(name for name in withheld if withheld[name] == reason)
        remedy = f" ({setting('allow')} passes one on)" if reason == SUSPECT else ""
        yield f"Withheld, {reason}{remedy}: {names}"
    if weights:
        yield f"Per-gene deltas are weighted by {weights}."


def _identity(cases: Cases, adapter: Adapter, passed: list[str], folds: Folds | None) -> dict[str, str]:
    """The cases count by content, so saving them under another name or separator does not stop a resume."""
    return {
        "other cases": hashlib.sha256(cases.table.name.encode() + to_csv(cases.frame)).hexdigest(),
        "another adapter, or another version of its code": f"{adapter.name} {adapter.digest}",
        "other columns passed on": json.dumps(passed),
        "other folds": folds.column if folds else "",
    }


def _collect(
    results: Iterator[list[CaseResult]], journal: Journal, total: int, progress: Callable[[int, int], None]
) -> dict[int, str]:
    """Keep each answer the moment it arrives, and return the errors by position."""
    errors: dict[int, str] = {}
    progress(len(journal.answers), total)
    try:
        for result in chain.from_iterable(results):
            if result.error:
                errors[result.position] = result.error
            else:
                journal.add(result.position, result.answer)
            progress(len(journal.answers) + len(errors), total)
    except WorkersLost as error:
        kept = f"{len(journal.answers):,} of {phrases.count(total, 'case')} finished"
        raise WorkersLost(f"{error} With {kept}, the same command goes on from there.") from error
    return errors


def _annotated(rows: pd.DataFrame, folds: Folds | None, errors: Mapping[int, str]) -> pd.DataFrame:
    """The rows with the fold that each was held out in, and the cause of each failure."""
    if folds:
        rows = rows.assign(**{FOLD.name: folds.labels})
    if errors:
        rows = rows.assign(**{ERROR: [errors.get(position, "") for position in rows.index]})
    return rows


def _unanswered(journal: Journal) -> Iterator[str]:
    if unanswered := sum(not answer for answer in journal.answers.values()):
        yield f"There was no stored output to replay for {phrases.count(unanswered, 'case')}."
