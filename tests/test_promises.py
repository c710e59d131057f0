"""What programs and stored files rely on. Add to these lists; never change or remove an entry."""

import inspect
import sqlite3
from contextlib import closing

import pytest
import typer

import gaia_core
from gaia_core.cli import build
from gaia_core.probe.submissions.store import read_scores
from tests.support import ROOT

CLASSES = ["BenchmarkModel", "Deltas", "Gates", "InputError", "ModuleChanges", "Release"]
FUNCTIONS = {
    "add_prior": "tissue priors drug *cells *scale *dose",
    "build_priors": "files *drug_column *cell_line_column *plate_column *dose_column *gene_column *vehicle"
    " *layer *target_sum *scale *only *min_cells *jobs *scheduler *progress",
    "compare": "a b",
    "evidence_report": "release",
    "open_predictions": "path against",
    "open_release": "release *progress",
    "run_model": "level adapter cases output *withhold *allow *cohort *weights *restart *jobs "
    "*scheduler *progress *log",
    "score_submission": "submission suite *tasks *modality *model *results *jobs *scheduler *progress",
    "stress": "release claim *exclude *by",
    "trace": "release id",
    "verify": "release",
}
FLAGS = {
    "serve": "--port --host --no-browser --suite --tasks --results --max-submissions",
    "fetch": "",
    "verify": "--reported --strict --json",
    "export": "--output",
    "trace": "--release --json",
    "stress": "--release --exclude --by --json",
    "report": "--output",
    "compare": "--json",
    "prior": "--output --drug-column --cell-line-column --plate-column --dose-column --gene-column "
    "--vehicle --layer --target-sum --scale --only --min-cells --groups --jobs --scheduler",
    "probe": "--suite --tasks --model --modality --results --store --jobs --scheduler --json",
    "board": "--suite --tasks --results --json",
    "run cohort": "--adapter --cases --output --withhold --allow --restart --jobs --scheduler",
    "run patient": "--adapter --cases --output --cohort --withhold --allow --restart --jobs --scheduler",
    "run biology": "--adapter --cases --output --weights --withhold --allow --restart --jobs --scheduler",
    "suite add": "--expression --labels --title --family --area --modality --type --disease --tissue "
    "--source --normalization --label-column --sample-column --subject-column "
    "--one-per-patient --split-column --test --folds --repeats --seed",
    "suite check": "--tasks",
    "suite baselines": "--tasks --results --jobs --scheduler",
    "suite export": "--output",
}


def test_public_names_are_all_promised():
    assert set(gaia_core.__all__) == {*CLASSES, *FUNCTIONS}
    assert all(inspect.isclass(getattr(gaia_core, name)) for name in CLASSES)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_takes_its_arguments(name):
    """A star marks an argument that is given by keyword only."""
    signature, promised = inspect.signature(getattr(gaia_core, name)), FUNCTIONS[name].split()
    positional = [argument for argument in promised if not argument.startswith("*")]
    assert list(signature.parameters)[: len(positional)] == positional
    signature.bind(**dict.fromkeys(argument.lstrip("*") for argument in promised))


@pytest.mark.parametrize("name", FLAGS)
def test_a_command_takes_its_flags(name):
    command = typer.main.get_command(build())
    for word in name.split():
        command = command.commands[word]
    assert set(FLAGS[name].split()) <= {flag for parameter in command.params for flag in parameter.opts}


def test_a_release_folder_of_format_1_opens_whole():
    release = gaia_core.open_release(ROOT / "tests" / "stored" / "format-1")
    ledger, first = gaia_core.verify(release), release.tables["cohort_orr"].iloc[0]
    assert (release.name, release.simulated, first["drug"], first["batch"]) == (
        "Stored in format 1",
        True,
        "=SIM-drug",
        "007",
    )
    assert (ledger["cohort.mae"].status, ledger["crc.auc"].status) == ("reproduced", "consistent")


def test_a_results_database_of_version_1_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database:
        database.executescript((ROOT / "tests" / "stored" / "results-1.sql").read_text())
    (score,) = read_scores(tmp_path / "results.sqlite")
    assert (score.model, score.score, score.repeats, list(score.resampled)) == ("SIM-encoder", 0.75, (0.5, 1), [0.5, 1])
