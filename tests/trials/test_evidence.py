from gaia_core.trials.evidence import arms_of, orr_text, source_notes


def test_an_orr_that_was_not_posted_is_never_given_alone(published):
    arms = arms_of(published, "breast::erlotinib")
    (arm,) = arms[arms["source_id"] == "NCT00664326"].to_dict("records")
    assert orr_text(arm) == "31.3% posted, but 65.2% in the file" and "count of responders among 48" in arm["doubt"]


def test_every_arm_that_the_check_lists_has_a_doubt_and_no_other_has(published):
    arms = (arms_of(published, target) for target in published.tables["cohort_orr"]["target_id"])
    doubted = {id for rows in arms for id in rows.loc[rows["doubt"] != "", "source_id"]}
    assert doubted == {id for note in source_notes(published) for id in note.rows["Trial"]}
