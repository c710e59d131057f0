"""What a model offers to the runner: raw outputs. Every score and pass is built from them by the core."""

from collections.abc import Mapping
from typing import NoReturn, Protocol, TypedDict


class Gates(TypedDict):
    """The four factors of the pretreatment score, each from 0 to 1."""

    coverage_support: float
    response_conversion_support: float
    terminal_efficacy_support: float
    resistant_tail_control: float


class ModuleChanges(TypedDict):
    """A CRC patient's predicted change in five modules, each signed so that above zero favours response.

    They become gates through sigmoids of width 0.015, so changes of a few hundredths span a gate's range.
    """

    kras_mapk_support: float
    egfr_support: float
    cytostasis_support: float
    escape_control_support: float
    kill_conversion_support: float


class Deltas(TypedDict, total=False):
    """Edited minus unedited, on knock-out and on over-expression: of the readout, or of each gene by its symbol."""

    ko_delta: float | Mapping[str, float] | None
    oe_delta: float | Mapping[str, float] | None


class BenchmarkModel(Protocol):
    """A model of any of the three levels. A `case` is one row of the cases, as text, without what is withheld.

    Any object with the level's method will do. Subclass this to have a type checker accept a model that has only some.

    A model that learns has a fit step too, which a run with folds calls once, with the cases of the other folds:
    `fit_cohort(cases, orrs)`, `fit_patient(cases, responded)` or `fit_biology(cases, signs)`. They are not members
    of this protocol, since a model need not have them.
    """

    def predict_cohort(self, case: Mapping[str, str]) -> float:
        """The objective response rate of the case's drug in its disease, in percent."""
        _not_implemented()

    def predict_patient(self, case: Mapping[str, str]) -> Gates | ModuleChanges:
        """The patient's gates, or for CRC the module changes that give them."""
        _not_implemented()

    def predict_biology(self, case: Mapping[str, str]) -> Deltas:
        """What editing the row's sender program does to its receiver readout."""
        _not_implemented()


def _not_implemented() -> NoReturn:
    """Raised from here, since type checkers take a method that only raises this to be abstract."""
    raise NotImplementedError
