"""Standings and tasks as tables in words, for the page, its downloads and the terminal alike."""

import math
from collections.abc import Sequence

import pandas as pd

from gaia_core.probe.boards.catalog import Board
from gaia_core.probe.boards.ranking import Entry, Standings
from gaia_core.probe.submissions.names import marked
from gaia_core.probe.suite.folder import METRIC_NAMES, Task
from gaia_core.probe.suite.labels import Labels
from gaia_core.text import phrases

MEAN = "Mean (mixed)"
DIFFERENCE = "Against genes (95%)"
DIFFERENCE_PARTS = {"Difference": "value", "Difference low": "low", "Difference high": "high"}  # for downloads
MEAN_NOTE = "The Mean averages the family columns, and so mixes metrics. It is an aid to ordering and measures nothing."
INTERVAL_NOTE = (
    "Intervals are for the paired difference over 1,000 resamples of patients. The probe is not fitted again for a "
    "resample, so they leave out refitting noise and run narrow: a lead that barely clears 0 is unsettled. "
    "Models that share a group letter cannot be told "
    "apart; no allowance is made for comparing many pairs."
)
REPEATS_NOTE = "Repeats deal the same patients into other folds, so their spread is no confidence interval."
NO_BASELINE_NOTE = "The gene baseline has no score here yet. The host adds it with gaia-explorer suite baselines."
PROTOCOL_STEPS = (
    "Each vector is scaled to length 1, apart from the gene baseline's. Each fold standardises on its training rows.",
    "Classes are predicted by L2 logistic regression and scored by AUROC; values by ridge regression and Pearson r.",
    "The penalty is chosen by cross-validation inside the training rows. No patient is on both sides of any split.",
    "A task's score is the mean over its held-out folds and then its repeats. A transfer task has one fixed split.",
    "A family's column is the mean of its tasks. A board ranks the models that have a current score on all of them.",
)
SIMULATED_NOTE = "Simulated suite: its patients, labels and encoders are made up, and say nothing about any real model."


def board_table(board: Board, standings: Standings) -> pd.DataFrame:
    """One row a ranked model, one column a family, and the Mean if there are several."""
    headings = {family: board.heading(family) for family in board.families}
    return _table(
        standings,
        {heading: [entry.families[family] for entry in standings.ranked] for family, heading in headings.items()}
        | ({MEAN: [entry.score for entry in standings.ranked]} if len(headings) > 1 else {}),
    )


def task_table(task: Task, standings: Standings) -> pd.DataFrame:
    """One row a model with a current score on this task, with the range of its repeats."""
    columns = {METRIC_NAMES[task.metric]: [entry.score for entry in standings.ranked]}
    if task.labels and len(task.labels.repeats) > 1:
        repeats = [entry.tasks[task.id].repeats for entry in standings.ranked]
        columns |= {"Lowest repeat": list(map(min, repeats)), "Highest repeat": list(map(max, repeats))}
    return _table(standings, columns)


def per_task_table(tasks: Sequence[Task], standings: Standings) -> pd.DataFrame:
    """One row a model, ranked or not, and one column a task."""
    models = standings.models
    columns = {
        task_heading(task): [model.tasks[task.id].score if task.id in model.tasks else float("nan") for model in models]
        for task in tasks
    }
    return pd.DataFrame(
        {"Model": [marked(model.model, model.baseline) for model in models]} | columns, [m.model for m in models]
    )


def written(table: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """One of these tables as headings and rows of text, without the columns that only a download needs."""
    table = table.drop(columns=list(DIFFERENCE_PARTS), errors="ignore")
    return list(table.columns), [list(map(_cell, row)) for row in table.itertuples(index=False)]


def _cell(value: object) -> str:
    return str(value) if not isinstance(value, float) else "–" if math.isnan(value) else phrases.number(value)


def task_heading(task: Task) -> str:
    return f"{task.id} ({METRIC_NAMES[task.metric]})"


def task_card(task: Task) -> dict[str, str]:
    """All that may be told about a task. Its dataset is not part of that."""
    card = {
        "Predicts": task.target,
        "Disease": task.disease,
        "Tissue": task.tissue,
        "Therapeutic area": task.area,
        "Family": phrases.label(task.family),
        "Metric": METRIC_NAMES.get(task.metric, task.metric),
    }
    if labels := task.labels:
        card |= {"Classes": ", ".join(task.class_names)} if labels.classes else {}
        card["Patients"] = f"{labels.patients:,}"
        card["Design"] = design(labels)
    return {name: value or phrases.MISSING for name, value in card.items()}


def sizes(tasks: Sequence[Task]) -> str:
    """For example "15 to 163 patients each"."""
    counts = [task.labels.patients for task in tasks if task.labels]
    span = " to ".join(f"{n:,}" for n in dict.fromkeys((min(counts), max(counts))))
    return f"{span} patients" + " each" * (len(counts) > 1)


def design(labels: Labels) -> str:
    if labels.transfer:
        return "Transfer: fitted once, scored on held-out patients"
    return f"{len(labels.repeats[0])} folds by patient, {phrases.count(len(labels.repeats), 'repeat')}"


def headline(standings: Standings) -> str:
    """The answer in a sentence or two. It holds users' model names, so a page must show it as plain text."""
    if not standings.ranked:
        return "No model has a current score on all of these tasks yet."
    first, *others = standings.ranked
    level = [entry for entry in others if set(entry.groups) & set(first.groups)]
    text = f"{_name(first)} ranks first"
    text += f", but cannot be told apart from {phrases.listing(map(_name, level), 3)}." if level else "."
    models = [entry for entry in standings.ranked if entry.versus_genes and not entry.baseline]
    if not models:
        return text
    above = sum(entry.versus_genes is not None and entry.versus_genes.low > 0 for entry in models)
    return f"Above the gene baseline by a 95% interval: {above} of {phrases.count(len(models), 'model')}. {text}"


def _name(entry: Entry) -> str:
    return f"“{marked(entry.model, entry.baseline)}”"


def _table(standings: Standings, scores: dict[str, list[float]]) -> pd.DataFrame:
    """Indexed by the models' plain names."""
    entries = standings.ranked
    columns: dict[str, Sequence[object]] = {
        "Rank": [e.rank for e in entries],
        "Model": [marked(e.model, e.baseline) for e in entries],
        **scores,
    }
    columns["Group"] = [" ".join(entry.groups) for entry in entries]
    if standings.has_gene_baseline:
        columns[DIFFERENCE] = [str(entry.versus_genes or "reference") for entry in entries]
        for heading, part in DIFFERENCE_PARTS.items():
            columns[heading] = [getattr(entry.versus_genes, part, float("nan")) for entry in entries]
    columns["Submissions"] = [entry.tries for entry in entries]
    return pd.DataFrame(columns, [entry.model for entry in entries])
