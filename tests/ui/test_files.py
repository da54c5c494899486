"""What a new file keeps of the visitor's choices, and what it must not."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from gbviz.examples.lessons import LESSONS
from gbviz.modelling import saved_work
from gbviz.modelling.spec import Spec
from gbviz.ui.state import State
from tests.ui.app import box, button, choose, dashboards_of, start, state_of, text_of, upload


def sales(seed=0, encoding="utf-8", **names):
    rng = np.random.default_rng(seed)
    columns = {"Région": rng.choice(["N", "S"], 40), "Rooms": rng.integers(1, 5, 40), "Area": rng.random(40)}
    table = pd.DataFrame(columns | {"Sold": rng.integers(0, 2, 40), "Level": rng.integers(1, 6, 40)})
    return table.rename(columns=names).to_csv(index=False).encode(encoding)


def with_choices(data):
    app = upload(start(view="Data"), data)
    for label, option in (
        ("Target", "Area"),
        ("Type of column 2", "Category"),
        ("Role of column 4", "Left out"),
        ("Loss", "Absolute"),
    ):
        choose(app, label, option)
    return app


def choices_in(app):
    return [box(app, label).value[:4] for label in ("Target", "Type of column 2", "Role of column 4", "Loss")]


KEPT = ["Area", "Cate", "Left", "Abso"]


def test_a_replacement_with_the_same_columns_keeps_the_choices():
    app = upload(with_choices(sales()), sales(1), "april.csv")
    assert (choices_in(app), state_of(app).setup.file.data) == (KEPT, sales(1))


def test_another_table_starts_afresh_and_the_last_one_can_be_reopened():
    app = with_choices(sales())
    state = state_of(app)
    state.set(rounds=0)
    state.place.round = 77
    upload(app, sales(Area="Size"), "other.csv")
    assert (state.spec, state.place.round) == (Spec(), 0)
    choose(app, "Table", "Penguins")
    assert choices_in(choose(app, "Table", "Yours: table.csv")) == KEPT


@pytest.mark.parametrize(
    ("data", "reason"),
    [(b"%PDF-1.7 ...", "a PDF"), (b"", "empty"), (b"a\n1\n2\n3\n", "one column"), (b"Dear Sir\nHello\n", "")],
)
def test_a_file_that_cannot_be_used_changes_nothing(data, reason):
    app = with_choices(sales())
    text = text_of(upload(app, data, "wrong.txt"))
    assert "wrong.txt was not opened" in text and reason in text
    assert (choices_in(app), state_of(app).setup.file.name) == (KEPT, "table.csv")


def test_a_refused_text_file_can_be_opened_to_choose_how_it_is_read():
    app = button(upload(start(), b"a\n1\n2\n3\n"), "Choose how to read it").click().run()
    assert box(app, "Separator").value.startswith("Automatic")


def test_another_encoding_keeps_the_choices_though_it_renames_columns():
    app = choose(with_choices(sales(encoding="cp1252")), "Encoding", "Cyrillic")
    assert choices_in(app) == KEPT
    assert state_of(app).spec.features == ("Rйgion", "Rooms", "Level", "Area")


def test_the_guessed_target_stays_when_its_type_changes():
    app = upload(start(view="Data"), sales())
    target = box(app, "Target").value
    position = box(app, "Target").options.index(target) + 1
    assert box(choose(app, f"Type of column {position}", "Date"), "Target").value == target


def test_a_loss_stays_with_its_target():
    app = choose(with_choices(sales()), "Target", "Sold")
    assert "Logistic" in box(app, "Loss").value


def test_another_loss_after_the_classic_demo_still_plays():
    app = button(start(sample="global_temperature"), "Classic demo").click().run()
    assert dashboards_of(choose(app, "Loss", "Absolute"))
    assert "gb-problem" not in text_of(app)


def test_a_lessons_settings_and_pins_stay_with_the_lesson():
    state = state_of(upload(start(lesson="degree", rounds="100"), sales()))
    assert (state.spec, state.pins, state.place.view) == (Spec(), (), "Watch")


@pytest.mark.parametrize("lesson", ["degree", "pair"])
def test_your_own_pins_come_back_after_lessons(lesson):
    state = State()
    own = state.setup
    state.pins = (own,)
    for name in (lesson, "selection"):
        state.start_lesson(LESSONS[name])
    assert state.pins == LESSONS["selection"].pins
    state.open(own)
    assert state.pins == (own,)


def test_the_very_same_file_keeps_its_rows_left_out():
    data = b"x,y\n" + b"".join(b"%d,%d\n" % (k % 7, k * k) for k in range(20))
    app = upload(start(), data)
    state_of(app).spec = state_of(app).spec.with_reading(leave_out=[3])
    assert state_of(upload(app, data, "copy.csv")).spec.reading == {"leave_out": (3,)}
    assert state_of(upload(app, data + b"1,1\n")).spec.reading == {}


def test_the_costs_of_mistakes_are_saved_with_the_work():
    app = start(sample="titanic", view="Judge")
    while not (costs := [one for one in app.number_input if one.label == "Cost of a miss"]):
        app.run()
    costs[0].set_value(4.5).run()
    saved = saved_work.to_bytes(saved_work.Work(state_of(app).setup, (), asdict(state_of(app).place)))
    place = state_of(upload(start(), saved, "work.gbviz")).place
    assert (place.alarm_cost, place.miss_cost, place.threshold) == (1, 4.5, 18)
