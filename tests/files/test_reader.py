import gzip
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaia_core import InputError
from gaia_core.biology.tables import WEIGHTS
from gaia_core.files.reader import read_table
from gaia_core.files.source import Source
from gaia_core.files.spreadsheet import to_csv
from gaia_core.tissue.tables import CRC, CSCC, PANEL, SAMPLE_SHEET
from gaia_core.trials.tables import COHORT
from tests.support import read_any, release_of

HEADER = ["target_id", "disease", "drug", "observed_orr_pct", "predicted_orr_pct", "evaluable_n"]
ROWS = [
    ["007", "Sjögren's", "A", "47.8", "40", "161"],
    ["t2", "Lung", "B", "0", "", "12"],
    ["t3", "Lung", "C", "5.5", "9.25", ""],
]


def joined(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def cells(change):
    return [HEADER, *([*row[:3], *map(change, row[3:5]), row[5]] for row in ROWS)]


CLEAN = joined([HEADER, *ROWS])


def read(data, name="cohort_orr.csv"):
    return read_any(Source(name, data.encode() if isinstance(data, str) else data)).frame


def workbook(percent=False):
    book = openpyxl.Workbook()
    book.active.append(["Our results"])
    book.active.append(HEADER)
    for row in ROWS:
        numbers = [float(cell) if cell else None for cell in row[3:]]
        book.active.append([*row[:3], numbers[0] / 100 if percent else numbers[0], *numbers[1:]])
        book.active.cell(book.active.max_row, 4).number_format = "0.0%" if percent else "General"
    book.save(data := io.BytesIO())
    return data.getvalue()


SAVED = {
    "semicolons and decimal commas.csv": joined(cells(lambda cell: cell.replace(".", ",")), ";"),
    "quoted decimal commas.csv": joined(cells(lambda cell: f'"{cell.replace(".", ",")}"')),
    "tabs.tsv": joined([HEADER, *ROWS], "\t"),
    "bom and crlf.csv": "\ufeff" + joined([HEADER, *ROWS], end="\r\n"),
    "utf-16.txt": joined([HEADER, *ROWS], "\t").encode("utf-16"),
    "windows.csv": CLEAN.encode("cp1252"),
    "title.csv": "Results, March\n\n" + CLEAN,
    "header case.csv": joined([[f" {name.replace('_', ' ').title()} " for name in HEADER], *ROWS]),
    "empty rows.csv": joined([HEADER, ROWS[0], [""] * 6, [], *ROWS[1:], [""] * 6]),
    "r.csv": joined([['""', *HEADER], *([f'"{n}"', *(cell or "NA" for cell in row)] for n, row in enumerate(ROWS, 1))]),
    "r table.txt": joined(
        [HEADER, *([str(n), *(cell or "NA" for cell in row)] for n, row in enumerate(ROWS, 1))], "\t"
    ),
    "percent signs.csv": joined(cells(lambda cell: cell and f"{cell}%")),
    "float counts.csv": CLEAN.replace(",161", ",161.0"),
    "aliases.csv": CLEAN.replace("target_id", "surface_pair_id").replace("observed_orr_pct", "orr_pct"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "packed under a plain name.csv": gzip.compress(CLEAN.encode()),
    "unpacked by a browser.csv.gz": CLEAN,
    "book.xlsx": workbook(),
    "percent format.xlsx": workbook(percent=True),
    "lines.jsonl": "\n".join(json.dumps({k: v for k, v in zip(HEADER, row, strict=True) if v}) for row in ROWS),
    "columns.parquet": pd.read_csv(io.StringIO(CLEAN), dtype={"target_id": str}).to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(name):
    pd.testing.assert_frame_equal(read(SAVED[name], name), read(CLEAN))


@pytest.mark.parametrize("name", ["a−2", "β", "é", "Ã©"])
def test_valid_utf8_is_never_taken_for_another_encoding(name):
    assert read(joined([HEADER, [name, "x", "y", "1", "2", "3"]]))["target_id"][0] == name


def test_ids_and_unknown_columns_stay_as_written():
    frame = read(joined([[*HEADER, "Batch"], *([*row, "0012"] for row in ROWS)]))
    assert (frame["target_id"][0], frame["Batch"][0], frame["observed_orr_pct"][0]) == ("007", "0012", 47.8)


def test_every_fault_is_named_at_once_by_file_line_and_column():
    with pytest.raises(InputError) as error:
        read("A title\n" + CLEAN.replace("47.8", "147").replace("t3", "t2").replace(",12", ",twelve"))
    assert str(error.value).splitlines() == [
        "cohort_orr.csv, line 3, observed_orr_pct: 147 is not a percentage between 0 and 100.",
        "cohort_orr.csv, line 4, evaluable_n: twelve is not a number.",
        "cohort_orr.csv, line 5, target_id: t2 is already on line 4.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (joined([HEADER]), "no rows"),
        (CLEAN.replace("47.8", "47,8"), "line 2: has 7 cells where the header has 6. A decimal comma"),
        (CLEAN.replace("drug", "medicine"), "line 1, drug: this column is missing"),
        (CLEAN.replace("evaluable_n", "Drug"), "two columns have this name"),
        (CLEAN.replace("Lung,B", '"Lung,B'), "line 3: a quotation mark opens here"),
        (CLEAN.replace("47.8", "inf"), "inf is not a number"),
    ],
)
def test_an_unusable_file_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_labels_are_read_in_any_spelling_and_unknown_ones_refused():
    def labels(*values):
        text = "patient_id,responder,panel_score\n" + "".join(f"p{n},{value},0.5\n" for n, value in enumerate(values))
        return read_table(Source("p.csv", text.encode()), PANEL).frame["responder"].tolist()

    assert labels("yes", "No", "TRUE", "false", "1.0", "0", "non-responder") == [1, 0, 1, 0, 1, 0, 0]
    with pytest.raises(InputError, match="line 3, responder: maybe is not a yes or no"):
        labels("yes", "maybe")


@pytest.mark.parametrize("date", ["04-Jan", "2026-01-04", "1/4/2026", "46026"])
def test_a_fov_list_turned_into_a_date_is_reported_by_row(date):
    with pytest.raises(InputError, match=r"line 3, fovs: .*date"):
        read_table(Source("s.csv", f"cohort,patient_id,fovs\ncrc,a,1-4;9\ncrc,b,{date}\n".encode()), SAMPLE_SHEET)


def test_a_gene_turned_into_a_date_is_reported_and_a_gene_like_one_is_not():
    with pytest.raises(InputError, match="line 3, gene: 2-Sep is a gene symbol") as error:
        read_table(Source("w.csv", b"gene,pathway,weight\nSEPT2,A,1\n2-Sep,A,1\nMARCH1,A,1\nDEC1,A,1\n"), WEIGHTS)
    assert len(error.value.problems) == 1


def test_a_patient_table_needs_a_hint_of_its_cohort():
    text = ",".join(column.name for column in CRC.columns if column.required) + "\np,1,.5,.5,.5,.5\n"
    assert read_any(Source("my cSCC.csv", text.encode())).table is CSCC
    with pytest.raises(InputError, match="of a cohort that it does not name"):
        read(text, "patients.csv")


def test_the_manifest_maps_columns():
    toml = '[columns.cohort_orr]\npredicted_orr_pct = "My prediction"\n'
    release = release_of(toml=toml, cohort_orr=CLEAN.replace("predicted_orr_pct", "My prediction"))
    pd.testing.assert_frame_equal(release.tables["cohort_orr"], read(CLEAN))


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("format = 99", "reads formats 1"),
        ("name = ", "not valid TOML"),
        ('simulated = "yes"', "line 1, simulated: expected true or false"),
        ('[reported]\n"cohort.pearson" = { value = 0.65 }', "figure in quotes"),
    ],
)
def test_a_wrong_manifest_names_its_cause(toml, cause):
    with pytest.raises(InputError, match=cause):
        release_of(toml=toml, cohort_orr=CLEAN)


@given(st.text("=+-@'\"a1,;<>ü ", min_size=1).filter(lambda text: text == text.strip() and text != "-"))
def test_written_text_never_runs_as_a_formula_and_reads_back(name):
    frame = read(CLEAN).assign(drug=name, cell_line_sensitivity_rank=-0.5)
    written = pd.read_csv(io.BytesIO(to_csv(frame)), dtype=str, na_filter=False)
    assert written["drug"][0][0] not in "=+-@" or pd.notna(pd.to_numeric(name.replace(",", "."), errors="coerce"))
    assert written["cell_line_sensitivity_rank"][0] == "-0.5"
    assert read_table(Source("a.csv", to_csv(frame)), COHORT).frame["drug"][0] == name


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "Git LFS pointer"),
        ("<!DOCTYPE html>\n<html>Sign in</html>", "is a web page"),
        (pd.DataFrame(ROWS, columns=HEADER).to_html(), "is a web page"),
        (pd.DataFrame(ROWS, columns=HEADER).to_parquet(), "is a Parquet file"),
        (CLEAN.encode("utf-16-le"), "is not text"),
    ],
    ids=["pointer", "page", "html table", "parquet", "binary"],
)
def test_a_file_under_a_tables_name_is_named_for_what_it_is(data, cause):
    with pytest.raises(InputError, match=f"^cohort_orr.csv: [^\n]*{cause}"):
        read(data)
