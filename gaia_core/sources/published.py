"""`published` and `published-earlier`, built from Gaia's public files each time they are opened."""

from dataclasses import replace

from gaia_core.release.manifest import Manifest, Reported
from gaia_core.release.model import Release
from gaia_core.sources import Progress, published_biology, published_cohort, published_patients
from gaia_core.sources.upstream import Upstream


def published(progress: Progress | None = None) -> Release:
    """Gaia's public results, from its pinned files."""
    upstream = Upstream("gaia", progress)
    published_cohort.add_cohort(upstream)
    published_patients.add_patients(upstream)
    published_biology.add_biology(upstream)
    notes = {**published_cohort.NOTES, **published_patients.NOTES, **published_biology.NOTES}
    inferences = published_patients.INFERENCES
    release = upstream.release(Manifest("published", reported_from="gaia", notes=notes, inferences=inferences))
    return replace(release, earlier=published_earlier)


def published_earlier(progress: Progress | None = None) -> Release:
    """Gaia's earlier ORR score, from its pinned files."""
    upstream = Upstream("gaia-earlier", progress)
    published_cohort.add_earlier_cohort(upstream)
    reported = {"cohort.pearson": Reported("0.511", 63)}
    aliases = published_cohort.EARLIER_ALIASES
    return upstream.release(Manifest("published-earlier", model="Earlier Gaia", reported=reported, aliases=aliases))
