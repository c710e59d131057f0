"""`/boards`, without a browser."""

import json

import plotly.graph_objects as go
import pytest

from gaia_core.probe.submissions import store
from tests.apptest import open_page, text
from tests.probe.suites import labels_file, vectors


def upload(frame, name="Mine", file="vectors.csv"):
    app = open_page("boards", view="upload")
    app.text_input[0].set_value(name)
    app.file_uploader[0].set_value((file, frame.to_csv(index=False).encode(), "text/csv"))
    next(button for button in app.button if button.label == "Score").click().run()
    assert not app.exception
    return app


def figures(app):
    """The page's figures, which must pass Plotly's own validation."""
    return [go.Figure(json.loads(chart.proto.spec)) for chart in app.get("plotly_chart")]


def test_first_open_shows_computed_boards_marked_as_simulated(cli):
    app = open_page("boards")
    table = app.dataframe[0].value
    assert "Simulated suite" in text(app)
    assert [note.text for note in figures(app)[0].layout.annotations].count("SIMULATED") == 1
    assert list(table.columns[2:6]) == [
        "Treatment outcome (AUROC)",
        "Clinical scores (Pearson r)",
        "Endotype (AUROC)",
        "Mean (mixed)",
    ]
    printed = json.loads(cli("board", "--suite", "example", "--json").out)
    assert list(table["Mean (mixed)"]) == [entry["mean"] for entry in printed["ranked"]]
    assert list(table.Model)[-1] == "Random vectors (baseline)"
    assert "Not ranked: Simulated encoder, gut only" in text(app)
    assert "refitting noise" in text(app)


def test_a_cell_leads_to_its_tasks_and_a_task_to_its_card(host, submit):
    card = submit(vectors(1), "Mine")
    app = open_page("boards", view="tasks", family="treatment_outcome", model="Mine")
    assert app.dataframe[0].value.to_numpy().tolist() == [["Mine", card["t1"].score, card["t2"].score]]
    assert [trace.yaxis for trace in figures(open_page("boards", view="tasks"))[0].data] == ["y", "y2"]
    app = open_page("boards", task="t4")  # on another board than the first
    assert "Disease Made-up rash Tissue not reported" in text(app)
    assert "Classes better, worse Patients 48" in text(app)
    assert figures(app)[0].data[0].x == card["t4"].repeats


def test_what_is_unknown_unsupported_or_empty_says_so(host):
    assert "No model has a current score" in text(open_page("boards"))
    assert "There is no board “eyes” here" in text(open_page("boards", board="eyes"))
    assert "There is no task “t9” here" in text(open_page("boards", task="t9"))
    assert "not survival scored by c_index" in text(open_page("boards", task="t5"))


def test_an_upload_is_scored_and_its_name_stays_text(host):
    name = "=<b>x</b> [a](b) **y**"
    app = upload(vectors().drop(100), name)
    assert "was scored on 3 of 5 tasks" in text(app)
    assert "d3 has no vector for 1 sample: s004" in text(app)
    assert "wears down a blind test set" in text(app)
    app.button(key="see_board").click().run()
    assert list(app.dataframe[0].value.Model) == [name]
    assert not any("<b>x" in element.proto.body for element in app.get("html"))
    assert "&lt;b&gt;x" in figures(app)[0].layout.yaxis.ticktext[0]


def test_the_host_can_cap_or_switch_off_uploads(host, results):
    host(max_submissions=1)
    assert "this column is missing" in text(upload(vectors().drop(columns="sample_id")))
    assert "was scored on 0 of 5" in text(upload(vectors(datasets=["d9"])))
    app = upload(vectors())
    assert "has had the 1 that its host allows" in text(app)
    assert (len(app.file_uploader), store.state(results)[1]) == (0, 1)
    host(max_submissions=0, results=results.with_name("other.sqlite"))
    app = open_page("boards", view="upload")
    assert ("Uploads are closed" in text(app), len(app.file_uploader)) == (True, 0)


@pytest.mark.parametrize("query", [{}, {"task": "t1"}])
def test_an_edit_to_the_labels_shows_at_once(host, submit, suite, query):
    submit(model="Mine")
    assert figures(open_page("boards", **query))[0].layout.yaxis.ticktext[0].startswith("1. Mine")
    path = labels_file(suite, "t1")
    path.write_text(path.read_text().replace("worse", "better", 1))
    app = open_page("boards", **query)
    assert (figures(app), len(app.dataframe), "labels or protocol of t1 changed" in text(app)) == ([], 0, True)
