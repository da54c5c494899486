"""`streamlit run app.py` starts gbviz."""

import streamlit as st

from gbviz.ui import server

app = st.App(server.page, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
