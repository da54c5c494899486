"""What Explain and Judge say, without a browser."""

import re

from tests.ui.app import dashboards_of, start, state_of, text_of, upload


def test_weights_and_groups_are_named_beside_the_numbers_that_they_change():
    roles = {"sample": "concrete_strength", "weights": "Water (kg/m³)", "groups": "Cement (kg/m³)"}
    explained, judged = (
        text_of(start(view=view, feature="Age (days)", **roles)) for view in ("Explain", "Judge")
    )
    assert "weighted by Water" in explained
    assert "weighted by Water" in judged
    assert "the same Cement (kg/m³) were never split" in judged


def test_one_row_names_the_likeliest_class_when_another_is_in_focus():
    text = text_of(start(sample="penguins", view="Explain", part="One row", positive="Gentoo"))
    assert re.search(r"The likeliest class is Adelie, at [\d.]+%\. The actual value is Adelie", text)


def test_every_view_numbers_rows_as_the_file_does():
    lines = ["Orders", "", "x,y", *(f"{k % 7}.5,{k}" if k != 6 else "" for k in range(4, 44))]  # y is the row
    app = upload(start(), "\n".join(lines).encode())
    state_of(app).set(rounds=5)
    state_of(app).place.view, state_of(app).place.round = "Inside this round", 2
    assert re.search(r"Row (\d+):  y = \1 ", str(dashboards_of(app.run())))
    state_of(app).place.view, state_of(app).place.part = "Explain", "One row"
    app.run()
    for typed, row in ((5, 5), (6, 7), (6, 5), (43, 43)):
        next(one for one in app.number_input if one.label == "Row in file").set_value(typed).run()
        assert f"The actual value is {row}." in text_of(app)


def test_a_trials_gap_has_its_chart_though_the_model_shows_no_skill():
    rows = [f"{arm},{int(k < wins)}" for arm, wins in (("A", 120), ("B", 162)) for k in range(1000)]
    app = upload(start(), "\n".join(["Variant,Converted", *rows]).encode())
    state_of(app).set(rounds=30)
    state_of(app).place.view = "Explain"
    assert "more than chance would give" in text_of(app.run())
    assert "'title': 'Variant'" in str(dashboards_of(app))
