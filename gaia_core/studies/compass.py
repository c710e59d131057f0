"""`compass`: the patients, scores and reported figures of COMPASS's leave-one-cohort-out runs, as one study."""

import csv
import io
from collections.abc import Iterable, Iterator

import pandas as pd

from gaia_core.files.reader import TableData
from gaia_core.progress import Progress
from gaia_core.release.downloads.upstream import Upstream
from gaia_core.release.manifest import Manifest
from gaia_core.release.model import Release
from gaia_core.release.reported import Reported
from gaia_core.release.study import Score, Study
from gaia_core.text import phrases

_ID, _TIME, _EVENT = "Index", "os", "censOS"
_GROUPS = ("cohort", "cancer_type", "ICI_target_map")
_SHOWN = ("RECIST", "ICI", "Biopsy_site")  # columns without a role, which a patient's details show
_STATISTICS = {"ROC": "auc", "PRC": "pr_auc", "F1": "f1", "ACC": "accuracy", "MCC": "mcc"}
_TITLES = {
    "response_label": "response",
    "cancer_type": "cancer type",
    "ICI_target_map": "drug target",
    "ICI": "drug",
    "Biopsy_site": "biopsy site",
    _ID: "patient",
    _TIME: "overall survival (months)",
    _EVENT: "death",
}
_SCORE_TITLES = {  # any other is an abbreviation in capitals
    "compass_pft": "COMPASS (partial fine-tuning)",
    "compass_fft": "COMPASS (full fine-tuning)",
    "compass_lft": "COMPASS (linear fine-tuning)",
    "compass_nft": "COMPASS (no fine-tuning)",
    "genebio": "GeneBio",
    "netbio": "NetBio",
    "teff": "Teff",
    "texh": "Texh",
}
_NOTE = (
    "From Shen et al., “Generalizable AI predicts immunotherapy outcomes across cancers and treatments” (medRxiv "
    "2025.05.01.25326820). COMPASS's four scores are those at seed 42; the other scores are models of published "
    "signatures. The reported figures are those in the authors' repository, and were not checked against the paper's "
    "own tables."
)


def compass(progress: Progress | None = None) -> Release:
    """The release, with those scores whose files could be had."""
    upstream = Upstream("compass", "compass", progress)
    names = [key.removesuffix("_scores") for key in upstream.contents if key.endswith("_scores")]
    if "clinical" not in upstream or not names:
        raise upstream.unavailable("compass")
    texts = [_ID, "response_label", *_GROUPS, *_SHOWN, _EVENT]
    patients = upstream.frame("clinical", usecols=[*texts, _TIME], dtype=str)
    patients = patients.fillna(dict.fromkeys(texts, "")).astype({_TIME: float})
    patients[_EVENT] = patients[_EVENT].str.removesuffix(".0")
    scores = {name: _scores(upstream, name).reindex(patients[_ID]).to_numpy() for name in names}
    patients = pd.concat([patients[[*texts, _TIME]], pd.DataFrame(scores)], axis=1)

    study = _study(names, patients["cohort"].nunique(), patients["cohort"][patients[_TIME].notna()].unique())
    places = pd.DataFrame({"file": upstream.files["clinical"].name, "line": patients.index + 2})
    upstream.keep(TableData(study.table, patients, places), *upstream.files)
    reported = dict(figure for name in names for figure in _figures(upstream, name))
    notes = {study.table.name: _NOTE}
    return upstream.release(Manifest("compass", model="COMPASS", reported=reported, notes=notes, studies=(study,)))


def _study(names: list[str], cohorts: int, followed: Iterable[str]) -> Study:
    return Study(
        "ici",
        tuple(
            Score(name, threshold=0.5, probability=True, title=_SCORE_TITLES.get(name, name.upper())) for name in names
        ),
        id=_ID,
        outcome="response_label",
        responders=("R",),
        non_responders=("NR",),
        time=_TIME,
        event=_EVENT,
        events=("1",),
        censored=("0",),
        groups=_GROUPS,
        titles=_TITLES,
        title="Response to checkpoint inhibitors",
        pooled_note="Each patient's score comes from a model that never saw their cohort, so a figure pooled over "
        f"the cohorts mixes {cohorts} fitted models. Survival is from {phrases.listing(followed)} alone.",
    )


def _scores(upstream: Upstream, name: str) -> pd.Series:
    """The probability of response by patient, which is the column headed 1."""
    return upstream.frame(f"{name}_scores", usecols=[_ID, "1"], index_col=_ID, engine="pyarrow")["1"]


def _figures(upstream: Upstream, name: str) -> Iterator[tuple[str, Reported]]:
    """The figures are unrounded, so one that prints as 0.5 is given the zeros that hold it to that precision."""
    text = upstream.contents.get(f"{name}_figures", b"").decode()
    for row in csv.DictReader(io.StringIO(text), delimiter="\t"):
        for header, statistic in _STATISTICS.items():
            padded = max(row[header], f"{float(row[header]):.6f}", key=len)
            yield f"ici.{name}.{statistic}@cohort:{row['test_cohort']}", Reported(padded)
