"""What programs and stored files rely on. Add to these lists; never change or remove an entry."""

import inspect
import sqlite3
from contextlib import closing

import pytest
import typer

import gaia_core
from gaia_core.cli import build
from gaia_core.embeddings.submissions import store
from gaia_core.embeddings.submissions.store import read_scores
from gaia_core.embeddings.suite.folder import read_suite
from tests.support import ROOT

CLASSES = ["BenchmarkModel", "Deltas", "Gates", "InputError", "ModuleChanges", "Question", "Release"]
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
LATER_FUNCTIONS = {  # what later releases added
    "build_priors": "files *where",
    "check_submission": "submission suite *tasks *modality",
    "direction": "table pathway expect *gene_column *change_column *weights *name *progress",
    "evidence_report": "release *earlier",
    "open_predictions": "path against *id_column *prediction_column",
    "rank": "release *study *statistic *against",
    "run_model": "level adapter cases output *folds",
    "score_submission": "submission suite *hvg",
    "stress": "release claim *earlier",
    "study": "table *scores *outcome *responders *non_responders *id *name *lower_is_better *thresholds "
    "*probabilities *groups *time *event *events *censored *missing *reported *sheet *simulated *add_to *output",
}
NEWEST_FUNCTIONS = {
    "add_tissue": "release *regions *cells *measurements *columns *timepoint *answers *output *progress",
    "open_predictions": "path against *lower_is_better *missing *answers",
    "open_release": "release *answers",
    "plot": "release claim kind *by *threshold *patient",
    "study": "table *scores *titles *follow_up *adjust *arm *control *treated *regions *cells *columns *timepoint "
    "*keep *answers *progress",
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
_PREDICTIONS = "--id-column --prediction-column --verbose"
LATER_FLAGS = {
    "serve": "--share-expression",
    "verify": "--verbose",
    "trace": "--verbose",
    "stress": f"--earlier --against {_PREDICTIONS}",
    "report": f"--earlier --against {_PREDICTIONS}",
    "compare": _PREDICTIONS,
    "direction": "--pathway --expect --gene-column --change-column --weights --output --name --json --verbose",
    "study": "--output --name --id --group --reported --score --lower-is-better --probability --threshold --outcome "
    "--responder --non-responder --time --event --event-value --censored-value --sheet --add-to --simulated --json "
    "--missing --verbose",
    "rank": "--study --statistic --against --json --verbose",
    "prior": "--where --verbose",
    "probe": "--check --hvg --verbose",
    "board": "--against --order --hvg --report --new-key",
    "run cohort": "--folds --verbose",
    "run patient": "--folds --verbose",
    "run biology": "--folds --verbose",
    "suite add": "--missing --layer --obs-column --genes --drop --verbose",
    "suite check": "--verbose",
    "suite baselines": "--verbose",
    "suite export": "--tasks --verbose",
}
NEWEST_FLAGS = {
    "compare": "--lower-is-better --missing --answer",
    "export": "--sample-sheet --regions --cells --measurement --column --timepoint",
    "plot": "--output --release --kind --by --threshold --patient",
    "study": "--title --follow-up --adjust --arm --control --treated --regions --cells --column --timepoint "
    "--keep --answer",
}


def test_public_names_are_all_promised():
    assert set(gaia_core.__all__) == {*CLASSES, *FUNCTIONS, *LATER_FUNCTIONS, *NEWEST_FUNCTIONS}
    assert all(inspect.isclass(getattr(gaia_core, name)) for name in CLASSES)


@pytest.mark.parametrize(
    ("name", "arguments"), [*FUNCTIONS.items(), *LATER_FUNCTIONS.items(), *NEWEST_FUNCTIONS.items()]
)
def test_a_function_takes_its_arguments(name, arguments):
    """A star marks an argument that is given by keyword only."""
    signature, promised = inspect.signature(getattr(gaia_core, name)), arguments.split()
    positional = [argument for argument in promised if not argument.startswith("*")]
    assert list(signature.parameters)[: len(positional)] == positional
    signature.bind(**dict.fromkeys(argument.lstrip("*") for argument in promised))


@pytest.mark.parametrize(("name", "flags"), [*FLAGS.items(), *LATER_FLAGS.items(), *NEWEST_FLAGS.items()])
def test_a_command_takes_its_flags(name, flags):
    command = typer.main.get_command(build())
    for word in name.split():
        command = command.commands[word]
    assert set(flags.split()) <= {flag for parameter in command.params for flag in parameter.opts}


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


def test_a_release_folder_of_format_2_opens_whole():
    release = gaia_core.open_release(ROOT / "tests" / "stored" / "format-2")
    ledger, first = gaia_core.verify(release), release.tables["study_sim"].iloc[0]
    assert (release.name, release.simulated, first["batch"]) == ("Stored in format 2", True, "007")
    assert [ledger[id].status for id in ("sim.model_a.auc", "sim.model_a.sensitivity@site:North")] == ["reproduced"] * 2
    values = [ledger[f"sim.{id}"].value for id in ("ratio.auc", "model_a.c_index", "model_a.brier")]
    assert values == pytest.approx([1, 5 / 6, 0.185])
    assert ledger["sim.ratio.auc"].qualification == "Scores are made up."


def test_a_release_folder_of_format_3_opens_whole():
    release = gaia_core.open_release(ROOT / "tests" / "stored" / "format-3")
    (study,), rows = release.manifest.studies, release.tables["study_sim"]
    assert (study.arm, study.control, study.treated, study.adjust) == ("arm", "Usual", "New", ("age",))
    assert (study.scores[2].lower_is_better, study.scores[0].title, release.simulated) == (True, "B cells", True)
    assert (rows["B cell"][0], rows["hypoxia"][0]) == pytest.approx((0.3, 4))
    assert len(gaia_core.plot(release, "sim.b_cell.auc", "tissue", patient="SIM-1").rows) == 110
    assert gaia_core.verify(release)["sim.risk.auc"].value == 1


def test_a_results_database_of_version_1_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database:
        database.executescript((ROOT / "tests" / "stored" / "results-1.sql").read_text())
    (score,) = read_scores(tmp_path / "results.sqlite")
    assert (score.model, score.score, score.repeats, list(score.resampled)) == ("SIM-encoder", 0.75, (0.5, 1), [0.5, 1])
    store.prepare(tmp_path / "results.sqlite")  # upgrades it in place
    (score,) = read_scores(tmp_path / "results.sqlite")
    assert (score.model, score.score, score.repeats, list(score.resampled)) == ("SIM-encoder", 0.75, (0.5, 1), [0.5, 1])


def test_a_results_database_of_version_2_opens_whole(tmp_path):
    path = tmp_path / "results.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.executescript((ROOT / "tests" / "stored" / "results-2.sql").read_text())
    assert [(score.model, score.submitter, score.score) for score in read_scores(path)] == [
        ("SIM-encoder", "SIM-encoder", 0.75),
        ("SIM-encoder + HVG", "SIM-encoder", 0.5),
    ]
    store.check_upload(path, "SIM-encoder", "0" * 32, None)
    with pytest.raises(gaia_core.InputError, match="is taken"):
        store.check_upload(path, "SIM-encoder", "", None)


def test_a_suite_folder_of_the_first_form_opens_whole(cli):
    """Stored scores are tied to their task by these hashes."""
    folder = ROOT / "tests" / "stored" / "suite-1"
    suite = read_suite(folder)
    hashes = {name: task.labels.sha256[:12] for name, task in suite.tasks.items()}
    assert hashes == {"t001": "cb7d6b9c5a64", "t002": "c3244aafa529", "t003": "60ca1157011e"}
    assert [(len(dataset.samples), dataset.cells) for dataset in suite.datasets.values()] == [(24, False), (24, True)]
    assert cli("suite", "check", folder).code == 0
