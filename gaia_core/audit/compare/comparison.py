"""Each claim of two releases on their shared rows, and the rows on which they part."""

from contextlib import suppress
from functools import cache, cached_property

import numpy as np
import pandas as pd

from gaia_core.audit.compare import pairing, verdict
from gaia_core.audit.declaration import Declaration
from gaia_core.audit.ledger import judge
from gaia_core.audit.stress.alternatives import Difference, difference
from gaia_core.audit.verify import verify
from gaia_core.errors import InputError, Undefined
from gaia_core.metrics.outcomes import Outcome
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Statistic
from gaia_core.release.model import Release
from gaia_core.text.notebook import result_html

TIE = "Neither"
MOST_VERDICTS = 8


class Comparison:
    """Public: `claims`, a `Difference` by claim id; `verdicts` and `remarks`, which are sentences; `out_of_fold`;
    and `unshared` and `disagreements`, which list rows.
    """

    def __init__(self, a: Release, b: Release) -> None:
        pairing.require_alike(a, b)
        b = pairing.under_ids_of(a, b)
        self.names = (a.name, b.name) if a.name != b.name else (f"{a.name} (a)", f"{b.name} (b)")
        self.mark = ", ".join(dict.fromkeys(a.marks + b.marks))
        self.unshared, self.disagreements = pairing.unshared(a, b), pairing.disagreements(a, b)
        self._ledgers = first, second = verify(a), verify(pairing.with_observed(a, b))
        self._shared = cache(self._share)
        both = [item for id, item in first.declarations.items() if item.headline and id in second.declarations]
        self._declared = {item.id: item for item in both if len(self.sides(item.id)[0].rows)}
        if not self._declared:
            raise InputError(f"{a.name} and {b.name} share no row that has both an observed value and a prediction.")

    def __repr__(self) -> str:
        return f"<Comparison of {self.names[0]!r} and {self.names[1]!r}>"

    def _repr_html_(self) -> str:
        rows = [(self.title(id), *item.texts) for id, item in self.shown.items()]
        table = pd.DataFrame(rows, columns=["Figure", *self.names, "Difference", "95% interval", "n"])
        mark = f"{self.mark.capitalize()}. " if self.mark else ""
        return result_html(mark + " ".join(self.verdicts), table, [*self.remarks, *self.cautions])

    def sides(self, claim: str) -> tuple[ClaimRows, ClaimRows]:
        """Each side's rows of a claim: those that both have, in the first one's order."""
        return self._shared(*(ledger.rows_of(ledger.declarations[claim]) for ledger in self._ledgers))

    @staticmethod
    def _share(a: ClaimRows, b: ClaimRows) -> tuple[ClaimRows, ClaimRows]:
        a = a.drop({"Not shared.": ~a.ids.isin(b.ids)})
        return a, b.take(pd.Index(b.ids).get_indexer(a.ids))

    @cached_property
    def _companions(self) -> dict[str, tuple[Declaration, Statistic]]:
        """Statistics that are given beside a claim's own, such as the RMSE: by id, that claim and the statistic."""
        companions = {}
        for declared in self._declared.values():
            for companion in self._ledgers[0][declared.id].statistic.companions:
                companions[f"{declared.id.rpartition('.')[0]}.{companion.id}"] = declared, companion
        return {id: item for id, item in companions.items() if id not in self._declared}

    def _parent(self, id: str) -> Declaration:
        return self._declared.get(id) or self._companions[id][0]

    @cached_property
    def claims(self) -> dict[str, Difference]:
        statistics = {id: self._ledgers[0][id].statistic for id in self._declared}
        statistics = {id: statistic for id, statistic in statistics.items() if not statistic.is_fitted}
        for id, (declared, companion) in self._companions.items():
            statistics[id] = companion.of(self.sides(declared.id)[0])
        differences = {}
        for id, statistic in statistics.items():
            with suppress(Undefined):
                differences[id] = difference(id, statistic, *self.sides(self._parent(id).id), self.names)
        return differences

    @cached_property
    def shown(self) -> dict[str, Difference]:
        """The `claims` to set before a reader, in the ledger's order: all but a baseline that both sides share."""
        order = list(self._declared)
        differences = sorted(self.claims.values(), key=lambda item: order.index(self._parent(item.id).id))
        return {item.id: item for item in differences if not (self._parent(item.id).baseline and item.a == item.b)}

    def title(self, id: str) -> str:
        """What to call one of the `claims`."""
        if id in self._declared:
            return self._declared[id].title
        return f"{self._parent(id).title.rpartition(':')[0]}: {self.claims[id].statistic.name.removeprefix('the ')}"

    @cached_property
    def _contests(self) -> dict[ClaimRows, list[Difference]]:
        """The differences that can put one model ahead, by the rows that they are on."""
        differences: dict[ClaimRows, list[Difference]] = {}
        for id, item in self.shown.items():
            declared = self._parent(id)
            if not (item.statistic.scale.describes_only or item.statistic.is_derived or declared.baseline):
                differences.setdefault(self.sides(declared.id)[0], []).append(item)
        return differences

    @cached_property
    def verdicts(self) -> list[str]:
        """For each set of rows, which side is ahead and whether the interval settles it."""
        sentences = []
        for data, differences in list(self._contests.items())[:MOST_VERDICTS]:
            subject = f"{self.title(differences[0].id).partition(':')[0]}. " if len(self._contests) > 1 else ""
            sentences.append(subject + verdict.verdict(differences, data.noun, self.names))
        return sentences

    @cached_property
    def held_out_by(self) -> list[str]:
        compared = {self.sides(id)[1] for id, declared in self._declared.items() if not declared.baseline}
        return sorted(verdict.held_out_by(self._ledgers[1].release, compared))

    @property
    def out_of_fold(self) -> bool:
        """Whether every compared row of B states the fold that it was held out in."""
        return bool(self.held_out_by)

    @cached_property
    def above_ceiling(self) -> list[str]:
        """A sentence for each correlation that is above the noise ceiling."""
        pairs = ((item, data) for data, differences in self._contests.items() for item in differences)
        return [sentence for item, data in pairs for sentence in verdict.above_ceiling(item, data, self.names)]

    @property
    def remarks(self) -> list[str]:
        """What bears on whether the contest is fair."""
        return [*self.above_ceiling, verdict.fold_sentence(self.names[1], self.held_out_by)]

    @property
    def cautions(self) -> list[str]:
        """Where an interval is absent or too narrow, and why a claim that has shared rows has no difference."""
        sentences = [item.caution for item in self.shown.values() if item.caution]
        for declared in (item for id, item in self._declared.items() if id not in self.claims):
            for name, data in zip(self.names, self.sides(declared.id), strict=True):
                if (claim := judge(self._ledgers[0].release, declared, data)).value is None:
                    sentences.append(f"{claim.title} has no value for {name}. {claim.detail}")
        return list(dict.fromkeys(sentences))

    def table(self) -> pd.DataFrame:
        rows = [(d.id, d.a, d.b, d.difference, *(d.interval or (np.nan, np.nan)), d.n) for d in self.claims.values()]
        return pd.DataFrame(rows, columns=["claim", "a", "b", "difference", "low", "high", "n"])

    def holding(self, *kinds: Outcome) -> list[str]:
        """The id of a claim for each set of shared rows of these kinds on which the two models can part."""
        firsts: dict[ClaimRows, str] = {}
        for id, declared in self._declared.items():
            data = self.sides(id)[0]
            if (
                data.outcome in kinds
                and not declared.baseline
                and not self._ledgers[0][id].statistic.scale.describes_only
            ):
                firsts.setdefault(data, id)
        return list(firsts.values())[:MOST_VERDICTS]

    def _pairs(self, claim: str, *columns: str) -> pd.DataFrame:
        a, b = self.sides(claim)
        return a.rows[[a.key, *columns]].assign(a=a.rows[a.x], b=b.rows[b.x])

    def errors(self, claim: str) -> pd.DataFrame:
        """Of rows that hold amounts: each side's absolute error and which is `closer`, with the widest gaps first."""
        data = self.sides(claim)[0]
        rows = self._pairs(claim, data.y)
        rows.insert(1, "name", data.names)
        rows = rows.assign(**{f"error_{side}": (rows[side] - rows[data.y]).abs() for side in "ab"})
        lead = (rows["error_b"] - rows["error_a"]).round(9)
        rows = rows.assign(closer=np.select([lead > 0, lead < 0], self.names, TIE).astype(object))
        return rows.loc[lead.abs().sort_values(ascending=False, kind="stable").index]

    def ranks(self, claim: str) -> pd.DataFrame:
        """Of rows that hold scores: each one's rank on both sides, 1 the highest, and how far it `moved` up in b."""
        rows = self._pairs(claim, self.sides(claim)[0].y)
        rows = rows.assign(**{f"rank_{side}": rows[side].rank(ascending=False) for side in "ab"})
        rows = rows.assign(moved=rows["rank_a"] - rows["rank_b"])
        return rows.sort_values("moved", key=np.abs, ascending=False, kind="stable")

    def flipped(self, claim: str) -> pd.DataFrame:
        """Of rows that hold flags: those that pass on one side only, with that side under `passes_in`."""
        rows = self._pairs(claim, *self.sides(claim)[0].groups).query("a != b")
        return rows.drop(columns=["a", "b"]).assign(passes_in=np.where(rows["a"] == 1, *self.names).astype(object))


def compare(a: Release, b: Release) -> Comparison:
    """Compare two releases on the rows that they share. Observed values are `a`'s, and differences are a − b.

    >>> from gaia_core import open_release
    >>> example = open_release("example")
    >>> compare(example, example).claims["cohort.pearson"].difference
    0.0
    """
    return Comparison(a, b)
