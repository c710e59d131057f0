"""Gaia Explorer's core. The names in `__all__` are the public API and keep working; every submodule is private.

Each name is imported on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gaia_core.claims.compare.comparison import compare as compare
    from gaia_core.claims.compare.predictions import open_predictions as open_predictions
    from gaia_core.claims.ledger import verify as verify
    from gaia_core.claims.stress.suite import stress as stress
    from gaia_core.claims.trace import trace as trace
    from gaia_core.errors import InputError as InputError
    from gaia_core.models.priors.add import add_prior as add_prior
    from gaia_core.models.priors.build import build_priors as build_priors
    from gaia_core.models.protocol import BenchmarkModel as BenchmarkModel
    from gaia_core.models.protocol import Deltas as Deltas
    from gaia_core.models.protocol import Gates as Gates
    from gaia_core.models.protocol import ModuleChanges as ModuleChanges
    from gaia_core.models.runner.run import run_model as run_model
    from gaia_core.probe.benchmark import score_submission as score_submission
    from gaia_core.release.model import Release as Release
    from gaia_core.report import evidence_report as evidence_report
    from gaia_core.sources.opening import open_release as open_release

_HOMES = {
    "BenchmarkModel": "models.protocol",
    "Deltas": "models.protocol",
    "Gates": "models.protocol",
    "InputError": "errors",
    "ModuleChanges": "models.protocol",
    "Release": "release.model",
    "add_prior": "models.priors.add",
    "build_priors": "models.priors.build",
    "compare": "claims.compare.comparison",
    "evidence_report": "report",
    "open_predictions": "claims.compare.predictions",
    "open_release": "sources.opening",
    "run_model": "models.runner.run",
    "score_submission": "probe.benchmark",
    "stress": "claims.stress.suite",
    "trace": "claims.trace",
    "verify": "claims.ledger",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
