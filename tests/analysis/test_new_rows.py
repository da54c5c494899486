import csv
import io

import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.analysis.new_rows import read_new_rows, with_predictions
from gbviz.tables.export import to_csv

TRAINING = "Day;Area;Region;Price\n" + "".join(
    f"{day}/03/2021;{day},5;{['NA', 'EU', '北京'][day % 3]};{day * 2 + day % 3 * 9}\n" for day in range(1, 29)
)


@pytest.fixture
def model():
    return gbviz.fit(gbviz.read_table(TRAINING.encode()), "Price", rounds=40, validation=0, learning_rate=0.5)


def test_columns_are_read_as_in_training_and_cells_stay_intact(model):
    text = (
        "Note;region;AREA;Day\n=1+1;NA;2,500;04/03/2021\n007;北京;;05/03/2021\nTotal;Mars;99,0;06/03/2021\n"
    )
    rows = read_new_rows(model, text.encode())
    same = pd.DataFrame(
        {
            "Day": pd.date_range("2021-03-04", periods=3),
            "Area": [2.5, np.nan, 99],
            "Region": pd.Categorical(["NA", "北京", "Mars"]),
        }
    )
    written = list(csv.reader(io.StringIO(to_csv(with_predictions(model, rows, 30)).decode("utf-8-sig"))))
    assert written[0] == ["Note", "region", "AREA", "Day", "Predicted Price (round 30)"]
    assert [row[:3] for row in written[1:]] == [
        ["'=1+1", "NA", "2,500"],
        ["007", "北京", ""],
        ["Total", "Mars", "99,0"],
    ]
    np.testing.assert_allclose([float(row[-1]) for row in written[1:]], model.predict(same, round=30))
    assert rows.x[2, 0] == model.columns[2].levels.index("NA")
    assert [note.split(" with ")[0] for note in rows.notes] == [
        "“Area”: 1 row",
        "“Area”: 1 row",
        "“Region”: 1 row",
    ]


def test_a_file_plainly_written_the_other_way_is_read_that_way(model):
    rows = read_new_rows(model, b"Day,Area,Region\n2021-03-04,2.5,EU\n2021-03-05,12.25,EU\n")
    assert list(rows.x[1]) == [2.5, 12.25]


def test_what_training_cannot_settle_is_asked(mixed):
    model = gbviz.fit(mixed, "Amount", ["Day"], rounds=2)
    assert read_new_rows(model, b"Day\n01/02/2020\n07/03/2020\n02/11/2020\n").reading.questions


def test_missing_columns_are_named(model):
    with pytest.raises(gbviz.InputError, match="no column named “Day”, “Region”"):
        read_new_rows(model, b"Area,Other\n1,2\n")
