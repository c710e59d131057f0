"""The part of a suite that submitters may have."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files import atomic, spreadsheet
from gaia_core.probe.suite import archives, yaml_file
from gaia_core.probe.suite.folder import Suite, read_datasets
from gaia_core.probe.suite.h5ad import read_h5ad, sample_ids, write_h5ad
from gaia_core.text import phrases


def export_public(folder: Path, output: Path) -> dict[str, int]:
    """Write `datasets.yaml`, the expression files and `samples.csv`. Returns each dataset's number of samples.

    Everything is written anew from what is known to be public, and nothing is copied. The task list stays behind,
    since it tells which disease each dataset is.
    """
    datasets, simulated = read_datasets(folder)
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(Problem("is in the way. Name a new or empty folder.", str(output)))
    entries, rows = [], []
    with atomic.atomic_path(output) as draft:
        for name, dataset in datasets.items():
            expression = read_h5ad(dataset.path)
            samples = list(dict.fromkeys(expression.samples.tolist()))
            if archives.mentioned(samples):
                raise InputError(f"The sample ids of {name} are accessions. `suite add` gives samples opaque ids.")
            path = f"{name}/expression.h5ad"
            write_h5ad(draft / path, expression, simulated=simulated)
            scale = {"input_normalization": dataset.normalization} if dataset.normalization else {}
            entries.append({"id": name, "modality": dataset.modality, "path": path, "n_samples": len(samples)} | scale)
            rows += [(name, sample) for sample in samples]
        yaml_file.write(draft / "datasets.yaml", ({"simulated": True} if simulated else {}) | {"datasets": entries})
        listed = pd.DataFrame(rows, columns=["dataset_id", "sample_id"])
        (draft / "samples.csv").write_bytes(spreadsheet.to_csv(listed))
    return listed.dataset_id.value_counts(sort=False).to_dict()


def expression_faults(suite: Suite) -> list[Problem]:
    """What would keep submitters from embedding a labelled sample: a file that cannot be read, or that lacks it."""
    problems = []
    for name, dataset in suite.datasets.items():
        file = f"the expression file of {name}"
        try:
            present = set(sample_ids(dataset.path))
        except InputError as error:
            problems += [replace(problem, file=file) for problem in error.problems]
            continue
        labelled = (task.labels.samples for task in suite.tasks.values() if task.labels and task.dataset_id == name)
        if absent := sorted(set().union(*labelled) - present):
            problems.append(Problem(f"lacks these labelled samples: {phrases.listing(absent)}.", file))
    return problems
