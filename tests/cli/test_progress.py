"""A command that takes a while shows how far it is, apart from its result."""

import json
import threading

import pytest

from gaia_core.release.writer import write_release


class AtOnce(threading.Timer):
    def start(self):
        self.function(*self.args)

    def join(self):
        """It has run already."""


@pytest.mark.parametrize("command", [["rank", "s"], ["stress", "ici.model.c_index", "--release", "s"]])
def test_the_bar_is_on_standard_error(cli, own_study, few_draws, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    write_release(own_study, tmp_path / "s")
    monkeypatch.setattr(threading, "Timer", AtOnce)
    ran = cli(*command, "--json")
    assert "Working" in ran.err and json.loads(ran.out)["simulated"]
