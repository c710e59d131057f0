import functools
import signal
import subprocess
import sys

import pytest

from gaia_core.errors import InputError
from gaia_core.runner.journal import open_journal
from gaia_core.runner.run import run_model
from tests.runner.runs import changed, cohort_cases, command, written

pytestmark = pytest.mark.slow

STOPS = """
    open('calls', 'a').write(case['code'] + ' ')
    if case['code'] == '003' and not os.path.exists('stopped'):
        open('stopped', 'w').close()
        {}
    return int(case['code'])
"""


@pytest.fixture
def interrupted(cli, adapter):
    """The command of a run that was stopped at its fourth case."""
    args = command(adapter(STOPS.format("raise KeyboardInterrupt")), cohort_cases())
    ran = cli(*args)
    assert ran.code == 130 and "The same command goes on" in ran.err
    return args


def test_a_killed_run_resumes_without_redoing_finished_cases(cli, adapter, work):
    args = command(adapter(STOPS.format("os.kill(os.getpid(), 9)")), cohort_cases())
    assert (
        subprocess.run([sys.executable, "-m", "gaia_core.cli", *args], capture_output=True).returncode
        == -signal.SIGKILL
    )
    assert not (work / "out.csv").exists()
    ran = cli(*args)
    assert ran.code == 0 and "Resuming, with 3 of 5 cases finished." in ran.out
    assert (work / "calls").read_text().split() == ["000", "001", "002", "003", "003", "004"]
    assert written()["predicted_orr_pct"].tolist() == list("01234")
    assert [path.name for path in work.glob("out*")] == ["out.csv"]


@pytest.mark.parametrize(
    ("file", "old", "new", "flags", "message"),
    [
        ("cases.csv", "SIM-drug-1", "SIM-drug-X", [], "other cases"),
        ("my_model.py", "return int", "return 2 * int", [], "another adapter"),
        ("cases.csv", "", "", ["--adapter", "released-replay"], "another adapter"),
        ("cases.csv", "", "", ["--withhold", "drug"], "other columns passed on"),
    ],
)
def test_a_changed_run_does_not_resume(cli, work, interrupted, file, old, new, flags, message):
    original = (work / file).read_text()
    (work / file).write_text(original.replace(old, new))
    ran = cli(*(changed(interrupted, *flags) if flags else interrupted))
    assert ran.code == 2 and f"holds 3 finished cases of a run with {message}" in ran.err
    (work / file).write_text(original)
    assert "Resuming, with 3 of 5" in cli(*interrupted).out


def test_restart_runs_the_edited_code_on_every_case(cli, work, interrupted):
    module = work / "my_model.py"
    module.write_text(module.read_text().replace("return int", "return 2 * int"))
    assert cli(*interrupted, "--restart").code == 0
    assert written()["predicted_orr_pct"].tolist() == list("02468")


def test_cases_saved_another_way_are_the_same_cases(cli, work, interrupted):
    (work / "cases.tsv").write_text((work / "cases.csv").read_text().replace(",", "\t"))
    assert "Resuming, with 3 of 5" in cli(*changed(interrupted, "--cases", "cases.tsv")).out


def test_a_factory_bound_to_other_settings_is_another_adapter(work):
    class Model:
        def __init__(self, slope):
            self.slope = slope

        def predict_cohort(self, case):
            return self.slope * int(case["code"])

    for _ in range(2):
        assert list(run_model("cohort", functools.partial(Model, 30), cohort_cases(), "out.csv").failures) == ["SIM-4"]
    with pytest.raises(InputError, match="another adapter"):
        run_model("cohort", functools.partial(Model, 10), "cases.csv", "out.csv")


def test_two_runs_cannot_share_an_output(cli, adapter, work):
    with open_journal(work / "out.csv", {}, restart=False):
        ran = cli(*command(adapter("return 1"), cohort_cases()), "--restart")
        assert (work / "out.csv.progress").exists()
    assert ran.code == 2 and "Another run is writing this output" in ran.err


def test_a_damaged_journal_is_reported(cli, work, interrupted):
    (work / "out.csv.progress").write_text("not a journal " * 20)
    ran = cli(*interrupted)
    assert ran.code == 2 and "out.csv.progress: cannot be used" in ran.err and "Delete it" in ran.err
