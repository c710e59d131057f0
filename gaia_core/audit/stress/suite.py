"""`stress`: a claim's analyses, with the answer that they give to each of a referee's questions."""

from collections.abc import Collection
from functools import cached_property

import pandas as pd

from gaia_core.audit.ledger import Claim, Ledger, judge
from gaia_core.audit.stress.analyses import Analyses
from gaia_core.audit.stress.answers import STRESS_TESTS, Answer, feature_tests, question_of
from gaia_core.audit.stress.finding import Finding
from gaia_core.audit.verdict import Verdict, verdict
from gaia_core.audit.verify import verify
from gaia_core.errors import InputError
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.text.notebook import result_html


class Stress(Analyses):
    """Public: `claim`, `value`, `interval`, `leave_one_out`, `nulls`, `differences`, `within`, `answers` and
    `sentences`.
    """

    def __repr__(self) -> str:
        return f"<Stress of {self.claim.id}, in {self.claim.release.label}: {self.claim.value_text}>"

    def _repr_html_(self) -> str:
        answers = [(answer.question, answer.brief) for answer in self.answers.values()]
        headline = f"{self.claim.title}, in {self.claim.release.label}. {self.verdict.sentence}"
        return result_html(headline, pd.DataFrame(answers, columns=["Question", "Answer"]), [self.claim.qualification])

    @cached_property
    def answers(self) -> dict[str, Answer]:
        """The answer to each question that applies to this claim, by id."""
        findings: dict[str, Finding | None] = {id: test.run(self) for id, test in STRESS_TESTS.items()}
        findings |= {test.id: test.run(self.claim) for test in feature_tests() if test.applies(self.claim)}
        return {
            id: Answer(id, question_of(id), finding.brief or finding.sentences[0], finding.sentences, finding)
            for id, finding in findings.items()
            if finding and finding.sentences
        }

    @cached_property
    def verdict(self) -> Verdict:
        """`beats_chance`, `beats_baselines` and `holds_without_group`, and a `sentence` that says them."""
        return verdict(self)

    @property
    def sentences(self) -> list[str]:
        """Every finding, as a neutral sentence."""
        return [sentence for answer in self.answers.values() for sentence in answer.sentences]


def group_ids(claim: Claim) -> dict[str, str]:
    """The label of each group of a claim's rows, by an id such as "mechanism:taxane"."""
    data = claim.data
    values = ((by, value) for by in data.groups for value in sorted(set(data.rows[by]) - {""}))
    return {f"{by}:{value}": f"{data.title(by)}: {phrases.spaced(value)}" for by, value in values}


def claim_without(ledger: Ledger, claim: str, exclude: Collection[str] = ()) -> Claim:
    """A claim without some rows, named by their ids or by a group's, such as "mechanism:taxane"."""
    declared = ledger.declaration(claim)
    data = ledger.rows_of(declared)
    names = [data.ids, *(f"{by}:" + data.rows[by] for by in data.groups)]
    if strangers := set(exclude).difference(*names):
        raise InputError(f"{claim} has no row or group called {phrases.listing(sorted(strangers), joiner='or')}.")
    return judge(ledger.release, declared, data, {id for name in names for id in data.ids[name.isin(exclude)]})


def stress(
    release: Release, claim: str, *, exclude: Collection[str] = (), by: str = "", earlier: Release | None = None
) -> Stress:
    """Stress-test a claim. Draws are seeded, so the same rows give the same numbers.

    `exclude` holds the ids of rows to leave out, or groups such as "mechanism:taxane". `by` names a column, such as
    "drug", whose groups are resampled instead of rows. `earlier` is a release to show the changes since. Raises
    `InputError` for a claim that has no value.

    >>> from gaia_core import open_release
    >>> list(stress(open_release("example"), "crc.auc").answers)
    ['interval', 'chance', 'influence', 'others', 'inputs']
    """
    return Stress(claim_without(verify(release), claim, exclude), by, earlier)
