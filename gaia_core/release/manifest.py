"""`release.toml`: what a release says about itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

import tomli_w

from gaia_core.files.schema import fold
from gaia_core.release.reported import Reported
from gaia_core.release.study import Study

FILE = "release.toml"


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
class RegionScoring:
    """How the regions of one study or cohort enter its scores."""

    computed: tuple[str, ...] = ()  # the score columns that are means over regions; any others are stored values
    timepoint: str = ""  # the one whose regions are scored, if there are several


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
    aliases: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by table: a row's id -> its id elsewhere
    studies: tuple[Study, ...] = ()
    regions: Mapping[str, RegionScoring] = field(default_factory=dict)  # by each study or cohort that has any
    answers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by table: a question -> its answer
    version: str = ""  # of the Gaia Explorer that wrote it

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    def __post_init__(self) -> None:
        object.__setattr__(self, "reported_from", self.reported_from.lower())

    @property
    def format(self) -> int:
        """The oldest format that can hold it."""
        if self.regions or self.answers or any(map(_is_beyond_format_2, self.studies)):
            return 3
        return 2 if self.studies else 1

    def study_in(self, stem: str) -> Study | None:
        """The study whose rows a file or table of this name holds, such as `study_ici`."""
        return next((study for study in self.studies if study.table.name == fold(stem)), None)


_STUDY_KEYS_OF_FORMAT_2 = {
    *("name", "scores", "id", "outcome", "responders", "non_responders", "time", "event", "events", "censored"),
    *("groups", "title", "pooled_note", "missing"),
}
_SCORE_KEYS_OF_FORMAT_2 = {"column", "name", "lower_is_better", "threshold", "probability"}


def _is_beyond_format_2(study: Study) -> bool:
    return (
        not _STUDY_KEYS_OF_FORMAT_2.issuperset(_plain(study))
        or not all(_SCORE_KEYS_OF_FORMAT_2.issuperset(_plain(score)) for score in study.scores)
        or len({score.column for score in study.scores}) < len(study.scores)
        or any("=" in code for code in study.missing)
    )


def manifest_bytes(manifest: Manifest) -> bytes:
    """The manifest as `release.toml`, in the oldest format that can hold it."""
    return tomli_w.dumps({"format": manifest.format, **_plain(manifest)}).encode()


def _plain(value: Any) -> Any:
    """A record as TOML's own types, without the keys that have their default."""
    if is_dataclass(value):
        parts = ((item, getattr(value, item.name)) for item in fields(value))
        return {
            item.metadata.get("validation_alias", item.name): _plain(part)
            for item, part in parts
            if part not in (item.default, {})
        }
    if isinstance(value, Mapping):
        return {key: _plain(part) for key, part in value.items()}
    return [_plain(part) for part in value] if isinstance(value, tuple) else value
