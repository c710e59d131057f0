"""Cases put to a model, in whichever process or thread they land."""

import copy
import gc
import threading
import uuid
import weakref
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from gaia_core.errors import InputError, setting
from gaia_core.features import declared_table
from gaia_core.runner.adapter import Adapter, describe
from gaia_core.runner.levels import LEVELS
from gaia_core.runner.outputs import InvalidOutput, ModelOutput
from gaia_core.runner.protocol import BenchmarkModel
from gaia_core.runner.replay import NothingStored
from gaia_core.text import phrases

_held: dict[int, tuple[str, object]] = {}  # by thread, so that a model need not be thread-safe: its run, and itself
_living: weakref.WeakValueDictionary[tuple[str, int], object] = weakref.WeakValueDictionary()  # by run and identity
_ended: deque[str] = deque(maxlen=100)  # runs; work that was under way when one ended must not keep its model
_building = threading.Lock()


@dataclass(frozen=True)
class PendingCase:
    """A case by its position, with only the columns that the adapter may see."""

    position: int
    case: dict[str, str]


@dataclass(frozen=True)
class Batch:
    """One piece of work: cases to predict and, for a fold, the cases and outcomes to fit a fresh model to."""

    pending: Sequence[PendingCase]
    cases: Sequence[dict[str, str]] = ()
    outcomes: Sequence[object] = ()


@dataclass(frozen=True)
class CaseResult:
    position: int
    answer: ModelOutput
    error: str = ""


@dataclass(frozen=True)
class ModelWorker:
    """Puts batches to a model, which is made once for each worker and run, or once for each fold."""

    adapter: Adapter
    level: str
    table: str
    run: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __call__(self, work: Batch) -> list[CaseResult]:
        if not work.cases:
            return self._ask(self._kept_model(), work.pending)
        model = self._fresh_model()
        try:  # on copies, or what one fit wrote into its cases would reach the next fold's model
            getattr(model, LEVELS[self.level].fit)([dict(case) for case in work.cases], copy.deepcopy(work.outcomes))
        except (Exception, SystemExit) as error:
            return [CaseResult(item.position, {}, f"the fit failed. {describe(error)}") for item in work.pending]
        return self._ask(model, work.pending)

    def release(self) -> None:
        """Let go of this process's models of the run, which may be holding a GPU."""
        _ended.append(self.run)
        for thread in [thread for thread, (run, _) in list(_held.items()) if run == self.run]:
            _held.pop(thread, None)
        if any(run == self.run for run, _ in list(_living)):  # a model in a cycle of references
            gc.collect()

    def _ask(self, model: object, pending: Sequence[PendingCase]) -> list[CaseResult]:
        task, results = LEVELS[self.level], []
        table = declared_table(self.table) or task.table
        for item in pending:
            try:
                returned = getattr(model, task.predict)(dict(item.case))
                results.append(CaseResult(item.position, task.check(table, returned)))
            except NothingStored:
                results.append(CaseResult(item.position, {}))
            except InvalidOutput as error:
                results.append(CaseResult(item.position, {}, str(error)))
            except (Exception, SystemExit) as error:
                results.append(CaseResult(item.position, {}, describe(error)))
        return results

    def _kept_model(self) -> object:
        thread = threading.get_ident()
        run, model = _held.get(thread, ("", None))
        if run != self.run:
            _held.pop(thread, None)
            del model  # the earlier run's goes first, since two may not fit in memory
            model = self._build()
            self._follow(model)
            if self.run not in _ended:
                _held[thread] = self.run, model
        return model

    def _fresh_model(self) -> object:
        model, fit = self._build(), LEVELS[self.level].fit
        is_known = self._follow(model)
        if not _implements(model, fit):
            raise InputError(f"The model from {self.adapter.name} has no {fit} method, which {setting('folds')} needs.")
        if is_known:
            raise InputError(
                f"{self.adapter.name} gave the same model for two folds, so it has seen held-out outcomes. "
                "Make a new one on each call."
            )
        return model

    def _follow(self, model: object) -> bool:
        """Note that the run has this model, for as long as it lives. Returns whether it had it already."""
        is_known = (self.run, id(model)) in _living
        with suppress(TypeError):  # an object with __slots__ cannot be followed
            _living[self.run, id(model)] = model
        return is_known

    def _build(self) -> object:
        with _building:
            model = self.adapter.build()
        wanted = LEVELS[self.level].predict
        offered = [task.predict for task in LEVELS.values() if _implements(model, task.predict)]
        if wanted not in offered:
            others = f"It has {phrases.listing(offered)}." if offered else f"It is a {type(model).__name__}."
            raise InputError(f"The model from {self.adapter.name} has no {wanted} method. {others}")
        return model


def _implements(model: object, name: str) -> bool:
    """Whether the model has the method as its own, and not just as the placeholder that it inherits."""
    method = getattr(model, name, None)
    return callable(method) and getattr(method, "__func__", method) is not getattr(BenchmarkModel, name, None)
