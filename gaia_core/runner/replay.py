"""The built-in adapter that hands back the outputs stored in the cases. It infers nothing."""

from collections.abc import Mapping, Sequence

from gaia_core.biology.results import EDITS, SIGNS
from gaia_core.tissue.scores import GATES, SUPPORTS

NAME = "released-replay"
NOTICE = "Replay: these are stored outputs played back to test the plumbing, not fresh inference."


class NothingStored(LookupError):
    """The case has no stored output, so its row stays as empty as it was."""


class Replay:
    """The only adapter that is given every column."""

    def predict_cohort(self, case: Mapping[str, str]) -> float:
        return _stored(case, ["predicted_orr_pct"])["predicted_orr_pct"]

    def predict_patient(self, case: Mapping[str, str]) -> dict[str, float]:
        return _stored(case, GATES if all(map(case.get, GATES)) else SUPPORTS)

    def predict_biology(self, case: Mapping[str, str]) -> dict[str, float]:
        """A signed score stands in for an absent delta, since the two differ only by the expected sign."""
        deltas = {}
        for edit in EDITS:
            delta, signed, expected = (case.get(f"{edit}_{name}") for name in ("delta", "signed_score", "expected"))
            if delta:
                deltas[f"{edit}_delta"] = float(delta)
            elif signed and expected:
                deltas[f"{edit}_delta"] = float(signed) * SIGNS[expected]
        if not deltas:
            raise NothingStored
        return deltas


def _stored(case: Mapping[str, str], columns: Sequence[str]) -> dict[str, float]:
    if not all(map(case.get, columns)):
        raise NothingStored
    return {column: float(case[column]) for column in columns}
