from .audit.compare.comparison import compare as compare
from .audit.plot import plot as plot
from .audit.report.evidence import evidence_report as evidence_report
from .audit.stress.suite import stress as stress
from .audit.trace import trace as trace
from .audit.verify import verify as verify
from .biology.measured.direction import direction as direction
from .built_in.opening import open_release as open_release
from .embeddings.benchmark import check_submission as check_submission
from .embeddings.benchmark import score_submission as score_submission
from .errors import InputError as InputError
from .errors import Question as Question
from .new_study import study as study
from .priors.add import add_prior as add_prior
from .priors.build import build_priors as build_priors
from .release.model import Release as Release
from .runner.predictions.opening import open_predictions as open_predictions
from .runner.protocol import BenchmarkModel as BenchmarkModel
from .runner.protocol import Deltas as Deltas
from .runner.protocol import Gates as Gates
from .runner.protocol import ModuleChanges as ModuleChanges
from .runner.run import run_model as run_model
from .studies.rank import rank as rank
from .tissue.regions.importing import add_tissue as add_tissue

__version__: str
