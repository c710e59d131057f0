"""The least that a page like ours can be: navigation, one Plotly chart and one table, which follow a click."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st


def page() -> None:
    def clicked() -> None:
        for point in st.session_state["chart"]["selection"]["points"]:
            st.session_state["row"] = point["customdata"]

    rows = pd.DataFrame(np.random.default_rng(0).random((44, 2)), [f"row {n}" for n in range(44)], ["x", "y"])
    st.title("Floor")
    chosen = st.selectbox("Row", rows.index, key="row")
    sizes = np.where(rows.index == chosen, 18, 9)
    dots = go.Scatter(
        x=list(rows["x"]), y=list(rows["y"]), customdata=list(rows.index), mode="markers", marker_size=sizes
    )
    st.plotly_chart(go.Figure(dots), key="chart", on_select=clicked, selection_mode="points")
    st.dataframe(rows.assign(chosen=rows.index == chosen))


st.navigation([st.Page(page), st.Page(lambda: None, title="Other", url_path="other")]).run()
