"""`release.toml`: what a release says about itself."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import tomli_w

from gaia_core.files.source import MB, Source
from gaia_core.release.tables import TABLES
from gaia_core.text import phrases

FORMAT = 1
FILE = "release.toml"
_REPORTED = re.compile(r"(-?\d*\.?\d+)\s*(%|/\s*([1-9]\d*))?")


@dataclass(frozen=True)
class Reported:
    """A figure as its authors wrote it: "0.650", "61.9%" or "29/462". The text keeps its precision."""

    text: str
    n: int | None = None

    def _parts(self) -> re.Match[str]:
        match = _REPORTED.fullmatch(self.text.replace("−", "-").replace(",", ".").strip())
        if not match:
            raise ValueError(f'{self.text} is not a figure such as "0.650", "61.9%" or "29/462".')
        return match

    @property
    def value(self) -> float:
        digits, unit, denominator = self._parts().groups()
        return float(digits) / (int(denominator) if denominator else 100 if unit else 1)

    def matches(self, value: float) -> bool:
        """Whether a value equals this figure at the precision that it was written to. A fraction is exact."""
        digits, unit, denominator = self._parts().groups()
        places = len(digits.partition(".")[2]) + (2 if unit else 0)
        return abs(value - self.value) <= (0 if denominator else 0.5 * 10**-places) + 1e-12


@dataclass(frozen=True)
class Origin:
    """A file that a table's rows came from."""

    table: str
    file: str
    sha256: str
    commit: str = ""
    url: str = ""
    note: str = ""


@dataclass(frozen=True)
class Inference:
    """A column that is our reading of a source, not something that the source states."""

    table: str
    column: str
    text: str


@dataclass(frozen=True)
class Manifest:
    """The keys of `release.toml`, all optional."""

    name: str = ""
    model: str = ""
    source: str = ""
    license: str = ""
    simulated: bool = False
    reported_from: str = ""
    reported: Mapping[str, Reported] = field(default_factory=dict)
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)  # by table
    inferences: tuple[Inference, ...] = ()
    origins: tuple[Origin, ...] = ()


def read_manifest(source: Source) -> Manifest:
    """Read and check a `release.toml`."""
    try:
        raw = tomllib.loads(source.text(limit=MB))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise source.error(f"is not valid TOML: {error}.") from error
    if raw.pop("format", FORMAT) != FORMAT:
        raise source.error(f"this version reads format {FORMAT}. Upgrade Gaia Explorer.", column="format")
    values, known = {}, [item.name for item in fields(Manifest)]
    for key, value in raw.items():
        line = _line_of(source, key)
        if key not in known:
            raise source.error(f"is not a known key. Use {phrases.listing(known, 20, 'or')}.", line, key)
        try:
            values[key] = _value(key, value)
        except ValueError as error:
            raise source.error(str(error), line, key) from error
    return Manifest(**values)


def manifest_bytes(manifest: Manifest) -> bytes:
    """The manifest as `release.toml`."""
    raw = {key: value for key, value in asdict(manifest).items() if value}
    if manifest.reported:
        raw["reported"] = {
            claim: {"value": figure.text} | ({} if figure.n is None else {"n": figure.n})
            for claim, figure in manifest.reported.items()
        }
    return tomli_w.dumps({"format": FORMAT, **raw}).encode()


def _line_of(source: Source, key: str) -> int | None:
    lines = source.text().splitlines()
    return next((at for at, line in enumerate(lines, start=1) if line.lstrip("[ \t").startswith(key)), None)


def _expect(value: Any, kind: type, example: str) -> Any:
    if type(value) is not kind:
        raise ValueError(f"expected {example}, not {str(value)[:40]}.")
    return value


def _texts(value: Any) -> dict[str, str]:
    return {key: _expect(text, str, "text in quotes") for key, text in _expect(value, dict, "a table").items()}


def _by_table(value: Any) -> dict[str, Any]:
    if unknown := [name for name in _expect(value, dict, "a table") if name not in TABLES]:
        raise ValueError(f"{unknown[0]} is not a table of a release.")
    return value


def _reported(claim: str, entry: Any) -> Reported:
    example = f'"{claim}" = {{ value = "0.650", n = 44 }}, with the figure in quotes to keep its precision'
    n = _expect(entry, dict, example).get("n")
    figure = Reported(_expect(entry.get("value"), str, example), n if n is None else _expect(n, int, "a whole n"))
    figure.matches(0)  # raises if it is not a figure
    return figure


def _value(key: str, value: Any) -> Any:
    match key:
        case "simulated":
            return _expect(value, bool, "true or false")
        case "reported":
            return {claim: _reported(claim, entry) for claim, entry in _expect(value, dict, "a table").items()}
        case "columns":
            return {table: _texts(names) for table, names in _by_table(value).items()}
        case "notes":
            return _texts(_by_table(value))
        case "inferences" | "origins":
            kind = Inference if key == "inferences" else Origin
            try:
                return tuple(kind(**_texts(entry)) for entry in _expect(value, list, f"[[{key}]] entries"))
            except TypeError as error:
                raise ValueError(f"an entry takes {phrases.listing(item.name for item in fields(kind))}.") from error
        case "reported_from":
            if _expect(value, str, '"gaia"').lower() not in ("", "gaia"):
                raise ValueError(f'expected "gaia", not {value}.')
            return value.lower()
    return _expect(value, str, "text in quotes")
