"""Whatever is pressed, typed or uploaded, the page shows a view or a message."""

import io
import json
import os
import random
import re
import zipfile
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import pytest
import streamlit as st

import gbviz
from gbviz.examples.samples import SAMPLES
from gbviz.examples.toys import TOYS
from gbviz.modelling import saved_work
from gbviz.modelling.spec import File, Setup, Spec
from gbviz.ui.link import from_link, to_link
from gbviz.ui.place import VIEWS
from tests.fuzzing import seeds, with_junk
from tests.ui.app import dashboards_of, start, state_of, text_of, upload

RNG = np.random.default_rng(0)
X = RNG.normal(size=40)
AWKWARD = {
    "empty": b"",
    "header only": b"a,b\n",
    "one column": b"a\n1\n2\n3\n",
    "two rows": b"a,b\n1,2\n3,5\n",
    "no usable column": b"id,same,y\n" + b"".join(b"r%d,1,%d.5\n" % (k, k % 7) for k in range(20)),
} | {
    name: pd.DataFrame(columns).to_csv(index=False).encode()
    for name, columns in {
        "ten rows": {"a": X[:10], "b": list("xy" * 5), "y": X[10:20]},
        "huge values": {"a": np.append(X[1:], 1e12), "b": 1.7e9 + X, "y": np.append(1e12, X[1:])},
        "gaps": {
            "a": np.where(X > 1, 3, np.nan),
            "d": pd.date_range("2020", periods=40).where(X < 1),
            "y": X > 0,
        },
        "one of a class": {"a": X, "b": ["k"] * 39 + [None], "y": ["no"] * 39 + ["yes"]},
        "shops": {
            "Month": pd.date_range("2020", periods=20, freq="MS").repeat(2),
            "Shop": ["A", "B"] * 20,
            "Sales": [f"${x:.2f}" for x in np.exp(X + np.arange(40) % 2 * 3)],
        },
        "wide": {f"c{k}": RNG.normal(size=8) for k in range(30)},
    }.items()
}


MOVES = ("view", "part", "round", "selectbox", "slider", "button", "features", "type", "file", "download")


@pytest.fixture
def offered(monkeypatch):
    """The page's downloads, by file name. They are made only when asked for."""
    downloads = {}
    monkeypatch.setattr(
        st, "download_button", lambda _, data, name, *__, **___: downloads.update({name: data})
    )
    return downloads


def act(app, rng, offered):
    state = app.session_state["state"]
    move = rng.choice([*MOVES, "view", "part", "selectbox"])
    if move == "view":
        app.button_group(key=app.button_group[0].key).set_value(rng.choice(VIEWS))
    elif move == "part":
        group = rng.choice([group for group in app.button_group if not group.disabled])
        group.set_value(rng.choice(group.options))
    elif move == "round":
        state.place.round = state.place.result_round = rng.choice([0, 1, 7, 10_000])
    elif move == "selectbox":
        box = rng.choice(
            [box for box in app.selectbox if not box.disabled and box.label != "Table"] or app.selectbox
        )
        box.set_value(rng.choice(box.options[:12]))
    elif move == "slider" and (sliders := [*app.slider, *app.select_slider]):
        slider = rng.choice(sliders)
        slider.set_value(
            rng.choice(
                getattr(slider, "options", None) or [int(slider.min), int(slider.min) + 2, int(slider.max)]
            )
        )
    elif move == "button":
        rng.choice([button for button in app.button if not button.disabled]).click()
    elif move == "features" and app.multiselect:
        options = app.multiselect[0].options
        app.multiselect[0].set_value(rng.sample(options, min(rng.choice([0, 1, 2, 2, 5]), len(options))))
    elif move == "file" and rng.random() < 0.3:
        upload(app, rng.choice(list(AWKWARD.values())))
    elif move == "type":
        for field in rng.sample(list(app.main.text_input), min(len(app.main.text_input), 1)):
            field.set_value(rng.choice(["", "1", "2-4", "2024-02-30", "<b>", "(["]))
        for field in rng.sample(list(app.main.number_input), min(len(app.main.number_input), 1)):
            field.set_value(rng.choice([field.min, field.max]))
        for toggle in app.main.toggle:
            toggle.set_value(True)
    elif move == "download":
        download_and_hand_back(app, rng, offered)


def download_and_hand_back(app, rng, offered):
    """Saved work is reopened, and Predict gets a model, its own download or some other table."""
    state, files = state_of(app), {}
    for view in (rng.choice(["Predict", "Share"]), "Predict"):
        files |= {name: build() for name, build in offered.items()}
        offered.clear()
        state.place.view = view
        app.run()
    page = files.get("summary.html", b"").partition(b"<body>")[2].partition(b"<script")[0]
    assert not re.search(rb"\b(nan|NaN|inf)\b", page)
    name = rng.choice([*files, "rows.csv"])
    data = files.get(name, rng.choice([state.setup.file.data, *AWKWARD.values()]))
    data = data.encode() if isinstance(data, str) else data
    if name.endswith(saved_work.SUFFIX):
        saved, state = saved_work.from_bytes(data), state_of(upload(app, data, name))
        assert (state.setup, state.pins, state.refusal) == (saved.setup, saved.pins, None)
    elif boxes := app.main.file_uploader:
        boxes[name == "model.json"].set_value((name, data, "text/csv"))


def check(app, caplog):
    state = state_of(app)
    state.set(rounds=min(state.spec.settings["rounds"], 30))
    assert not app.run().exception
    assert not [record for record in caplog.records if record.name == "gbviz"], caplog.text
    dashboards = dashboards_of(app)
    assert not re.search(r"\b(nan|NaN|inf)\b", text_of(app) + json.dumps(dashboards))
    assert dashboards or "gb-problem" in text_of(app) or state.place.view == "Data"


@pytest.mark.parametrize("source", [*SAMPLES, *TOYS, *AWKWARD])
def test_a_random_walk_never_breaks_the_page(source, caplog, offered):
    rng = random.Random(source + os.environ.get("WALK_SEED", ""))
    app = upload(start(sample="wave"), AWKWARD[source]) if source in AWKWARD else start(sample=source)
    for _ in range(int(os.environ.get("WALK_STEPS", 20))):
        act(app, rng, offered)
        offered.clear()
        check(app, caplog)
        if (state := state_of(app)).setup.file.example:
            assert from_link(parse_qs(to_link(state), keep_blank_values=True)).setup == state.setup


def test_saved_work_with_junk_in_it_opens_or_is_refused(caplog):
    formats = {"b": gbviz.ColumnFormat("category", merged=[("x", "z")]), "a": gbviz.ColumnFormat(missing=[9])}
    reading = {"header_row": 1, "leave_out": [3], "separator": ",", "encoding": "utf-8", "formats": formats}
    spec = Spec(
        reading, "y", None, ("a", "b"), monotone={"a": "up"}, pairs=(("a", "b"),), settings={"rounds": 5}
    )
    setup, app, refused = Setup(File("t.csv", AWKWARD["ten rows"]), spec), start(sample="wave"), []
    for seed in seeds(20):
        rng = random.Random(seed)
        place = {"view": rng.choice(VIEWS), "round": 2, "picks": {"fit": "a"}, "effect": "a", "title": "T"}
        old = zipfile.ZipFile(io.BytesIO(saved_work.to_bytes(saved_work.Work(setup, (setup,), place))))
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
            new.writestr(saved_work.INDEX, with_junk(old.read(saved_work.INDEX), rng))
            new.writestr("tables/0", setup.file.data)
        check(upload(app, buffer.getvalue(), "t.gbviz"), caplog)
        refused.append("was not opened" in text_of(app))
    assert any(refused) and not all(refused)
