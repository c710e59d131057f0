import io
import zipfile

import openpyxl
import pytest

from gaia_core import InputError
from gaia_core.errors import Question
from gaia_core.files.asking import Answers
from gaia_core.files.reader import read_table
from gaia_core.files.schema import Column, Table
from gaia_core.files.source import Source
from tests.files.workbooks import FORMATS, Percent, xlsx

RATES = Table(
    "rates",
    "Rates",
    ("id",),
    (
        Column("id", "Id", "id", required=True),
        Column("arm", "Arm", "group"),
        Column("rate", "Rate", "percent", required=True),
    ),
)
HEADER = ["id", "arm", "rate"]
ROWS = [HEADER, [840003003, "a", 47.8], ["007", "b", 5]]


@pytest.fixture(params=FORMATS)
def read(request):
    def reading(sheets, sheet="", answers=None, **options):
        return read_table(
            Source(f"b.{request.param}", FORMATS[request.param](sheets, **options), sheet, answers=Answers.of(answers)),
            RATES,
        )

    return reading


def test_cells_are_read_as_they_are_shown(read):
    data = read({"s": [["Our rates"], HEADER, [840003003, "a", Percent(0.478)], ["007", "b", Percent(0.05)]]})
    assert data.frame.to_numpy().tolist() == [["840003003", "a", 47.8], ["007", "b", 5]]
    assert (data.receipt.sheet, data.receipt.header_line, data.notices) == ("s", 2, ())


def test_a_merged_cell_fills_its_rows_and_no_other(read):
    data = read({"s": [HEADER, ["p", "a", 10], ["q", None, 20], ["r", None, 30]]}, merges=[(1, 2, 1)])
    assert data.frame["arm"].tolist() == ["a", "a", ""]
    assert "merged cells in arm" in data.notices[0]


def test_a_plain_fraction_among_percent_cells_is_asked_about(read):
    with pytest.raises(InputError, match=r"line 3, rate: 0.42 could be 0.42% or 42%"):
        read({"s": [HEADER, ["p", "a", Percent(0.5)], ["q", "a", 0.42]]})


def test_two_sheets_that_fit_are_asked_about_and_either_can_be_had(read):
    sheets = {"Final": ROWS, "Old draft": [HEADER, ["old", "a", 1]], "Notes": [["Made in March"]]}
    with pytest.raises(Question, match="#Final") as error:
        read(sheets)
    assert [option.answer for option in error.value.options] == ["Final", "Old draft"]
    assert read(sheets, answers={error.value.key: "Old draft"}).frame["id"].tolist() == ["old"]
    assert read(sheets, "old DRAFT").frame["id"].tolist() == ["old"]
    with pytest.raises(InputError, match=r"has no sheet Last .* Final, Old draft and Notes"):
        read(sheets, "Last")


def test_the_sheets_that_are_not_read_are_named(read):
    data = read({"Notes": [["Made in March"]], "Final": ROWS, "Old": ROWS}, hidden=["Old"])
    assert data.receipt.sheet == "Final"
    assert "passed over the sheets Notes and Old (hidden)" in data.notices[0]


def test_a_formula_with_no_stored_value_is_no_empty_cell():
    with pytest.raises(InputError, match=r"line 2, rate: 2 formulas have no stored value \(lines 2 and 3\)"):
        read_table(Source("b.xlsx", xlsx({"s": [HEADER, ["p", "a", "=1*2"], ["q", "a", "=2*2"]]})), RATES)


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_workbook_that_was_cut_short_says_so(suffix):
    with pytest.raises(InputError, match="cut short"):
        read_table(Source(f"b.{suffix}", FORMATS[suffix]({"s": ROWS})[:600]), RATES)


def test_a_path_names_a_sheet_unless_a_file_has_that_name(tmp_path):
    (tmp_path / "b.xlsx").write_bytes(xlsx({"One": [HEADER, ["p", "a", 1]], "Run #2": ROWS}))
    (tmp_path / "b.xlsx#One").write_text("id,rate\nplain,3\n")
    assert len(read_table(Source.from_path(tmp_path / "b.xlsx#Run #2"), RATES).frame) == 2
    assert read_table(Source.from_path(tmp_path / "b.xlsx#One"), RATES).frame["id"].tolist() == ["plain"]


def test_hidden_rows_are_asked_about(read):
    sheets = {"s": [HEADER, ["p", "a", 10], ["q", "a", "not a rate"], ["r", "a", 30]]}
    with pytest.raises(Question, match=r"1 row is hidden or filtered out \(line 3\)"):
        read(sheets, hidden_rows=[2])
    assert read(sheets, answers={"hidden-rows": "skip"}, hidden_rows=[2]).frame["id"].tolist() == ["p", "r"]
    with pytest.raises(InputError, match="line 3, rate"):
        read(sheets, answers={"hidden-rows": "use"}, hidden_rows=[2])


@pytest.mark.parametrize(
    ("number_format", "rate"),
    [("0.0%", 40), ('0.0" %"', 0.4), ("0.0\\%", 0.4), ("0.0_%", 0.4), ('"n = "0%', 40), ("[$%-407] 0.0", 0.4)],
)
def test_only_a_percent_sign_that_is_no_literal_scales(number_format, rate):
    book = openpyxl.load_workbook(io.BytesIO(xlsx({"s": [HEADER, ["p", "a", 0.4]]})))
    book["s"]["C2"].number_format = number_format
    book.save(data := io.BytesIO())
    assert read_table(Source("b.xlsx", data.getvalue()), RATES).frame["rate"][0] == rate


@pytest.mark.parametrize(("error", "is_read"), [("#N/A", True), ("#NV", True), ("#DIV/0!", False), ("Err:502", False)])
def test_an_error_that_is_stored_as_zero_is_no_zero(error, is_read):
    content = zipfile.ZipFile(io.BytesIO(FORMATS["ods"]({"s": [*ROWS, ["x", "a", 0]]}))).read("content.xml")
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", content.replace(b"<text:p>0<", f"<text:p>{error}<".encode()))
    if is_read:
        assert read_table(Source("b.ods", data.getvalue()), RATES).frame["rate"].isna().tolist() == [False, False, True]
    else:
        with pytest.raises(InputError, match=f"line 4, rate: {error} is not a number"):
            read_table(Source("b.ods", data.getvalue()), RATES)
