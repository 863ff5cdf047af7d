"""The baseline for a step: the same four panels from stock Streamlit elements, with no learning."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

st.set_page_config(layout="wide")
step = st.session_state["step"] = st.session_state.get("step", 0) + st.button("Next", shortcut="Right")
rng = np.random.default_rng(step)
left, right = st.columns(2)
edges = "".join(f"{(node - 1) // 2} -> {node};" for node in range(1, 30))
left.graphviz_chart(f'digraph {{ {step % 30} [label="step {step}" style=filled] {edges} }}', height=400)
right.dataframe(pd.DataFrame(rng.random((10, 5))))
left.plotly_chart(go.Figure(go.Scatter(y=rng.random(20)), {"title": f"cuts {step}"}), height=350)
link = {"source": [0, 0, 0, 1, 1, 1], "target": [2, 3, 4] * 2, "value": rng.random(6)}
right.plotly_chart(go.Figure(go.Sankey(link=link), {"title": f"flow {step}"}), height=350)
