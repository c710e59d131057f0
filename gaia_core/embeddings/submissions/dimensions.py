"""Which columns of a submission are its dimensions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from gaia_core.embeddings.suite.annotations import is_annotation, may_count_rows
from gaia_core.errors import InputError, Problem
from gaia_core.files import matrix
from gaia_core.files.receipt import Receipt
from gaia_core.text import phrases


def dimension_columns(sheet: matrix.Sheet, ids: Sequence[int]) -> tuple[list[int], Receipt]:
    """The places of the dimensions, and the sheet's receipt with the columns that were left out.

    Beside dimensions that are numbered, such as e0 to e31, another column of numbers could be either, and is refused.
    """
    header, receipt = sheet.header, sheet.receipt
    others = [index for index in range(len(header)) if index not in ids]
    numbered = _in_a_series({index: header[index] for index in others if not is_annotation(header[index])})
    row_numbers, annotation, taken = [], [], []
    for index in others:
        name = header[index]
        if index in numbered:
            taken.append(index)
        elif index < min(ids) and may_count_rows(name):
            row_numbers.append(index)
        elif not name and not any(sheet.head(index)):
            continue
        elif not name or is_annotation(name) or matrix.is_text(sheet.head(index)):
            annotation.append(index)
        else:
            taken.append(index)

    names = [header[index] for index in taken]
    _check_names(names, [header[index] for index in sorted(numbered)], receipt)
    receipt = replace(receipt, other_columns=tuple(_shown(header, index) for index in (*row_numbers, *annotation)))
    receipt = receipt.detailing(f"{phrases.count(len(names), 'dimension')}, from {names[0]} to {names[-1]}.")
    if annotation:
        listed = phrases.listing(_shown(header, index) for index in annotation)
        receipt = receipt.noting(f"left out as ids, labels or annotation, which are no dimensions: {listed}.")
    return taken, receipt


def _in_a_series(names: dict[int, str]) -> set[int]:
    """The places of names that share a stem and count up from 0 or 1, perhaps with gaps."""
    stems: dict[str, dict[int, int]] = defaultdict(dict)
    for index, name in names.items():
        stem = name.rstrip("0123456789")
        if re.fullmatch(r"\d{1,9}", name[len(stem) :]):
            stems[stem][index] = int(name[len(stem) :])
    series = set()
    for members in stems.values():
        numbers = set(members.values())
        if len(numbers) > 1 and min(numbers) <= 1 and max(numbers) < 2 * len(numbers):
            series |= set(members)
    return series


def _check_names(names: list[str], series: list[str], receipt: Receipt) -> None:
    def refusal(message: str, columns: Sequence[str]) -> InputError:
        return InputError(Problem(message, receipt.place, receipt.header_line, name[:80]) for name in columns)

    if not names:
        raise refusal("has no named columns of numbers after dataset_id and sample_id.", [""])
    if len(names) / 2 < len(series) < len(names):
        message = (
            f"could be one more dimension beside {series[0]} to {series[-1]}, or an annotation. "
            "Number it like them if it is a dimension, and else remove it."
        )
        numbered = set(series)
        raise refusal(message, [name for name in names if name not in numbered])


def _shown(header: list[str], index: int) -> str:
    return header[index][:40] or f"the unnamed column {index + 1}"
