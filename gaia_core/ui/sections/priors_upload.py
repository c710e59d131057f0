"""A visitor's own prior file on the priors page. It is held for that visitor alone, one file at a time."""

import math

import pandas as pd
import streamlit as st

from gaia_core.charts import priors as charts
from gaia_core.errors import InputError
from gaia_core.files.formats import MAX_ROWS
from gaia_core.files.source import MAX_BYTES, MB, Source
from gaia_core.models.priors import summary
from gaia_core.models.priors.summary import Prior, PriorFile
from gaia_core.models.priors.table import read_priors
from gaia_core.release.tables.patients import MODULES
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables

_HELD = "prior_file"  # a Source not yet read, a PriorFile, or why it could not be read
_CHOICES = ("drug", "dose", "module", "gene")


def _uploaded() -> None:
    upload = st.session_state["prior_upload"]
    st.session_state[_HELD] = Source(upload.name, upload.getvalue()) if upload else None
    params.put(prior=None, **dict.fromkeys(_CHOICES))


def _try_simulated() -> None:
    params.put(prior="simulated", **dict.fromkeys(_CHOICES))


def _held() -> PriorFile | None:
    """Read once, and kept past a visit to another page, which empties the upload box."""
    if isinstance(source := st.session_state.get(_HELD), Source):
        with st.spinner("Reading the file"):
            try:
                st.session_state[_HELD] = summary.arrange(read_priors(source), source.name)
            except InputError as error:
                st.session_state[_HELD] = str(error)
    if isinstance(held := st.session_state.get(_HELD), str):
        show.alert(held, "error")
    return held if isinstance(held, PriorFile) else None


def own_prior(view: View) -> None:
    """The upload box, and the file that is in it or a simulated one."""
    label = f"A file with the columns drug, gene and delta, of up to {MAX_ROWS:,} rows"
    st.file_uploader(label, key="prior_upload", on_change=_uploaded, max_upload_size=MAX_BYTES // MB)
    params.unknown("prior", {params.get("prior")} - {"", "simulated"})
    file = view.get(summary.simulated_file) if params.get("prior") == "simulated" else _held()
    if file:
        _show_file(view, file)
        return
    if params.get("drug"):
        show.alert("This link is to a drug in an uploaded file. Upload the file again to see it.")
    st.button("Try a simulated prior", icon=":material/science:", on_click=_try_simulated)


@st.fragment
def _show_file(view: View, file: PriorFile) -> None:
    """A fragment, so that choosing a drug redraws nothing else."""
    modules, mark = view.get(summary.module_genes), "simulated" if file.simulated else ""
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
        page.gap("priors", f"This release has no gene lists in {MODULES.file}.", prior="simulated")
        return
    means = prior.module_means(modules)
    show.facts(
        ["Module", "Mean shift", "Genes found"],
        (
            (module, phrases.number(mean, sign=True), f"{found} of {listed}" + _absent(absent))
            for module, mean, found, listed, absent in means.head(tables.MOST_ROWS).itertuples(index=False)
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
