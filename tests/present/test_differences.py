import pytest

from gbviz.examples.samples import example_file
from gbviz.modelling.spec import File, Setup, Spec
from gbviz.present.differences import differences
from gbviz.tables.formats import ColumnFormat

ROWS = b"a,b,c,y\n" + b"1,2,3,4\n" * 30
FILE = File("sales.csv", ROWS)


def setup(file=FILE, features="abc", **changes):
    return Setup(file, Spec(target="y", features=list(features), **changes))


@pytest.mark.parametrize(
    ("first", "second", "titles"),
    [
        (setup(), setup(), ["the same settings"] * 2),
        (
            setup(),
            setup(File("sales.csv", ROWS + b"5,6,7,8\n")),
            [f"Table: sales.csv, version {k}" for k in (1, 2)],
        ),
        (setup(example_file("wave")), setup(example_file("step")), ["Table: a wave", "Table: a step"]),
        (setup(example_file("wave")), setup(example_file("wave", noise=0.5)), ["Noise: 0.3", "Noise: 0.5"]),
        (setup(), setup(features="ac"), ["Features: all 3", "Features: without b"]),
        (setup(), setup(pairs=0), ["Pairs: automatic", "Pairs: off"]),
        (
            setup(),
            setup(reading={"formats": {"a": ColumnFormat("category")}}),
            ["Type of a: as found", "Type of a: category"],
        ),
        (setup(settings={"knots": 9}), setup(settings={"knots": 4}), ["Knots: 9", "Knots: 4"]),
    ],
)
def test_titles_name_what_differs(first, second, titles):
    assert differences([first, second]) == titles
