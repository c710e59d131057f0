from dataclasses import replace

import pytest

from gaia_core.errors import InputError
from gaia_core.files.source import Source
from gaia_core.release.manifest import Inference, Manifest, Origin, manifest_bytes
from gaia_core.release.manifest_file import read_manifest
from gaia_core.release.reported import Reported
from gaia_core.release.study import Score, Study

STUDY = Study(
    "ici",
    (Score("PD-L1 TPS", threshold=0.0), Score("NLR", lower_is_better=True)),
    outcome="RECIST",
    responders=("CR", "PR"),
    non_responders=("PD",),
    groups=("site",),
)
TWO_STUDIES = """format = 2
[[studies]]
name = "a"
outcome = "y"
scores = [{ column = "x" }]

[[studies]]
name = "b"
outcome = "y"
[[studies.scores]]
column = "x"
[[studies.scores]]
column = "z"
"""


def read(text):
    return read_manifest(Source("release.toml", text.encode()))


def test_a_manifest_reads_back_and_needs_format_2_only_for_a_study():
    manifest = Manifest(
        "all keys",
        reported={"cohort.mae": Reported("3.00", 3), "crc.auc": Reported("0.8")},
        inferences=(Inference("cohort_orr", "drug", "A guess."),),
        origins=(Origin("cohort_orr", "a.csv", "0"),),
        aliases={"cohort_orr": {"old": "new"}},
    )
    with_study = replace(manifest, studies=(STUDY,), notes={"study_ici": "A note."})
    for written, version in ((manifest, 1), (with_study, 2)):
        text = manifest_bytes(written).decode()
        assert text.startswith(f"format = {version}\n")
        assert read(text) == written


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("format = 4", "line 1, format: this version reads formats 1, 2 and 3"),
        ('name = "a"\nnam = "b"', "line 2, nam: is not a known key. Use name, model"),
        ("name = 2024-01-01", "line 1, name: expected text in quotes"),
        ('\nreported_from = "us"', 'line 2, reported_from: expected "gaia"'),
        ('[notes]\ncohort_orr = "a"\nother = "b"', "line 3, notes.other: other is not a table"),
        ('[reported]\n"a.b" = { value = "1" }\n"c.d" = { value = "high" }', "line 3, reported.c.d: high is not a fig"),
        ('[reported]\n"a.b" = { value = "1", n = "4" }', "line 2, reported.a.b.n: expected a whole number"),
        ('[[origins]]\ntable = "a"\nfile = "b"', "line 1, origins.sha256: this key is missing"),
        (TWO_STUDIES + 'threshold = "high"', "line 14, studies.scores.threshold: expected a number"),
        (TWO_STUDIES + "cutoff = 1", "line 14, studies.scores.cutoff: is not a known key. Use column, name"),
        (TWO_STUDIES.replace('"z"', '"X"'), "line 7, studies: two scores are named x"),
        (TWO_STUDIES.replace('"b"', '"a"'), "line 8, studies.name: two studies are named a"),
        (TWO_STUDIES.replace('"z"', '"y"'), "line 7, studies: y is given two roles"),
    ],
)
def test_a_fault_is_named_by_file_line_and_key(toml, cause):
    with pytest.raises(InputError, match=f"release.toml, {cause}"):
        read(toml)


def test_what_format_1_allowed_still_reads():
    manifest = read('reported_from = "Gaia"\n[reported]\n"crc.auc" = { value = "0,80", page = 3 }')
    assert (manifest.reported_from, manifest.reported["crc.auc"].value) == ("gaia", 0.8)


@pytest.mark.parametrize(
    ("text", "same", "other"),
    [
        ("0.65", 0.6549, 0.6551),
        ("61.9%", 0.6194, 0.6196),
        ("29/462", 29 / 462, 29 / 462 + 1e-9),
        ("0.7053491234567", 0.70535, 0.705351),
        ("4.79e-07", 4.794e-7, 4.8e-7),
        ("1E-8", 1.2e-8, 4.8e-7),
        ("<0.001", 4.8e-7, 0.0011),
        ("−0.28", -0.277, 0.277),
    ],
)
def test_a_figure_matches_at_its_printed_precision(text, same, other):
    assert Reported(text).matches(same)
    assert not Reported(text).matches(other)
