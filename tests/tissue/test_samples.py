import gzip

import pytest

from gaia_core import InputError, open_release, trace, verify
from gaia_core.files.source import Source
from gaia_core.release.folder import read_sources
from gaia_core.release.writer import release_files, write_folder
from gaia_core.tissue import samples
from tests.support import read_any, release_of


def read(shared, name):
    return read_any(Source.from_path(shared / "formats" / name)).frame


@pytest.mark.parametrize("name", ["GSE99709_series_matrix.txt.gz", "GSE156689_family.soft.gz"])
def test_geo_headers_read_the_same_plain_or_gzipped(shared, name):
    frame, plain = read(shared, name), gzip.decompress((shared / "formats" / name).read_bytes())
    assert frame["gsm"].str.fullmatch(r"GSM\d+").all() and len(frame) > 1
    assert set(frame["series"]) == {name.split("_")[0]}
    assert (frame["title"] != "").all() and frame["characteristics"].str.contains(": ").all()
    assert read_any(Source("renamed.txt", plain)).frame.equals(frame)


@pytest.mark.parametrize("name", ["S01_fov_positions_file.csv", "DBKero_fov_positions_file.csv"])
def test_real_cosmx_files_are_named_for_their_slide(shared, name):
    frame = read(shared, name)
    assert set(frame["slide_id"]) == {name.split("_")[0]}
    assert frame[["fov", "x", "y"]].notna().all(axis=None)


RUN = """Slide,X_mm,Y_mm,Z_mm,ZOffset_mm,ROI,FOV,Order,Run_Tissue_name
1,1,1,0,0,1,1,1,left
1,2,1,0,0,1,2,2,left
2,7,7,0,0,1,1,1,right
"""


def test_fov_numbers_repeat_between_slides():
    sheet = "cohort,patient_id,slide_id,fovs\ncrc,a,left,1\ncrc,b,2,1\ncrc,c,1,2-3\n"
    release = release_of(run=RUN, patient_sample_provenance=sheet)
    assert samples.slide_map(release, "left")[["x", "patient_id"]].to_numpy().tolist() == [[1, "a"], [2, "c"]]
    assert samples.slide_map(release, "right")["patient_id"].tolist() == ["b"]
    assert samples.problems(release)["problem"].tolist() == ["The map of slide 1 has no FOV 3."]


def test_positions_in_two_units_are_refused():
    with pytest.raises(InputError, match="y_global_px: is not in the unit of x_global_mm"):
        read_any(Source("S_fov_positions_file.csv", b"FOV,x_global_px,y_global_px,x_global_mm\n1,8,8,1\n"))


def test_a_fov_in_two_samples_is_reported_by_row():
    sheet = "cohort,patient_id,slide_id,fovs\ncrc,a,S,1-9\ncrc,b,T,1\ncrc,c,S,20;4-5\n"
    (clash,) = samples.shared_fovs(release_of(patient_sample_provenance=sheet)).itertuples()
    assert (clash.line, clash.problem) == (4, "FOV 4-5 of slide S is also given to a, on line 2.")


def test_a_user_completes_the_published_lineage_and_exports_it(published, shared, tmp_path):
    series = "GSE99709_series_matrix.txt.gz"
    listed = read(shared, series).iloc[0]
    sheet = f"cohort,patient_id,timepoint,slide_id,gsm,fovs\ncrc,P2,pre,S01,{listed.gsm},1\ncrc,P2,on,S01,GSM0,2\n"
    files = [Source("sheet.csv", sheet.encode()), Source.from_path(shared / "formats" / series)]
    write_folder(release_files(read_sources(files, "mine", base=published)), tmp_path / "out")
    release = open_release(tmp_path / "out")
    steps = {(step.stage, step.lane): step for step in trace(release, listed.gsm)[0].steps}
    assert (steps["Specimen", "Pretreatment"].label, steps["Study", ""].basis) == ("P2_Pre", "inferred")
    assert listed.title in steps["GSM", "Pretreatment"].detail
    assert steps["GSM", "Pretreatment"].url.endswith(f"acc={listed.gsm}")
    assert samples.unmatched(release)["problem"].tolist() == ["GSM0 is not in GSE99709."]
    assert verify(release).checks["crc.paired_lineage"].detail.startswith("1 of 11")


A_PRE, A_ON, B = "a,pre,a1,S,GSM1,1-4", "a,on,a2,S,GSM1,5", "b,pre,b1,T,GSM2,7"
FULL = f"cohort,patient_id,timepoint,sample_id,slide_id,gsm,fovs\ncrc,{A_PRE}\ncrc,{A_ON}\ncrc,{B}\n"


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("patient_id,timepoint,gsm\na,pre,GSM9", ["a,pre,a1,S,GSM9,1-4", A_ON, B]),
        ("patient_id,sample_id,gsm\na,a2,GSM9", [A_PRE, "a,on,a2,S,GSM9,5", B]),
        ("patient_id,gsm\nb,GSM9", [A_PRE, A_ON, "b,pre,b1,T,GSM9,7"]),
        ("patient_id,fovs\nb,8-9", [A_PRE, A_ON, "b,pre,b1,T,GSM2,8-9"]),
        ("patient_id,gsm\na,GSM9", [A_PRE, A_ON, B, "a,,,,GSM9,"]),
        ("patient_id,timepoint,slide_id\nb,on,U", [A_PRE, A_ON, B, "b,on,,U,,"]),
        ("patient_id,timepoint,slide_id\nb,pre,T\nb,pre,U", [A_PRE, A_ON, B, "b,pre,b1,U,,"]),
    ],
)
def test_a_second_sheet_changes_only_what_it_states(sheet, expected):
    header, *rows = sheet.splitlines()
    second = Source("more.csv", "\n".join([f"cohort,{header}", *(f"crc,{row}" for row in rows)]).encode())
    release = read_sources([second], "mine", base=release_of(patient_sample_provenance=FULL))
    frame = release.tables["patient_sample_provenance"][FULL.splitlines()[0].split(",")[1:]]
    assert sorted(frame.apply(",".join, axis=1)) == sorted(expected)
