"""What `suite check` looks for in a suite's expression files."""

from dataclasses import replace

from gaia_core.errors import InputError, Problem
from gaia_core.probe.suite.folder import Suite
from gaia_core.probe.suite.h5ad import sample_ids
from gaia_core.text import phrases


def expression_faults(suite: Suite) -> list[Problem]:
    """What would keep submitters from embedding a labelled sample: a file that cannot be read, or that lacks it."""
    problems = []
    for name, dataset in suite.datasets.items():
        if not dataset.has_expression:
            continue
        file = f"the expression file of {name}"
        try:
            present = set(sample_ids(dataset.path, dataset.sample_column))
        except InputError as error:
            problems += [replace(problem, file=file) for problem in error.problems]
            continue
        if absent := sorted(set(suite.labelled(name)) - present):
            problems.append(Problem(f"lacks these labelled samples: {phrases.listing(absent)}.", file))
    return problems
