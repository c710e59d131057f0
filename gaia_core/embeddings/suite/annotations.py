"""Names of rows and columns that sit among genes or dimensions, and are neither."""

import re

from gaia_core.files.margins import is_summary
from gaia_core.files.schema import fold

_ROW_NUMBERS = r"unnamed_\d+(_\d+)*|index|level_\d|row_?(id|names?|n|nr|no|number)"
_IDS = r"(sample|subject|patient|donor|participant|case|dataset|pair|cell)_?(ids?|name)?|barcode|id"
_OUTCOMES = (
    r"labels?|class|target|outcome|(best_|overall_|clinical_)*response(_label)?|responder|recist|remission|status"
    r"|(os|pfs|dfs|rfs)(_(days|months|time|status|event))?|survival(_time)?|event|y_(true|pred)|prediction"
)
_DESIGN = (
    r"split|fold(_?\d+)?|group|cohort|study|site|batch|plate|visit|week|day|time_?point|treatment|dose|condition"
    r"|age(_(years|at_\w+))?|sex|gender|race|bmi|weight|stage|grade|ecog|diagnosis|disease|tissue|subtype|phenotype"
)
_QUALITY = (
    r"lib(rary)?_?size|size_?factors?|rin|(total|n)_(counts|reads|umis?|genes|cells)(_\w+)?|n(count|feature)_\w+"
    r"|(pct|percent)_(counts_)?(mt|mito|ribo)|(row|col)_?(sums?|means?)"
)
# What HTSeq and STAR count besides genes.
_UNASSIGNED = (
    r"no_feature|ambiguous|too_low_aqual|not_aligned|alignment_not_unique|n_(unmapped|multimapping|nofeature|ambiguous)"
)
_ANNOTATION = re.compile("|".join((_ROW_NUMBERS, _IDS, _OUTCOMES, _DESIGN, _QUALITY, _UNASSIGNED)))


def is_annotation(name: str) -> bool:
    """Whether a name is that of an id, an outcome, a clinical or technical fact, or a summary.

    >>> [is_annotation(name) for name in ("Unnamed: 0", "Age", "__no_feature", "Total", "AGER", "MAX")]
    [True, True, True, True, False, False]
    """
    return bool(_ANNOTATION.fullmatch(fold(name))) or is_summary(name)


def may_count_rows(name: str) -> bool:
    """Whether a first column of this name could hold row numbers, as pandas, R and spreadsheets head them."""
    return bool(re.fullmatch(rf"|1|x(_\d)?|row|n|nr|no|{_ROW_NUMBERS}", fold(name)))
