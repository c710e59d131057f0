"""A first start with no network: the simulated example stands in, and every page says so."""

from playwright.sync_api import expect

from tests.browsing import follow, go, main, query, visit


def test_the_release_on_screen_is_named_everywhere_when_the_default_cannot_be_had(offline_dashboard, tab):
    visit(tab, offline_dashboard)
    expect(main(tab)).to_contain_text("gaia-explorer fetch")
    expect(main(tab).locator(".gx-warning").first).to_contain_text("imulated")
    main(tab).evaluate("main => main.scrollTo(0, main.scrollHeight)")
    expect(tab.get_by_text("Release: example (simulated)")).to_be_in_viewport()
    expect(tab.locator(".st-key-release")).to_contain_text("Simulated example")
    links = tab.locator("a[href*=release]").evaluate_all("links => links.map(link => link.href)")
    assert len(links) > 20
    assert not [link for link in links if "release=published" in link]
    follow(tab, "Open the ORR plot")
    assert query(tab) == {"release": "example"}
    expect(tab.locator(".st-key-orr")).to_contain_text("SIMULATED")


def test_the_example_stands_in_where_the_experiments_cannot_be_had(offline_dashboard, tab):
    go(tab, f"{offline_dashboard}/ko_audit?release=measured")
    expect(tab.get_by_text("Release: example (simulated)")).to_be_visible()
    expect(tab.get_by_role("alert")).to_contain_text("Another release is shown")
    for said in ("The measured data cannot be had", "Simulated data", "only by a shift"):
        expect(main(tab)).to_contain_text(said)
