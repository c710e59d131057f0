"""BiologyBench's figures: Gaia's own, and the same ones worded for a release of experiments."""

from dataclasses import replace

from gaia_core.audit.declaration import Declaration, declared_at
from gaia_core.biology.gene_tests import wrong_pathway_rate
from gaia_core.biology.results import EDITS, edit_count
from gaia_core.release.model import Release

_OF_A_PASS = "Measured, not predicted. A pass tests direction, not size, and these experiments are no random sample."
_OF_A_COUNT = "A count of genes is no test of a pass: genes with a negative weight rise when their pathway falls."
_OF_EXPERIMENTS = {  # title, formula and qualification
    "biology.ko_pass_rate": (
        "Pass rate of measured losses of function",
        "The share of measured losses of function, by a drug or a knock-out, whose pathway score is below zero.",
        _OF_A_PASS,
    ),
    "biology.oe_pass_rate": (
        "Pass rate of measured gains of function",
        "The share of measured gains of function, such as an added ligand, whose pathway score is above zero.",
        _OF_A_PASS,
    ),
    "biology.ko_all_decreased": (
        "Number of losses in which every pathway gene decreased",
        "The number of measured losses of function in which every observed pathway gene decreased.",
        _OF_A_COUNT,
    ),
    "biology.ko_median_decreased": (
        "Median share of pathway genes that a loss decreased",
        "The median, over the measured losses of function, of genes decreased / genes observed.",
        _OF_A_COUNT,
    ),
}


def claims(release: Release) -> list[Declaration]:
    """The four figures. Experiments keep the ids, so that a link or a comparison serves for both."""
    declared = declared_at("biology")
    worded = map(_of_experiments, declared) if release.experiments else declared
    return [_beside_wrong_pathways(release, claim) for claim in worded]


def _beside_wrong_pathways(release: Release, claim: Declaration) -> Declaration:
    """A figure of one edit's passes is never given without the rate that a wrong pathway reaches, if that is known."""
    if claim.of not in EDITS or not (wrong := wrong_pathway_rate(release, claim.of)):
        return claim
    rows = edit_count(release, claim.of, wrong.rows)
    return replace(claim, by_chance=f"A wrong pathway passes {wrong.percent} of the time ({wrong.counts} of {rows}).")


def _of_experiments(claim: Declaration) -> Declaration:
    title, formula, qualification = _OF_EXPERIMENTS[claim.id]
    return replace(claim, title=title, formula=formula, qualification=qualification, reported=None, about_gaia="")
