"""A suite's YAML lists, read within limits. No message quotes the file, since it holds provenance."""

from pathlib import Path
from typing import Any

import yaml

from gaia_core.errors import InputError
from gaia_core.files import atomic
from gaia_core.files.source import MB, Source

MAX_BYTES = 2 * MB
MAX_VALUES = 200_000  # with every alias written out
MAX_DEPTH = 20


def read_list(path: Path, key: str) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The entries under `key`, and the whole document."""
    source = Source.from_path(path, MAX_BYTES)
    text = source.text(MAX_BYTES)
    try:
        _check_size(source, text)
        document = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        mark = getattr(error, "problem_mark", None)
        place = (mark.line + 1, f"character {mark.column + 1}") if mark else (None, "")
        raise source.error("is not valid YAML. Check the indentation, and quote text with a colon.", *place) from None
    entries = document.get(key) if isinstance(document, dict) else None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise source.error(f"needs `{key}:` with a list of entries under it.")
    return entries, document


def write(path: Path, document: dict[str, Any]) -> None:
    atomic.write_bytes(path, yaml.safe_dump(document, sort_keys=False, allow_unicode=True).encode())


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
