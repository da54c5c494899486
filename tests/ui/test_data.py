"""The Data view's controls overrule the reader, and every view asks about a guessed encoding."""

import pytest

from gbviz.present.caveats import caveats
from gbviz.tables.read import read
from gbviz.ui.place import VIEWS
from tests.present.results import assessed
from tests.ui.app import button, choose, in_view, start, state_of, text_of, upload

ROWS = [(f"S{k}", ["Yes", "Y", "No"][k % 3], -9999 if k == 4 else k % 7, 100 + k * k) for k in range(12)]
TABLE = "Shop,Open,Staff,Sales\n" + "".join(",".join(map(str, row)) + "\n" for row in ROWS)
TOTAL = f"Year,,,{sum(row[3] for row in ROWS)}\n"


def labelled(widgets, start):
    return next(widget for widget in widgets if widget.label.startswith(start))


def preview(app):
    return app.dataframe[0].value


@pytest.fixture
def app():
    return in_view(upload(start(), (TABLE + TOTAL).encode()), "Data")


def test_rows_are_left_out_and_brought_back(app):
    assert list(preview(app).index) == list(range(2, 14))
    labelled(app.multiselect, "Skipped rows").select("Row 14: Year 1706").run()
    labelled(app.text_input, "Rows to leave out").set_value("2, 5 - 7").run()
    assert list(preview(app).index) == [3, 4, *range(8, 15)]
    for mistake, message in (("five", "is not a row"), ("99", "ends in row 14")):
        labelled(app.text_input, "Rows to leave out").set_value(mistake).run()
        assert message in text_of(app)
        assert len(preview(app)) == 9
    labelled(app.text_input, "Rows to leave out").set_value("2-14").run()
    assert "Every row is left out" in text_of(app)
    assert len(preview(button(app, "Undo my choice of rows").click().run())) == 12


def test_merges_and_codes_are_undone_and_made(app):
    assert (set(preview(app)["Open"]), preview(app)["Staff"].count()) == ({"Yes", "No"}, 11)
    labelled(app.multiselect, "Merged").unselect("Y → Yes").run()
    assert set(preview(app)["Open"]) == {"Yes", "Y", "No"}
    labelled(app.multiselect, "Labels to merge").select("No").select("Y").run()
    button(app, "Merge").click().run()
    assert list(preview(app)["Open"][:3]) == ["Yes", "No", "No"]
    assert list(preview(button(app, "Back to automatic").click().run())["Open"][:3]) == ["Yes", "Yes", "No"]
    choose(app, "Column", "Staff")
    labelled(app.text_input, "Numbers that").set_value("").run()
    assert preview(app)["Staff"].min() == -9999


def test_spellings_are_kept_apart_on_request(app):
    labelled(app.checkbox, "Keep spellings apart").check().run()
    assert set(preview(app)["Open"]) == {"Yes", "Y", "No"}
    labelled(app.checkbox, "Keep spellings apart").uncheck().run()
    assert set(preview(app)["Open"]) == {"Yes", "No"}


def test_a_column_has_one_role(app):
    def roles():
        spec = state_of(app).spec
        return spec.weights, spec.groups, dict(spec.monotone), "Staff" in spec.features

    for role, expected in {
        "Only rises": (None, None, {"Staff": "up"}, True),
        "Weight": ("Staff", None, {}, False),
        "Group": (None, "Staff", {}, False),
        "Feature": (None, None, {}, True),
    }.items():
        choose(app, "Role of column 3", role)
        assert roles() == expected
    assert "Weight" not in labelled(app.selectbox, "Role of column 2").options


def test_a_former_target_is_a_feature_again_unless_it_was_left_out(app):
    def features():
        return labelled(app.multiselect, "Features").value

    choose(app, "Role of column 2", "Left out")
    assert features() == ["Staff"]
    choose(app, "Target", "Staff")
    assert features() == ["Sales"]
    labelled(app.multiselect, "Features").select("Shop").run()
    choose(app, "Target", "Open")
    assert features() == ["Shop", "Staff", "Sales"]
    choose(app, "Role of column 1", "Left out")
    choose(app, "Target", "Sales")
    assert features() == ["Staff"]


def test_a_weight_that_cannot_be_one_is_named(app):
    choose(app, "Role of column 3", "Weight")
    assert "“Staff” is missing or negative in row 6," in text_of(in_view(app, "Watch"))


def test_every_view_asks_about_the_encoding_until_it_is_settled():
    app = upload(start(), TABLE.replace("Sales", "Продажи").encode("cp1251"))
    state_of(app).set(rounds=5)
    for view in VIEWS:
        assert "was assumed, which gives “Ïðîäàæè”" in text_of(in_view(app, view))
    choose(app, "Other readings of the letters", "“Продажи”")
    assert "assumed" not in text_of(app)
    assert state_of(app).spec.target == "Продажи"


def test_a_stray_target_is_named_and_the_summary_says_that_it_was_left_out():
    prices = [f"{k},{9_000_000 if k == 7 else 100 + k + k % 3}\n" for k in [*range(40), 5]]
    app = upload(start(), ("Area,Price\n" + "".join(prices)).encode())
    assert "Price is 9,000,000 in row 9, far from all other values" in text_of(app)
    assert "far from all other values" in caveats_of(app)
    button(app, "Leave out 1 row").click().run()
    assert "far from all" not in text_of(app) + caveats_of(app)
    assert "Left out by choice: 1 row" in caveats_of(app)


def caveats_of(app):
    setup = state_of(app).setup
    reading = read(setup.file.data, **setup.spec.read_options())
    return " ".join(caveats(assessed(reading.table, "Price", rounds=5), setup, reading))
