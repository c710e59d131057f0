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

from gaia_core.errors import InputError
from gaia_core.features import declared_table
from gaia_core.runner.adapter import Adapter, describe
from gaia_core.runner.answers import Answer, Nonsense
from gaia_core.runner.protocol import BenchmarkModel
from gaia_core.runner.replay import NothingStored
from gaia_core.runner.tasks import TASKS
from gaia_core.text import phrases

_held: dict[int, tuple[str, object]] = {}  # by thread, so that a model need not be thread-safe: its run, and itself
_fitted: weakref.WeakValueDictionary[tuple[str, int], object] = weakref.WeakValueDictionary()  # by run and identity
_ended: deque[str] = deque(maxlen=100)  # runs; work that was under way when one ended must not keep its model
_building = threading.Lock()


@dataclass(frozen=True)
class Question:
    """A case by its position, with only the columns that the adapter may see."""

    position: int
    case: dict[str, str]


@dataclass(frozen=True)
class Round:
    """One piece of work: questions, and for a fold the cases and outcomes that a fresh model is first fitted to."""

    questions: Sequence[Question]
    cases: Sequence[dict[str, str]] = ()
    outcomes: Sequence[object] = ()


@dataclass(frozen=True)
class Reply:
    position: int
    answer: Answer
    error: str = ""


@dataclass(frozen=True)
class Asker:
    """Puts rounds to a model, which is made once for each worker and run, or once for each fold."""

    adapter: Adapter
    level: str
    table: str
    run: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __call__(self, work: Round) -> list[Reply]:
        if not work.cases:
            return self._ask(self._kept_model(), work.questions)
        model = self._fresh_model()
        try:  # on copies, or what one fit wrote into its cases would reach the next fold's model
            getattr(model, TASKS[self.level].fit)([dict(case) for case in work.cases], copy.deepcopy(work.outcomes))
        except (Exception, SystemExit) as error:
            return [Reply(question.position, {}, f"the fit failed. {describe(error)}") for question in work.questions]
        return self._ask(model, work.questions)

    def release(self) -> None:
        """Let go of this process's models of the run, which may be holding a GPU."""
        _ended.append(self.run)
        for thread in [thread for thread, (run, _) in list(_held.items()) if run == self.run]:
            _held.pop(thread, None)
        gc.collect()

    def _ask(self, model: object, questions: Sequence[Question]) -> list[Reply]:
        task, replies = TASKS[self.level], []
        table = declared_table(self.table) or task.table
        for question in questions:
            try:
                returned = getattr(model, task.predict)(dict(question.case))
                replies.append(Reply(question.position, task.check(table, returned)))
            except NothingStored:
                replies.append(Reply(question.position, {}))
            except Nonsense as error:
                replies.append(Reply(question.position, {}, str(error)))
            except (Exception, SystemExit) as error:
                replies.append(Reply(question.position, {}, describe(error)))
        return replies

    def _kept_model(self) -> object:
        thread = threading.get_ident()
        run, model = _held.get(thread, ("", None))
        if run != self.run:
            _held.pop(thread, None)
            del model  # the earlier run's goes first, since two may not fit in memory
            model = self._build()
            if self.run not in _ended:
                _held[thread] = self.run, model
        return model

    def _fresh_model(self) -> object:
        model, fit = self._build(), TASKS[self.level].fit
        if not _implements(model, fit):
            raise InputError(f"The model from {self.adapter.name} has no {fit} method, which --folds needs.")
        if (self.run, id(model)) in _fitted:
            raise InputError(
                f"{self.adapter.name} gave the same model for two folds, so it has seen held-out outcomes. "
                "Make a new one on each call."
            )
        with suppress(TypeError):  # an object with __slots__ cannot be followed
            _fitted[self.run, id(model)] = model
        return model

    def _build(self) -> object:
        with _building:
            model = self.adapter.build()
        wanted = TASKS[self.level].predict
        offered = [task.predict for task in TASKS.values() if _implements(model, task.predict)]
        if wanted not in offered:
            others = f"It has {phrases.listing(offered)}." if offered else f"It is a {type(model).__name__}."
            raise InputError(f"The model from {self.adapter.name} has no {wanted} method. {others}")
        return model


def _implements(model: object, name: str) -> bool:
    """Whether the model has the method as its own, and not just as the placeholder that it inherits."""
    method = getattr(model, name, None)
    return callable(method) and getattr(method, "__func__", method) is not getattr(BenchmarkModel, name, None)
