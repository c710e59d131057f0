import gzip
import io
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from gaia_core import InputError, open_release, verify
from gaia_core.files.atomic import atomic_path
from gaia_core.release.writer import release_files, write_folder, zip_bytes

HEADER = b"target_id,disease,drug,observed_orr_pct,predicted_orr_pct\n"


def outcome(release):
    ledger = verify(release)
    return [(c.id, c.value, c.n, c.status) for c in ledger.values()], [(c.id, c.status) for c in ledger.checks.values()]


@pytest.mark.parametrize("name", ["published", "example"])
def test_an_export_verifies_the_same(name, request, tmp_path):
    release = request.getfixturevalue(name)
    write_folder(release_files(release), tmp_path / "out")
    again = open_release(tmp_path / "out")
    assert outcome(again) == outcome(release)
    assert again.simulated == release.simulated
    assert set(release.manifest.origins) <= set(again.manifest.origins)


@pytest.mark.parametrize("prefix", ["", "data/", "wrapped/", "wrapped/data/"])
@pytest.mark.slow
def test_a_zip_opens_however_it_is_wrapped(example, tmp_path, prefix):
    files = {prefix + name: data for name, data in release_files(example).items()}
    (tmp_path / "r.zip").write_bytes(zip_bytes(files | {"__MACOSX/._cohort_orr.csv": b"\0"}))
    assert outcome(open_release(tmp_path / "r.zip")) == outcome(example)


def test_one_simulated_table_stays_marked_and_never_joins_real_rows(example, tmp_path):
    (tmp_path / "mine.csv").write_bytes(release_files(example)["biology_benchmark.csv"])
    assert open_release(tmp_path / "mine.csv").simulated
    (tmp_path / "cohort_orr.csv").write_bytes(HEADER + b"a,b,c,1,2\n")
    with pytest.raises(InputError, match="never mixed"):
        open_release(tmp_path)


def test_a_stray_file_in_a_folder_is_passed_over_with_a_notice(tmp_path):
    (tmp_path / "cohort_orr.csv").write_bytes(HEADER + b"a,b,c,1,2\n")
    (tmp_path / "notes.csv").write_text("who,what\nme,this\n")
    assert "notes.csv" in open_release(tmp_path).notices[0]


def test_nothing_is_overwritten_or_left_half_written(example, tmp_path):
    (tmp_path / "keep.txt").write_text("mine")
    with pytest.raises(InputError, match="not an empty folder"):
        write_folder(release_files(example), tmp_path)
    with pytest.raises(KeyError), atomic_path(tmp_path / "keep.txt") as draft:
        draft.write_text("half")
        raise KeyError
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("keep.txt", "mine")]


def bomb(name, megabytes):
    with (
        zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w") as file,
    ):
        for _ in range(megabytes):
            file.write(bytes(1_000_000))
    return data.getvalue()


def wide_parquet():
    return pd.DataFrame({"target_id": pd.Categorical(["x" * 100_000]).repeat(100_000)}).to_parquet()


TABLE = pd.DataFrame({name: range(500) for name in HEADER.decode().strip().split(",")})
HOSTILE = {
    "rows.csv": (lambda: HEADER + b"a,b,c,1,2\n" * 1_000_001, "1,000,000 rows"),
    "one-row.csv.gz": (lambda: gzip.compress(b"1," * 51_000_000, 1), "200,000 columns"),
    "bytes.csv": (lambda: bytes(200_000_001), "200 MB"),
    "bomb.zip": (lambda: bomb("cohort_orr.csv", 201), "200 MB"),
    "bomb.xlsx": (lambda: bomb("xl/sharedStrings.xml", 201), "200 MB"),
    "bomb.csv.gz": (lambda: gzip.compress(bytes(10**7), 1) * 300, "200 MB"),
    "bomb.parquet": (wide_parquet, "200 MB"),
    "outside.zip": (lambda: zip_bytes({"../cohort_orr.csv": HEADER}), "outside its folder"),
    "cut.zip": (lambda: zip_bytes({"cohort_orr.csv": HEADER})[:-30], "cut short"),
    "cut.parquet": (lambda: TABLE.to_parquet()[:-100], "cut short"),
    "cut.csv.gz": (lambda: gzip.compress(TABLE.to_csv().encode())[:-100], "cut short"),
    "cut_series_matrix.txt.gz": (lambda: gzip.compress(b"!Series_title\tx\n" * 999)[:-20], "cut short"),
    "deep.jsonl": (lambda: b'{"a":' * 100_000, "nested too deeply"),
}
CAPPED = """import resource
resource.setrlimit(resource.RLIMIT_DATA, (10**9,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
import sys
from gaia_core import InputError, open_release
for path in sys.argv[1:]:
    try:
        print(open_release(path))
    except InputError as error:
        print(error.problems[0])"""


@pytest.mark.slow
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    for name, (make, _) in HOSTILE.items():
        (tmp_path / name).write_bytes(make())
    ran = subprocess.run([sys.executable, "-c", CAPPED, *HOSTILE], capture_output=True, text=True, cwd=tmp_path)
    (tmp_path / "bytes.csv").unlink()
    assert ran.returncode == 0, ran.stderr
    for (name, (_, cause)), message in zip(HOSTILE.items(), ran.stdout.splitlines(), strict=True):
        assert cause in message and name.replace("bomb.zip", "cohort_orr.csv") in message
