"""Every command and example of the two manual pages, run in order as a reader would."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pandas as pd

from gaia_core import open_release, verify
from tests.support import ROOT


def follow(page, folder):
    """A block with a title is saved under that name. Servers that a block starts are stopped after it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        text = (ROOT / "docs" / page).read_text("utf-8").replace("8786", str(probe.getsockname()[1]))
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    blocks = re.findall(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', text, re.MULTILINE | re.DOTALL)
    assert 2 * len(blocks) == text.count("```")
    for language, title, code in blocks:
        if title:
            (folder / title).write_text(code)
            continue
        program = {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"]}[language]
        with (folder / "log").open("w") as log:
            shell = subprocess.Popen([*program, code], cwd=folder, env=env, stdout=log, stderr=log, process_group=0)
        try:
            assert shell.wait(120) == 0, (folder / "log").read_text()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)


def test_scoring_your_own_model(tmp_path, mirror, local_cluster):
    follow("own-model.md", tmp_path)
    serial = (tmp_path / "baseline.csv").read_bytes()
    assert serial == (tmp_path / "jobs.csv").read_bytes() == (tmp_path / "cluster.csv").read_bytes()
    claim = verify(open_release(tmp_path / "baseline.csv"))["cohort.pearson"]
    assert (claim.status, claim.n) == ("computed", 44)
    assert open_release(tmp_path / "replay.csv").replay


def test_drug_priors(tmp_path):
    follow("priors.md", tmp_path)
    written = pd.read_csv(tmp_path / "priors.csv")
    pd.testing.assert_frame_equal(written, pd.read_parquet(tmp_path / "priors.parquet"))
    assert set(written["simulated"]) == {"yes"}
