"""A suite's `datasets.yaml` and task list: read within limits, validated, and stripped of provenance.

Other keys than those declared here, and all under `private`, are dropped. No message quotes the file. Where cohorts
came from is private: only the names of the archives are told, for the suite as a whole.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ValidationError

from gaia_core.errors import InputError, Problem
from gaia_core.files import atomic
from gaia_core.files.schema import fold
from gaia_core.files.source import MB, Source

_ACCESSIONS = {
    "NCBI GEO": r"G(?:SE|SM|DS)\d{3,}",
    "ArrayExpress": r"E-[A-Z]{4}-\d+",
    "SRA or ENA": r"(?:[SED]R[PRXS]\d{5,}|PRJ[NED][A-Z]\d+)",
    "EGA": r"EGA[SD]\d+",
    "dbGaP": r"phs\d{6}",
    "ImmPort": r"SDY\d+",
    "Synapse": r"syn\d{6,}",
    "Zenodo": r"zenodo\.\d+",
    "published papers": r"(?:PMID:? ?\d+|PMC\d{5,})",
}
_PATTERNS = {name: re.compile(rf"(?<![a-z]){pattern}", re.IGNORECASE) for name, pattern in _ACCESSIONS.items()}
MAX_BYTES = 2 * MB
MAX_VALUES = 200_000  # with every alias written out
MAX_DEPTH = 20
_ID = re.compile(r"\w[\w.-]{0,79}")  # it names a folder
Verbatim = Annotated[str, BeforeValidator(str)]
Model = TypeVar("Model", bound=BaseModel)


def archives_named_in(private: object) -> set[str]:
    """The archives whose accessions appear. The names come from our own list, so they can give nothing else away."""
    text = str(private)
    return {name for name, pattern in _PATTERNS.items() if pattern.search(text)}


def without_accessions(text: str) -> str:
    """Public text, with any accession that slipped into it withheld."""
    for pattern in _PATTERNS.values():
        text = pattern.sub("(withheld)", text)
    return text


@dataclass(frozen=True)
class ListItem:
    """One item of a list, with its keys folded, and where in the file it and each key stand."""

    values: dict[str, Any] = field(repr=False)
    file: str
    line: int
    key_lines: dict[str, int]

    def problem(self, key: str, message: str) -> Problem:
        """A fault of one key, placed at that key or, if it is missing, at the entry."""
        return Problem(message, self.file, self.key_lines.get(key, self.line), key)


def read_list(path: Path, key: str) -> tuple[list[ListItem], dict[str, Any]]:
    """The entries under `key`, and the whole document. A file that is a bare list counts as having that key."""
    source = Source.from_path(path, MAX_BYTES)
    document, node = _load(source)
    if isinstance(document, list):
        document = {key: document}
    elif isinstance(document, dict):
        node = {name.value: value for name, value in node.value}.get(key)
    items = document.get(key) if isinstance(document, dict) else None
    if not isinstance(items, list):
        raise source.error(f"needs `{key}:` with a list of entries under it.", _line(node) if node else None)
    return [_entry(source, *pair) for pair in zip(items, node.value, strict=True)], document


def write_yaml(path: Path, document: dict[str, Any]) -> None:
    """Write a YAML file atomically."""
    atomic.write_bytes(path, yaml_bytes(document))


def yaml_bytes(document: dict[str, Any]) -> bytes:
    """A document as YAML, with its keys in their own order."""
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True).encode()


def _load(source: Source) -> tuple[Any, Any]:
    """The document, and the tree of nodes that knows its lines."""
    text = source.text(MAX_BYTES)
    try:
        _check_size(source, text)
        loader = yaml.SafeLoader(text)
        node = loader.get_single_node()
        return (loader.construct_document(node) if node else None), node
    except InputError:
        raise
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = (mark.line + 1, f"character {mark.column + 1}") if mark else (None, "")
        raise source.error("is not valid YAML. Check the indentation, and quote text with a colon.", *place) from None


def _entry(source: Source, item: object, node: yaml.Node) -> ListItem:
    if not isinstance(item, dict):
        raise source.error("each entry of the list needs keys with values, such as `id: d001`.", _line(node))
    values = {fold(str(name)): value for name, value in item.items()}
    key_lines = {fold(str(name.value)): _line(name) for name, _ in node.value}
    return ListItem(values, source.name, _line(node), key_lines)


def _line(node: yaml.Node) -> int:
    return node.start_mark.line + 1


def _check_size(source: Source, text: str) -> None:
    """Count the values that the text stands for, before any is built: an alias counts as all that it names."""
    total = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(opened) > MAX_DEPTH:
            raise source.error(f"is nested more than the limit of {MAX_DEPTH} levels deep.")
        if total > MAX_VALUES:
            raise source.error(f"has more than the limit of {MAX_VALUES:,} values, with its aliases written out.")


def public_text(value: object) -> str:
    """Any YAML value as one line of text without accessions: `[colon, ileum]` becomes "colon, ileum"."""
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return without_accessions(" ".join(text.split()))


def _filled(text: str) -> str:
    if not text:
        raise ValueError("is empty.")
    return text


def _id(value: object) -> str:
    name = str(value).strip()
    if not _ID.fullmatch(name):
        raise ValueError("must be up to 80 letters, digits, _, . or -.")
    if archives_named_in(name):
        raise ValueError("is an accession, and ids are public.")
    return name


def _names(value: object) -> tuple[str, ...]:
    """Class names, from a list or from a mapping such as `{0: No, 1: Yes}`."""
    names = list(value.values()) if isinstance(value, dict) else value
    return tuple(map(public_text, names)) if isinstance(names, list) else ()


Id = Annotated[str, BeforeValidator(_id)]
Text = Annotated[str, BeforeValidator(public_text)]
Needed = Annotated[Text, AfterValidator(_filled)]


class DatasetRecord(BaseModel):
    id: Id
    modality: Needed
    path: Verbatim = ""
    input_normalization: Text = ""
    observation_level: Text = ""
    sample_id_column: Verbatim = ""
    description: Text = ""
    measured: list[Verbatim] = []


class TaskRecord(BaseModel):
    """Without its id a task spoils the list. Lacking one of `RequiredTaskFields` spoils that task alone."""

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


class RequiredTaskFields(BaseModel):
    dataset_id: Needed
    category: Needed
    task_type: Needed


def validated(entry: ListItem, model: type[Model]) -> Model:
    """The entry as this model. Raises InputError with the file, line and key of each fault."""
    values = {key: value for key, value in entry.values.items() if value is not None}
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise InputError(_problem(entry, fault) for fault in error.errors()) from None


def records_by_id(entries: list[ListItem], model: type[Model], key: str) -> dict[str, tuple[Model, ListItem]]:
    """Every entry as this model, under the value of its `key`, which no two may share."""
    records: dict[str, tuple[Model, ListItem]] = {}
    problems: list[Problem] = []
    for entry in entries:
        try:
            parsed = validated(entry, model)
        except InputError as error:
            problems += error.problems
            continue
        name = getattr(parsed, key)
        if name in records:
            problems.append(entry.problem(key, f"{name} is already on line {records[name][1].key_lines[key]}."))
        records.setdefault(name, (parsed, entry))
    if problems:
        raise InputError(problems)
    return records


def _problem(entry: ListItem, fault: Any) -> Problem:
    key = str(fault["loc"][0])
    if fault["type"] == "missing":
        return entry.problem(key, f"this entry has no {key}.")
    return entry.problem(key, fault["msg"].removeprefix("Value error, "))
