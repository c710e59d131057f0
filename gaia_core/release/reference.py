"""The manual's page of tables, from their declarations: `python -m gaia_core.release.reference > docs/tables.md`."""

from gaia_core.features import GAIA_TABLES, TABLES
from gaia_core.files.schema import Column, Kind
from gaia_core.release.declaring import MARKS
from gaia_core.release.writer import template
from gaia_core.text import phrases

_VALUES: dict[Kind, str] = {
    "list": "`;`-separated",
    "genes": "`;`-separated",
    "number": "number",
    "fraction": "0 to 1",
    "percent": "0 to 100",
    "count": "whole number",
    "flag": "yes or no",
}


def _row(column: Column) -> str:
    choices = phrases.listing((f"`{value}`" for value in dict.fromkeys(column.choices.values())), joiner="or")
    aliases = f" Also {phrases.listing(f'`{alias}`' for alias in column.aliases)}." if column.aliases else ""
    name = f"**`{column.name}`**" if column.required else f"`{column.name}`"
    return f"| {name} | {choices or _VALUES.get(column.kind, 'text')} | {column.help}{aliases} |"


def reference() -> str:
    """The manual's page on the tables, as Markdown."""
    lines = [
        "# Tables",
        "",
        f"The first {len(GAIA_TABLES)} have the file names of Gaia's benchmark package. The rest are our additions.",
        "**Bold** columns are required. [The release format](release-format.md) says how files are read.",
        "",
        *(f"- Any table may have `{mark.name}`. {mark.help}" for mark in MARKS),
    ]
    for table in TABLES.values():
        lines += ["", f"## {table.file}", "", f"{table.help} Key: `{', '.join(table.key)}`.", ""]
        lines += ["| Column | Values | Meaning |", "|---|---|---|", *(_row(c) for c in table.columns if c not in MARKS)]
    return "\n".join(lines)


def templates() -> dict[str, bytes]:
    """A template of each table, by file name."""
    return {table.file: template(table) for table in TABLES.values()}


if __name__ == "__main__":
    print(reference())
