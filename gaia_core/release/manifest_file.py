"""Reading and checking `release.toml`."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cache
from typing import TYPE_CHECKING

from gaia_core.errors import InputError, Problem
from gaia_core.features import declared_table
from gaia_core.files.source import MB, Source
from gaia_core.release.manifest import Inference, Manifest, Origin, RegionScoring
from gaia_core.release.study import Score, Study
from gaia_core.text import phrases

if TYPE_CHECKING:
    from pydantic import TypeAdapter
    from pydantic_core import ErrorDetails

MAX_BYTES = 5 * MB  # room for some 50,000 reported figures
FORMATS = (1, 2, 3)  # 2 adds studies, and 3 regions, cells, answers, arms and covariates

_Place = Sequence[str | int]  # the keys, and positions in lists, that lead to a value
_ENTRIES = {"inferences": Inference, "origins": Origin, "studies": Study, "scores": Score, "regions": RegionScoring}
_EXPECTED = {  # by pydantic's name for the fault
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "int_type": "a whole number",
    "float_type": "a number",
    "dict_type": "a table",
    "mapping_type": "a table",
    "dataclass_type": "a table",
    "tuple_type": "a list",
}


def read_manifest(source: Source) -> Manifest:
    """Read and check a `release.toml`. Every fault is named by line and key."""
    from pydantic import ValidationError  # slow to import, and a built-in release has no file to check

    text = source.text(limit=MAX_BYTES)
    try:
        raw = tomllib.loads(text)
        version, as_json = raw.pop("format", 1), json.dumps(raw, default=lambda date: [str(date)])
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise source.error(f"is not valid TOML: {error}.") from error
    if isinstance(version, str):
        raise source.error("must be a number, without quotation marks.", _line_of(text, ["format"]), "format")
    if version not in FORMATS:
        message = f"this version reads formats {phrases.listing(FORMATS)}. Upgrade Gaia Explorer."
        raise source.error(message, _line_of(text, ["format"]), "format")
    try:
        manifest = _checker().validate_json(as_json, strict=True)
        faults = list(_unknown_names(manifest))
    except ValidationError as error:
        faults = [(fault["loc"], _in_words(fault)) for fault in error.errors()]
    if faults:
        raise InputError(
            Problem(message, source.name, _line_of(text, place), ".".join(key for key in place if isinstance(key, str)))
            for place, message in faults[:100]
        )
    return manifest


@cache
def _checker() -> "TypeAdapter[Manifest]":
    from pydantic import TypeAdapter

    return TypeAdapter(Manifest)


def _unknown_names(manifest: Manifest) -> Iterator[tuple[_Place, str]]:
    if manifest.reported_from not in ("", "gaia"):
        yield ["reported_from"], f'expected "gaia", not {manifest.reported_from}.'
    for key in ("columns", "notes", "aliases", "answers"):
        for name in getattr(manifest, key):
            if not declared_table(name) and not manifest.study_in(name):
                yield [key, name], f"{name} is not a table of a release."
    for position, study in enumerate(manifest.studies):
        if manifest.study_in(study.table.name) is not study:
            yield ["studies", position, "name"], f"two studies are named {study.name}."


def _in_words(fault: "ErrorDetails") -> str:
    place, kind = fault["loc"], fault["type"]
    if kind == "value_error":
        return str(fault["ctx"]["error"])
    if place[:1] == ("reported",) and len(place) > 1 and place[-1] != "n":
        return 'expected { value = "0.650", n = 44 }, with the figure in quotes to keep its precision.'
    if kind == "missing":
        return "this key is missing."
    if kind == "unexpected_keyword_argument":
        record = _ENTRIES[str(place[-3])] if len(place) > 1 else Manifest
        return f"is not a known key. Use {phrases.listing((item.name for item in fields(record)), 20, 'or')}."
    return f"expected {_EXPECTED[kind]}, not {str(fault['input'])[:40]}." if kind in _EXPECTED else f"{fault['msg']}."


def _line_of(text: str, place: _Place) -> int | None:
    """The line of a value, or of the nearest key above it that is there. TOML parsers keep no positions."""
    start, line = 0, None
    for key, following in zip(place, [*place[1:], None], strict=False):
        if isinstance(key, str):
            name = rf"""["']?{re.escape(key)}["']?"""
            mentions = re.compile(rf"^[ \t]*\[\[([\w.]*\.)?{name}\]\]|(^|[\[{{,.])[ \t]*{name}[ \t]*[=.\]]", re.M)
            matches = list(mentions.finditer(text, start))
            headers = [match for match in matches if match[0].endswith("]]")]
            entry = headers[following:] if isinstance(following, int) else []
            if match := next(iter(entry or matches), None):
                start, line = match.start(), text.count("\n", 0, match.end()) + 1
    return line
