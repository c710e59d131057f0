"""The statistic and the scores that a study's view is about."""

import streamlit as st

from gaia_core.metrics.declared import statistics_of
from gaia_core.release.study import Study
from gaia_core.studies.ids import Figure
from gaia_core.ui.widgets import params


def choose(study: Study) -> tuple[Figure, str]:
    """The chosen figure, and the name of the score that differences are taken from."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        statistics = {id: statistic.title for id, statistic in statistics_of(study).items()}
        main = next(iter(statistics))
        statistic = params.select("Statistic", "statistic", statistics, main, width=240) or main
        scores = {score.name: score for score in study.scores if statistic in statistics_of(study, score)}
        names, default = {name: score.label for name, score in scores.items()}, next(iter(scores))
        if len(names) > 1:
            score = params.select("Score", "score", names, default, clears=["threshold"], width=240) or default
            against = params.select("Differences from", "against", names, default, noun="score", width=240) or default
        else:
            score = against = params.one("score", names) or default
    return Figure(study, scores[score], statistic), against
