"""Each claim of two releases on their shared rows, and the rows on which they part."""

from contextlib import suppress
from functools import cache, cached_property

import numpy as np
import pandas as pd

from gaia_core.claims.compare import pairing
from gaia_core.claims.declared import declarations
from gaia_core.claims.ledger import judge, verify
from gaia_core.claims.samples import Sample
from gaia_core.claims.stress.alternatives import Difference, difference
from gaia_core.errors import InputError, Undefined
from gaia_core.release.model import Release

TIE = "Neither"


class Comparison:
    """Public: `claims`, a `Difference` by claim id; `unshared` and `disagreements`, which list rows."""

    def __init__(self, a: Release, b: Release) -> None:
        if a.simulated != b.simulated and (b.simulated or b.manifest.source):
            raise InputError(f"{a.label} and {b.label} are not compared: simulated rows never meet real ones.")
        self.names = (a.name, b.name) if a.name != b.name else (f"{a.name} (a)", f"{b.name} (b)")
        self.mark = ", ".join(dict.fromkeys(a.marks + b.marks))
        self.unshared, self.disagreements = pairing.unshared(a, b), pairing.disagreements(a, b)
        self._release = a
        self._ledgers = verify(a), verify(pairing.with_observed(a, b))
        self.samples = cache(self._samples)
        if not any(len(self.samples(id)[0].rows) for id in declarations()):
            raise InputError(f"{a.name} and {b.name} share no row that has both an observed value and a prediction.")

    def _samples(self, claim: str) -> tuple[Sample, Sample]:
        a, b = (ledger[claim].data for ledger in self._ledgers)
        return a.drop({"Not shared.": ~a.ids.isin(b.ids)}), b.drop({"Not shared.": ~b.ids.isin(a.ids)})

    @cached_property
    def claims(self) -> dict[str, Difference]:
        found = {}
        for id, claim in self._ledgers[0].items():
            with suppress(Undefined):
                found[id] = difference(id, claim.statistic, *self.samples(id), self.names)
        return found

    @property
    def remark(self) -> str:
        """Why a claim that has shared rows has no difference."""
        reasons = []
        for id in (id for id in declarations() if id not in self.claims and len(self.samples(id)[0].rows)):
            for name, sample in zip(self.names, self.samples(id), strict=True):
                if (found := judge(self._release, declarations()[id], sample)).value is None:
                    reasons.append(f"{found.title} has no value for {name}. {found.detail}")
        return " ".join(reasons)

    def table(self) -> pd.DataFrame:
        rows = [(d.id, d.a, d.b, d.difference, *(d.interval or (np.nan, np.nan)), d.n) for d in self.claims.values()]
        return pd.DataFrame(rows, columns=["claim", "a", "b", "difference", "low", "high", "n"])

    def pairs(self, claim: str) -> pd.DataFrame:
        """The first release's rows of a claim, with each side's answer as `a` and `b`."""
        a, b = self.samples(claim)
        return a.rows.assign(a=a.rows[a.x], b=a.ids.map(b.rows.set_index(b.key)[b.x]).astype(float))

    def errors(self) -> pd.DataFrame:
        """Each shared target's absolute errors and which side is `closer`, with the widest gaps first."""
        rows = self.pairs("cohort.mae")[["target_id", "name", "observed_orr_pct", "a", "b"]]
        rows = rows.assign(**{f"error_{side}": (rows[side] - rows["observed_orr_pct"]).abs() for side in "ab"})
        lead = (rows["error_b"] - rows["error_a"]).round(9)
        rows = rows.assign(closer=np.select([lead > 0, lead < 0], self.names, TIE).astype(object))
        return rows.loc[lead.abs().sort_values(ascending=False, kind="stable").index]

    def ranks(self, claim: str) -> pd.DataFrame:
        """Each shared patient's rank on both sides, 1 being the highest, and the places that they `moved` up in b."""
        rows = self.pairs(claim)[["patient_id", "responder", "a", "b"]]
        rows = rows.assign(**{f"rank_{side}": rows[side].rank(ascending=False) for side in "ab"})
        rows = rows.assign(moved=rows["rank_a"] - rows["rank_b"])
        return rows.sort_values("moved", key=np.abs, ascending=False, kind="stable")

    def flipped(self, claim: str) -> pd.DataFrame:
        """The BiologyBench rows that pass on one side only, with that side under `passes_in`."""
        rows = self.pairs(claim).query("a != b")
        passes_in = np.where(rows["a"] == 1, *self.names).astype(object)
        return rows[["row_id", "tissue", "sender_program", "receiver_readout"]].assign(passes_in=passes_in)


def compare(a: Release, b: Release) -> Comparison:
    """Compare two releases on the rows that they share. Observed values are `a`'s, and differences are a − b."""
    return Comparison(a, b)
