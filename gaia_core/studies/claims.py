"""The claims of a release's studies: each score's headline statistics, every reported figure, and any other by id."""

from collections.abc import Iterator, Sequence

from gaia_core.audit.declaration import Declaration
from gaia_core.errors import InputError, Problem
from gaia_core.metrics.declared import statistics_of
from gaia_core.metrics.scores import ORIENTED, call_text
from gaia_core.release.manifest import FILE
from gaia_core.release.model import Release, once
from gaia_core.release.study import Study
from gaia_core.studies.computed import ComputedStudy
from gaia_core.studies.ids import Figure, figure_of, is_of_study

MOST_HEADLINES = 40  # with more reported figures than this, they are counted and browsed rather than listed


@once
def reported_figures(release: Release) -> dict[str, Figure]:
    """What each of the studies' reported figures stands for, by its id as `release.toml` spells it."""
    figures, problems = {}, []
    for id in release.manifest.reported:
        try:
            if is_of_study(release.manifest.studies, id):
                figures[id] = figure_of(release, id)
        except InputError as error:
            problems.append(Problem(str(error), FILE, column="reported"))
    if problems:
        raise InputError(problems)
    return figures


@once
def reported_ids(release: Release) -> dict[str, str]:
    """The spelling in `release.toml` of each reported figure, by its id."""
    return {figure.id: id for id, figure in reported_figures(release).items()}


def listed(release: Release) -> Iterator[Declaration]:
    """Each score's main figures, and every figure that is reported."""
    reported, spelled = reported_figures(release), reported_ids(release)
    headlines = set()
    for study in release.manifest.studies:
        for statistic in statistics_of(study).values():
            for score in study.scores if statistic.prominence == "headline" else ():
                if not statistic.lacks(study, score):
                    figure = Figure(study, score, statistic.id)
                    headlines.add(id := spelled.get(figure.id, figure.id))
                    yield declared(figure, id)
    for id, figure in reported.items():
        if id not in headlines:
            yield declared(figure, id, headline=len(reported) <= MOST_HEADLINES)


def unlisted(release: Release, id: str, among: Sequence[Study] = ()) -> Declaration | None:
    """The claim of any well-formed id. Raises `InputError` for one that names a study and is wrong further on."""
    if not is_of_study(among or release.manifest.studies, id):
        return None
    figure = figure_of(release, id, among)
    return declared(figure, claim_id(release, figure), headline=False)


def claim_id(release: Release, figure: Figure) -> str:
    """The id under which the ledger knows a figure."""
    if isinstance(figure.study, ComputedStudy):
        return figure.study.short_id(figure.score, figure.statistic) or figure.id
    return reported_ids(release).get(figure.id, figure.id)


def declared(figure: Figure, id: str, *, headline: bool = True) -> Declaration:
    """The claim of one figure, in the study's own words."""
    study, score, statistic = figure.study, figure.score, figure.definition
    outcome = statistic.outcome.headers(study)[0]
    formula = statistic.formula.format(score=score.label, outcome=outcome, call=call_text(score))
    if score.lower_is_better and statistic.form is ORIENTED:
        formula += f" A lower {score.label} is taken as better."
    qualification = f"{'' if figure.group else study.pooled_note} {score.note}".strip()
    featured = headline and statistic.prominence == "headline" and not figure.group and score == study.scores[0]
    return Declaration(
        id,
        "study",
        figure.title,
        "figure",
        figure.statistic,
        formula,
        qualification,
        of=figure,
        headline=headline,
        featured=featured,
    )
