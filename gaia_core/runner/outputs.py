"""What an adapter returned, checked and made plain enough to be stored."""

import numbers
import reprlib
from collections.abc import Mapping
from typing import Any

from gaia_core.files.cells import clean
from gaia_core.files.schema import Table
from gaia_core.text import phrases
from gaia_core.tissue.scores import GATES, SUPPORTS

ModelOutput = dict[str, Any]  # by column: a number, or for a biology delta a number for each gene

DELTAS = ("ko_delta", "oe_delta")
MAX_GENES = 100_000
_LARGEST = 1e100  # as for numbers in a table


class InvalidOutput(ValueError):
    """An adapter's answer cannot be scored."""


def checked_orr(table: Table, returned: object) -> ModelOutput:
    """A predicted ORR. Like `gates` and `deltas`, raises `InvalidOutput` with the cause."""
    return {"predicted_orr_pct": _number("the ORR", returned, 0, 100)}


def checked_gates(table: Table, returned: object) -> ModelOutput:
    """A patient's gates, or the module changes that give them where the cohort's table declares those."""
    returned = _mapping(returned)
    if set(returned) == set(GATES):
        return {gate: _number(gate, returned[gate], 0, 1) for gate in GATES}
    if set(returned) != set(SUPPORTS):
        wanted = SUPPORTS if set(returned) & set(SUPPORTS) and not set(returned) & set(GATES) else GATES
        raise InvalidOutput(
            f"returned the keys {phrases.listing(returned, 10) or '(none)'}; give just {phrases.listing(wanted)}."
        )
    if not set(SUPPORTS) <= set(table.named):
        raise InvalidOutput("returned module changes, which give gates for CRC only. Return the gates.")
    return {name: _number(name, returned[name]) for name in SUPPORTS}


def checked_deltas(table: Table, returned: object) -> ModelOutput:
    """A BiologyBench row's changes: of its readout, or of each gene."""
    returned = _mapping(returned)
    if extra := [key for key in returned if key not in DELTAS]:
        raise InvalidOutput(f"returned the keys {phrases.listing(extra)}; give ko_delta, oe_delta or both.")
    answer = {
        name: _genes(name, value) if hasattr(value, "items") else _number(name, value)
        for name in DELTAS
        if (value := returned.get(name)) is not None
    }
    if not answer:
        raise InvalidOutput("returned neither ko_delta nor oe_delta.")
    return answer


def _mapping(returned: object) -> Mapping[Any, object]:
    if not isinstance(returned, Mapping):
        raise InvalidOutput(f"returned {reprlib.repr(returned)}, where a dict is needed.")
    return returned


def _genes(name: str, changes: Any) -> dict[str, float]:
    """From a dict or a pandas Series."""
    if not 0 < len(changes) <= MAX_GENES:
        raise InvalidOutput(f"{name} has {len(changes):,} genes; give from 1 to {MAX_GENES:,}.")
    genes, seen = {}, set()
    for key, change in changes.items():
        if not isinstance(key, str) or not (gene := clean(str(key))):
            raise InvalidOutput(f"{name} has the key {reprlib.repr(key)}, which is not a gene symbol.")
        if gene.upper() in seen:
            raise InvalidOutput(f"{name} has {gene} twice; case does not tell genes apart.")
        seen.add(gene.upper())
        genes[gene] = _number(f"{name} of {gene}", change)
    return genes


def _number(name: str, value: Any, low: float = -_LARGEST, high: float = _LARGEST) -> float:
    """A NumPy or PyTorch scalar is a number. Text, True and an array are not."""
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not low <= value <= high:  # type: ignore[operator]
        wanted = "a finite number" if high == _LARGEST else f"a number from {low:g} to {high:g}"
        raise InvalidOutput(f"{name} is {reprlib.repr(value)}, not {wanted}.")
    return float(value)
