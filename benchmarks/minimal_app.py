"""The yardstick for the app's speed: a slider that redraws four Plotly charts."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

knots = st.sidebar.slider("Knots", 0, 100, 20)
rng = np.random.default_rng(knots)
for k, column in enumerate([*st.columns(2), *st.columns(2)]):
    points = go.Scatter(x=rng.random(1000), y=rng.random(1000), mode="markers")
    column.plotly_chart(go.Figure(points, {"title": f"Knots {knots}", "height": 380}), key=f"chart-{k}")
