"""`published` and `published-earlier`, built from Gaia's public files each time they are opened."""

from dataclasses import replace

from gaia_core.biology import published as biology
from gaia_core.progress import Progress
from gaia_core.release.downloads.upstream import Upstream
from gaia_core.release.manifest import Manifest
from gaia_core.release.model import Release
from gaia_core.release.reported import Reported
from gaia_core.tissue import published as tissue
from gaia_core.trials import published as trials


def published(progress: Progress | None = None) -> Release:
    """Gaia's public results, from its pinned files."""
    upstream = Upstream("published", "gaia", progress)
    trials.add_cohort(upstream)
    tissue.add_patients(upstream)
    biology.add_biology(upstream)
    notes = {**trials.NOTES, **tissue.NOTES, **biology.NOTES}
    inferences = tissue.INFERENCES
    release = upstream.release(Manifest("published", reported_from="gaia", notes=notes, inferences=inferences))
    return replace(release, earlier=published_earlier)


def published_earlier(progress: Progress | None = None) -> Release:
    """Gaia's earlier ORR score, from its pinned files."""
    upstream = Upstream("published-earlier", "gaia-earlier", progress)
    trials.add_earlier_cohort(upstream)
    reported = {"cohort.pearson": Reported("0.511", 63)}
    aliases = trials.EARLIER_ALIASES
    return upstream.release(Manifest("published-earlier", model="Earlier Gaia", reported=reported, aliases=aliases))
