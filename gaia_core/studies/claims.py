"""The claims of a release's studies: each score's headline statistics, every reported figure, and any other by id."""

from collections.abc import Iterator, Sequence

from gaia_core.audit.declaration import Declaration
from gaia_core.errors import InputError, Problem
from gaia_core.metrics.declared import statistics_of
from gaia_core.metrics.scores import ORIENTED, call_text
from gaia_core.release.manifest import FILE
from gaia_core.release.model import Release, once
from gaia_core.release.study import Study
from gaia_core.studies.ids import Estimand, distinct_scores, figure_of, is_of_study
from gaia_core.studies.patients import ComputedStudy

MOST_HEADLINES = 40  # with more reported figures than this, they are counted and browsed rather than listed


@once
def reported_figures(release: Release) -> dict[str, Estimand]:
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
    return {estimand.id: id for id, estimand in reported_figures(release).items()}


def listed(release: Release) -> Iterator[Declaration]:
    """Each score's main figures, and every figure that is reported."""
    reported, spelled = reported_figures(release), reported_ids(release)
    headlines = set()
    for study in release.manifest.studies:
        for statistic in statistics_of(study).values():
            for score in distinct_scores(study, statistic) if statistic.prominence == "headline" else ():
                estimand = Estimand(study, score, statistic.id)
                headlines.add(id := spelled.get(estimand.id, estimand.id))
                yield declared(release, estimand, id, is_reported=id in reported)
    for id, estimand in reported.items():
        if id not in headlines:
            yield declared(release, estimand, id, headline=len(reported) <= MOST_HEADLINES, is_reported=True)


def unlisted(release: Release, id: str, among: Sequence[Study] = ()) -> Declaration | None:
    """The claim of any well-formed id. Raises `InputError` for one that names a study and is wrong further on."""
    if not is_of_study(among or release.manifest.studies, id):
        return None
    estimand = figure_of(release, id, among)
    return declared(release, estimand, claim_id(release, estimand), headline=False)


def claim_id(release: Release, estimand: Estimand) -> str:
    """The id under which the ledger knows a figure."""
    if isinstance(estimand.study, ComputedStudy):
        return estimand.study.short_id(estimand.score, estimand.statistic) or estimand.id
    return reported_ids(release).get(estimand.id, estimand.id)


def declared(
    release: Release, estimand: Estimand, id: str, *, headline: bool = True, is_reported: bool = False
) -> Declaration:
    """The claim of one figure, in the study's own words. Among several studies, its title says which."""
    study, score, statistic = estimand.study, estimand.score, estimand.definition
    outcome = study.title_of(statistic.outcome.headers(study)[0])
    formula = statistic.formula.format(score=score.label, outcome=outcome, call=call_text(score))
    if score.lower_is_better and statistic.form is ORIENTED:
        formula += f" A lower {score.label} is taken as better."
    if statistic.compares_arms:
        formula += f" The treated arm is {study.treated}, and the control arm {study.control}."
    notes = (study.reported_note if is_reported else "", "" if estimand.group else study.pooled_note, score.note)
    is_among_several = len(release.manifest.studies) > 1 and not isinstance(study, ComputedStudy)
    featured = headline and statistic.prominence == "headline" and not estimand.group and score == study.scores[0]
    return Declaration(
        id,
        "study",
        estimand.title + (f" ({study.label.replace(':', ',')})" if is_among_several else ""),
        "figure",
        estimand.statistic,
        formula,
        " ".join(filter(None, notes)),
        of=estimand,
        headline=headline,
        featured=featured,
    )
