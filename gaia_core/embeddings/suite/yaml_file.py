"""A suite's YAML lists, read within limits. No message quotes the file, since it holds provenance."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from gaia_core.errors import InputError, Problem
from gaia_core.files import atomic
from gaia_core.files.schema import fold
from gaia_core.files.source import MB, Source

MAX_BYTES = 2 * MB
MAX_VALUES = 200_000  # with every alias written out
MAX_DEPTH = 20


@dataclass(frozen=True)
class Entry:
    """One item of a list, with its keys folded, and where in the file it and each key stand."""

    values: dict[str, Any] = field(repr=False)
    file: str
    line: int
    key_lines: dict[str, int]

    def problem(self, key: str, message: str) -> Problem:
        """A fault of one key, placed at that key or, if it is missing, at the entry."""
        return Problem(message, self.file, self.key_lines.get(key, self.line), key)


def read_list(path: Path, key: str) -> tuple[list[Entry], dict[str, Any]]:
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


def write(path: Path, document: dict[str, Any]) -> None:
    """Write a YAML file atomically."""
    atomic.write_bytes(path, dumped(document))


def dumped(document: dict[str, Any]) -> bytes:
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


def _entry(source: Source, item: object, node: yaml.Node) -> Entry:
    if not isinstance(item, dict):
        raise source.error("each entry of the list needs keys with values, such as `id: d001`.", _line(node))
    values = {fold(str(name)): value for name, value in item.items()}
    key_lines = {fold(str(name.value)): _line(name) for name, _ in node.value}
    return Entry(values, source.name, _line(node), key_lines)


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
