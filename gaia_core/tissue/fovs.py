"""Lists of fields of view, such as `1-4;9`."""

import re

from gaia_core.files.cells import not_a_date

HIGHEST = 9999  # a slide has at most a few thousand; a five-digit number is a spreadsheet's serial date


def fov_ranges(text: str) -> list[tuple[int, int]]:
    """The inclusive ranges in a list, sorted and merged. Raises ValueError with the cause if it is not a list."""
    ranges: list[tuple[int, int]] = []
    for part in re.sub(r"\s*[-–]\s*", "-", text).replace(",", " ").replace(";", " ").split():
        match = re.fullmatch(r"(\d{1,9})(?:\.0)?(?:-(\d{1,9}))?", part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise ValueError(f"{text[:40]} is not a list of FOVs such as 1-4;9.")
        ranges.append((int(match[1]), int(match[2] or match[1])))
        if ranges[-1][1] > HIGHEST:
            raise ValueError(f"{part} is too high for a FOV. A spreadsheet may have turned a range into a date.")
    merged: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        else:
            merged.append((first, last))
    return merged


def fov_numbers(text: str) -> list[int]:
    """Every FOV in a list."""
    return [fov for first, last in fov_ranges(text) for fov in range(first, last + 1)]


def fov_text(ranges: list[tuple[int, int]]) -> str:
    """Ranges as a list."""
    return ";".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges)


def normalise_fovs(text: str) -> str:
    """A list in its one spelling: "9, 1 - 4" is "1-4;9"."""
    return fov_text(fov_ranges(not_a_date(text, "FOV list")))
