"""CosMx FOV position files as rows of `slide_fov_positions`."""

import re
from dataclasses import replace

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.reader import TableData, read_frame
from gaia_core.text import phrases
from gaia_core.tissue.tables import AXES, FOV_POSITIONS


def as_positions(data: TableData, stem: str) -> TableData:
    """Name each slide, since FOV numbers repeat between slides and every run numbers its slides from 1.

    A file of one slide is named as the instrument names it, `<slide>_fov_positions_file`. Otherwise the tissue name
    serves, and failing that the slide number. The names not used are kept, so a sample sheet may use any of them.
    """
    frame, file = data.frame, data.places["file"].iloc[0]
    x, y = (next(name for name in names if name in data.headers) for names in AXES.values())
    if (unit := x.partition("_")[2]) != y.partition("_")[2]:
        raise InputError(Problem(f"is not in the unit of {data.headers[x]}.", file, column=data.headers[y]))
    number, tissue = (frame.get(name, pd.Series("", frame.index)) for name in ("slide", "run_tissue_name"))
    prefix = re.sub(r"[_\- ]*fov[_\- ]*positions?([_\- ]*file)?$", "", stem, flags=re.IGNORECASE)
    slides = list(dict.fromkeys(zip(number, tissue, strict=True)))
    tissues = [name for _, name in slides]
    names = {}
    for slide in slides:
        unique_tissue = slide[1] if tissues.count(slide[1]) == 1 else ""
        options = [prefix if len(slides) == 1 else "", unique_tissue, slide[0]]
        names[slide] = [name for name in dict.fromkeys(options) if name] or [stem]
    chosen = [names[slide] for slide in zip(number, tissue, strict=True)]
    positions = pd.DataFrame(
        {
            "slide_id": [options[0] for options in chosen],
            "fov": frame["fov"],
            "x": frame[x],
            "y": frame[y],
            "unit": unit,
            "other_names": [";".join(options[1:]) for options in chosen],
            **frame.filter(["simulated"]),
        }
    )
    receipt = data.receipt.detailing(f"slide ids: {phrases.listing(positions['slide_id'].unique())}.")
    return replace(read_frame(positions, FOV_POSITIONS, file), places=data.places, receipts=(receipt,))
