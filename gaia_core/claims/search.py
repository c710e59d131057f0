"""One search over everything that a release names."""

from collections.abc import Iterator
from dataclasses import dataclass

from gaia_core.claims.declared import declarations
from gaia_core.levels.patients.cohorts import NAMES
from gaia_core.levels.patients.lineage import known_patients
from gaia_core.levels.patients.samples import LINKS
from gaia_core.levels.trials.targets import targets
from gaia_core.release.model import Release
from gaia_core.release.tables.biology import BIOLOGY, GENE_DELTAS
from gaia_core.release.tables.patients import MODULES, SAMPLE_SHEET
from gaia_core.release.tables.trials import EVIDENCE, PRIOR_ARMS
from gaia_core.text import phrases


@dataclass(frozen=True)
class Hit:
    """Something that can be found by `name` or by `more`, and the page and parameters that show it."""

    kind: str
    name: str
    label: str
    page: str
    query: dict[str, str]
    more: str = ""


def _plain(text: str) -> str:
    return phrases.spaced(text).casefold()


class Index:
    def __init__(self, release: Release) -> None:
        self._hits = [(_plain(f"{hit.name} {hit.more}"), hit) for hit in _everything(release)]

    def search(self, text: str) -> list[Hit]:
        """Everything that holds all the words: exact names first, then names that start so."""
        wanted = _plain(text).strip()
        terms = wanted.split()
        hits = [hit for haystack, hit in self._hits if terms and all(term in haystack for term in terms)]
        return sorted(hits, key=lambda hit: (_plain(hit.name) != wanted, not _plain(hit.name).startswith(wanted)))


def _everything(release: Release) -> Iterator[Hit]:
    yield from _cohort(release)
    yield from _patients(release)
    yield from _biology(release)
    for claim in declarations().values():
        yield Hit("Claim", claim.id, claim.title, "claim", {"claim": claim.id}, claim.title)


def _cohort(release: Release) -> Iterator[Hit]:
    rows = targets(release)
    names = dict(zip(rows["target_id"], rows["name"], strict=True))
    for drug in rows["drug"].unique():
        yield Hit("Drug", drug, drug, "cohort", {"drug": drug})
    for row in rows.itertuples():
        yield Hit("Target", row.target_id, row.name, "cohort", {"target": row.target_id}, f"{row.name} {row.mechanism}")
    arms = release.rows(PRIOR_ARMS)
    arms = arms.assign(target_id=arms["target_ids"].str.split(";")).explode("target_id")
    for kind, records in (("Trial", release.rows(EVIDENCE)), ("Historical arm", arms)):
        for row in records[records["target_id"].isin(names)].drop_duplicates(["source_id", "target_id"]).itertuples():
            label = f"{row.source_id}, for {names[row.target_id]}"
            yield Hit(
                kind, row.source_id, label, "cohort", {"target": row.target_id}, row.title if kind == "Trial" else ""
            )


def _patients(release: Release) -> Iterator[Hit]:
    for cohort, id in known_patients(release):
        yield Hit("Patient", id, f"{id} ({NAMES[cohort]})", "trace", {"patient": id, "cohort": cohort})
    sheet = release.rows(SAMPLE_SHEET)
    for column in ("sample_id", "slide_id", "gsm"):
        for name in filter(None, sheet[column].unique()):
            yield Hit(phrases.capital(LINKS[column]), name, name, "trace", {"find": name})
    for row in release.rows(MODULES).itertuples():
        yield Hit("Module", row.module, row.module, "modules", {"module": row.module})
        for gene in filter(None, row.genes.split(";")):
            yield Hit("Gene", gene, f"{gene}, in the module {row.module}", "modules", {"module": row.module})


def _biology(release: Release) -> Iterator[Hit]:
    rows = release.rows(BIOLOGY)
    lists = {text for column in ("ligands", "receptors", "readout_genes") for text in rows[column].unique()}
    for gene in sorted({gene for text in lists for gene in text.split(";") if gene}):
        yield Hit("Gene", gene, f"{gene}, in BiologyBench", "biology", {"q": gene})
    for gene, row_id in release.rows(GENE_DELTAS).drop_duplicates("gene")[["gene", "row_id"]].to_numpy():
        yield Hit("Gene", gene, f"{gene}, measured in row {row_id}", "ko_audit", {"row": row_id})
    for row in rows.itertuples():
        about = phrases.spaced(f"{row.sender_program} → {row.receiver_readout} in {row.tissue}")
        yield Hit("Row", row.row_id, f"{row.row_id}: {about}", "biology", {"row": row.row_id}, about)
