"""The suites that a visitor can choose from. Every page's navigation asks, so nothing here opens one."""

from dataclasses import dataclass
from pathlib import Path

from gaia_core import settings
from gaia_core.embeddings.built_in import BUILT_IN, COMPASS, EXAMPLE, BuiltInSuite
from gaia_core.release.downloads import pinned, web

OWN = "host"  # what the URL calls the host's own suite, whose folder's name may tell its cohort

failures: dict[str, str] = {}  # why each built-in suite that was asked for could not be had


@dataclass(frozen=True)
class Offer:
    """A suite as this server has it. `source` is a built-in suite or the host's folder."""

    key: str
    source: BuiltInSuite | Path
    tasks: Path | None = None
    results: Path | None = None

    @property
    def built_in(self) -> BuiltInSuite | None:
        return None if isinstance(self.source, Path) else self.source

    @property
    def title(self) -> str:
        return self.built_in.title if self.built_in else "The host's cohorts"


def offers() -> dict[str, Offer]:
    """Each suite by its id in the URL. The first is what a link that names none means."""
    host = settings.current()
    if isinstance(host.suite, Path):
        first = Offer(OWN, host.suite, host.tasks, host.results)
    else:
        name = host.suite or EXAMPLE.name
        first = Offer(name, BUILT_IN[name], host.tasks if host.suite else None, host.results)
    return {first.key: first} | {name: Offer(name, suite) for name, suite in BUILT_IN.items() if name != first.key}


def link_query() -> dict[str, str]:
    """What the navigation adds to `/boards`: the real suite, unless the host chose one or it cannot be had."""
    host = settings.current()
    if host.suite or host.results or COMPASS.name in failures:
        return {}
    may_download = web.is_address(pinned.mirror()) if pinned.mirror() else not web.is_offline()
    return {"suite": COMPASS.name} if may_download or COMPASS.at_hand() else {}
