"""How a study's table is read, in words: for the command's receipt, the form, the page and the report."""

import numpy as np
import pandas as pd

from gaia_core.files.asking import counted
from gaia_core.metrics.scores import call_text
from gaia_core.metrics.weighted import Array
from gaia_core.release.study import Score
from gaia_core.studies.patients import NUMBER, Patients
from gaia_core.text import phrases

HEADERS = ("Column", "Role", "How it is read")


def roles(patients: Patients) -> list[tuple[str, str, str]]:
    """Each column that has a role, under `HEADERS`, with the patients counted."""
    study, frame = patients.study, patients.frame
    columns = [(study.id, "Id", "As typed.") if study.id else ("none", "Id", "Patients are numbered from 1.")]
    if study.has_response:
        columns.append(
            (study.outcome, "Outcome", _sorted(frame[study.outcome], patients.outcome, "Responder", "Non-responder"))
        )
    elif study.outcome:
        columns.append((study.outcome, "Outcome", f"A measurement. {_extent(patients.outcome)}"))
    if study.time:
        columns.append((study.time, "Time", _extent(patients.time)))
        columns.append((study.event, "Event", _sorted(frame[study.event], patients.event, "Event", "Censored")))
    columns += [(score.column, "Score", _score(patients, score)) for score in study.scores]
    if study.arm:
        arms = frame[study.arm].map({study.treated: 1.0, study.control: 0.0}).to_numpy(float)
        columns.append((study.arm, "Arm", _sorted(frame[study.arm], arms, "Treated", "Control")))
    for covariate in study.adjust:
        values = frame[covariate]
        if covariate in study.categories:
            reading = f"A category: {counted(values[values != ''])}.{_missing(int((values == '').sum()))}"
        else:
            reading = f"A number. {_extent(patients.numbers(covariate))}"
        columns.append((covariate, "Covariate", reading))
    for group, sizes in patients.subgroups.items():
        listed = phrases.listing(f"{value} ({n:,})" for value, n in sizes.items())
        columns.append((group, "Group", f"{listed or 'No value'}.{_missing(len(patients) - sum(sizes.values()))}"))
    return columns


def _sorted(values: pd.Series, codes: Array, yes: str, no: str) -> str:
    classes = {yes: codes == 1, no: codes == 0, "Left out": np.isnan(codes)}
    sentences = []
    for name, members in classes.items():
        counts = values[members].replace("", phrases.MISSING).value_counts()
        if len(counts):
            sentences.append(f"{name}: {phrases.listing(f'{value} ({n:,})' for value, n in counts.items())}.")
    return " ".join(sentences)


def _score(patients: Patients, score: Score) -> str:
    sentences = [f"{'Lower' if score.lower_is_better else 'Higher'} is better."]
    if score.probability:
        sentences.append(f"A probability of {'no ' if score.lower_is_better else ''}response.")
    if score.threshold is not None:
        sentences.append(f"{call_text(score)} calls a responder.")
    return " ".join([*sentences, _extent(patients.numbers(score.column))])


def _extent(values: Array) -> str:
    known = values[~np.isnan(values)]
    if not len(known):
        return "No patient has a value."
    return f"From {number_text(known.min())} to {number_text(known.max())}.{_missing(len(values) - len(known))}"


def _missing(n: int) -> str:
    return f" Not reported for {phrases.count(n, 'patient')}." if n else ""


def number_text(value: float) -> str:
    """A number on a scale that only the study knows, to four significant digits."""
    return phrases.number(value, 0) if not abs(value) < 10_000 else f"{value:z.4g}".replace("-", "−")


def listing_of(patients: Patients, score: Score, group: str = "", value: str = "") -> pd.DataFrame:
    """A subgroup's rows, best score first. The id comes first, then that score, the outcome and the groups."""
    study = patients.study
    first = [study.id or NUMBER, score.column, study.outcome, study.time, study.event, *study.groups]
    first += [other.column for other in study.scores]
    columns = list(dict.fromkeys([*filter(None, first), *patients.headers]))
    order = np.argsort(-patients.oriented(score), kind="stable")
    rows = patients.frame.assign(**{study.id or NUMBER: patients.ids})
    return rows.iloc[order[patients.members(group, value)[order]]][columns].reset_index(drop=True)
