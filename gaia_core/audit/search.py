"""One search over everything that a release names."""

from collections.abc import Iterator

from gaia_core.audit.level import Hit
from gaia_core.features import LEVELS, levels_of
from gaia_core.release.model import Release
from gaia_core.text import phrases


def _plain(text: str) -> str:
    return phrases.spaced(text).casefold()


class Index:
    def __init__(self, release: Release) -> None:
        distinct = {(hit.kind, hit.name, hit.page, *hit.query.items()): hit for hit in _everything(release)}
        self._hits = [(_plain(f"{hit.name} {hit.more}"), hit) for hit in distinct.values()]

    def search(self, text: str) -> list[Hit]:
        """Everything that holds all the words: exact names first, then names that start so."""
        wanted = _plain(text).strip()
        terms = wanted.split()
        hits = [hit for haystack, hit in self._hits if terms and all(term in haystack for term in terms)]
        return sorted(hits, key=lambda hit: (_plain(hit.name) != wanted, not _plain(hit.name).startswith(wanted)))


def _everything(release: Release) -> Iterator[Hit]:
    for level in LEVELS.values():
        yield from level.search(release)
    for level in levels_of(release):
        for claim in level.claims(release):
            if claim.headline:
                yield Hit("Claim", claim.id, claim.title, "claim", {"claim": claim.id}, claim.title)
