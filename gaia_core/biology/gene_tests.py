"""Every test that a row's genes allow: the shift audit, its reading, and the scores on all pathways."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gaia_core.biology import genes
from gaia_core.biology.genes import CANCELLED
from gaia_core.biology.results import EDITS, SIGNS
from gaia_core.biology.shift import FEWEST_BACKGROUND, HIDDEN, RANDOM_SETS, Reading, ShiftAudit, audit_shift, reading_of
from gaia_core.biology.tables import BIOLOGY, GENE_DELTAS
from gaia_core.metrics.weighted import Array, Codes
from gaia_core.progress import steps
from gaia_core.release.model import Release, once
from gaia_core.text import phrases

Z_FORMULA = (
    "z = Σ w(d − m) / (s √Σw²), where d is a gene's change, w its weight, and m and s the mean and standard "
    "deviation of the genes outside that pathway."
)
_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class PathwayScores:
    """For each pathway: its measured `genes`, its `score` Σ w·d, and `z`, signed so that the expected way is up.

    A pathway with no measured gene has neither, and one with too few genes outside it has no z.
    """

    names: list[str]
    genes: Array
    score: Array
    z: Array
    sign: float
    expected: int | None  # the place in `names` of the row's own readout

    @property
    def ranked(self) -> int:
        """How many pathways have a z."""
        return int(np.sum(~np.isnan(self.z)))

    @property
    def rank(self) -> int | None:
        """The expected pathway's place by z, from 1. Tied pathways share the better place."""
        if self.expected is None or np.isnan(self.z[self.expected]):
            return None
        return 1 + int(np.sum(self.z > self.z[self.expected] + _TIE))

    @property
    def others(self) -> int:
        """How many other pathways have a score."""
        return int(np.sum(self._is_other & (self.genes > 0)))

    @property
    def others_passing(self) -> int:
        """How many of those would pass too, had they been the one expected."""
        return int(np.sum(self._is_other & (self.sign * self.score > 0)))

    @property
    def _is_other(self) -> np.ndarray:
        return np.arange(len(self.names)) != self.expected

    def frame(self) -> pd.DataFrame:
        """A row for each pathway that has a score, with the highest z first."""
        columns = {"pathway": self.names, "expected": ~self._is_other, "genes_observed": self.genes}
        rows = pd.DataFrame(columns).assign(score=self.score, passes=self.sign * self.score > 0, z=self.z)
        return rows[self.genes > 0].sort_values("z", ascending=False, kind="stable", ignore_index=True)


class Pathways:
    """Weights, coded once against the symbols that were measured, so that scoring a row is a few sums."""

    def __init__(self, weights: pd.DataFrame, symbols: pd.Index) -> None:
        pathway, keys = pd.factorize(weights["readout"])
        self._places = {key: place for place, key in enumerate(keys)}
        self._names = weights.drop_duplicates("readout")["pathway"].tolist()
        symbol = symbols.get_indexer(weights["symbol"])
        known = symbol >= 0
        self._pathway, self._symbol, self._weight = pathway[known], symbol[known], weights["weight"].to_numpy()[known]
        self._symbols = len(symbols)

    def scores(self, symbols: Codes, changes: Array, expected: str, sign: float) -> PathwayScores:
        """Score one row's genes, given by their places among the symbols. `expected` is its readout's `pathway_key`.

        z = sign × Σ w(d − m) / (s √Σw²), with the sums over the pathway's measured genes, and with m and s the mean
        and the sample standard deviation of the measured genes outside it.
        """
        by_symbol = np.full(self._symbols, np.nan)
        by_symbol[symbols] = changes
        change = by_symbol[self._symbol]
        measured = ~np.isnan(change)
        pathway, weight, change = self._pathway[measured], self._weight[measured], change[measured]

        def total(terms: Array) -> Array:
            return np.bincount(pathway, terms, minlength=len(self._names)).astype(float)

        genes, score = total(np.ones(len(change))), total(weight * change)
        score[np.abs(score) <= CANCELLED * total(np.abs(weight * change))] = 0
        score[genes == 0] = np.nan

        # The genes outside a pathway are all genes less its own. Centring first keeps the subtraction accurate.
        centred, outside = change - changes.mean(), len(changes) - genes
        squares = np.sum((changes - changes.mean()) ** 2)
        with np.errstate(divide="ignore", invalid="ignore"):
            mean = -total(centred) / outside
            spread = squares - total(centred**2) - outside * mean**2
            z = (total(weight * centred) - mean * total(weight)) / np.sqrt(spread / (outside - 1) * total(weight**2))
        has_z = (outside >= FEWEST_BACKGROUND) & (spread > CANCELLED * (changes @ changes))
        z = np.where(has_z, sign * z, np.nan)
        return PathwayScores(self._names, genes, score, z, sign, self._places.get(expected))


_NUMBERS = (
    "score",
    "genes_observed",
    "genes_decreased",
    "score_without_shift",
    "percentile",
    "rank",
    "pathways_ranked",
)


@dataclass(frozen=True, eq=False)
class GeneTest:
    """One row and edit, tested on its genes. `sign` is +1 where a rise is expected."""

    sign: float
    shift: ShiftAudit
    pathways: PathwayScores
    is_selected: bool = False  # whether only significant genes are listed, which are no background

    @property
    def reading(self) -> Reading:
        return reading_of(self.shift)

    @property
    def is_hidden_by_shift(self) -> bool:
        """Whether it fails although its pathway moved the expected way against the other genes."""
        return self.reading is HIDDEN

    @property
    def score(self) -> float:
        """Σ weight × change, as it came out: below zero is a fall."""
        return self.sign * self.shift.signed_score + 0.0

    @property
    def score_without_shift(self) -> float | None:
        """The score with the other genes' mean change taken from every gene."""
        return self.sign * self.shift.background.adjusted_score + 0.0 if self.shift.background else None

    @property
    def percentile(self) -> float | None:
        """The share of random gene sets, in percent, that go less far in the expected direction."""
        return self.shift.background.percentile if self.shift.background else None

    @property
    def shift_sentences(self) -> list[str]:
        """The grounds of the reading."""
        if not (other := self.shift.background):
            too_few = f"Fewer than {FEWEST_BACKGROUND} genes outside the readout were measured"
            cause = "Only genes that changed are listed" if self.is_selected else too_few
            return [f"{cause}, so neither the removal of the mean shift nor the test on random gene sets can be run."]
        kept = other.adjusted_score / self.shift.signed_score if self.shift.signed_score > 0 else 1
        left = "none of it is left" if kept <= 0 else f"{phrases.percent(kept, 0)} of it is left"
        beaten = {0.0: "none of", 100.0: "all"}.get(other.percentile, f"{phrases.number(other.percentile, 1)}% of")
        return [
            f"The {other.genes:,} other genes moved by {phrases.precise(other.mean_shift)} on average. Without that "
            f"shift the score of {score_text(self.score)} is {score_text(self.score_without_shift)}"
            + (f": {left}." if kept < 1 else "."),
            f"In the expected direction, it beats {beaten} {RANDOM_SETS:,} random sets of other genes.",
        ]

    @property
    def gene_sentence(self) -> str:
        """How many genes went the way that the statement needs."""
        audit = self.shift
        return (
            f"{audit.as_predicted:,} of {phrases.count(audit.genes, 'readout gene')} "
            f"({phrases.percent(audit.as_predicted / audit.genes)}) moved as their weight's sign predicts."
        )

    @property
    def rank_sentence(self) -> str:
        """Where the expected pathway stands among all, and how many wrong ones pass."""
        scores = self.pathways
        if not scores.others:
            return "No other pathway has measured genes, so whether the result is specific cannot be tested."
        wrong = (
            f"Of the {phrases.count(scores.others, 'other pathway')}, {scores.others_passing:,} would pass the test."
        )
        if scores.expected is None or scores.rank is None:
            return wrong
        leader = "" if scores.rank == 1 else f", where {phrases.spaced(scores.names[np.nanargmax(scores.z)])} is first"
        return (
            f"{phrases.spaced(scores.names[scores.expected])} ranks {scores.rank} of {scores.ranked}{leader}. {wrong}"
        )


def score_text(score: float | None) -> str:
    """A pathway score: two decimals from 1 up, and more for a smaller one."""
    return phrases.number(score, 2) if score is None or abs(score) >= 1 else phrases.precise(score)


class GeneTests:
    """A release's per-gene data, indexed by row and edit."""

    def __init__(self, release: Release) -> None:
        self._genes = genes.gene_rows(release)
        self._places = self._genes.groupby(["row_id", "edit"], sort=False).indices
        self._changes, self._weights = (self._genes[name].to_numpy(float) for name in ("delta", "weight"))
        symbols = self._genes["symbol"].cat
        self._symbols = symbols.codes.to_numpy()
        self._pathways = Pathways(genes.pathway_weights(release), symbols.categories)
        rows = release.rows(BIOLOGY)
        rows = rows[rows["row_id"].isin({row_id for row_id, _ in self._places})]
        self._readouts = dict(zip(rows["row_id"], rows["receiver_readout"].map(genes.pathway_key), strict=True))
        self._selected = set(rows.loc[rows["significant_only"] == 1, "row_id"])
        self._signs = {
            (row_id, edit): SIGNS[expected]
            for edit in EDITS
            for row_id, expected in zip(rows["row_id"], rows[f"{edit}_expected"], strict=True)
            if expected and (row_id, edit) in self._places
        }

    def edits(self, row_id: str) -> list[str]:
        """The edits of a row that have genes."""
        return [edit for edit in EDITS if (row_id, edit) in self._places]

    def genes(self, row_id: str, edit: str) -> pd.DataFrame:
        """The rows of `gene_rows` for one row and edit."""
        return self._genes.iloc[self._places[row_id, edit]]

    def test(self, row_id: str, edit: str) -> GeneTest | None:
        """The tests of a row and edit. None if no direction is expected, or no gene of the readout was measured."""
        if not (scores := self._pathway_scores(row_id, edit)):
            return None
        at, is_selected = self._places[row_id, edit], row_id in self._selected
        at = at[~np.isnan(self._weights[at])] if is_selected else at
        return GeneTest(
            scores.sign, audit_shift(self._changes[at], self._weights[at], scores.sign), scores, is_selected
        )

    def wrong_pathways(self) -> pd.DataFrame:
        """By row and edit, how many `other_pathways` have a score, and how many would pass. No random set is drawn."""
        scores = {key: self._pathway_scores(*key) for key in steps(self._signs)}
        counts = [(*key, score.others, score.others_passing) for key, score in scores.items() if score and score.others]
        return pd.DataFrame(counts, columns=["row_id", "edit", "other_pathways", "other_pathways_passing"])

    def _pathway_scores(self, row_id: str, edit: str) -> PathwayScores | None:
        if (row_id, edit) not in self._signs or np.isnan(self._weights[at := self._places[row_id, edit]]).all():
            return None
        sign = self._signs[row_id, edit]
        scores = self._pathways.scores(self._symbols[at], self._changes[at], self._readouts[row_id], sign)
        return replace(scores, z=np.full_like(scores.z, np.nan)) if row_id in self._selected else scores

    def all_pathways(self, rows: pd.DataFrame) -> pd.DataFrame:
        """`PathwayScores.frame` of each of these rows, which have a `row_id` and an `edit`."""
        scores = {id: self._pathway_scores(id, edit) for id, edit in rows[["row_id", "edit"]].to_numpy()}
        frames = [score.frame().assign(row_id=id) for id, score in scores.items() if score]
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()

    def summary(self) -> pd.DataFrame:
        """A line for each row and edit that can be tested."""
        lines = [
            (*key, test.reading.id, test.is_hidden_by_shift, *_numbers(test))
            for key in steps(self._signs)
            if (test := self.test(*key))
        ]
        rows = pd.DataFrame(lines, columns=["row_id", "edit", "reading", "hidden_by_shift", *_NUMBERS])
        return rows.astype(dict.fromkeys(_NUMBERS, float))


def _numbers(test: GeneTest) -> tuple[float | None, ...]:
    counts, scores = (test.shift.genes, test.shift.decreased), test.pathways
    rank = scores.rank if scores.others else None
    return test.score, *counts, test.score_without_shift, test.percentile, rank, scores.ranked


@once
def gene_tests(release: Release) -> GeneTests:
    """A release's per-gene data, indexed once."""
    return GeneTests(release)


@once
def gene_test_rows(release: Release) -> pd.DataFrame:
    """By row and edit, where there are genes to test: the `reading`, and the figures that it rests on."""
    return gene_tests(release).summary()


@dataclass(frozen=True)
class WrongPathwayRate:
    """How often `rows` rows would pass if each were read out on the pathways that it was not expected to move."""

    rows: int
    passing: int
    pairings: int  # of a row with a wrong pathway

    @property
    def share(self) -> float:
        return self.passing / self.pairings

    @property
    def percent(self) -> str:
        return phrases.percent(self.share, 0)

    @property
    def counts(self) -> str:
        return f"{self.passing:,} of {phrases.count(self.pairings, 'pairing')}"

    @property
    def text(self) -> str:
        """For example "145 of 247 pairings (59%)"."""
        return f"{self.counts} ({self.percent})"


@once
def _wrong_pathways(release: Release) -> pd.DataFrame:
    return gene_tests(release).wrong_pathways()


def wrong_pathway_rate(release: Release, edit: str = "", ids: Collection[str] | None = None) -> WrongPathwayRate | None:
    """The rate for one edit or both, and for these rows or all. None if no row has genes of another pathway."""
    if not release.has(GENE_DELTAS):
        return None
    rows = _wrong_pathways(release)
    rows = rows[rows["edit"] == edit] if edit else rows
    rows = rows if ids is None else rows[rows["row_id"].isin(ids)]
    if rows.empty:
        return None
    return WrongPathwayRate(len(rows), int(rows["other_pathways_passing"].sum()), int(rows["other_pathways"].sum()))
