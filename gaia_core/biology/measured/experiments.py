"""The experiments of `measured`, as `data/experiments.toml` declares them. Nothing here needs a download."""

import tomllib
from dataclasses import dataclass
from functools import cache

from gaia_core.biology.genes import pathway_key
from gaia_core.paths import DATA

FILE = DATA / "experiments.toml"
_CYTOSIG = (
    "Cells were given {}. This is no single experiment: CytoSig (Jiang et al. 2021) pooled the response over "
    "published experiments in many cell types"
)


@dataclass(frozen=True)
class Experiment:
    """One contrast in one pinned file."""

    id: str
    file: str
    change: str
    edit: str
    pathway: str
    treatment: str
    tissue: str
    done: str
    genes: str = ""
    accession: str = ""
    ligands: str = ""


@cache
def experiments() -> tuple[Experiment, ...]:
    """Every row of `measured`, in order."""
    declared = tomllib.loads(FILE.read_text("utf-8"))
    pooled = {"file": "cytosig", "edit": "oe", "tissue": "pooled cell types"}
    for name, entry in declared.pop("cytosig").items():
        ligand = entry["treatment"].replace("Type", "type")
        declared[name] = pooled | entry | {"change": name, "done": _CYTOSIG.format(ligand)}
    return tuple(Experiment(id, **entry) for id, entry in declared.items())


def counterparts(ligands: str, readout: str) -> list[Experiment]:
    """The experiments that add one of a statement's ;-separated ligands, and read out the same pathway.

    >>> [experiment.id for experiment in counterparts("TNF;LTA", "TNFa")]
    ['TNFA', 'LTA']
    """
    wanted = set(ligands.upper().split(";")) - {""}
    same_pathway = (
        experiment for experiment in experiments() if pathway_key(experiment.pathway) == pathway_key(readout)
    )
    return [experiment for experiment in same_pathway if wanted.intersection(experiment.ligands.split(";"))]
