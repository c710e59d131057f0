"""What an entry of `datasets.yaml` or of a task list may hold. Other keys, and all under `private`, are dropped."""

import re
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ValidationError

from gaia_core.embeddings.suite import archives
from gaia_core.embeddings.suite.yaml_file import Entry
from gaia_core.errors import InputError, Problem

_ID = re.compile(r"\w[\w.-]{0,79}")  # it names a folder


def public_text(value: object) -> str:
    """Any YAML value as one line of text without accessions: `[colon, ileum]` becomes "colon, ileum"."""
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return archives.without_accessions(" ".join(text.split()))


def _filled(text: str) -> str:
    if not text:
        raise ValueError("is empty.")
    return text


def _id(value: object) -> str:
    name = str(value).strip()
    if not _ID.fullmatch(name):
        raise ValueError("must be up to 80 letters, digits, _, . or -.")
    if archives.mentioned(name):
        raise ValueError("is an accession, and ids are public.")
    return name


def _names(value: object) -> tuple[str, ...]:
    """Class names, from a list or from a mapping such as `{0: No, 1: Yes}`."""
    names = list(value.values()) if isinstance(value, dict) else value
    return tuple(map(public_text, names)) if isinstance(names, list) else ()


Id = Annotated[str, BeforeValidator(_id)]
Text = Annotated[str, BeforeValidator(public_text)]
Needed = Annotated[Text, AfterValidator(_filled)]
Verbatim = Annotated[str, BeforeValidator(str)]


class DatasetEntry(BaseModel):
    id: Id
    modality: Needed
    path: Verbatim = ""
    input_normalization: Text = ""
    observation_level: Text = ""
    sample_id_column: Verbatim = ""
    description: Text = ""


class TaskEntry(BaseModel):
    """Without its id a task spoils the list. Whatever else it lacks spoils that task alone: see `TaskNeeds`."""

    task_id: Id
    dataset_id: Text = ""
    modality: Text = ""
    category: Text = ""
    therapeutic_area: Text = ""
    task_type: Text = ""
    metric: Text = ""
    title: Text = ""
    target: Text = ""
    disease: Text = ""
    tissue: Text = ""
    class_names: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()


class TaskNeeds(BaseModel):
    dataset_id: Needed
    category: Needed
    task_type: Needed


Model = TypeVar("Model", bound=BaseModel)


def checked(entry: Entry, model: type[Model]) -> Model:
    """The entry as this model. Raises InputError with the file, line and key of each fault."""
    given = {key: value for key, value in entry.values.items() if value is not None}
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise InputError(_problem(entry, fault) for fault in error.errors()) from None


def by_id(entries: list[Entry], model: type[Model], key: str) -> dict[str, tuple[Model, Entry]]:
    """Every entry as this model, under the value of its `key`, which no two may share."""
    found: dict[str, tuple[Model, Entry]] = {}
    problems: list[Problem] = []
    for entry in entries:
        try:
            parsed = checked(entry, model)
        except InputError as error:
            problems += error.problems
            continue
        name = getattr(parsed, key)
        if name in found:
            problems.append(entry.problem(key, f"{name} is already on line {found[name][1].key_lines[key]}."))
        found.setdefault(name, (parsed, entry))
    if problems:
        raise InputError(problems)
    return found


def _problem(entry: Entry, fault: Any) -> Problem:
    key = str(fault["loc"][0])
    if fault["type"] == "missing":
        return entry.problem(key, f"this entry has no {key}.")
    return entry.problem(key, fault["msg"].removeprefix("Value error, "))
