"""Six made-up patients. The last has no region, and the first has one large region and one small."""

import numpy as np
import pandas as pd


def patients():
    return pd.DataFrame({"patient_id": [f"SIM-{n}" for n in range(1, 7)], "responded": [1, 1, 1, 0, 0, 0]})


def regions():
    rows = [("SIM-1", "S1", 1, 5.0), ("SIM-1", "S2", 1, 3.0), ("SIM-2", "S1", 2, 3.5), ("SIM-3", "S2", 2, 1.0)]
    rows += [("SIM-4", "S1", 3, 2.0), ("SIM-5", "S2", 3, 0.5)]
    return pd.DataFrame(rows, columns=["patient_id", "slide_id", "fov", "hypoxia"]).assign(surname="Fictional")


def cells():
    """The regions' shares of B cells are 0.1, 0.5, 0.4, 0.2, 0.1 and 0."""
    sizes, b_cells = (100, 10, 10, 10, 10, 10), (10, 5, 4, 2, 1, 0)
    rows = regions()[["slide_id", "fov"]].iloc[np.repeat(range(6), sizes)].reset_index(drop=True)
    types = [kind for size, b in zip(sizes, b_cells, strict=True) for kind in ["B cell"] * b + ["Tumour"] * (size - b)]
    return rows.assign(x=np.arange(len(rows)) * 1.5, y=np.arange(len(rows)) % 7, cell_type=types)
