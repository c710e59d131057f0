"""Finding a user's factory, and telling one adapter from another."""

import hashlib
import importlib
import re
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from types import ModuleType

from gaia_core.errors import InputError
from gaia_core.runner import replay

_SPEC = re.compile(r"\w+(\.\w+)*:\w+(\.\w+)*")
_imported: dict[str, tuple[str, str]] = {}  # by module: the working directory and digest that it was imported with


@dataclass(frozen=True)
class Adapter:
    """A factory as it is sent to workers: itself, or a `name` to import with `folder` on the path."""

    name: str
    digest: str
    folder: str = ""
    factory: Callable[[], object] | None = None

    @property
    def is_replay(self) -> bool:
        return self.factory is replay.Replay

    def build(self) -> object:
        """A new model, from the same code in whichever process this runs."""
        factory = self.factory
        if factory is None:
            factory, digest = _load(self.name, self.folder)
            if digest != self.digest:
                raise InputError(f"A worker has another version of {self.name}. Give all workers the same code.")
        try:
            return factory()
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.name} could not make a model. {describe(error)}") from error


def find_adapter(adapter: str | Callable[[], object]) -> Adapter:
    """From `module:factory`, `released-replay` or the factory itself."""
    if callable(adapter):
        return Adapter(getattr(adapter, "__qualname__", "the factory"), _factory_digest(adapter), factory=adapter)
    if adapter == replay.NAME:
        return Adapter(adapter, "", factory=replay.Replay)
    if not isinstance(adapter, str) or not _SPEC.fullmatch(adapter) or adapter.partition(":")[0].endswith(".py"):
        raise InputError(
            f"{adapter} is not an adapter. Give a factory as module:factory, such as my_model:build for a function "
            f"build in my_model.py, or {replay.NAME}."
        )
    folder = str(Path.cwd())
    return Adapter(adapter, _load(adapter, folder)[1], folder)


def describe(error: BaseException) -> str:
    """An exception in one line, with the place where it was raised."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)[1:] if "importlib" not in frame.filename]
    users_frames = [
        frame for frame in frames if "site-packages" not in frame.filename and frame.filename != __file__
    ] or frames
    place = f" ({Path(users_frames[-1].filename).name}, line {users_frames[-1].lineno})" if users_frames else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:500]}".removesuffix(": ") + place


def _load(spec: str, folder: str) -> tuple[Callable[[], object], str]:
    name, _, attribute = spec.partition(":")
    try:
        module = _import(name, folder)
    except (Exception, SystemExit) as error:
        raise InputError(f"{name} cannot be imported from {folder}. {describe(error)}") from error
    try:
        factory = attrgetter(attribute)(module)
    except AttributeError:
        raise InputError(f"{name} has no {attribute}. It was imported from {module.__file__}.") from None
    if not callable(factory):
        raise InputError(f"{spec} is not a factory: a function or class that makes a model from no arguments.")
    return factory, _source_digest(module)


def _import(name: str, folder: str) -> ModuleType:
    """A notebook or a cluster's worker outlives edits to the module, and must not go on running the old code."""
    if sys.path[0] != folder:
        sys.path.insert(0, folder)
    importlib.invalidate_caches()
    if name in _imported and _imported[name] != (folder, _source_digest(sys.modules.get(name))):
        sys.modules.pop(name, None)
    module = importlib.import_module(name)
    _imported[name] = folder, _source_digest(module)
    return module


def _source_digest(module: ModuleType | None) -> str:
    path = Path(getattr(module, "__file__", None) or "")
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def _factory_digest(factory: Callable[[], object]) -> str:
    """Its pickle holds what a closure or a partial is bound to; the source holds what a pickle only names."""
    import cloudpickle

    try:
        pickled = cloudpickle.dumps(factory)
    except Exception as error:
        message = "The factory must be picklable, so make the model inside it, not before it."
        raise InputError(f"{message} {type(error).__name__}: {error}") from error
    module = sys.modules.get(getattr(factory, "func", factory).__module__)
    return hashlib.sha256(pickled).hexdigest() + _source_digest(module)
