import pytest

from gaia_core import settings
from gaia_core.embeddings.benchmark import score_submission
from gaia_core.embeddings.fit import protocol
from tests.embeddings.suites import saved, small_suite, vectors


@pytest.fixture
def suite(tmp_path):
    return small_suite(tmp_path / "suite")


@pytest.fixture
def results(tmp_path):
    return tmp_path / "results.sqlite"


@pytest.fixture
def submit(suite, results, tmp_path):
    """Score a frame on the small suite, and store it if it has a name."""

    def run(frame=None, model=None, hvg=False, **options):
        path = saved(vectors() if frame is None else frame, tmp_path / "vectors.csv")
        return score_submission(path, suite, model=model, results=results if model else None, hvg=hvg, **options)

    return run


@pytest.fixture
def host(suite, results, monkeypatch):
    """Serve the small suite to AppTest. Call it to change the host's settings."""

    def configure(**changes):
        monkeypatch.setattr(settings, "_current", settings.Settings(**{"suite": suite, "results": results} | changes))

    configure()
    return configure


_FITS = {}


@pytest.fixture
def remembered_fits(monkeypatch):
    """A fold with the same rows as one that was fitted before gets that fit's predictions."""
    predict = protocol.predict

    def remembered(fold):
        key = (fold.fit, *(part.tobytes() for part in (fold.vectors, fold.y, fold.subjects, fold.held_out)))
        if key not in _FITS:
            _FITS[key] = predict(fold)
        return _FITS[key]

    monkeypatch.setattr(protocol, "predict", remembered)
