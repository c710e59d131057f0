"""One case put to the model, in whichever process or thread it lands."""

import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field

from gaia_core.errors import InputError
from gaia_core.models.protocol import BenchmarkModel
from gaia_core.models.runner.adapter import Adapter, describe
from gaia_core.models.runner.answers import Answer, Nonsense, checked
from gaia_core.models.runner.replay import NothingStored
from gaia_core.release.tables import TABLES
from gaia_core.text import phrases

_METHODS = ("predict_cohort", "predict_patient", "predict_biology")
_held = threading.local()  # a model a thread, so that a model need not be thread-safe
_building = threading.Lock()


@dataclass(frozen=True)
class Question:
    """A case by its position, with only the columns that the adapter may see."""

    position: int
    case: dict[str, str]


@dataclass(frozen=True)
class Reply:
    position: int
    answer: Answer
    error: str = ""


@dataclass(frozen=True)
class Asker:
    """Puts questions to a model that is made once for each worker and run."""

    adapter: Adapter
    method: str
    table: str
    run: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __call__(self, question: Question) -> Reply:
        predict = self._predict()
        try:
            return Reply(question.position, checked(TABLES[self.table], predict(question.case)))
        except NothingStored:
            return Reply(question.position, {})
        except Nonsense as error:
            return Reply(question.position, {}, str(error))
        except (Exception, SystemExit) as error:
            return Reply(question.position, {}, describe(error))

    def _predict(self) -> Callable[[dict[str, str]], object]:
        if getattr(_held, "run", None) != self.run:
            release_model()
            with _building:
                model = self.adapter.build()
            if self.method not in (offered := [name for name in _METHODS if _implements(model, name)]):
                others = f"It has {phrases.listing(offered)}." if offered else f"It is a {type(model).__name__}."
                raise InputError(f"The model from {self.adapter.name} has no {self.method} method. {others}")
            _held.run, _held.predict = self.run, getattr(model, self.method)
        return _held.predict


def release_model() -> None:
    """Let go of this thread's model, which may be holding a GPU."""
    vars(_held).clear()


def _implements(model: object, name: str) -> bool:
    method = getattr(model, name, None)
    return callable(method) and getattr(method, "__func__", None) is not getattr(BenchmarkModel, name)
