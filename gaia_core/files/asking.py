"""Read or ask: where two readings of a file fit, the user's answer picks one, and without it nothing is computed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from gaia_core.errors import Option, Problem, Question
from gaia_core.files.receipt import Receipt
from gaia_core.text import phrases

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Answers:
    """What the user has said about a file, by each question's key. They travel with its `Source` and its `Grid`.

    A file that `is_stored` in a release must always open, so its open questions go on its receipt as doubts.
    """

    by_key: Mapping[str, str] = field(default_factory=dict, hash=False)
    is_stored: bool = False

    @classmethod
    def of(cls, answers: Mapping[str, object] | None) -> "Answers":
        """From the `answers` argument of a public function."""
        return cls({key: str(answer) for key, answer in (answers or {}).items()})

    def adding(self, answers: Mapping[str, str]) -> "Answers":
        return replace(self, by_key={**self.by_key, **answers})

    def to(self, question: Question) -> str:
        """The answer to a question, which is raised if it has none.

        >>> unit = Question(Problem("no value is above 1."), "orr:unit", [Option("percent"), Option("fraction")])
        >>> Answers({"orr:unit": "fraction"}).to(unit)
        'fraction'
        """
        answer = self.by_key.get(question.key)
        if answer is not None and answer in [option.answer for option in question.options]:
            return answer
        if self.is_stored:
            return question.options[0].answer
        raise question

    def settle(self, question: Question, receipt: Receipt) -> tuple[str, Receipt]:
        """As `to`, with the receipt on which the answer now stands."""
        answer = self.to(question)
        meaning = next(option.meaning for option in question.options if option.answer == answer)
        cause = question.cause
        if answer != self.by_key.get(question.key):
            doubt = replace(cause, message=f"{cause.message} It was stored with this reading: {meaning}")
            return answer, replace(receipt, doubts=(*receipt.doubts, doubt))
        fact = f"{question.key} is answered with {answer}. {meaning}".strip()
        return answer, replace(receipt, answers={**receipt.answers, question.key: answer}).detailing(fact)


@dataclass
class Draft:
    """A table while it is being read. Both frames are indexed by line, and a doubt may change `values`."""

    cells: "pd.DataFrame"  # all of the file's text, under its own headers
    headers: Mapping[str, str]  # our name -> the file's name
    values: "pd.DataFrame"  # the columns that are used, typed and under our names
    receipt: Receipt
    answers: Answers
    takes_codes: bool = False  # whether the caller has the setting `missing`

    def ask(self, key: str, cause: str, options: Sequence[Option], name: str = "", line: int | None = None) -> str:
        """The answer to a question about the column `name`, or about the rows."""
        problem = Problem(cause, self.receipt.place, None if line is None else int(line), self.headers.get(name, name))
        answer, self.receipt = self.answers.settle(Question(problem, key, options), self.receipt)
        return answer

    def note(self, name: str, fact: str) -> None:
        """Put something unusual about a column on the receipt."""
        self.receipt = self.receipt.noting(f"in {self.headers[name]}, {fact}")

    def text(self, name: str) -> "pd.Series":
        """A column as it was typed."""
        return self.cells.loc[self.values.index, self.headers[name]].str.strip()

    def leave_out(self, lines: Iterable[int], reason: str) -> None:
        """Drop rows. The reason completes "left out ..."."""
        lines = list(lines)
        self.values, self.receipt = self.values.drop(lines), self.receipt.leaving_out(lines, reason)


Doubt = Callable[[Draft, str], None]  # looks at the column of this name, asks if it must, and applies the answer


def counted(values: "pd.Series", most: int = 6) -> str:
    """For example "EU (10) and NA (20)"."""
    return phrases.listing((f"{str(value)[:40]} ({n:,})" for value, n in values.value_counts().items()), most)
