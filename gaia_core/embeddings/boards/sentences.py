"""What a board says in words, on the page, in the report and in the terminal alike.

Sentences hold users' model names, so they must be shown as plain text.
"""

from collections.abc import Sequence

from gaia_core.embeddings.benchmark import Benchmark
from gaia_core.embeddings.boards.catalog import OVERALL
from gaia_core.embeddings.boards.ranking import RankedRow, Standings
from gaia_core.embeddings.boards.view import BoardView
from gaia_core.embeddings.built_in import EXAMPLE, NOT_BLIND_NOTE
from gaia_core.embeddings.fit import intervals
from gaia_core.embeddings.fit.intervals import Estimate
from gaia_core.embeddings.fit.task_types import TASK_TYPES, metric_name
from gaia_core.embeddings.submissions import scoring
from gaia_core.embeddings.submissions.names import GENES, RANDOM
from gaia_core.embeddings.suite.folder import Task
from gaia_core.text import phrases

MEAN_NOTE = "The Mean averages the family columns, and so mixes metrics. It is an aid to ordering and measures nothing."
GROUP_NOTE = "Models that share a letter in a column cannot be told apart there."
INTERVAL_NOTE = intervals.NOTE
HVG_NOTE = (
    "A “+ HVG” row is the same model with the 1,200 most variable genes joined to its vectors. If its interval puts it "
    "ahead of the gene baseline, the model adds something to plain expression."
)
REPEATS_NOTE = "Repeats deal the same patients into other folds, so their spread is no confidence interval."
METHOD_LEAD = "A model sends one vector a sample, and no predictions. The same linear probe is fitted for every model."
INDEPENDENCE_NOTE = (
    "The method follows PRIMO's, with differences that the manual lists. Gaia Explorer is independent of PRIMO, and "
    "these are not its official scores."
)
_BASELINES_IN_WORDS = {GENES: "the gene baseline", RANDOM: "random vectors"}


def headline(view: BoardView, column: str = OVERALL) -> str:
    """The answer: who leads in a column, whether the lead is clear, and how many models beat the reference."""
    if not view.standings.ranked:
        return "No model has a current score on all of these tasks yet."
    first, *others = sorted(view.standings.ranked, key=lambda entry: -entry.columns[column].value)
    text = f"{quoted(first)} ranks first" + (f" in {view.board.heading(column)}" if column != OVERALL else "")
    if level := [entry for entry in others if set(entry.groups[column]) & set(first.groups[column])]:
        named = phrases.listing(map(quoted, level)) if len(level) < 3 else f"{len(level):,} other rows"
        text += f", but cannot be told apart from {named}."
    else:
        text += ", clear of all the others." if others else "."
    upsets = _upsets(view, first) if column == OVERALL else []
    return " ".join(filter(None, (text, *upsets, _above_reference(view, column))))


def _upsets(view: BoardView, first: RankedRow) -> list[str]:
    """The families in which the leader by the Mean is clearly behind, which the Mean alone would hide."""
    upsets = []
    for family in view.board.families:
        gaps = {entry: entry.columns[family] - first.columns[family] for entry in view.standings.ranked}
        if ahead := {entry: gap.value for entry, gap in gaps.items() if verdict(gap) == "ahead"}:
            best = max(ahead, key=ahead.__getitem__)
            upsets.append(f"In {view.board.heading(family)}, the leader is behind {called(best)}.")
    return upsets


def _above_reference(view: BoardView, column: str) -> str:
    models = [entry for entry in view.standings.ranked if not (entry.baseline or entry.with_genes)]
    gaps = [gap for entry in models if (gap := view.difference(entry, column))]
    if view.reference is None or not gaps:
        return ""
    above = sum(verdict(gap) == "ahead" for gap in gaps)
    share = f"{above} of {phrases.count(len(gaps), 'model')} {'is' if 1 in (above, len(gaps)) else 'are'}"
    return f"By the 95% intervals, {share} ahead of {called(view.reference)}."


def caveat(benchmark: Benchmark) -> str:
    """What a reader must know of the suite beside any of its scores, or else ""."""
    if benchmark.built_in:
        return benchmark.built_in.note
    if benchmark.suite.simulated:
        return EXAMPLE.note
    return "" if benchmark.suite.blind else NOT_BLIND_NOTE


def quoted(entry: RankedRow) -> str:
    """A model's name inside a sentence."""
    return f"“{entry.label}”"


def called(entry: RankedRow) -> str:
    """A row as a sentence names it."""
    return _BASELINES_IN_WORDS.get(entry.model) or quoted(entry)


def span(gap: Estimate) -> str:
    """A difference and its interval, such as "+0.052 (−0.010 to +0.114)"."""
    value, low, high = (phrases.number(part, sign=True) for part in (gap.value, gap.low, gap.high))
    return f"{value} ({low} to {high})"


def verdict(gap: Estimate) -> str:
    """What the interval of a difference allows one to say."""
    if not gap.excludes_zero:
        return "not told apart"
    return "ahead" if gap.value > 0 else "behind"


def ratings_note(standings: Standings) -> str:
    """What Elo and mean rank are, and where this board's Elo is counted from."""
    start = "the gene baseline has" if standings.anchored else "the rows average"
    return (
        f"Elo counts wins over the other rows, task by task and repeat by repeat; {start} 1000. "
        "Mean rank is the average place on a task. Neither has an interval."
    )


def table_notes(view: BoardView) -> list[str]:
    """How to read this board's table."""
    notes = [GROUP_NOTE, ratings_note(view.standings)]
    if len(view.board.families) > 1:
        notes.append(MEAN_NOTE)
    if any(entry.with_genes for entry in view.standings.ranked):
        notes.append(HVG_NOTE)
    return notes


def left_out(view: BoardView) -> list[str]:
    """The models that are not ranked and the tasks that do not count, each with its reason."""
    unranked = {row.model for row in view.standings.unranked}
    rows = [row for row in view.standings.unranked if not (row.with_genes and row.submitter in unranked)]
    models = [f"Not ranked: {row.label}. {row.reason}" for row in rows]
    if any(row.outdated for row in view.standings.unranked):
        models.append("The host can see what to score again with gaia-explorer board.")
    return models + [f"Not counted: {task_name(task)}. {task.reason}" for task in view.board.unsupported]


def baseline_note(benchmark: Benchmark, view: BoardView) -> str:
    """Why the board has no gene baseline, or else "". A built-in suite's own caveat says so."""
    if view.standings.entry(GENES) or benchmark.built_in:
        return ""
    if not all(benchmark.suite.datasets[task.dataset_id].has_expression for task in view.board.tasks):
        return "There is no gene baseline here, for want of the samples' expression."
    return "The gene baseline has no current score here. The host adds it with gaia-explorer suite baselines."


def method(tasks: Sequence[Task]) -> list[str]:
    """The steps by which these tasks are scored."""
    fits = dict.fromkeys(TASK_TYPES[task.task_type].metric.formula for task in tasks)
    return [
        "Vectors are scaled to length 1, apart from the gene baseline's. Each fold standardises on its training rows.",
        *fits,
        "The penalty is chosen by cross-validation inside the training rows. No patient is on both sides of any split.",
        "A task's score comes from held-out patients only. Its card says how they are held out.",
        "A family's column is the mean of its tasks. A board ranks the models that have a current score on them all.",
    ]


def origin(benchmark: Benchmark) -> str:
    """Where the cohorts come from: a built-in suite's credit, or else the archives of the suite as a whole."""
    if benchmark.built_in:
        return benchmark.built_in.credit
    archives = benchmark.suite.archives
    return f"The cohorts come from {phrases.listing(archives, 12)}." if archives else ""


def task_name(task: Task) -> str:
    """A task's id and title."""
    return f"{task.id}: {task.title}"


def task_card(task: Task) -> dict[str, str]:
    """All that may be told about a task. Its dataset is not part of that."""
    card = {
        "Predicts": task.target,
        "Disease": task.disease,
        "Tissue": task.tissue,
        "Therapeutic area": task.area,
        "Family": phrases.label(task.family),
        "Metric": metric_name(task.metric),
    }
    if labels := task.labels:
        card |= {"Classes": ", ".join(task.class_names)} if labels.classes else {}
        card |= {"Patients": f"{labels.patients:,}", "Design": scoring.design(task).words}
    return {name: value or phrases.MISSING for name, value in card.items()}


def task_list(tasks: Sequence[Task]) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    """The gist of several tasks' cards, as headings and rows."""
    shown = ("Predicts", "Disease", "Tissue", "Patients", "Design")
    cards = {task.id: task_card(task) for task in tasks}
    return ("Task", *shown), [(id, *(card[name] for name in shown)) for id, card in cards.items()]


def sizes(tasks: Sequence[Task]) -> str:
    """For example "5 tasks of 15 to 163 patients"."""
    counts = [task.labels.patients for task in tasks if task.labels]
    ends = " to ".join(f"{n:,}" for n in dict.fromkeys((min(counts), max(counts))))
    return f"{phrases.count(len(counts), 'task')} of {ends} patients"
