"""What /cohort says of picks and of historical arms."""

import json

from tests.apptest import open_page, text


def test_the_picks_are_drawn_and_set_beside_the_baselines(mirror):
    app = open_page("cohort", view="picks")
    said = text(app)
    for part in ("Gaia 9 of 11 21 of 29", "prior 4 of 11 14.5 of 29", "rows 6 of 11 20 of 29", "Chance 4.08 of 11"):
        assert part in said
    verdicts = [note["text"] for note in json.loads(app.get("plotly_chart")[0].proto.spec)["layout"]["annotations"]]
    assert verdicts == ["✓ right"] * 9 + ["✕ wrong"] * 2


def test_the_picks_follow_the_predictor_and_the_filters(mirror):
    assert "the historical prior picks the one with the highest observed ORR for 4 of 11" in text(
        open_page("cohort", view="picks", predictor="prior")
    )
    assert "for 0 of 1 drug;" in text(open_page("cohort", view="picks", drug="Docetaxel"))
    assert "nothing to pick" in text(
        open_page("cohort", view="picks", disease="Breast cancer", target="breast::erlotinib")
    )


def test_a_searched_trial_shows_what_was_posted(mirror):
    assert "31.3% posted, but 65.2% in the file" in text(
        open_page("cohort", target="breast::erlotinib", arm="NCT00664326")
    )
