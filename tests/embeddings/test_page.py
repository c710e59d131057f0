"""`/boards`, without a browser."""

import io
import json
import re
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gaia_core import settings
from gaia_core.embeddings import uploads
from gaia_core.embeddings.benchmark import open_benchmark
from gaia_core.embeddings.submissions import store
from gaia_core.embeddings.submissions.names import GENES
from gaia_core.embeddings.suite.expression import Expression, write_h5ad
from gaia_core.embeddings.suite.folder import read_suite
from gaia_core.errors import InputError
from gaia_core.files.source import Source
from gaia_core.ui.embeddings import submissions, suites
from tests.apptest import open_page, text
from tests.embeddings.boards.scores import enter, fill
from tests.embeddings.boards.visiting import board_rows, figures, offered, send
from tests.embeddings.suites import SAMPLES, hidden, labels_file, vectors

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("remembered_fits")]


@pytest.fixture
def filled(host, suite, results):
    fill(results, read_suite(suite))


@pytest.fixture
def no_compass(monkeypatch, tmp_path):
    """Neither a network, a mirror nor a cache has the real suite."""
    monkeypatch.setenv("GAIA_MIRROR", str(tmp_path / "empty"))
    monkeypatch.setenv("GAIA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(suites, "failures", {})


def models(app):
    return [row[1] for row in board_rows(app)[1:]]


def test_a_link_that_names_no_suite_shows_the_example_marked_as_simulated(cli):
    app = open_page("boards")
    head, *rows = board_rows(app)
    assert "Simulated suite" in text(app)
    assert [note.text for note in figures(app)[0].layout.annotations].count("SIMULATED") == 1
    families = ["Treatment outcome (AUROC)", "Clinical scores (Pearson r)", "Endotype (AUROC)"]
    assert head == ["Rank", "Model", *families, "Mean (mixed)", "Elo", "Mean rank"]
    printed = json.loads(cli("board", "--suite", "example", "--json").out)["ranked"]
    assert [(row[5][:5], row[6]) for row in rows] == [(f"{one['mean']:.3f}", f"{one['elo']:.0f}") for one in printed]
    assert "Simulated encoder, sharp + HVG" in models(app)
    assert "Not ranked: Simulated encoder, gut only" in text(app)


def test_the_navigation_names_the_real_suite_only_if_it_can_be_had(monkeypatch, no_compass, mirror, tmp_path):
    assert suites.link_query() == {}
    monkeypatch.setenv("GAIA_MIRROR", str(mirror))
    assert suites.link_query() == {"suite": "compass"}
    for chosen in ({"suite": tmp_path}, {"suite": "example"}, {"results": tmp_path / "a.sqlite"}):
        monkeypatch.setattr(settings, "_current", settings.Settings(**chosen))
        assert suites.link_query() == {}


def test_a_suite_that_cannot_be_had_or_is_unknown_gives_way_and_says_why(filled, no_compass):
    app = open_page("boards", suite="compass")
    assert all(part in text(app) for part in ("Another suite is shown", "GAIA_MIRROR", "Suite: The host's cohorts"))
    assert (app.selectbox(key="suite_shown").value, models(app)[0]) == ("host", "Lopsided")
    assert "There is no suite “/etc” here" in text(open_page("boards", suite="/etc"))


def test_the_url_sets_the_order_the_reference_and_the_hvg_rows(filled):
    assert models(open_page("boards"))[:3] == ["Lopsided", "Steady", "Steady + HVG"]
    app = open_page("boards", order="elo", against="Lopsided", family="treatment_outcome", model="Steady")
    _, first, *_ = board_rows(app)
    assert (first[:2], first[2][:17], first[3][:17]) == (["2", "Steady"], "0.905 A ▲ +0.210 ", "0.340 B ▼ −0.570 ")
    assert "“Steady” ranks first in Treatment outcome (AUROC), clear of all" in text(app)
    assert "Steady against “Lopsided”" in text(app)
    assert "t1: Title of t1 0.910 against 0.710 ▲ +0.200" in text(app)
    assert "0.900 against 0.680 +0.220 (−0.016 to +0.456) not told apart" in text(app)  # t2 scores only 18 patients
    assert figures(app)[0].data[1].x == pytest.approx((0.21, 0))
    app.button_group(key="url_hvg").set_value("hide").run()
    assert ("Steady + HVG" in models(app), board_rows(app)[1][5] != first[5]) == (False, True)


def test_the_table_downloads_as_it_is_set(filled, monkeypatch):
    downloads = offered(monkeypatch)
    open_page("boards", order="elo", against="Lopsided", hvg="hide")
    table = pd.read_csv(io.BytesIO(dict(downloads)["board.csv"]())).set_index("Model")
    assert (list(table.Rank), set(table.Reference)) == ([2, 1, 3, 4], {"Lopsided"})
    steady = table.loc["Steady"]
    assert steady["Clinical scores (Pearson r): difference"] == pytest.approx(-0.57)
    assert steady["Difference"] == pytest.approx(steady["Mean (mixed)"] - table["Mean (mixed)"][f"{GENES} (baseline)"])


def test_a_family_leads_to_its_tasks_and_a_task_to_its_card(filled, suite, results):
    enter(results, read_suite(suite), "Mine", t1=0.61, t4=(0.7, 0.9))
    app = open_page("boards", view="tasks", family="treatment_outcome", model="Mine")
    assert board_rows(app)[-1] == ["Mine", "0.610", "no score"]
    assert len(figures(open_page("boards", view="tasks"))) == 2  # AUROC and Pearson share no axis
    app = open_page("boards", task="t4")  # on another board than the first
    assert "Disease Made-up rash Tissue not reported" in text(app)
    assert "Classes better, worse Patients 48" in text(app)
    assert figures(app)[0].data[0].x == (0.7, 0.9)
    assert "fitted once on 30 patients, scored on 18 others" in text(open_page("boards", task="t2"))


def test_a_task_gives_each_score_the_interval_that_its_submitter_got(host, submit, monkeypatch):
    scored = submit(vectors(1), "Mine")["t1"]
    downloads = offered(monkeypatch)
    assert board_rows(open_page("boards", task="t1"))[1][3] == f"{scored.low:.3f} to {scored.high:.3f}"
    table = pd.read_csv(io.BytesIO(dict(downloads)["task_t1.csv"]()))
    assert table.loc[0, ["95% low", "95% high"]].tolist() == pytest.approx([scored.low, scored.high], abs=1e-5)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"board": "proteomics"}, "No model has a current score"),
        ({"board": "eyes"}, "There is no board “eyes” here"),
        ({"task": "t9"}, "There is no task “t9” here"),
        ({"task": "t5"}, "not survival scored by c_index"),
        ({"against": "Nobody"}, "There is no ranked model “Nobody” here"),
        ({"order": "age"}, "There is no order “age” here"),
        ({"model": GENES}, "is the reference"),
    ],
)
def test_what_is_unknown_unsupported_or_empty_says_so(filled, query, words):
    assert words in text(open_page("boards", **query))


def test_a_hosts_expression_is_offered_only_when_switched_on(host, monkeypatch):
    downloads = offered(monkeypatch)
    app = open_page("boards", view="upload")
    assert ("Ask the host for it" in text(app), "d3 proteomics 48" in text(app)) == (True, True)
    host(share_expression=True)
    assert "Ask the host for it" not in text(open_page("boards", view="upload"))
    assert [name for name, _ in downloads] == ["template.csv", "template.csv", "expression.zip"]


def test_expression_that_holds_a_label_is_never_given_out(host, suite, monkeypatch):
    values = vectors(datasets=["d1"]).iloc[:, 2:].assign(outcome=hidden()[0])
    write_h5ad(suite / "d1" / "expression.h5ad", Expression(values.to_numpy(), np.array(SAMPLES), values.T[[]]))
    host(share_expression=True)
    downloads = offered(monkeypatch)
    open_page("boards", view="upload")
    with pytest.raises(InputError, match="has a label among its genes"):
        dict(downloads)["expression.zip"]()
    assert "Ask the host for it" in text(open_page("boards", view="upload"))


def test_a_check_scores_nothing_and_uses_no_submission(host, results, monkeypatch):
    host(max_submissions=1)
    monkeypatch.setattr("gaia_core.embeddings.fit.protocol.predict", lambda _: pytest.fail("a probe was fitted"))
    app = send(vectors(datasets=["d1", "d3"]).drop(52), name="", button="Check only")
    assert "vectors.csv can be scored on 2 of 4 tasks" in text(app)
    assert "d1 Ready 48 5 d2 Not in the file none none d3 Has problems 47 5" in text(app)
    assert ("d3 has no vector for 1 sample: s004" in text(app), results.exists()) == (True, False)


def test_an_upload_is_scored_and_its_name_stays_text(host):
    name = "=<b>x</b> [a](b) **y** {0}"
    app = send(vectors().drop(100), name)
    assert "was scored on 3 of 4 tasks" in text(app)
    assert "d3 has no vector for 1 sample: s004" in text(app)
    assert "--" not in text(app)  # no flag of a command
    app.button(key="see_board").click().run()
    assert sorted(models(app)) == [name, f"{name} + HVG"]
    assert not any("<b>x" in element.proto.body for element in app.get("html"))
    assert "&lt;b&gt;x" in figures(app)[0].layout.annotations[0].text


def test_the_first_upload_shows_its_key_to_that_tab_alone(host, results):
    frame = vectors(datasets=["d2"])
    app = send(frame)
    (key,) = (code.value for code in app.code)
    assert re.fullmatch("[0-9a-f]{32}", key)
    assert [code.value for code in send(frame, button="Check only", app=app).code] == [key]
    other = send(frame)
    assert ("“Mine” is taken" in text(other), len(other.code), store.state(results)[1]) == (True, 0, 1)
    other = send(frame, key=key, app=other)
    assert ("was scored on 1 of 4" in text(other), len(other.code), store.state(results)[1]) == (True, 0, 2)


def test_a_second_press_is_no_second_submission_and_the_browser_holds_its_key(host, results):
    frame = vectors(datasets=["d2"])
    app = send(frame, app=send(frame))
    assert ("was scored on 1 of 4" in text(app), "taken" in text(app), store.state(results)[1]) == (True, False, 1)
    assert "was scored on 1 of 4" in text(send(vectors(1, datasets=["d2"]), app=app))
    assert (store.state(results)[1], len(app.code)) == (2, 1)


def test_a_question_about_the_file_is_a_control_whose_answer_scores_it(host, results):
    app = send(vectors(datasets=["d2"]).assign(crp=1.5))
    assert ("could be one more dimension" in text(app), store.state(results)[1]) == (True, 0)
    app.radio[0].set_value("annotation").run()
    assert ("was scored on 1 of 4" in text(app), store.state(results)[1]) == (True, 1)


def test_a_result_waits_for_a_visitor_who_left_and_holds_up_no_other(host, suite, results, monkeypatch):
    gate, upload = threading.Event(), uploads.upload

    def slow_for_one(benchmark, source, model, **options):
        assert model != "Slow" or gate.wait(60)
        return upload(benchmark, source, model, **options)

    monkeypatch.setattr(uploads, "upload", slow_for_one)
    app = open_page("boards")
    browser, source = app.session_state["browser"], Source("a.csv", vectors(datasets=["d2"]).to_csv().encode())
    request = submissions.Request(open_benchmark(suite, None, results), source, "Slow", "", None, False, None)
    submissions.send(browser, request)
    with pytest.raises(InputError, match="still being worked on"):
        submissions.send(browser, replace(request, model="Next"))
    assert "Scoring “Slow”" in app.run().get("progress")[0].proto.text
    assert "“Quick” was scored" in text(send(vectors(datasets=["d2"]), "Quick"))
    gate.set()
    submissions.sender(browser, request.benchmark).job.result()
    assert "“Slow” was scored." in text(app.run())
    app.button(key="see_result").click().run()
    assert ("Save the key of “Slow”" in text(app), len(app.code)) == (True, 1)


def test_the_host_can_cap_or_switch_off_uploads(host, results):
    host(max_submissions=1)
    assert "sample_id" in text(send(vectors().drop(columns="sample_id"))).partition("No file is kept")[2]
    assert "can be scored on 0 of 4" in text(send(vectors(datasets=["d9"])))
    app = send(vectors(datasets=["d2"]))
    assert ("has had the 1 that its host allows" in text(app), store.state(results)[1]) == (True, 1)
    assert {one.label: one.disabled for one in app.button}.items() >= {"Check only": False, "Score": True}.items()
    host(max_submissions=0, results=results.with_name("other.sqlite"))
    app = open_page("boards", view="upload")
    assert ("Uploads are closed" in text(app), len(app.file_uploader)) == (True, 0)


@pytest.mark.parametrize("query", [{}, {"task": "t1"}])
def test_an_edit_to_the_labels_shows_at_once(filled, suite, query):
    assert figures(open_page("boards", **query))[0].layout.annotations[0].text.startswith("1. ")
    path = labels_file(suite, "t1")
    path.write_text(path.read_text().replace("worse", "better", 1))
    app = open_page("boards", **query)
    assert (figures(app), board_rows(app), "The labels of t1 changed" in text(app)) == ([], [], True)
