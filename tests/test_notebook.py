"""The notebook is stored without outputs, and each of its cells shows a table or a picture."""

import json

import pytest
from IPython.core.interactiveshell import InteractiveShell

from gaia_core import compare, rank, stress, verify
from tests import trial
from tests.support import ROOT

CELLS = json.loads((ROOT / "notebooks" / "three_levels.ipynb").read_text("utf-8"))["cells"]
CODE = [cell for cell in CELLS if cell["cell_type"] == "code"]


def test_it_holds_no_output():
    assert CODE and not any(cell["outputs"] or cell["execution_count"] for cell in CODE)


@pytest.mark.slow
def test_it_runs_and_every_cell_shows_its_result(mirror, tmp_path):
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path))
    try:
        for cell in CODE:
            ran = shell.run_cell("".join(cell["source"]))
            ran.raise_error()
            assert {"text/html", "image/png"} & set(shell.display_formatter.format(ran.result)[0]), cell["source"]
    finally:
        InteractiveShell.clear_instance()


def test_results_are_tables_in_which_a_users_text_stays_text(few_draws):
    rows = trial.patients().rename(columns={"Model": "<b>x"})
    release = trial.release(rows, scores=["<b>x", "NLR"], probabilities=(), thresholds={})
    ledger = verify(release)
    results = ledger, ledger["ici.b_x.auc"], stress(release, "ici.b_x.auc"), rank(release), compare(release, release)
    for result in results:
        shown = result._repr_html_()
        assert "<table" in shown and "&lt;b&gt;x" in shown and "<b>x" not in shown and "simulated" in shown.lower()
