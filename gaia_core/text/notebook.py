"""A result as a notebook shows it."""

from collections.abc import Iterable

import pandas as pd
from markupsafe import Markup

from gaia_core.text import phrases


def result_html(headline: str, table: pd.DataFrame, notes: Iterable[object] = ()) -> str:
    """A headline, a DataFrame and notes. All of it is escaped, and a long table shows its ends."""
    with pd.option_context("display.max_colwidth", None):
        shown = Markup(
            table.to_html(border=0, index=False, na_rep="", max_rows=40, max_cols=14, float_format=phrases.precise)
        )
    small = Markup("").join(Markup("<p><small>{}</small></p>").format(note) for note in notes if note)
    return str(Markup("<p><b>{}</b></p>{}{}").format(headline, shown, small))
