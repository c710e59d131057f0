"""The manual's page of tables, from their declarations: `python -m gaia_core.release.reference > docs/tables.md`."""

from itertools import groupby

from gaia_core.features import GAIA_TABLES, TABLES
from gaia_core.files.schema import Column, Kind
from gaia_core.release.declaring import MARKS
from gaia_core.release.writer import template
from gaia_core.text import phrases

_VALUES: dict[Kind, str] = {
    "list": "list",
    "genes": "list",
    "fraction": "0–1",
    "percent": "0–100",
    "flag": "yes/no",
}


def _name(column: Column) -> str:
    return f"**`{column.name}`**" if column.required else f"`{column.name}`"


def _line(columns: list[Column]) -> str:
    """Columns that mean the same kind of thing share a line."""
    column = columns[0]
    choices = phrases.listing((f"`{value}`" for value in dict.fromkeys(column.choices.values())), joiner="or")
    values = choices or _VALUES.get(column.kind)
    aliases = f" Also {', '.join(f'`{alias}`' for alias in column.aliases)}." if column.aliases else ""
    return f"- {', '.join(map(_name, columns))}{f' ({values})' if values else ''}: {column.help}{aliases}"


def reference() -> str:
    """The manual's page on the tables, as Markdown. A column is explained where it first occurs."""
    lines = [
        "# Tables",
        "",
        "To make [a release](release-format.md) by hand, name its files and columns as below. `/data` has templates.",
        "Semicolons separate a list.",
        f"**Bold** columns are required. The first {len(GAIA_TABLES)} tables are named as in Gaia's package.",
        "Any table may have:",
        "",
        *(_line([mark]) for mark in MARKS),
    ]
    explained: set[tuple[str, str]] = set()
    for table in TABLES.values():
        columns = [column for column in table.columns if column not in MARKS]
        known = ", ".join(_name(column) for column in columns if (column.name, column.help) in explained)
        facts = [
            table.help,
            f"Key: `{', '.join(table.key)}`." if table.key else "",
            f"As above: {known}." if known else "",
        ]
        lines += ["", f"## {table.file}", "", " ".join(filter(None, facts)), ""]
        new = [column for column in columns if (column.name, column.help) not in explained]
        lines += [_line(list(alike)) for _, alike in groupby(new, lambda column: (column.help, column.aliases))]
        explained |= {(column.name, column.help) for column in new}
    return "\n".join(lines)


def templates() -> dict[str, bytes]:
    """A template of each table, by file name."""
    return {table.file: template(table) for table in TABLES.values()}


if __name__ == "__main__":
    print(reference())
