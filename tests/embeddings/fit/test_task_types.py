"""A type of task is one record, and nothing else needs to know its name."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import gaia_core
from benchmarks import probe_reference as reference
from gaia_core.embeddings.fit import protocol, task_types
from gaia_core.embeddings.fit.task_types import METRICS, TASK_TYPES, Unsupported, find_task_type
from gaia_core.embeddings.submissions.store import read_scores
from gaia_core.embeddings.suite.expression import read_h5ad

RECORD = """
from gaia_core.metrics import correlation

ORDINAL = TaskType(
    name="ordinal",
    fit=protocol.regress,
    metric=Statistic("spearman", "Spearman ρ", "Grades get a ridge.", MEASUREMENT,
                     Kernel(correlation.spearman), _CORRELATION),
    split_fault=_number_fault,
    stratify=_by_third,
    families=("grades",),
)
TASK_TYPES = {kind.name: kind for kind in (ORDINAL, """
# Runs several commands, with the text of the first argument in place of task_types.py
RUNNER = """
import contextlib, importlib.util, json, sys
spec = importlib.util.spec_from_file_location("gaia_core.embeddings.fit.task_types", sys.argv[1])
sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
from gaia_core.cli import main
for number, command in enumerate(json.loads(sys.argv[2])):
    with open(f"{number}.out", "w", encoding="utf-8") as out, contextlib.redirect_stdout(out):
        try:
            main(command.split())
        except SystemExit as stop:
            assert not stop.code, command
"""


def run_with_a_new_type(folder, *commands):
    source = Path(task_types.__file__).read_text("utf-8")
    (folder / "edited.py").write_text(source.replace("TASK_TYPES = {kind.name: kind for kind in (", RECORD), "utf-8")
    subprocess.run([sys.executable, "-c", RUNNER, "edited.py", json.dumps(commands)], cwd=folder, check=True)
    return [(folder / f"{number}.out").read_text("utf-8") for number in range(len(commands))]


@pytest.mark.slow
def test_a_type_added_to_one_file_is_authored_scored_and_ranked(tmp_path):
    random = np.random.default_rng(0)
    samples, genes = [f"s{number}" for number in range(40)], random.normal(size=(40, 6))
    grades = np.digitize(genes[:, 0] + genes[:, 1] + random.normal(size=40), [-1, 0, 1])
    pd.DataFrame(genes, pd.Index(samples, name="sample_id")).add_prefix("gene").to_csv(tmp_path / "x.csv")
    pd.DataFrame({"sample_id": samples, "subject_id": samples, "label": grades}).to_csv(tmp_path / "y.csv", index=False)
    *_, listed, shown = run_with_a_new_type(
        tmp_path,
        "suite add s --expression x.csv --labels y.csv --title Grade --family grades --area Skin --repeats 1",
        "suite baselines s --results r.sqlite",
        "board --suite s --results r.sqlite --json",
        "board --suite s --results r.sqlite",
    )

    expression = read_h5ad(tmp_path / "s/d001/expression.h5ad")
    labels = pd.read_csv(tmp_path / "s/public_tasks/t001/labels.csv").sort_values("sample_id")
    vectors = pd.DataFrame(expression.values, expression.samples).loc[labels.sample_id].to_numpy(float)
    y, subjects, by_fold = labels.label.to_numpy(float), labels.subject_id.to_numpy(), []
    for _, rows in labels.reset_index().groupby(labels.filter(like="fold").iloc[:, 0].to_numpy()):
        fold = protocol.Fold(vectors, y, subjects, np.isin(np.arange(40), rows.index), protocol.regress)
        by_fold.append(spearmanr(y[fold.held_out], reference.ridge_predictions(fold)).statistic)
    stored = {score.model: score.score for score in read_scores(tmp_path / "r.sqlite")}
    assert stored["Top 1,200 genes"] == pytest.approx(np.mean(by_fold))
    assert str(stored["Top 1,200 genes"]) in listed
    assert "Spearman ρ" in shown


def test_no_other_file_of_the_benchmark_names_a_type_or_its_metric():
    core = Path(gaia_core.__file__).parent
    files = [*core.glob("embeddings/**/*.py"), *core.glob("**/board*.py"), core / "cli/probe.py", core / "cli/suite.py"]
    named = re.compile("""["']({})["']""".format("|".join([*TASK_TYPES, *METRICS])))
    assert [file.name for file in files if named.search(file.read_text("utf-8"))] == ["task_types.py"]


@pytest.mark.parametrize(("name", "metric"), [("survival", ""), ("regression", "rmse"), ("classification", "pearson")])
def test_an_unknown_type_or_metric_is_never_taken_for_another(name, metric):
    with pytest.raises(Unsupported, match=f"not {name}"):
        find_task_type(name, metric)
