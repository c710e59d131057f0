import pytest
from scipy import stats

from gaia_core import InputError, compare, open_predictions, open_release, verify
from gaia_core.trials.prior import prior_as_model
from tests.support import edited, set_cell


def predictions(tmp_path, text, against):
    (path := tmp_path / "mine.csv").write_text(text)
    return open_predictions(path, against)


def test_published_against_its_earlier_score(published):
    result = compare(published, open_release("published-earlier"))
    pearson = result.claims["cohort.pearson"]
    assert (round(pearson.a, 6), round(pearson.b, 6), pearson.n) == (0.655888, 0.584547, 43)
    assert pearson.interval[0] < pearson.difference == pearson.a - pearson.b < pearson.interval[1]
    assert result.unshared["only_in"].value_counts().to_dict() == {"a": 1, "b": 20}
    assert result.disagreements["id"].tolist() == ["crc::oxaliplatin"]


@pytest.mark.parametrize(
    "table", ["cohort_orr", "patient_crc_response", "patient_crc_module_vectors", "biology_benchmark"]
)
@pytest.mark.slow
def test_rows_are_paired_by_id_not_by_order(example, table):
    result = compare(example, edited(example, table, lambda frame: frame[::-1]))
    assert len(result.claims) == 21
    assert all(abs(end) < 1e-9 for item in result.claims.values() for end in (item.difference, *(item.interval or ())))


def test_observed_values_are_the_first_releases(example):
    result = compare(example, edited(example, "cohort_orr", set_cell(0, "observed_orr_pct", "99")))
    assert (result.claims["cohort.mae"].difference, result.disagreements["b"].tolist()) == (0, ["99"])
    assert compare(example, edited(example, "cohort_orr", set_cell(0, "observed_orr_pct", "13.44"))).disagreements.empty


def test_the_prior_as_the_second_model_leaves_out_targets_that_lack_one(example):
    release = edited(example, "cohort_orr", set_cell(0, "prior_orr_pct", ""))
    result, rows = compare(release, prior_as_model(release)), release.tables["cohort_orr"]
    expected = stats.pearsonr(rows["prior_orr_pct"][1:], rows["observed_orr_pct"][1:]).statistic
    assert list(result.claims) == ["cohort.pearson", "cohort.spearman", "cohort.mae", "cohort.rmse"]
    assert result.claims["cohort.pearson"].b == pytest.approx(expected)
    assert result.unshared[["id", "only_in"]].to_numpy().tolist() == [[rows["target_id"][0], "a"]]


def test_a_european_file_of_ids_and_predictions(example, tmp_path):
    rows = example.tables["cohort_orr"].head(30)
    lines = [f"{id};{str(value).replace('.', ',')}" for id, value in rows[["target_id", "prior_orr_pct"]].to_numpy()]
    result = compare(example, predictions(tmp_path, "\n".join(["Target ID;Vorhersage", *lines, "new;5,5"]), example))
    assert result.claims["cohort.pearson"].b == pytest.approx(
        stats.pearsonr(rows["prior_orr_pct"], rows["observed_orr_pct"])[0]
    )
    assert result.unshared["only_in"].value_counts().to_dict() == {"a": 14, "b": 1}
    assert set(result.errors("cohort.mae")["closer"]) == {"example", "mine"}
    assert verify(open_predictions(tmp_path / "mine.csv", example))["cohort.pearson"].n == 30


def test_patient_scores_on_any_scale_and_biology_deltas(example, tmp_path):
    rows = verify(example)["crc.auc"].rows
    result = compare(
        example, predictions(tmp_path, rows[["patient_id"]].assign(score=-100 * rows["score"]).to_csv(), example)
    )
    assert result.claims["crc.auc"].b == pytest.approx(1 - result.claims["crc.auc"].a)
    assert result.ranks("crc.auc")["moved"].abs().iloc[0] == 10
    down = example.tables["biology_benchmark"][["row_id"]].assign(ko_delta=-1)
    result = compare(example, predictions(tmp_path, down.to_csv(index=False), example))
    assert result.claims["biology.ko_pass_rate"].b == 1
    assert len(result.flipped("biology.ko_pass_rate")) == round(289 * (1 - result.claims["biology.ko_pass_rate"].a))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,prediction\nnobody,5\n", "no id is a target"),
        ("id,first,second\nSIM-T01,5,6\n", "could be first or second"),
        ("id,prediction\nSIM-T01,5\nSIM-T02,150\n", "line 3, prediction: 150 is not a percentage"),
        ("id,prediction\nSIM-T01,5\nSIM-T01,6\n", "already on line 2"),
    ],
)
def test_an_unusable_predictions_file_names_its_cause(example, tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        predictions(tmp_path, text, example)


def test_a_metric_that_is_undefined_for_one_side_says_why(example, tmp_path):
    result = compare(example, predictions(tmp_path, "id,prediction\nSIM-T01,5\nSIM-T02,5\nSIM-T03,5\n", example))
    assert list(result.claims) == ["cohort.mae", "cohort.rmse"]
    assert "Pearson has no value for mine. The predicted values are all the same." in " ".join(result.cautions)


def test_simulated_rows_never_meet_real_ones(published, example):
    for pair in ((published, example), (example, published)):
        with pytest.raises(InputError, match="simulated rows never meet real ones"):
            compare(*pair)
