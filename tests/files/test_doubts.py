"""A table that can be read in two ways is asked about, an answer gives the clean table's figures, and a clean table is
never asked about."""

import numpy as np
import pandas as pd
import pytest

from gaia_core import InputError, open_release, study, verify
from gaia_core.errors import Question
from gaia_core.files.source import Source
from gaia_core.release.folder import read_sources
from gaia_core.release.writer import release_files
from tests.manual import blocks
from tests.support import release_of

ROLES = {"id": "patient", "scores": "model", "outcome": "responded", "time": "months", "event": "died"}


def patients(n=48, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "patient": [f"SIM-{number}" for number in range(n)],
            "model": rng.uniform(5, 95, n).round(1),
            "responded": rng.permutation(np.arange(n) % 2),
            "months": (rng.exponential(12, n) + 0.2).round(1),
            "died": rng.permutation(np.arange(n) % 3 > 0).astype(int),
            "site": np.resize([*"ABC"], n),
        }
    )


def figures(release):
    return {id: (pytest.approx(claim.value), claim.n) for id, claim in verify(release).items()}


def reopened(release):
    return read_sources([Source(name, data) for name, data in release_files(release).items()], "stored")


CLEAN = patients()
_SOME, _IN_C, _ALIVE = CLEAN.index % 8 == 1, CLEAN["site"] == "C", CLEAN["died"] == 0
GAPS = CLEAN.assign(model=CLEAN["model"].mask(_SOME))
_VISITS = pd.concat([CLEAN.assign(visit="baseline", responded=np.nan), CLEAN.assign(visit="week 6", model=1.5)])

# The table as it was saved, the roles that differ, the answer, and the clean table that it then equals.
IN_DOUBT = {
    **{f"code {code}": (GAPS.fillna(code), {}, "missing", GAPS) for code in (-999, -99, -9, -1, 999, 9999, 999.9, 888)},
    "code among times": (
        CLEAN.assign(months=(CLEAN["months"] * 90).round().mask(_SOME, 999)),
        {},
        "missing",
        CLEAN.assign(months=CLEAN["months"].mask(_SOME)),
    ),
    "fractions at the end": (
        CLEAN.assign(model=CLEAN["model"] / np.where(CLEAN.index > 39, 100, 1)),
        {},
        "fraction",
        CLEAN,
    ),
    "fractions of one site": (CLEAN.assign(model=CLEAN["model"] / np.where(_IN_C, 100, 1)), {}, "fraction", CLEAN),
    "signs left off": (
        CLEAN.assign(model=CLEAN["model"].astype(str) + np.where(_SOME, "", "%")),
        {},
        "percent",
        CLEAN,
    ),
    "days of a site with no role": (
        CLEAN.assign(months=CLEAN["months"] * np.where(_IN_C, 365.25 / 12, 1)),
        {},
        "days-months",
        CLEAN,
    ),
    "years of a site": (
        CLEAN.assign(months=CLEAN["months"] / np.where(_IN_C, 12, 1)),
        {"groups": "site"},
        "months-years",
        CLEAN,
    ),
    "two columns of times": (
        CLEAN.assign(months=CLEAN["months"].mask(_ALIVE, "'--"), last_contact=CLEAN["months"].where(_ALIVE)),
        {},
        "last_contact",
        CLEAN,
    ),
    "only deaths marked": (CLEAN.assign(died=CLEAN["died"].mask(_ALIVE)), {}, "other", CLEAN),
    "only responders marked": (CLEAN.assign(responded=np.where(CLEAN["responded"], "Yes", "-")), {}, "other", CLEAN),
    **{
        f"event under {header}": (CLEAN.assign(**{header: 1 - CLEAN["died"]}), {"event": header}, "0", CLEAN)
        for header in ("OS.CNSR", "isAlive", "relapse-free", "Censored", "os_cens")
    },
    "pasted twice": (pd.concat([CLEAN, CLEAN]).drop(columns="patient"), {"id": ""}, "same", CLEAN),
    "some patients again": (pd.concat([CLEAN, CLEAN[_SOME]]), {"id": ""}, "same", CLEAN),
    "ids in two cases": (pd.concat([CLEAN, CLEAN.head(1).assign(patient="sim-0")]), {}, "same", CLEAN),
    "a row a visit": (_VISITS, {}, "baseline", CLEAN),
    "a row of means": (
        pd.concat([CLEAN, CLEAN[["model", "months"]].mean().round(2).to_frame().T.assign(patient="Moyenne")]),
        {},
        "total",
        CLEAN,
    ),
}


@pytest.mark.parametrize(("saved", "roles", "answer", "clean"), IN_DOUBT.values(), ids=IN_DOUBT)
def test_an_answer_gives_the_clean_tables_figures_and_is_stored(saved, roles, answer, clean):
    saved = saved.reset_index(drop=True)
    with pytest.raises(Question) as asked:
        study(saved, **ROLES | roles)
    release = study(saved, **ROLES | roles, answers={asked.value.key: answer})
    assert figures(release) == figures(study(clean, **ROLES))
    stored = reopened(release)
    assert figures(stored) == figures(release) and stored.manifest.answers == {"study_study": {asked.value.key: answer}}
    assert not any(receipt.doubts for receipt in stored.receipts)


MARKERS = {
    "log-normal": lambda rng, n: rng.lognormal(1, 1.3, n).round(2),
    "a true 99": lambda rng, n: np.append(rng.lognormal(2, 1, n - 1).round(1), 99),
    "sorted": lambda rng, n: np.sort(rng.lognormal(0, 1.5, n).round(2)),
    "staining": lambda rng, n: rng.choice([0, 0, 0.5, 1, 5, 10, 50, 80, 99, 100], n),
    "counts": lambda rng, n: rng.negative_binomial(1, 0.2, n),
    "change": lambda rng, n: rng.uniform(-100, 60, n).round(),
    "z": lambda rng, n: rng.normal(size=n).round(1),
}


@pytest.mark.parametrize("marker", MARKERS)
def test_a_clean_table_is_not_asked_about(marker):
    for seed in range(8):
        rows = patients(30 + 10 * seed, seed)
        rows["model"] = MARKERS[marker](np.random.default_rng(seed), len(rows))
        rows.loc[rows["site"] == "C", "months"] /= 3
        rows["sex"] = np.resize(["M", "F", "NA", "f"], len(rows))
        assert not study(rows, **ROLES, groups=["site", "sex"]).manifest.answers


@pytest.mark.parametrize("header", ["cens", "censOS", "event", "progression_free_survival_event"])
def test_these_headers_mark_the_event(header):
    assert study(CLEAN.rename(columns={"died": header}), **ROLES | {"event": header}).manifest.studies[0].events == (
        "1",
    )


def test_only_a_header_puts_a_scores_direction_in_doubt():
    backwards = CLEAN.assign(brisk_tils=-CLEAN["responded"], RiskScore=-CLEAN["responded"])
    assert verify(study(backwards, scores="brisk_tils", outcome="responded"))["study.brisk_tils.auc"].value == 0
    with pytest.raises(Question, match="`lower_is_better='RiskScore'`"):
        study(backwards, scores="RiskScore", outcome="responded")
    turned = study(backwards, scores="RiskScore", outcome="responded", answers={"RiskScore:better": "lower"})
    assert verify(reopened(turned))["study.riskscore.auc"].value == 1


def test_an_answer_that_is_not_offered_is_asked_for_again():
    with pytest.raises(Question, match="looks like a code"):
        study(GAPS.fillna(-999), **ROLES, answers={"model:-999": "perhaps"})


def test_a_patient_whose_rows_disagree_is_refused_by_line():
    with pytest.raises(InputError, match="line 50, patient: SIM-0 is already on line 2"):
        study(pd.concat([CLEAN, CLEAN.head(1).assign(model=1)], ignore_index=True), **ROLES)


def test_a_release_that_was_stored_in_doubt_opens_as_it_did_with_a_gap():
    toml = """format = 2
    [[studies]]
    name = "old"
    outcome = "responded"
    responders = ["1"]
    non_responders = ["0"]
    scores = [{ column = "risk" }]
    """
    release = release_of(toml=toml, study_old=GAPS.fillna(-999).rename(columns={"model": "risk"}))
    ledger = verify(release)
    assert ledger["old.risk.auc"].n == len(GAPS) and "site" in release.tables["study_old"]
    check = ledger.checks["reading.settled"]
    assert (check.status, len(check.rows)) == ("gap", 2) and "-999 is a real value" in check.detail
    assert verify(reopened(release)).checks["reading.settled"].status == "gap"


@pytest.mark.parametrize("name", ["published", "published-earlier", "example"])
def test_our_own_tables_are_not_asked_about_without_their_manifest(mirror, name):
    files = release_files(open_release(name))
    sources = [Source(file, data) for file, data in files.items() if file.endswith(".csv")]
    assert len(read_sources(sources, name).tables) == len(sources)


def test_the_manual_shows_the_question_as_it_is_asked(manual, cli):
    manual("files.md")
    asked = cli("study", "trial.csv", "--output", "again", "--outcome", "responded", "--score", "model")
    assert asked.err == next(code for language, _, code in blocks("files.md") if language == "text")
