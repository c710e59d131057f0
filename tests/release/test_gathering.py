"""Which files and sheets make a release, and that every other is accounted for."""

import csv
import io

import pytest

from gaia_core import InputError, open_release
from gaia_core.errors import Question
from gaia_core.files.source import Source
from gaia_core.release.folder import read_sources
from gaia_core.release.identify import nearest_table
from gaia_core.release.preview import previews
from gaia_core.release.writer import release_files, zip_bytes
from gaia_core.tissue.tables import SAMPLE_SHEET
from gaia_core.trials.tables import COHORT
from tests.files.workbooks import FORMATS, xlsx
from tests.support import read_any, release_of

TARGETS = b"target_id,disease,drug,observed_orr_pct,predicted_orr_pct\na,b,c,10,20\n"
GATES = "responder,coverage_support,response_conversion_support,terminal_efficacy_support,resistant_tail_control"
CLUTTER = {
    "README.md": b"# Results",
    "requirements.txt": b"numpy>=2\npandas\n",
    "notebooks/figures.ipynb": b"{}",
    "scripts/score.py": b"print()",
    ".github/cohort_orr.csv": b"not ours",
    "data/ragged.csv": b"a,b\n1,2,3\n4\n",
    "data/empty.tsv": b"",
    "data/damaged.xlsx": b"PK\x03\x04",
}


def patients(*ids):
    return f"patient_id,{GATES}\n" + "".join(f"{id},1,.5,.5,.5,.5\n" for id in ids)


def rows(data):
    return list(csv.reader(io.StringIO(data if isinstance(data, str) else data.decode())))


@pytest.fixture(params=["zip", "folder"])
def repository(request, tmp_path):
    def make(files):
        if request.param == "zip":
            (tmp_path / "r.zip").write_bytes(zip_bytes({f"r-main/{name}": data for name, data in files.items()}))
            return tmp_path / "r.zip"
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)
        return tmp_path

    return make


@pytest.mark.parametrize("folder", ["", "data/", "benchmarks/data/", "results/"])
def test_a_repository_opens_as_it_is(repository, folder):
    release = open_release(repository(CLUTTER | {f"{folder}cohort_orr.csv": TARGETS}))
    assert list(release.tables) == ["cohort_orr"]
    unasked, in_full = " ".join(release.notices), str([receipt.lines() for receipt in release.receipts])
    assert all(name in unasked for name in ("ragged.csv", "empty.tsv", "damaged.xlsx"))
    assert "score.py" not in unasked and "scripts/score.py" in in_full


def test_data_that_is_not_read_is_named(repository):
    others = {
        "old/cohort_orr.csv": TARGETS,
        "patient_crc_response.csv.bak": b"",
        "cells.h5ad": b"",
        "mine.csv": TARGETS,
    }
    said = " ".join(open_release(repository({"cohort_orr.csv": TARGETS} | others)).notices)
    assert all(name in said for name in others)


def test_a_table_at_the_top_is_preferred_to_a_named_one_below(repository):
    release = open_release(repository({"mine.csv": TARGETS, "old/cohort_orr.csv": TARGETS.replace(b"20", b"99")}))
    assert release.tables["cohort_orr"]["predicted_orr_pct"].tolist() == [20]


def test_one_table_in_two_folders_is_asked_about(repository):
    path = repository({"v1/cohort_orr.csv": TARGETS, "v2/data/cohort_orr.csv": TARGETS.replace(b"20", b"99")})
    with pytest.raises(Question, match="has cohort_orr in v1 and v2"):
        open_release(path)
    chosen = open_release(path / "v2" if path.is_dir() else f"{path}#v2")
    assert chosen.tables["cohort_orr"]["predicted_orr_pct"].tolist() == [99]


def test_a_fault_in_a_table_known_by_its_columns_is_not_passed_over(repository):
    files = {"patient_crc_response.csv": patients("p").encode(), "mine.csv": TARGETS + b"d,e,f,1,5,2\n"}
    with pytest.raises(InputError, match=r"mine\.csv, line 3: has 6 cells"):
        open_release(repository(files))


def test_two_manifests_are_refused(repository):
    with pytest.raises(InputError, match="2 different files"):
        open_release(repository({"cohort_orr.csv": TARGETS, "release.toml": b"", "data/release.toml": b"name='b'"}))


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_workbook_with_a_table_a_sheet_is_a_release(example, suffix):
    names = ["cohort_orr", "patient_cscc_response", "patient_crc_observed_ontreatment_panel"]
    files = release_files(example)
    sheets = {"About": [["Made in March"]]} | {name[:31]: rows(files[f"{name}.csv"]) for name in names}
    release = read_sources([Source(f"all.{suffix}", FORMATS[suffix](sheets))], "all")
    assert set(release.tables) == set(names) and release.simulated
    assert all(release.tables[name].equals(example.tables[name]) for name in names)
    assert len(release.notices) == 1 and "sheet About" in release.notices[0]


def test_a_sheet_with_the_tables_name_or_the_only_visible_one_is_taken():
    old = rows(TARGETS.replace(b"20", b"99"))
    for book in (
        xlsx({"Old": old, "cohort_orr": rows(TARGETS)}),
        xlsx({"Final": rows(TARGETS), "Old": old}, hidden=["Old"]),
    ):
        release = read_sources([Source("b.xlsx", book)], "b")
        assert release.tables["cohort_orr"]["predicted_orr_pct"].tolist() == [20] and "Old" in release.notices[0]


def test_a_workbook_named_for_a_table_gives_that_tables_faults():
    book = xlsx({"Notes": [["Made in March"]], "Rows": rows(TARGETS.replace(b"drug", b"medicine"))})
    with pytest.raises(InputError, match="drug: this column is missing"):
        read_sources([Source("cohort_orr.xlsx", book)], "b")


def test_a_user_can_choose_among_sheets_and_change_any_match():
    table = rows(b"target_id,disease,drug,observed_orr_pct,predicted_orr_pct,mine\na,b,c,10,20,30\n")
    sources = [Source("b.xlsx", xlsx({"Final": table, "Old": table, "Notes": [["Made in March"]]}))]
    final, old, notes = previews(sources)
    assert (final.table, final.recognised, final.matched["drug"], notes.is_stray) == (COHORT, True, "drug", True)
    release = read_sources(
        sources, "b", tables={old.file: None}, mappings={"cohort_orr": {"predicted_orr_pct": "mine"}}
    )
    assert release.tables["cohort_orr"]["predicted_orr_pct"].tolist() == [30]
    assert release.receipts[0].sheet == "Final"


def test_a_mapping_for_an_absent_table_is_named():
    release = release_of(toml='[columns.patient_crc_response]\nresponder = "R"', cohort_orr=TARGETS.decode())
    assert "[columns.patient_crc_response]" in release.notices[0]


def test_patients_of_two_cohorts_in_one_file_are_never_read_as_one():
    text = f"cohort,patient_id,{GATES}\ncrc,a,1,.5,.5,.5,.5\nmelanoma,b,1,.5,.5,.5,.5\n"
    with pytest.raises(InputError, match="holds patients of crc and melanoma"):
        release_of(patients=text)


def test_a_sample_sheet_takes_any_cohort_and_finds_one_that_is_not_named():
    def sheet(text):
        cohorts = {"patient_crc_response": patients("a", "b"), "patient_melanoma_response": patients("b", "c")}
        release = release_of(sheet=text, **cohorts)
        return release.tables["patient_sample_provenance"]["cohort"].tolist(), release.notices

    assert sheet("cohort,patient_id,gsm\nMelanoma,b,G1\nColorectal,b,G2\n,c,G3\n") == (
        ["melanoma", "crc", "melanoma"],
        (),
    )
    assert sheet("patient_id,gsm\na,G1\n") == (["crc"], ())
    assert "no cohort is called melanom" in sheet("cohort,patient_id,gsm\nmelanom,b,G1\n")[1][0]
    with pytest.raises(InputError, match="line 2: b could be a patient of crc or melanoma"):
        sheet("patient_id,gsm\nb,G1\n")


STUDY = """format = 2
[[studies]]
name = "ici"
id = "Subject"
outcome = "Size"
scores = [{ column = "TMB" }]
"""


def test_a_study_is_read_by_its_record_and_can_have_samples():
    release = release_of(toml=STUDY, study_ici="Subject,Size,TMB\ns1,3,4\n", sheet="patient_id,gsm\ns1,G1\n")
    assert release.tables["study_ici"]["TMB"].tolist() == [4]
    assert release.tables["patient_sample_provenance"]["cohort"].tolist() == ["ici"]
    with pytest.raises(InputError, match=r"there is no study_ici\.csv"):
        release_of(toml=STUDY, cohort_orr=TARGETS.decode())
    with pytest.raises(InputError, match="gaia-explorer study"):
        release_of(trial="Subject,Size,TMB\ns1,3,4\n")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_geo_series_of_many_samples(end):
    gsms = [f"GSM{3_000_000 + number}" for number in range(13_000)]
    values = "\t".join(f'"{gsm}"' for gsm in gsms)
    lines = ['!Series_geo_accession\t"GSE1"', f'!Series_sample_id\t"{" ".join(gsms)} "']
    lines += [f"!Sample_title\t{values}", f"!Sample_geo_accession\t{values}", "!series_matrix_table_begin", ""]
    frame = read_any(Source("GSE1_series_matrix.txt", end.join(lines).encode())).frame
    assert frame["gsm"].tolist() == gsms and set(frame["series"]) == {"GSE1"}


@pytest.mark.parametrize(("axes", "unit"), [("x_px,y_px", "px"), ("X_mm,Y_mm", "mm"), ("x,y", "")])
def test_cosmx_positions_have_the_unit_that_their_header_gives(axes, unit):
    frame = read_any(Source("S1_fov_positions_file.csv", f"fov,{axes}\n1,10,20\n".encode())).frame
    assert frame[["slide_id", "x", "y", "unit"]].to_numpy().tolist() == [["S1", 10, 20, unit]]


def test_commands_say_what_is_unusual_unasked_and_the_rest_on_request(capsys):
    from gaia_core.cli.common import say_read

    release = release_of(cohort_orr=TARGETS.decode() + "Total,,,10,20\n")
    for verbose in (False, True):
        say_read(release.receipts, verbose, (*release.notices, "Something else."))
        said = capsys.readouterr()
        assert (said.out, said.err.count("left out as a total"), said.err.count("Something else.")) == ("", 1, 1)
        assert ("header on line 1" in said.err) == verbose


def test_two_files_of_one_table_each_have_their_mapping():
    sheets = [
        Source("a.csv", b"who,specimen_id,cohort\nP1,S1,crc\n"),
        Source("b.csv", b"case,specimen_id,cohort\nP2,S2,crc\n"),
    ]
    mappings = {"a.csv": {"patient_id": "who"}, "b.csv": {"patient_id": "case"}}
    release = read_sources(sheets, "r", tables=dict.fromkeys(mappings, SAMPLE_SHEET), mappings=mappings)
    assert release.rows(SAMPLE_SHEET)["patient_id"].tolist() == ["P1", "P2"]


def test_a_sheet_of_samples_is_nearest_to_the_sample_sheet():
    assert nearest_table(["Patient", "Visit", "Specimen", "Slide"]) is SAMPLE_SHEET
