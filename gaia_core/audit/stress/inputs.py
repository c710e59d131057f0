"""Does one of a score's inputs do all the work?"""

from dataclasses import dataclass

from gaia_core.metrics import resample
from gaia_core.metrics.auc_null import best_auc_p
from gaia_core.metrics.discrimination import AUC
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Statistic
from gaia_core.text import phrases


@dataclass(frozen=True)
class Inputs:
    """Each input's own AUC by column, the `best` of them, and a `p` that allows for having picked it."""

    aucs: dict[str, float]
    whole: float  # the score's own
    best: str
    p: float
    assignments: int | None  # that were counted; None where they were drawn
    brief: str
    sentence: str


def single_inputs(statistic: Statistic, data: ClaimRows) -> Inputs | None:
    """None unless the figure ranks labels, and at least two of its inputs are known for every row."""
    columns = [column for column in data.inputs if data.rows[column].notna().all()]
    if not statistic.ranks_labels or len(columns) < 2:
        return None
    values, p, assignments = best_auc_p(data.rows[columns].to_numpy(float), data.columns[1])
    aucs = dict(zip(columns, values.tolist(), strict=True))
    best, whole = max(aucs, key=aucs.__getitem__), AUC.value(data)
    low, high = (phrases.number(end(auc for name, auc in aucs.items() if name != best)) for end in (min, max))
    others = "the other" if len(aucs) == 2 else f"the other {phrases.spelled(len(aucs) - 1)}"
    alone, of = f"{data.title(best)} alone has an AUC of {phrases.number(aucs[best])}", phrases.spelled(len(aucs))
    share = (
        f"{round(p * assignments):,} of all {assignments:,}"
        if assignments
        else f"{phrases.percent(p)} of {resample.DRAWS:,}"
    )
    sentence = (
        f"{alone}, against {phrases.number(whole)} for the whole score and "
        f"{low if low == high else f'{low} to {high}'} for {others}. The best of {of} is picked on these same "
        f"{data.noun}s: in {share} label assignments, the best of {of} does as well (p = {phrases.sampled_p(p)})."
    )
    sentence = " ".join([sentence, *data.input_caveats.get(best, ())])
    brief = f"{alone}; allowing for picking the best of {of}, p = {phrases.sampled_p(p)}."
    return Inputs(aucs, whole, best, p, assignments, brief, sentence)
