"""Drives the page without a browser, through Streamlit's test runner."""

import json
import struct

from streamlit.testing.v1 import AppTest

from gbviz.ui import parcels


def start(**query):
    app = AppTest.from_string("from gbviz.ui.page import draw; draw()", default_timeout=120)
    app.query_params.update({"rounds": "30"} | query)
    return app.run()


def state_of(app):
    return app.session_state["state"]


def in_view(app, view):
    state_of(app).place.view = view
    return app.run()


def upload(app, data, name="table.csv"):
    return app.sidebar.file_uploader[0].set_value((name, data, "text/csv")).run()


def box(app, label):
    return next(box for box in app.selectbox if box.label == label)


def choose(app, label, option):
    chooser = box(app, label)
    return chooser.set_value(next(text for text in chooser.options if text.startswith(option))).run()


def button(app, label):
    return next(button for button in app.button if button.label == label)


def text_of(app):
    return "\n".join(element.proto.body for element in app.get("html") if "<style>" not in element.proto.body)


def _header(data):
    return json.loads(data[4 : 4 + struct.unpack_from("<I", data)[0]])


def dashboards_of(app):
    """The JSON header of every part of every dashboard on the page."""
    messages = filter(None, (element.proto.bytes for element in app.get("bidi_component")))
    return [
        _header(parcels._held[one["id"]].content) for data in messages for one in _header(data)["parcels"]
    ]
