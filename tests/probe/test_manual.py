"""The commands and Python of docs/embedding-benchmark.md run as written, in order."""

import re
import shlex

from gaia_core import settings
from tests.probe.cohort import clinical, counts
from tests.support import ROOT


def test_the_manual_runs(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(settings, "_current", settings.current())
    monkeypatch.setattr("gaia_core.ui.server.serve", lambda *args, **options: None)  # the browser tests serve
    counts().to_csv("counts.csv")
    clinical().to_csv("clinical.csv", index=False)
    manual = (ROOT / "docs" / "embedding-benchmark.md").read_text()
    names = {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL):
        if language == "python":
            exec(code, names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            program, *arguments = shlex.split(line)
            ran = cli(*arguments)
            assert (program, ran.code) == ("gaia-explorer", 0), ran.err
    assert names["card"]["t001"].score > 0.8
    assert "My encoder" in ran.out
    assert "Top 1,200 genes (baseline)" in ran.out
    assert settings.current().max_submissions == 20
