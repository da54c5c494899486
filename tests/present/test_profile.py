import pandas as pd

from gbviz.present.profile import profile


def test_equally_common_hours_have_level_bars():
    assert profile("Hour", pd.Series([*range(24)] * 5)).bars == [1] * 24
