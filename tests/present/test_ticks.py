import pytest

from gbviz.present.ticks import number_axis, tick_labels


@pytest.mark.parametrize(
    ("ticks", "labels"),
    [
        ([-9000, 0, 9000, 10_000], ["−9,000", "0", "9,000", "10,000"]),
        ([1990, 2000], ["1990", "2000"]),
        ([0.1234, 1000, 30_000, 200_000], ["0.1234", "1,000", "30,000", "200k"]),
    ],
)
def test_an_axis_groups_its_digits_alike(ticks, labels):
    assert tick_labels(ticks) == labels


def test_a_linear_axis_writes_its_thousands_one_way():
    assert set(number_axis("", (60_000, 160_000))["ticktext"]) == {f"{k}k" for k in range(60, 161, 20)}
