"""`oak`: blood tumour mutational burden in OAK and POPLAR, two randomised trials of atezolizumab against docetaxel."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from gaia_core.files.reader import TableData
from gaia_core.progress import Progress
from gaia_core.release.downloads.upstream import Upstream
from gaia_core.release.manifest import Manifest
from gaia_core.release.model import Release
from gaia_core.release.reported import Reported
from gaia_core.release.study import Score, Study


@dataclass(frozen=True)
class _Trial:
    name: str
    excluded_if_positive: tuple[str, ...]
    patients: str  # who they are, in words
    reported: dict[int, tuple[int, str, str]]  # by threshold: n, and the hazard ratio of each endpoint
    chosen_here: int | None = None  # the threshold that its patients decided


_TRIALS = (
    _Trial(
        "OAK",
        ("EGFRMUT", "EML4MUT"),
        "in whom bTMB could be evaluated, less those with an EGFR mutation or an ALK fusion",
        {16: (158, "0.65", "0.64"), 10: (251, "0.73", "0.69"), 20: (105, "0.61", "0.65")},
    ),
    _Trial(
        "POPLAR",
        (),
        "in whom bTMB could be evaluated",
        {16: (63, "0.57", "0.56"), 10: (96, "0.67", "0.59"), 20: (42, "0.58", "0.51")},
        chosen_here=16,
    ),
)
_ENDPOINTS = {"PFS": "progression-free survival", "OS": "overall survival"}
_ID, _SCORE, _ARM = "PtID", "btmb", "TRT01P"
_GROUPS = {"HIST": "histology", "SEX": "sex", "ECOGGR": "ECOG status", "TOBHX": "smoking"}
_NUMBERS = {_SCORE: "bTMB", "blSLD": "baseline tumour size", "BAGE": "age"}
_TITLES = {_ID: "patient", _ARM: "treatment", "BCOR": "best response", **_GROUPS, **_NUMBERS}
_BFAST = (
    "A later prospective trial, BFAST (doi:10.1038/s41591-022-01933-w), missed its endpoint at the threshold of 16."
)
_CHOSEN = "As we understand it, this threshold was chosen on these same patients, which flatters it. OAK is its test."
_QUOTED = (
    "The reported hazard ratios are as quoted in a review (Frontiers in Oncology 2020, doi:10.3389/fonc.2020.569202, "
    "table 2). We did not read the paper's own."
)


def oak(progress: Progress | None = None) -> Release:
    """The release: a study for each trial and endpoint."""
    upstream = Upstream("oak", "oak", progress)
    if "supplement" not in upstream:
        raise upstream.unavailable("oak")
    studies, notes = [], {}
    for trial in _TRIALS:
        sheet = f"{trial.name}_Clinical_Data"
        patients = _patients(upstream.contents["supplement"], sheet, trial)
        file = f"{upstream.files['supplement'].name}, sheet {sheet}"
        places = pd.DataFrame({"file": file, "line": patients.index + 2})
        for endpoint in _ENDPOINTS:
            study = _study(trial, endpoint)
            rows = patients[[*_TITLES, study.time, study.event]].reset_index(drop=True)
            upstream.keep(TableData(study.table, rows, places), "supplement")
            studies.append(study)
            notes[study.table.name] = _note(trial, study)
    reported = dict(figure for trial in _TRIALS for figure in _reported(trial))
    return upstream.release(Manifest("oak", model="bTMB", reported=reported, notes=notes, studies=tuple(studies)))


def _patients(workbook: bytes, sheet: str, trial: _Trial) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about an extension of Excel's
        rows = pd.read_excel(io.BytesIO(workbook), sheet, dtype=str, na_values=["."])
    is_excluded = rows[list(trial.excluded_if_positive)].eq("POSITIVE").any(axis=1)
    rows = rows[(rows["BEP"] == "Y") & ~is_excluded]
    numbers = dict.fromkeys([*_NUMBERS, *_ENDPOINTS], float)
    rows = rows.astype(dict.fromkeys(rows, object) | numbers).replace({_ARM: {"MPDL3280A": "Atezolizumab"}})
    return rows.fillna({header: "" for header in rows if header not in numbers})


def _study(trial: _Trial, endpoint: str) -> Study:
    scores = (
        Score(
            _SCORE, f"{_SCORE}_{cut:g}", threshold=cut, title="bTMB", note=_CHOSEN if cut == trial.chosen_here else ""
        )
        for cut in map(float, trial.reported)
    )
    return Study(
        f"{trial.name}_{endpoint}".lower(),
        tuple(scores),
        id=_ID,
        time=endpoint,
        event=f"{endpoint}.CNSR",
        events=("0",),
        censored=("1",),
        groups=tuple(_GROUPS),
        adjust=("ECOGGR", "HIST", "blSLD"),
        categories=("ECOGGR", "HIST"),
        arm=_ARM,
        control="Docetaxel",
        treated="Atezolizumab",
        title=f"{trial.name}: {_ENDPOINTS[endpoint]}",
        titles=_TITLES | {endpoint: f"{_ENDPOINTS[endpoint]} (months)", f"{endpoint}.CNSR": "censored"},
        pooled_note=_BFAST,
        reported_note=_QUOTED,
    )


def _note(trial: _Trial, study: Study) -> str:
    return (
        "From the supplement of Gandara et al. (Nature Medicine 2018, doi:10.1038/s41591-018-0134-3). These are "
        f"{trial.name}'s patients {trial.patients}. bTMB is blood tumour mutational burden. In {study.event}, 0 is the "
        "event. The supplement calls atezolizumab MPDL3280A. The covariates are our choice."
    )


def _reported(trial: _Trial) -> Iterator[tuple[str, Reported]]:
    for place, endpoint in enumerate(_ENDPOINTS):
        for threshold, (n, *ratios) in sorted(trial.reported.items()):
            yield f"{trial.name}_{endpoint}.{_SCORE}_{threshold}.treatment_hr_high".lower(), Reported(ratios[place], n)
