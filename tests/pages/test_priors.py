import plotly.graph_objects as go
import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from gaia_core.files.source import Source
from gaia_core.priors import charts, summary
from gaia_core.release.folder import read_sources
from tests import browsing
from tests.apptest import open_page, text
from tests.priors.cells import read_priors

ODD = "<b>SIM</b> *B*"
FILE = f"""Drug;Gene;Delta;Dose;Scale;simulated
SIM-A;Bax;0,5;10;log1p_cp10k;yes
SIM-A;CASP3;0,1;10;log1p_cp10k;yes
SIM-A;BAX;0,25;2;log1p_cp10k;yes
SIM-A;SIMG1;-2;2;log1p_cp10k;yes
SIM-A;CASP3;-0,75;2;log1p_cp10k;yes
{ODD};=SIMG2;-1,5;2;log1p_cp10k;yes
{ODD};<i>SIMG3</i>;1;2;log1p_cp10k;yes
""".encode()


def uploaded(data=FILE, **query):
    app = open_page("priors", **{"release": "example"} | query)
    app.file_uploader[0].set_value(("mine.csv", data, "text/csv")).run()
    assert not app.exception
    return app


@pytest.mark.parametrize("release", ["published", "published-earlier", "example"])
def test_it_opens_on_every_release_and_says_what_is_not_public(mirror, release):
    shown = text(open_page("priors", release=release, prior="simulated"))
    assert "Gaia's own priors and its rollout are not public" in shown and "Simulated prior" in shown
    assert ("has no gene lists in patient_crc_panel_modules.csv" in shown) == (release == "published-earlier")


def test_the_worked_example_follows_the_reader():
    app = open_page("priors", release="example")
    assert "Prior −0.40 3 matched groups on 2 lines" in text(app)  # ((−0.8 − 0.4) / 2 − 0.2) / 2
    assert "after 1.10" in text(app) and "Line B has no vehicle cells on plate 2" in text(app)
    app.number_input("url_vehicle_b2").set_value(1.1).run()
    assert "Prior +0.10 4 matched groups" in text(app) and "no vehicle cells" not in text(app)
    assert "There is no treated a1 “99”" in text(open_page("priors", release="example", treated_a1="99"))


def test_an_upload_shows_its_genes_by_size_and_its_module_means():
    app = uploaded(view="all")
    app.selectbox("url_drug").set_value("SIM-A").run()
    assert app.selectbox("url_dose").options == ["2", "10"]
    assert app.dataframe[0].value["delta"].tolist() == [-2, -0.75, 0.25]
    assert "Apoptosis −0.250 2 of 6" in text(app) and "Proliferation not reported 0 of 7" in text(app)
    app.selectbox("url_dose").set_value("10").run()
    assert "Apoptosis +0.300 2 of 6" in text(app)
    app.text_input("url_gene").set_value("casp").run()
    assert app.dataframe[0].value["gene"].tolist() == ["CASP3"] and "A subset: 1 of 2 genes" in text(app)
    app.selectbox("url_module").set_value("Proliferation").run()
    assert "No gene of this prior matches" in text(app)


def test_a_bare_file_says_what_it_lacks():
    shown = text(uploaded(b"drug,gene,delta\nSIM-A,SIMENS1,0\n"))
    for words in ("records no scale", "None of these genes is shifted", "No gene matches", "these lists are"):
        assert words in shown
    assert "Simulated prior" not in shown


def test_a_bad_upload_names_the_place_and_leaves_the_page_whole():
    shown = text(uploaded(b"drug,gene,delta\nSIM-A,SIMG1,high\n"))
    assert "mine.csv, line 2, delta: high is not a number." in shown and "Prior −0.40" in shown


def test_a_link_to_an_upload_asks_for_the_file():
    assert "Upload the file again" in text(open_page("priors", release="example", drug="SIM-A"))


def test_modules_come_from_the_release_on_screen():
    own = read_sources([Source("patient_crc_panel_modules.csv", b"module,genes\nSIM-mine,simg1;BAX;BAX\n")], "own")
    app = uploaded(uploads={"upload-1": own}, release="upload-1")
    app.selectbox("url_drug").set_value("SIM-A").run()
    assert "SIM-mine −0.875 2 of 2" in text(app)


def test_the_chart_holds_the_largest_rises_and_falls():
    rows = summary.simulated_file(()).priors["SIM-drug-01"][""].rows
    figure = go.Figure(charts.top_genes(summary.top_genes(rows), "x", "simulated").to_dict())
    ordered = sorted(rows["delta"], reverse=True)
    assert list(figure.data[0].x) == ordered[:10] + ordered[-10:]
    assert figure.layout.annotations[0].text == "SIMULATED"


def test_one_drug_and_dose_is_never_mixed_with_another():
    file = summary.arrange(read_priors(Source("mine.csv", FILE)), "mine.csv")
    sizes = {(drug, dose): len(prior.rows) for drug, doses in file.priors.items() for dose, prior in doses.items()}
    assert sizes == {(ODD, "2"): 2, ("SIM-A", "2"): 3, ("SIM-A", "10"): 2}


@pytest.mark.browser
def test_in_a_browser(page, dashboard, browser):
    body = browsing.main(page)
    browsing.visit(page, f"{dashboard}/priors?release=example")
    page.get_by_label("Line A, plate 1: treated").fill("4")
    page.keyboard.press("Enter")
    expect(body).to_contain_text("+0.30")
    assert browsing.query(page)["treated_a1"] == "4"
    page.go_back()
    expect(body).not_to_contain_text("+0.30")
    settle(page)

    page.locator("input[type=file]").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": FILE})
    expect(page.locator(".st-key-top_genes .ytick").first).to_have_text("<i>SIMG3</i>")
    expect(page.locator(".st-key-top_genes")).to_contain_text("SIMULATED")
    page.get_by_text("All genes", exact=True).last.click()
    settle(page)
    assert f"{ODD},'=SIMG2,-1.5,2,log1p_cp10k,yes" in browsing.download(page, "prior_genes")
    browsing.choose(page, "Drug", "SIM-A")
    expect(body).to_contain_text("−0.250")
    assert "Apoptosis,-0.25,2,6" in browsing.download(page, "prior_module_means")

    with browser.new_context() as other:
        stranger = other.new_page()
        browsing.visit(stranger, page.url)
        expect(browsing.main(stranger)).to_contain_text("Upload the file again")
        stranger.get_by_role("button", name="Try a simulated prior").click()
        stranger.get_by_text("Top genes", exact=True).click()
        expect(stranger.locator(".st-key-top_genes .ytick")).to_have_count(20)

    browsing.follow(page, "See the modules")
    page.go_back()
    expect(body).to_contain_text("From mine.csv")
