"""Simulated BiologyBench: 183 ligand and 106 regional rows, 173 audits, and every gene of a few rows."""

import numpy as np
import pandas as pd

from gaia_core.biology.tables import AUDIT, BIOLOGY, GENE_DELTAS, WEIGHTS
from gaia_core.files.schema import Table

TISSUES = ["bladder", "brain", "breast", "colon", "endometrium", "kidney", "liver", "lung", "oesophagus", "ovary"]
TISSUES += ["pancreas", "prostate", "skin", "stomach", "testis", "thymus", "thyroid", "tongue"]
LIGANDS = {  # sender program: pathway, ligands, receptors
    "EGF family": ("EGFR", "AREG;EGF;TGFA", "EGFR"),
    "Neuregulin": ("EGFR", "NRG1", "ERBB3"),
    "FGF family": ("MAPK", "FGF2;FGF7", "FGFR1;FGFR2"),
    "HGF": ("MAPK", "HGF", "MET"),
    "Interferon gamma": ("JAK-STAT", "IFNG", "IFNGR1"),
    "IL-6 family": ("JAK-STAT", "IL6;LIF", "IL6ST"),
    "TGF beta": ("TGFb", "TGFB1;TGFB3", "TGFBR2"),
    "Activin": ("TGFb", "INHBA", "ACVR1B"),
    "TNF": ("NFkB", "TNF", "TNFRSF1A"),
    "IL-1": ("NFkB", "IL1A;IL1B", "IL1R1"),
    "VEGF family": ("VEGF", "VEGFA;PGF", "FLT1;KDR"),
    "Canonical WNT": ("WNT", "WNT2;WNT3A", "FZD7;LRP6"),
}
REGIONAL = {  # sender program: readout, its genes
    "Hypoxic core": ("Angiogenesis", "ANGPT2;CD34;ESM1;PECAM1;VWF"),
    "Reactive stroma": ("Matrix remodelling", "COL1A1;FN1;LOX;MMP11;POSTN"),
    "Lymphoid niche": ("T-cell recruitment", "CD3E;CD8A;CXCL9;CXCL10;GZMB"),
    "Myeloid niche": ("Immune suppression", "ARG1;CD163;CD274;IDO1;IL10"),
    "Invasive front": ("Invasion", "LAMC2;MMP7;PLAU;SNAI1;VIM"),
    "Stem niche": ("Proliferation", "CCNA2;CDC20;MKI67;PLK1;TOP2A"),
}
CELLS = ("tumour", "fibroblast", "macrophage", "lymphoid", "endothelial")
PATHWAY_GENES, BACKGROUND_GENES, DETAILED = 48, 100, 12


def tables(rng: np.random.Generator) -> dict[Table, pd.DataFrame]:
    """The simulated BiologyBench tables."""
    rows = _statements(rng)
    strength = sum(_effect(rng, rows[column]) for column in ("tissue", "receiver_readout")) + 0.55
    rows["ko_delta"] = -np.round(rng.normal(strength, 0.36), 4)
    rows["oe_delta"] = np.round(rng.normal(0.8 * strength, 0.34), 4)
    audits = _audits(rng, rows[rows["kind"] == "ligand"].sample(173, random_state=rng).sort_index())
    weights = _weights(rng)
    genes = []
    for number, index in enumerate(audits.sample(DETAILED, random_state=rng).index):
        pathway = weights[weights["pathway"] == rows.at[index, "receiver_readout"]]
        for edit, sign in (("ko", -1), ("oe", 1)):
            deltas = _gene_deltas(rng, pathway, sign, shifted=number % 3 == 0).assign(edit=edit)
            genes.append(deltas.assign(row_id=rows.at[index, "row_id"])[[*GENE_DELTAS.key, "delta"]])
            members = deltas.merge(pathway)
            rows.at[index, f"{edit}_delta"] = round(members["weight"] @ members["delta"], 4)
            if edit == "ko":
                audits.loc[index, ["genes_observed", "genes_decreased"]] = len(members), (members["delta"] < 0).sum()
    rows.loc[rows[rows["kind"] == "regional"].sample(8, random_state=rng).index, ["oe_expected", "oe_delta"]] = np.nan
    for edit, sign in (("ko", -1), ("oe", 1)):
        rows[f"{edit}_signed_score"] = signed = sign * rows[f"{edit}_delta"]
        rows[f"{edit}_pass"] = (signed > 0).astype(float).where(signed.notna())
    return {BIOLOGY: rows, AUDIT: audits, GENE_DELTAS: pd.concat(genes), WEIGHTS: weights}


def _statements(rng: np.random.Generator) -> pd.DataFrame:
    parts = []
    for kind, programs, size, columns in (
        ("ligand", LIGANDS, 183, ["receiver_readout", "ligands", "receptors"]),
        ("regional", REGIONAL, 106, ["receiver_readout", "readout_genes"]),
    ):
        every = [(kind, tissue, program, *facts) for tissue in TISSUES for program, facts in programs.items()]
        frame = pd.DataFrame(every, columns=["kind", "tissue", "sender_program", *columns])
        parts.append(frame.sample(size, random_state=rng).sort_index())
    rows = pd.concat(parts, ignore_index=True)
    rows.insert(0, "row_id", [f"SIM-B{number + 1:03}" for number in rows.index])
    senders, receivers = rng.choice(CELLS, (2, len(rows)))
    return rows.assign(
        ko_expected="decrease",
        oe_expected="increase",
        sender_cell_types=senders,
        receiver_cell_types=receivers,
        references=[f"SIM-REF-{number + 1:02}" for number in pd.factorize(rows["sender_program"])[0]],
    )


def _effect(rng: np.random.Generator, groups: pd.Series) -> np.ndarray:
    codes, names = pd.factorize(groups)
    return rng.normal(0, 0.22, len(names))[codes]


def _audits(rng: np.random.Generator, rows: pd.DataFrame) -> pd.DataFrame:
    observed = PATHWAY_GENES - rng.integers(0, 7, len(rows))
    decreased = rng.binomial(observed, np.clip(rng.normal(0.5 - 0.12 * rows["ko_delta"], 0.07), 0, 1))
    return rows[["row_id"]].assign(genes_observed=observed, genes_decreased=decreased)


def _weights(rng: np.random.Generator) -> pd.DataFrame:
    """Fictional genes, since made-up weights for real ones could be taken for facts. Most weights are positive."""
    pathways = np.repeat(list(dict.fromkeys(facts[0] for facts in LIGANDS.values())), PATHWAY_GENES)
    weight = rng.uniform(0.05, 0.35, len(pathways)) * rng.choice([1, -1], len(pathways), p=[0.75, 0.25])
    genes = [f"SIMG{number + 1:03}" for number in range(len(pathways))]
    return pd.DataFrame({"gene": genes, "pathway": pathways, "weight": weight.round(3)})


def _gene_deltas(rng: np.random.Generator, pathway: pd.DataFrame, sign: int, *, shifted: bool) -> pd.DataFrame:
    """Either every gene moves together, or the pathway's own genes move as their weights say."""
    measured = pathway.sample(PATHWAY_GENES - int(rng.integers(0, 5)), random_state=rng).sort_index()
    weight = np.r_[measured["weight"], np.zeros(BACKGROUND_GENES)]
    effect = np.full(len(weight), rng.uniform(0.1, 0.25)) if shifted else rng.uniform(0.15, 0.45) * weight
    genes = [*measured["gene"], *(f"SIMBG{number + 1:03}" for number in range(BACKGROUND_GENES))]
    return pd.DataFrame({"gene": genes, "delta": rng.normal(sign * effect, 0.07).round(4)})
