"""Names of rows and columns that sit among genes or dimensions, and are neither."""

import re
from collections import Counter
from collections.abc import Sequence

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
_CLINICAL_WORDS = re.compile(
    r"os|pfs|dfs|rfs|efs|dss|ttp|ttf|orr|bor|dcb|dcr|pcr|sld|pchg|mrd|tmb|surv[a-z]*|respon[a-z]*|outcome|recist|benefit"
    r"|progress[a-z]*|relapse|recurrence|remission|death|dead|alive|vital|cens[a-z]*|event|status|follow[a-z]*|label"
    r"|tumou?r|change|shrink[a-z]*|reduction|score|time|days?|weeks?|mos?|months?|years?|yrs?|age|sex|stage|grade|arm"
)
_MOST_UNUSUAL = 20  # names in words; more are the matrix's own style, as a fly's genes are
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


def named_unlike_genes(names: Sequence[str]) -> list[str]:
    """The names that have a clinical word, or are in words while nearly all the others are symbols.

    >>> named_unlike_genes(["TP53", "OS9", "C1orf112", "Y_RNA", "hsa-mir-21", "mt-Co1", "PFS_MO", "waterfall"])
    ['PFS_MO', 'waterfall']
    """
    words = {name: _words(name) for name in names}
    in_words = {name for name, parts in words.items() if _is_in_words(parts)}
    if len(in_words) > min(_MOST_UNUSUAL, len(names) / 3):
        in_words = set()
    prefixes = Counter(parts[0] for parts in words.values() if parts)  # such as HALLMARK

    def is_clinical(parts: list[str]) -> bool:
        has_word = any(_CLINICAL_WORDS.fullmatch(part.lower()) for part in parts)
        return has_word and prefixes[parts[0]] <= len(names) / 2

    return [name for name, parts in words.items() if name in in_words or is_clinical(parts)]


def in_a_series(names: Sequence[str]) -> set[str]:
    """The names that differ from most of the others only in a closing number, as Ensembl ids do."""
    stems = {name: stem for name in names if (stem := name.rstrip("0123456789.")) != name}
    sizes = Counter(stems.values())
    return {name for name, stem in stems.items() if sizes[stem] > len(names) / 2}


def _words(name: str) -> list[str]:
    return re.findall(r"[^\s_.()%]+", re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})", " ", name))


def _is_in_words(parts: list[str]) -> bool:
    spelt = [part for part in parts if part.isalpha() and len(part) > 2]
    return any(map(str.islower, spelt)) or sum(map(str.istitle, spelt)) > 1
