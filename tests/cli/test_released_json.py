"""Each command's JSON on `example` still holds all that the first release printed. Keys and list items may be added."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow

RECORDED = json.loads((ROOT / "tests" / "stored" / "json-c57304e.json").read_text("utf-8"))
PROBE, BOARD = list(RECORDED)[-2:]


CORRECTED = re.compile(r"\(95%[^)]*\)|The 95% interval.*|(?<=patients) \(SIM[^)]*\)")


def is_corrected(old, new):
    """An interval of no width is gone. One from few rows has another method, and still covers the old one's middle."""
    if not old or not new:
        return bool(old) and old[0] == old[1]
    return new[0] < sum(old) / 2 < new[1]


def numbers(sentence):
    return set(re.findall(r"\d+(?:[.,]\d+)*", sentence))


def lost(old, new, place="", *, values=True):
    """Where the new JSON lacks or changes something of the old. A sentence may be reworded, but keeps its numbers."""
    if place.endswith(".sentences"):
        said = [numbers(text) for text in new]
        yield from (f"{place}: {text}" for text in old if not any(numbers(CORRECTED.sub("", text)) <= n for n in said))
    elif place.endswith(".interval") and is_corrected(old, new):
        return
    elif isinstance(old, dict):
        for key in old:
            yield from lost(old[key], new[key], f"{place}.{key}", values=values) if key in new else [f"{place}.{key}"]
    elif isinstance(old, list) and isinstance(new, list) and (len(new) >= len(old) or not values):
        for index, (one, other) in enumerate(zip(old, new, strict=False)):
            yield from lost(one, other, f"{place}[{index}]", values=values)
    elif values and new != (pytest.approx(old, rel=1e-9, abs=1e-12) if isinstance(old, float) else old):
        yield f"{place}: {old!r} is now {new!r}"


def test_a_lost_key_a_shorter_list_and_a_changed_number_are_each_noticed():
    old = {"a": 1, "b": [1, 2], "c": 0.5, "sentences": ["It is 0.5."]}
    assert not list(lost(old, old | {"b": [1, 2, 3], "d": 0, "sentences": ["New.", "Reworded, 0.5."]}))
    assert len(list(lost(old, {"b": [1], "c": 0.5001, "sentences": ["It is 0.6."]}))) == 4


@pytest.mark.parametrize("command", list(RECORDED)[:-2])
def test_a_command_prints_what_it_did(cli, example, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    priors = example.tables["cohort_orr"][["target_id", "prior_orr_pct"]].dropna()
    priors.rename(columns={"prior_orr_pct": "prediction"}).to_csv("prior.csv", index=False)
    ran = cli(*command.split(), "--json")
    assert ran.code == RECORDED[command]["code"]
    assert list(lost(RECORDED[command]["json"], json.loads(ran.out))) == []


def test_the_probe_and_the_board_keep_their_keys(cli, tmp_path, monkeypatch):
    """Their values have been corrected: intervals were too narrow, and a small task now leaves pairs out."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tests" / "stored" / "suite-1", "suite")
    vectors = pd.read_csv("suite/public_tasks/t001/labels.csv")[["sample_id"]].assign(dataset_id="d001")
    vectors.join(pd.DataFrame(np.random.default_rng(0).normal(size=(len(vectors), 3))).add_prefix("e")).to_csv(
        "vectors.csv", index=False
    )
    for command in (PROBE, BOARD):
        ran = cli(*command.split(), "--json")
        assert ran.code == RECORDED[command]["code"]
        assert list(lost(RECORDED[command]["json"], json.loads(ran.out), values=False)) == []
