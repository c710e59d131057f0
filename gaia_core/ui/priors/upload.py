"""A visitor's own prior file on the priors page."""

import math
from dataclasses import dataclass, replace
from itertools import chain

import pandas as pd
import streamlit as st

from gaia_core.files.formats import MAX_ROWS
from gaia_core.files.reader import read_table
from gaia_core.files.receipt import Receipt
from gaia_core.files.source import Source
from gaia_core.priors import charts, summary
from gaia_core.priors.summary import Prior, PriorFile
from gaia_core.priors.table import PRIOR, complete
from gaia_core.text import phrases
from gaia_core.tissue.modules import module_genes
from gaia_core.tissue.tables import MODULES
from gaia_core.ui import page
from gaia_core.ui.state import uploads
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, reading, show, tables

SIMULATED = "simulated"
_CHOICES = ("drug", "dose", "module", "gene")


@dataclass(frozen=True)
class _Kept:
    file: PriorFile
    receipts: tuple[Receipt, ...]


def _show(prior: str) -> None:
    params.put(prior=prior, **dict.fromkeys(_CHOICES))


def _keep(source: Source) -> None:
    rows = complete(data := read_table(source, PRIOR))
    kept = _Kept(summary.arrange(rows, source.name), data.receipts)
    _show(uploads.keep(source.name, int(rows.memory_usage(deep=True).sum()), kept))


def _chosen() -> PriorFile | None:
    """The one of this browser's prior files that the URL names, or else the latest, under its receipt."""
    files = {key: item.name for key, item in uploads.mine().items() if isinstance(item.value, _Kept)}
    asked = params.get("prior")
    if asked.startswith(uploads.PREFIX) and asked not in files:
        show.alert(f"This link is to an uploaded file. {uploads.GONE} Upload the file again to see it.")
        return None
    if not files:
        params.unknown("prior", [] if asked in ("", SIMULATED) else [asked])
        return None
    options = files | {SIMULATED: "A simulated prior"}
    key = params.select("File", "prior", options, list(files)[-1], clears=_CHOICES) or ""
    if not isinstance(kept := uploads.shelf.open(uploads.owner(), key), _Kept):
        return None
    reading.receipts(kept.receipts)
    return replace(kept.file, name=files[key])


def own_prior(view: View) -> None:
    """The upload box, and one of this browser's files or a simulated one."""
    label = f"A file with the columns drug, gene and delta, of up to {MAX_ROWS:,} rows"
    reading.one_file(label, "prior_upload", _keep)
    file = _chosen()
    if params.get("prior") == SIMULATED:
        file = view.memo(summary.simulated_file, tuple(chain(*view.get(module_genes).values())))
    if params.get("prior"):
        page.scroll_here_on_load()
    if file:
        _show_file(view, file)
        return
    if params.get("drug") and not params.get("prior"):
        show.alert("This link is to a drug in an uploaded file. Upload the file again to see it.")
    st.button("Try a simulated prior", icon=":material/science:", on_click=_show, args=(SIMULATED,))


@st.fragment
def _show_file(view: View, file: PriorFile) -> None:
    """A fragment, so that choosing a drug redraws nothing else."""
    modules, mark = view.get(module_genes), "simulated" if file.simulated else ""
    if file.simulated:
        show.alert("Simulated prior: its drugs and shifts are made up.", "warning")
    with st.container(horizontal=True):
        drug = params.select("Drug", "drug", list(file.priors), next(iter(file.priors)), clears=["dose"]) or ""
        doses = {dose: dose or phrases.MISSING for dose in file.priors[drug]}
        dose = params.select("Dose", "dose", doses, next(iter(doses))) if any(doses) else ""
        module = params.select("Module", "module", list(modules), placeholder="All genes") if modules else None
        text = params.text("Gene", "gene", placeholder="Part of a name")
    prior = file.priors[drug][dose or ""]
    _headline(prior, file.name)
    genes = prior.genes(modules[module] if module else None, text)
    left, right = st.columns([10, 10], gap="medium")
    with left:
        _genes(genes, prior, mark)
    with right:
        _module_means(view, prior, modules, mark)


def _genes(genes: pd.DataFrame, prior: Prior, mark: str) -> None:
    kind = params.segments("Genes", "view", {"top": "Top genes", "all": "All genes"}, label_visibility="collapsed")
    show.note(f"A subset: {len(genes):,} of {len(prior.rows):,} genes." if len(genes) < len(prior.rows) else "")
    if genes.empty:
        show.say("No gene of this prior matches.")
    elif kind == "all":
        tables.table(genes, "prior_genes", mark, columns=["gene", "delta"], titles={"gene": "Gene", "delta": "Shift"})
    elif len(top := summary.top_genes(genes)):
        plots.plot(charts.top_genes(top, prior.scale, mark), "top_genes", "The largest rises and falls")
    else:
        show.say("None of these genes is shifted.")


def _headline(prior: Prior, name: str) -> None:
    (up, down), lines, cells = prior.moved, prior.fact("cell_lines"), prior.fact("cells")
    treated = "" if math.isnan(cells) else phrases.count(cells, "treated cell")
    show.figures(
        ("Genes", f"{len(prior.rows):,}", f"{up:,} up, {down:,} down"),
        ("Largest shift", phrases.number(prior.fact("delta"), sign=True), prior.rows["gene"].iloc[0]),
        *([] if math.isnan(lines) else [("Cell lines", phrases.number(lines, 0), treated)]),
    )
    scale = f"It can be added only to values on its scale, {prior.scale}."
    show.note(
        f"From {name}.",
        scale if prior.scale else "The file records no scale, and a prior can be added only to values on its own.",
        "Genes are ranked by the size of their shift, which is no test of significance.",
    )


def _module_means(view: View, prior: Prior, modules: dict[str, list[str]], mark: str) -> None:
    show.heading("Module means", 3)
    if not modules:
        page.gap("priors", f"This release has no gene lists in {MODULES.file}.", MODULES, prior=params.get("prior"))
        return
    means = prior.module_means(modules)
    show.facts(
        ["Module", "Mean shift", "Genes found"],
        (
            (module, phrases.number(mean, sign=True), f"{present} of {listed}" + _absent(absent))
            for module, mean, present, listed, absent in means.head(tables.MOST_ROWS).itertuples(index=False)
        ),
    )
    show.note(
        f"The gene lists come from the release “{view.release.name}”.",
        view.release.note(MODULES),
        "Your prior is not marked as simulated, but these lists are." if view.release.simulated and not mark else "",
        "No gene matches: modules list gene symbols, not Ensembl ids." if not means["genes_found"].any() else "",
        "A mean is a shift in expression, not a module's support for response.",
    )
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        named = means.assign(**prior.rows[["drug", "dose", "scale"]].iloc[0].to_dict())
        tables.download(named, "prior_module_means", "simulated" if mark or view.release.simulated else "")
        page.link("modules", "See the modules", icon="genetics")


def _absent(genes: str) -> str:
    return f"; lacks {phrases.listing(genes.split(';'), 2)}" if genes else ""
