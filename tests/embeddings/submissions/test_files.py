"""Submissions and suites as people save them, and as they should not."""

import gzip
import io
import zipfile

import h5py
import numpy as np
import pandas as pd
import pytest

from gaia_core.embeddings.submissions.vectors import read_submission
from gaia_core.embeddings.suite.expression import read_h5ad
from gaia_core.embeddings.suite.folder import read_suite
from gaia_core.errors import InputError
from gaia_core.files import matrix
from gaia_core.files.asking import Answers
from gaia_core.files.source import Source
from tests.embeddings.suites import labels_file, vectors

FRAME = vectors().assign(e4=lambda frame: frame.e4.where(frame.dataset_id != "d2"))  # d2 has a dimension fewer
CSV = FRAME.to_csv(index=False)


def npz(**changes):
    arrays = {
        "dataset_ids": FRAME.dataset_id.to_numpy(str),
        "sample_ids": FRAME.sample_id.to_numpy(str).astype("S"),
        "embeddings": FRAME.iloc[:, 2:].to_numpy(),
    }
    stream = io.BytesIO()
    np.savez_compressed(stream, **{name: array for name, array in (arrays | changes).items() if array is not None})
    return stream.getvalue()


def promising(shape):
    """An npz whose header promises a matrix that is not there."""
    stream = io.BytesIO(npz(embeddings=None))
    with zipfile.ZipFile(stream, "a") as archive, archive.open("embeddings.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, {"descr": "<f8", "fortran_order": False, "shape": shape})
    return stream.getvalue()


PRIMO_ARRAYS = {
    "dataset_id": FRAME.dataset_id.to_numpy(str),
    "ids": FRAME.sample_id.to_numpy(str),
    "X": FRAME.iloc[:, 2:].to_numpy(),
}
ANNOTATION = {"label": 1, "fold_1": 2, "fold_2": 3, "Patient ID": 4, "Total": 5, "encoder": "v2-large"}
FORMS = {
    "plain.csv": CSV.encode(),
    "tabs.tsv": FRAME.to_csv(index=False, sep="\t").encode(),
    "european.csv": FRAME.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n").encode("utf-8-sig"),
    "quoted-commas.csv": FRAME.to_csv(index=False, decimal=",").encode(),
    "unicode.txt": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "titled.csv": (
        "My embeddings\n\n" + CSV.replace("dataset_id,sample_id", "Dataset ID,SAMPLE_ID") + ",,,\n"
    ).encode(),
    "short-rows.csv": CSV.replace(",\n", "\n").encode(),
    "pandas-index.csv": FRAME.to_csv().encode(),
    "r-table.txt": FRAME.to_csv(sep=" ", na_rep="NA", index_label=False).encode(),
    "ids-last.csv": FRAME[[*FRAME.columns[2:], "sample_id", "dataset_id"]].to_csv(index=False).encode(),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "columns.parquet": FRAME.to_parquet(),
    "shuffled.parquet": FRAME.sample(frac=1, random_state=0).to_parquet(row_group_size=20),
    "typed.parquet": FRAME.astype({"dataset_id": "category", "e0": str}).assign(e5=None).to_parquet(),
    "indexed.parquet": FRAME.set_index(["dataset_id", "sample_id"]).to_parquet(),
    "arrays.npz": npz(),
    "primo.npz": npz(dataset_ids=None, sample_ids=None, embeddings=None, **PRIMO_ARRAYS),
    "twice-indexed.csv": FRAME.reset_index(names="Unnamed: 0").to_csv().encode(),
    "index-last.csv": FRAME.assign(index=FRAME.index).to_csv(index=False).encode(),
    "numbered.csv": FRAME.rename(columns=lambda name: name.removeprefix("e")).to_csv().encode(),
    "annotated.csv": FRAME.assign(**ANNOTATION).to_csv(index=False).encode(),
    "annotated.parquet": FRAME.assign(**ANNOTATION).to_parquet(),
    "named.csv": FRAME.rename(columns=dict(zip(FRAME.columns[2:], "vwxyz", strict=True)))
    .assign(age=3)
    .to_csv()
    .encode(),
    "joined.csv": (FRAME[:48].to_csv(index=False) + FRAME[48:].to_csv(index=False) + "Mean,,0,0,0,0,0\n").encode(),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_vectors(name):
    read = read_submission(Source(name, FORMS[name]))
    assert read.faults == {}
    for dataset, rows in FRAME.groupby("dataset_id"):
        expected = rows.iloc[:, 2:].dropna(axis=1).to_numpy()
        np.testing.assert_array_equal(read.vectors[dataset].loc[rows.sample_id], expected)


def test_the_receipt_names_what_is_no_dimension():
    assert read_submission(Source("a.csv", FORMS["pandas-index.csv"])).receipt.notices == ()
    receipt = read_submission(Source("a.csv", FORMS["annotated.csv"])).receipt
    assert (receipt.rows_used, receipt.other_columns) == (144, tuple(ANNOTATION))
    assert "no dimensions: label, fold_1" in receipt.notices[0]
    assert {"  5 dimensions, from e0 to e4.", "  d2: 48 samples of 4 numbers."} < set(receipt.lines())
    assert "lines 50 and 147 left out" in read_submission(Source("a.csv", FORMS["joined.csv"])).receipt.notices[0]
    assert "passed over X" in read_submission(Source("a.npz", npz(X=np.zeros(3)))).receipt.notices[0]


@pytest.mark.parametrize(("answer", "width"), [("annotation", 5), ("dimension", 6)])
def test_the_answer_settles_whether_a_stray_column_is_a_dimension(answer, width):
    data = vectors().assign(crp=1.5).to_csv().encode()
    read = read_submission(Source("a.csv", data, answers=Answers({"other-columns": answer})))
    assert read.vectors["d1"].shape == (48, width)


def test_text_in_parquet_and_nan_in_npz_are_placed():
    texts = FRAME.assign(e1=FRAME.e1.astype(str).where(FRAME.index != 3, "oops"))
    read = read_submission(Source("a.parquet", texts.to_parquet()))
    assert [str(problem) for problem in read.faults["d1"]] == [
        "a.parquet, line 5, e1: d1 / s003: oops is not a number."
    ]
    matrix = FRAME.iloc[:, 2:].to_numpy().copy()
    matrix[3, 1] = np.nan
    read = read_submission(Source("a.npz", npz(embeddings=matrix)))
    assert [str(problem) for problem in read.faults["d1"]] == ["a.npz, dimension 2: d1 / s003 is empty or NaN here."]
    assert set(read.vectors) == {"d2", "d3"}


REFUSED = {
    "empty.csv": (b"", "is empty"),
    "header.csv": (CSV.splitlines()[0].encode(), "has a header but no rows"),
    "no-id.csv": (FRAME.drop(columns="sample_id").to_csv(index=False).encode(), "sample_id: this column is missing"),
    "no-numbers.csv": (FRAME.iloc[:, :2].to_csv(index=False).encode(), "no named columns of numbers"),
    "one-line.csv": (b"0," * 9_000_000, "a line longer than the limit"),
    "cut.csv.gz": (FORMS["packed.csv.gz"][:-40], "cut short"),
    "cut.parquet": (FORMS["columns.parquet"][:-40], "cut short"),
    "lists.parquet": (FRAME.iloc[:, :2].assign(e=[[1.0]] * len(FRAME)).to_parquet(), "e: holds lists"),
    "records.parquet": (FRAME.assign(e=[{"x": 1.0}] * len(FRAME)).to_parquet(), "e: holds lists or records"),
    "many.csv": (("dataset_id,sample_id,e\n" + "".join(f"d{n},s,1\n" for n in range(1001))).encode(), "1,000 datasets"),
    "long.parquet": (pd.DataFrame({"e": np.zeros(1_000_001)}).to_parquet(), "limit of 1,000,000 rows"),
    "stray.csv": (FRAME.assign(crp=1.5).to_csv().encode(), "line 1, crp: could be one more dimension beside e0 to e4"),
    "gap.csv": (FRAME.drop(columns="e2").assign(crp=1.5).to_csv().encode(), "crp: could be one more dimension"),
    "two.npz": (npz(embeddings=None, X=np.zeros((144, 2)), emb=np.zeros((144, 2))), "has emb and X. Name the one"),
    "cut.npz": (npz()[:-40], "cut short"),
    "pickled.npz": (npz(sample_ids=FRAME.sample_id.to_numpy()), "sample_ids: holds Python objects"),
    "lacking.npz": (npz(sample_ids=None), "no array named sample_ids"),
    "uneven.npz": (npz(sample_ids=np.array(["s000"])), "They must be as many"),
    "flat.npz": (npz(embeddings=np.zeros(len(FRAME))), "must be a matrix of numbers"),
    "huge.npz": (promising((900_000, 100_000)), "limit of 125,000,000 numbers"),
    "hollow.npz": (promising((144, 5)), "cut short"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_an_unusable_file_is_refused_with_the_cause(name):
    data, message = REFUSED[name]
    with pytest.raises(InputError, match=message) as refused:
        read_submission(Source(name, data))
    assert refused.value.problems[0].file == name


def test_what_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(matrix, "MAX_BYTES", matrix.MB)
    files = {
        "a.csv.gz": gzip.compress(b"0,0\n" * matrix.MB),
        "a.npz": npz(embeddings=np.zeros((144, 2000))),
        "a.parquet": pd.DataFrame({"e": np.zeros(200_000)}).to_parquet(use_dictionary=False),
    }
    for name, data in files.items():
        assert len(data) < matrix.MB
        with pytest.raises(InputError, match="over the limit of 1 MB"):
            read_submission(Source(name, data))


def test_a_cut_or_huge_h5ad_is_refused(suite):
    path = suite / "d1" / "expression.h5ad"
    with h5py.File(path, "a") as file:
        del file["X"]
        file.create_dataset("X", (10**6, 10**5), "f4", chunks=True)
    with pytest.raises(InputError, match="over the limit of 4,000 MB"):
        read_h5ad(path)
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(InputError, match="cut short"):
        read_h5ad(path)


ALIASES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}, *a{n}]}}\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ALIASES, "with its aliases written out"),
        ("tasks: " + "[" * 500, "nested more than the limit"),
        ("tasks:\n- task_id: t1\n  title: a: b\n", "line 3, character 11: is not valid YAML"),
        ("tasks: !!python/object/apply:os.getcwd []", "is not valid YAML"),
        ("tasks: 3", "needs `tasks:`"),
        ("tasks:\n- task_id: ../up\n", "line 2, task_id: must be up to 80 letters"),
        ("tasks:\n- task_id: a\n- task_id: a\n", "line 3, task_id: a is already on line 2"),
    ],
    ids=range(7),
)
def test_an_unusable_task_list_is_refused(suite, text, message):
    (suite / "tasks.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_suite(suite)


def test_labels_saved_another_way_keep_their_hash(suite):
    before = read_suite(suite).tasks["t3"].labels.sha256
    frame = pd.read_csv(labels_file(suite, "t3")).iloc[::-1].rename(columns=str.upper)
    labels_file(suite, "t3").write_text("Scores\n\n" + frame.to_csv(index=False, sep=";", decimal=","))
    assert read_suite(suite).tasks["t3"].labels.sha256 == before
