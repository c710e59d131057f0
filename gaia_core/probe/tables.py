"""Standings and tasks as tables in words, for the page, its downloads and the terminal alike."""

from collections.abc import Sequence

import pandas as pd

from gaia_core import words
from gaia_core.probe.boards import Board
from gaia_core.probe.labels import Labels
from gaia_core.probe.names import marked
from gaia_core.probe.ranking import Entry, Standings, Unranked
from gaia_core.probe.suite import METRIC_NAMES, Task

MEAN = "Mean (mixed metrics)"
DIFFERENCE, LOW, HIGH = "Against genes", "95% from", "95% to"
MEAN_NOTE = (
    "The Mean averages the family columns, whose metrics may differ. It is an aid to ordering and measures nothing."
)
INTERVAL_NOTE = (
    "Intervals are for the paired difference over 1,000 resamples of patients. The probe is not fitted again for a "
    "resample, so they leave out refitting noise and run narrow. Models that share a group letter cannot be told "
    "apart; no allowance is made for comparing many pairs."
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
    models: list[Entry | Unranked] = [*standings.ranked, *standings.unranked]
    columns = {
        task_heading(task): [model.tasks[task.id].score if task.id in model.tasks else float("nan") for model in models]
        for task in tasks
    }
    return pd.DataFrame({"Model": [marked(model.model, model.baseline) for model in models]} | columns)


def task_heading(task: Task) -> str:
    return f"{task.id} ({METRIC_NAMES[task.metric]})"


def task_card(task: Task) -> dict[str, str]:
    """All that may be told about a task. Its dataset is not part of that."""
    card = {
        "Predicts": task.target,
        "Disease": task.disease,
        "Tissue": task.tissue,
        "Therapeutic area": task.area,
        "Family": words.label(task.family),
        "Metric": METRIC_NAMES.get(task.metric, task.metric),
    }
    if labels := task.labels:
        card |= {"Classes": ", ".join(task.class_names)} if labels.classes else {}
        card["Patients"] = f"{labels.patients:,}"
        card["Design"] = design(labels)
    return {name: value or words.MISSING for name, value in card.items()}


def design(labels: Labels) -> str:
    if labels.transfer:
        return "Transfer: fitted once, scored on held-out patients"
    return f"{len(labels.repeats[0])} folds by patient, {words.count(len(labels.repeats), 'repeat')}"


def headline(standings: Standings) -> str:
    """The answer in a sentence or two. It holds users' model names, so a page must show it as plain text."""
    if not standings.ranked:
        return "No model has a current score on all of these tasks yet."
    first, *others = standings.ranked
    level = [entry for entry in others if set(entry.groups) & set(first.groups)]
    text = f"{_name(first)} ranks first"
    text += f", but cannot be told apart from {words.listing(map(_name, level), 3)}." if level else "."
    models = [entry for entry in standings.ranked if entry.versus_genes and not entry.baseline]
    if not models:
        return text
    above = sum(entry.versus_genes is not None and entry.versus_genes.verdict == "above" for entry in models)
    return f"Clearly above the gene baseline: {above} of {words.count(len(models), 'model')}. {text}"


def _name(entry: Entry) -> str:
    return f"“{marked(entry.model, entry.baseline)}”"


def _table(standings: Standings, scores: dict[str, list[float]]) -> pd.DataFrame:
    entries = standings.ranked
    table = pd.DataFrame({"Rank": [entry.rank for entry in entries]})
    table = table.assign(Model=[marked(entry.model, entry.baseline) for entry in entries], **scores)
    if standings.has_gene_baseline:
        for heading, part in ((DIFFERENCE, "value"), (LOW, "low"), (HIGH, "high")):
            table[heading] = [getattr(entry.versus_genes, part, float("nan")) for entry in entries]
    return table.assign(Group=[" ".join(entry.groups) for entry in entries], Submissions=[e.tries for e in entries])
