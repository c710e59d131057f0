"""What a stress test finds, and how a feature declares a test of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gaia_core.audit.ledger import Claim

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False)
class Finding:
    """With no sentence, the question does not apply. Without a `brief`, the first sentence is its one line."""

    brief: str
    sentences: list[str]
    record: object = None  # plain values, which `stress --json` gives under a feature's test's id
    chart: Callable[[], "go.Figure"] | None = None  # drawn on the claim's page and in the report


@dataclass(frozen=True)
class FeatureTest:
    """A question that only one feature can answer, of any claim that it `applies` to. That must take no time to say."""

    id: str
    question: str
    applies: Callable[[Claim], bool]
    run: Callable[[Claim], Finding | None]
