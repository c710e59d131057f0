"""A claim's stress tests as plain values, for JSON."""

from gaia_core.audit.stress.answers import feature_tests
from gaia_core.audit.stress.changes import Changes
from gaia_core.audit.stress.suite import Stress


def _fields(item: object, *keys: str) -> dict[str, object]:
    return {key: getattr(item, key) for key in keys}


def _changes(changes: Changes) -> dict[str, object]:
    parts = {name: vars(getattr(changes, name)) for name in ("whole", "kept", "dropped")}
    tables = {name: getattr(changes, name).to_dict("records") for name in ("dropped_rows", "changed_rows")}
    return (
        parts | tables | _fields(changes, "earlier", "added", "as_well_at_random", "groups_gone", "with_earlier_values")
    )


def record(tests: Stress) -> dict[str, object]:
    """Every finding. One that does not apply to the claim is None, or an empty list."""
    least, most = tests.leave_one_out or (None, None)
    together = tests.held_fixed_together
    paired = ("id", "a", "b", "difference", "interval", "n", "p", "method")
    weighted = ("value", "unweighted", "n", "total", "largest", "largest_share", "without_largest", "small")
    return {
        "verdict": tests.verdict.rulings,
        "conclusion": tests.verdict.sentence,
        "chosen_on_same_rows": tests.claim.declared.chosen_here or None,
        "interval": tests.interval,
        "interval_method": tests.estimate.method or None,
        "p": tests.p,
        "adjusted": tests.adjusted and _fields(tests.adjusted, "value", "interval", "p", "n", "covariates"),
        "leave_one_out": {"min": least, "max": most},
        "nulls": [_fields(null, "name", "p", "by", "mean") for null in tests.nulls],
        "leave_out": {by: tests.influence(by).rows.to_dict("records") for by in tests.groups},
        "label_flips": tests.flips[0] if tests.flips else None,
        "differences": [{"statistic": item.statistic.label} | _fields(item, *paired) for item in tests.differences],
        "yardsticks": {remark.name: remark.value for remark in tests.remarks},
        "within": [_fields(item, "by", "value", "interval") for item in tests.within],
        "held_fixed": [_fields(item, "id", "value", "interval", "n") for item in tests.held_fixed],
        "held_fixed_together": together and _fields(together, "value", "interval", "n", "rivals", "is_copy"),
        "variance_explained": [_fields(item, "by", "share", "groups", "by_chance") for item in tests.explained],
        "group_alone": tests.group_alone and _fields(tests.group_alone, "by", "group", "value"),
        "weighted": tests.weighted and _fields(tests.weighted, *weighted),
        "inputs": tests.inputs and _fields(tests.inputs, "aucs", "best", "p", "assignments"),
        "changes": tests.changes and _changes(tests.changes),
        "source_notes": [{"id": note.id, "rows": note.rows.to_dict("records")} for note in tests.data.source_notes],
        **{test.id: (answer := tests.answers.get(test.id)) and answer.finding.record for test in feature_tests()},
        "answers": [_fields(answer, "id", "question", "brief") for answer in tests.answers.values()],
        "sentences": tests.sentences,
    }
