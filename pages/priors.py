"""What a drug prior is, and what the reader's own looks like."""

import streamlit as st

from gaia_core.ui import page
from gaia_core.ui.priors.example import worked_example
from gaia_core.ui.priors.upload import own_prior
from gaia_core.ui.widgets import show

view = page.start("Drug priors")
show.lead(
    "A drug prior is one number for each gene: how far the drug moved that gene in cell lines. "
    "A tissue model adds it to chosen cells, then runs forward."
)
show.note("Gaia's own priors and its rollout are not public, so nothing on this page reproduces them.")

show.heading("One gene, step by step")
show.say("These are made-up mean log expressions of treated cells and of vehicle (control) cells. Change any of them.")
worked_example()
with st.expander("Method"):
    show.formula("prior = mean over lines of (mean over the line's plates of (treated mean − vehicle mean))")
    show.bullets(
        [
            "Treated cells are compared only with vehicle cells of the same line on the same plate.",
            "Every line counts the same, however many plates or cells it has.",
            "The shift is added, so it holds only on the scale that it was measured on. Gaia does not state its "
            "scale. Ours is log(1 + counts per 10,000) unless you choose another.",
            "It says how expression moved in culture. It is not a fold change, and says nothing of who responds.",
        ]
    )

with page.pane("prior"):
    show.heading("Your prior")
    show.say("Build one from .h5ad files of treated and vehicle cells, then open it here.")
    st.code("gaia-explorer prior cells.h5ad --output priors.csv", language=None, wrap_lines=True)
    own_prior(view)
page.link("compare", "Compare your model's predictions with Gaia's", icon="compare_arrows")
